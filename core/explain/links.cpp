#include "core/explain/links.h"

#include <algorithm>
#include <set>

namespace phiscope::report {
namespace {

using Pair = std::pair<std::uint32_t, std::uint32_t>;

template <typename Id>
std::vector<Id> lookUp(const std::vector<Pair>& index, std::uint32_t key) {
    std::vector<Id> found;
    for (auto at = std::ranges::lower_bound(index, Pair(key, 0)); at != index.end() && at->first == key; ++at) {
        found.emplace_back(at->second);
    }
    return found;
}

bool isList(cf::NodeKind kind) {
    using enum cf::NodeKind;
    return kind == Then || kind == Else || kind == Body || kind == Continue;
}

spirv::FunctionId functionOfNode(const ir::Module& module, ir::NodeId node) {
    const ir::NodeId function = module[node].kind == ir::NodeKind::Function ? node : module[node].function;
    return function ? spirv::FunctionId(module[function].number) : spirv::FunctionId();
}

} // namespace

Relatives::Relatives(const std::vector<text::Ref>& refs) {
    std::set<text::Ref> seen;
    for (const text::Ref& ref : refs) {
        if (ref != text::Ref() && seen.insert(ref).second) {
            ordered_.push_back(ref);
        }
    }
    sorted_.assign(seen.begin(), seen.end());
}

bool Relatives::contains(const text::Ref& ref) const {
    return std::binary_search(sorted_.begin(), sorted_.end(), ref);
}

/// Visits a ref, and gathers its other forms.
class Links::Collector {
public:
    Collector(const Links& links, const Translation& translation)
        : links_(links), spirv_(*translation.spirv), tree_(translation.tree), ir_(translation.ir) {}

    std::vector<text::Ref> found;

    void operator()(std::monostate /*nothing*/) {}

    void operator()(spirv::InstructionId instruction) {
        for (const ir::ValueId value : links_.valuesFrom(instruction)) {
            add(value);
            add(ir_.resolve(value));
        }
        const spirv::BlockId block = spirv_.blockOf(instruction);
        const spirv::FunctionId function = spirv_.functionOf(instruction);
        if (!block) {
            if (function && spirv_[function].first == instruction) {
                addFunction(function);
            }
        } else if (instruction == spirv_[block].first) {
            addBlock(block);
        } else if (instruction == spirv_[block].merge) {
            addConstructOf(block);
        } else if (instruction == spirv_[block].terminator) {
            addBranchesOf(block);
        } else {
            add(tree_.nodeOf(block));
        }
    }

    void operator()(cf::NodeId id) {
        const cf::Node& node = tree_[id];
        if (node.kind == cf::NodeKind::Function) {
            addFunction(node.function);
        } else if (node.kind == cf::NodeKind::Block) {
            addBlock(node.block);
        } else {
            addConstruct(id);
        }
    }

    void operator()(cf::BranchId id) {
        add(spirv_[tree_[id].from].terminator);
        add(tree_.nodeOf(tree_[id].from));
        addAll<ir::ValueId>(links_.jumpsByBranch_, id.index);
        addAll<ir::NodeId>(links_.nodesByBlock_, tree_[id].from.index);
    }

    void operator()(ir::ValueId id) {
        const ir::Instruction value = ir_[id];
        add(ir_.resolve(id));
        add(value.origin);
        const spirv::BlockId home = value.origin ? spirv_.blockOf(value.origin) : spirv::BlockId();
        // A phi of a variable has the variable as its origin, which is declared far from where the paths meet.
        if (value.block && (value.op == ir::Op::Phi || !home)) {
            const ir::Provenance from = ir_[value.block].from;
            add(from.ends ? tree_.nodeOf(from.ends) : from.construct);
        } else if (home && spirv_[home].terminator == value.origin) {
            addBranchesOf(home);
        } else if (home) {
            add(tree_.nodeOf(home));
        }
    }

