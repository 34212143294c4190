#include "core/emit/emit.h"

#include "core/base/reserve.h"
#include "core/emit/declarations.h"
#include "core/ir/carried.h"
#include "core/ir/cfg.h"
#include "core/spirv/branches.h"

#include <algorithm>
#include <fmt/format.h>

namespace phiscope::emitter {
namespace {

using ir::NodeId;
using ir::NodeKind;
using ir::ValueId;
using spirv::Id;
using spirv::Word;

class Emitter {
public:
    explicit Emitter(const ir::Module& module)
        : module_(module), declarations_(module), depths_(module.nodeCount()), headerLabels_(module.nodeCount()) {
        result_.idOfValue.resize(module.valueCount());
        result_.labelOfBlock.resize(module.nodeCount());
        reserveTable(body_.words(), module.source().words().size());
    }

    Emitted run() {
        for (const ir::EntryPoint& entry : module_.entryPoints) {
            idOf(module_.functionOf(entry.function).value);
        }
        for (const NodeId function : module_.children(ir::Module::root())) {
            checkNesting(function);
            writeFunction(module_.functionOf(function));
        }
        result_.words = declarations_.finish(body_.words());
        return std::move(result_);
    }

private:
    Id idOf(ValueId value) {
        if (!value) {
            throw Error("a phi has no sources yet, so the module cannot be emitted at this step");
        }
        Id& id = result_.idOfValue[value.index];
        if (id == 0) {
            id = module_[value].flags.global ? declarations_.globalId(value) : declarations_.freshId();
        }
        return id;
    }

    Id allocated(Id& id) { return id != 0 ? id : id = declarations_.freshId(); }
    Id labelOf(NodeId block) { return allocated(result_.labelOfBlock[block.index]); }
    bool isLoopHeader(NodeId block) const {
        const ir::Node node = module_[block];
        return !node.previous && node.arm == ir::Arm::Body && module_[node.parent].kind == NodeKind::Loop;
    }
    /// A header gets a SPIR-V block for its phis and its OpLoopMerge, since an if may follow it directly.
    Id targetOf(NodeId block) { return isLoopHeader(block) ? allocated(headerLabels_[block.index]) : labelOf(block); }

    void checkNesting(NodeId function) {
        for (NodeId node = module_.nextInOrder(function, function); node; node = module_.nextInOrder(node, function)) {
            if (module_[node].kind != NodeKind::Block &&
                (depths_[node.index] = depths_[module_[node].parent.index] + 1) > spirv::maxNesting) {
                const auto index = spirv::FunctionId(module_[function].number);
                throw module_.source().errorAt(
                    module_.source()[index].first,
                    fmt::format("after lowering, {} nests deeper than SPIR-V's limit of {} levels",
                                module_.functionOf(function).name, spirv::maxNesting));
            }
        }
    }

    void writeFunction(const ir::Function& function) {
        body_.add(spv::Op::OpFunction,
                  {declarations_.typeId(function.returnType), function.spirvId, function.control, function.signature});
        for (const ValueId parameter : function.parameters) {
            beginResult(spv::Op::OpFunctionParameter, parameter);
            body_.end();
            name(parameter);
        }
        const ir::Cfg cfg(module_, function.node);
        deadEdges_.clear();
        std::ranges::copy_if(cfg.edges(), std::back_inserter(deadEdges_),
                             [&](const ir::CfgEdge& edge) { return !cfg.isReachable(edge.from); });
        std::ranges::stable_sort(deadEdges_, {}, &ir::CfgEdge::to);
        auto edges = cfg.edges();
        for (const NodeId block : cfg.blocks()) {
            const auto others =
                std::ranges::find_if(edges, [&](const ir::CfgEdge& edge) { return edge.from != block; });
            writeBlock(block, {edges.begin(), others});
            edges = {others, edges.end()};
        }
        body_.add(spv::Op::OpFunctionEnd, {});
    }

    void name(ValueId value) {
        const ir::NameId name = module_[value].name;
        const std::string_view text = name ? module_.names[module_.names[name].symbol] : "";
        if (!text.empty() && !text.starts_with('%')) {
            declarations_.name(idOf(value), text);
        }
    }

    void writeBlock(NodeId block, std::span<const ir::CfgEdge> edges) {
        const ir::Node node = module_[block];
        body_.add(spv::Op::OpLabel, {targetOf(block)});
        // SPIR-V wants phis and variables ahead of everything else in their block.
        const auto comesFirst = [&](ValueId value) {
            return module_[value].op == ir::Op::Phi || ir::isLocalVariable(module_, value);
        };
        for (const ValueId value : module_.instructions(block)) {
            if (comesFirst(value)) {
                writeInstruction(value);
            }
        }
        if (isLoopHeader(block)) {
            const ir::Node loop = module_[node.parent];
            writeMerge(spv::Op::OpLoopMerge, node.parent,
                       {targetOf(loop.next), targetOf(loop.firstIn(ir::Arm::Continue))});
            body_.add(spv::Op::OpBranch, {labelOf(block)});
            body_.add(spv::Op::OpLabel, {labelOf(block)});
        }
        for (const ValueId value : module_.instructions(block)) {
            if (!comesFirst(value) && module_[value].op != ir::Op::Break && module_[value].op != ir::Op::Continue) {
                writeInstruction(value);
            }
        }
        writeBranch(block, edges);
    }