    void operator()(ir::NodeId id) {
        const ir::Node node = ir_[id];
        if (node.kind == ir::NodeKind::Function) {
            addFunction(spirv::FunctionId(node.number));
        } else if (node.from.ends) {
            add(spirv_[node.from.ends].first);
            add(tree_.nodeOf(node.from.ends));
        } else if (node.from.construct) {
            add(node.from.construct);
            addHeaderOf(node.from.construct);
        }
    }

private:
    template <typename Id>
    void add(Id id) {
        if (id) {
            found.emplace_back(id);
        }
    }

    template <typename Id>
    void addAll(const Index& index, std::uint32_t key) {
        for (const Id id : lookUp<Id>(index, key)) {
            add(id);
        }
    }

    void addFunction(spirv::FunctionId function) {
        add(spirv_[function].first);
        if (function.index < tree_.functions.size()) {
            add(tree_.functions[function.index]);
        }
        if (function.index < ir_.functions().size()) {
            add(ir_.functions()[function.index].node);
        }
    }

    void addBlock(spirv::BlockId block) {
        add(spirv_[block].first);
        add(tree_.nodeOf(block));
        addAll<ir::NodeId>(links_.nodesByBlock_, block.index);
    }

    void addHeaderOf(cf::NodeId construct) {
        const cf::Node& node = tree_[construct];
        if (node.block) {
            const spirv::Block& header = spirv_[node.block];
            const bool startsThere = node.kind == cf::NodeKind::Case || isList(node.kind);
            add(startsThere || !header.merge ? header.first : header.merge);
        }
    }

    void addConstruct(cf::NodeId construct) {
        const cf::Node& node = tree_[construct];
        add(construct);
        addHeaderOf(construct);
        if (isList(node.kind) && !node.children.empty() && tree_[node.children.front()].block) {
            addBlock(tree_[node.children.front()].block);
        }
        addAll<ir::NodeId>(links_.nodesByConstruct_, construct.index);
    }

    /// A loop holds its header, while an if or a switch follows it.
    void addConstructOf(spirv::BlockId header) {
        const cf::NodeId node = tree_.nodeOf(header);
        if (!node) {
            return;
        }
        const cf::NodeId list = tree_[node].parent;
        const cf::NodeId around = tree_[list].parent;
        const bool isLoop = around && tree_[around].kind == cf::NodeKind::Loop && tree_[around].block == header;
        const cf::NodeId construct = isLoop ? around : tree_.nextSibling(node);
        if (construct && tree_[construct].block == header) {
            addConstruct(construct);
        }
    }

    void addBranchesOf(spirv::BlockId block) {
        const cf::NodeId node = tree_.nodeOf(block);
        if (!node) {
            return;
        }
        for (std::uint32_t at = 0; at < tree_[node].branchCount; ++at) {
            add(cf::BranchId(tree_[node].firstBranch.index + at));
        }
        add(node);
        addAll<ir::NodeId>(links_.nodesByBlock_, block.index);
    }

    const Links& links_;
    const spirv::Module& spirv_;
    const cf::Tree& tree_;
    const ir::Module& ir_;
};

Links::Links(const Translation& finished) {
    const ir::Module& module = finished.ir;
    for (std::uint32_t at = 0; at < module.valueCount(); ++at) {
        if (const spirv::InstructionId origin = module[ir::ValueId(at)].origin) {
            valuesByOrigin_.emplace_back(origin.index, at);
        }
    }
    for (std::uint32_t at = 0; at < module.nodeCount(); ++at) {
        const ir::Provenance from = module[ir::NodeId(at)].from;
        if (from.ends) {
            nodesByBlock_.emplace_back(from.ends.index, at);
        } else if (from.construct) {
            nodesByConstruct_.emplace_back(from.construct.index, at);
        }
    }
    for (const trace::Step& step : finished.history.steps) {
        if (step.kind == trace::StepKind::Jump && step.value) {
            jumpsByBranch_.emplace_back(step.branch().index, step.value.index);
        }
    }
    for (Index* index : {&valuesByOrigin_, &nodesByBlock_, &nodesByConstruct_, &jumpsByBranch_}) {
        std::ranges::sort(*index);
    }
}

Relatives Links::relatives(const Translation& translation, std::span<const text::Ref> refs) const {
    Collector collector(*this, translation);
    for (const text::Ref& ref : refs) {
        collector.found.push_back(ref);
        std::visit(collector, ref);
    }
    return Relatives(collector.found);
}

std::vector<ir::ValueId> Links::valuesFrom(spirv::InstructionId instruction) const {
    return lookUp<ir::ValueId>(valuesByOrigin_, instruction.index);
}

spirv::FunctionId functionOf(const Translation& translation, const text::Ref& ref) {
    const spirv::Module& module = *translation.spirv;
    if (const auto* instruction = std::get_if<spirv::InstructionId>(&ref)) {
        return module.functionOf(*instruction);
    }
    if (const auto* node = std::get_if<cf::NodeId>(&ref)) {
        return translation.tree[*node].function;
    }
    if (const auto* branch = std::get_if<cf::BranchId>(&ref)) {
        return module[translation.tree[*branch].from].function;
    }
    if (const auto* node = std::get_if<ir::NodeId>(&ref)) {
        return functionOfNode(translation.ir, *node);
    }
    if (const auto* id = std::get_if<ir::ValueId>(&ref)) {
        const ir::Instruction value = translation.ir[*id];
        if (value.block) {
            return functionOfNode(translation.ir, value.block);
        }
        if (value.origin && !value.flags.global) {
            return module.functionOf(value.origin);
        }
    }
    return {};
}

std::vector<text::Ref> usesOf(const spirv::Module& module, spirv::InstructionId definition) {
    const spirv::Id id = module[definition].result();
    std::vector<text::Ref> uses;
    for (spirv::InstructionId user(0); id != 0 && user.index < module.instructions().size(); ++user.index) {
        const std::span<const spirv::Word> operands = module[user].operands();
        bool isUser = module[user].type() == id;
        for (std::size_t at = 0; !isUser && at < operands.size(); ++at) {
            isUser = operands[at] == id && module[user].operandKinds()[at] == spirv::WordKind::Id;
        }
        if (isUser) {
            uses.emplace_back(user);
        }
    }
    return uses;
}

std::vector<text::Ref> usesOf(const ir::Module& module, const Relatives& values, ir::NodeId within) {
    std::vector<bool> isWanted(module.valueCount());
    for (const text::Ref& ref : values.all()) {
        if (const auto* value = std::get_if<ir::ValueId>(&ref)) {
            isWanted[value->index] = true;
        }
    }
    const auto isOne = [&](ir::ValueId value) { return value && isWanted[value.index]; };
    std::vector<text::Ref> uses;
    for (ir::NodeId node = within; node && module.isPresent(within); node = module.nextInOrder(node, within)) {
        if (isOne(module.condition(node))) {
            uses.emplace_back(node);
        }
        for (const ir::ValueId user : module.instructions(node)) {
            const ir::Module::Operands operands = module.operands(user);
            if (std::any_of(operands.begin(), operands.end(), isOne)) {
                uses.emplace_back(user);
            }
        }
    }
    return uses;
}

std::vector<text::Ref> subjectsOf(const trace::Step& step) {
    std::vector<text::Ref> subjects;
    const auto add = [&](auto id) {
        if (id) {
            subjects.emplace_back(id);
        }
    };
    add(step.branch());
    if (step.isWalk()) {
        add(step.node);
    }
    add(step.value);
    add(step.other);
    if (!step.value && !step.other) {
        add(step.node);
    }
    add(step.construct);
    add(step.instruction);
    return subjects;
}

} // namespace phiscope::report