    void writeMerge(spv::Op opcode, NodeId construct, std::initializer_list<Id> labels) {
        body_.begin(opcode);
        body_.append(std::span(labels.begin(), labels.size()));
        const auto control = module_.control(construct);
        body_.append(control.empty() ? 0 : control[0]);
        for (std::uint32_t index = 1; index < control.size(); ++index) {
            body_.append(control[index]);
        }
        body_.end();
    }

    void writeBranch(NodeId block, std::span<const ir::CfgEdge> edges) {
        if (edges.size() == 1) {
            body_.add(spv::Op::OpBranch, {targetOf(edges[0].to)});
        } else if (edges.size() == 2) {
            const bool isIf = edges[0].kind == ir::EdgeKind::Then;
            const NodeId construct = isIf ? module_[block].next : module_[block].parent;
            if (isIf) {
                writeMerge(spv::Op::OpSelectionMerge, construct, {targetOf(module_[construct].next)});
            }
            const std::size_t onTrue = !isIf && module_[construct].exitsWhen ? 1 : 0;
            body_.add(spv::Op::OpBranchConditional,
                      {idOf(module_.condition(construct)), targetOf(edges[onTrue].to), targetOf(edges[1 - onTrue].to)});
        } else if (!module_.jumpOf(block)) {
            body_.add(spv::Op::OpUnreachable, {});
        }
    }

    void beginResult(spv::Op opcode, ValueId value, bool hasType = true) {
        body_.begin(opcode);
        if (hasType) {
            body_.append(declarations_.typeId(module_[value].type));
        }
        body_.append(idOf(value));
        if (module_[value].flags != ir::Flags()) {
            declarations_.decorate(idOf(value), value);
        }
    }

    void writePhi(ValueId phi) {
        beginResult(spv::Op::OpPhi, phi);
        const auto sources = module_.operands(phi);
        for (std::uint32_t index = 0; index < std::max(sources.size(), 1U); ++index) {
            body_.append(idOf(sources.empty() ? ValueId() : sources[index]));
            body_.append(labelOf(module_.phiPredecessor(phi, index)));
        }
        for (const ir::CfgEdge& dead : std::ranges::equal_range(deadEdges_, module_[phi].block, {}, &ir::CfgEdge::to)) {
            body_.append(declarations_.undefId(module_[phi].type));
            body_.append(labelOf(dead.from));
        }
    }

    void writeCarried(ValueId value) {
        const auto literals = module_.literals(value);
        if (literals[ir::carried::hasResultAt] != 0) {
            beginResult(ir::carried::opcodeOf(module_, value), value, literals[ir::carried::hasTypeAt] != 0);
        } else {
            body_.begin(ir::carried::opcodeOf(module_, value));
        }
        ir::carried::forEachWord(
            module_, value, [&](ValueId operand) { body_.append(idOf(operand)); },
            [&](Word word) { body_.append(word); });
    }

    void writeByTable(ValueId value) {
        const ir::Op op = module_[value].op;
        const ir::OpInfo& row = ir::info(op);
        const auto operands = module_.operands(value);
        if (op == ir::Op::Return) {
            body_.begin(operands.empty() ? spv::Op::OpReturn : spv::Op::OpReturnValue);
        } else if (op == ir::Op::Call || module_.typeOf(value).kind != ir::TypeKind::Void) {
            beginResult(row.encoding.opcode, value);
        } else {
            body_.begin(row.encoding.opcode);
        }
        if (row.encoding.glsl != 0) {
            body_.append(declarations_.glslImport());
            body_.append(row.encoding.glsl);
        }
        std::uint32_t index = 0;
        for (; index < row.arity.operands; ++index) {
            body_.append(idOf(operands[index]));
        }
        for (const Word literal : module_.literals(value)) {
            body_.append(literal);
        }
        for (; index < operands.size(); ++index) {
            body_.append(idOf(operands[index]));
        }
    }

    void writeInstruction(ValueId value) {
        const ir::Op op = module_[value].op;
        if (op == ir::Op::Phi) {
            writePhi(value);
        } else if (op == ir::Op::Variable) {
            name(value);
            beginResult(spv::Op::OpVariable, value);
            body_.append(static_cast<Word>(spv::StorageClass::Function));
        } else if (ir::isCarried(op)) {
            writeCarried(value);
        } else {
            writeByTable(value);
        }
        body_.end();
    }

    const ir::Module& module_;
    Declarations declarations_;
    Section body_;
    Emitted result_;
    std::vector<std::uint32_t> depths_;
    std::vector<Id> headerLabels_;
    /// Edges out of unreachable blocks, by their target. The IR's phis ignore them, and SPIR-V's may not.
    std::vector<ir::CfgEdge> deadEdges_;
};

} // namespace

Emitted toSpirv(const ir::Module& module) {
    return Emitter(module).run();
}

} // namespace phiscope::emitter
