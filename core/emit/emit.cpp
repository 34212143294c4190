#include "core/emit/emit.h"

#include "core/base/reserve.h"
#include "core/emit/declarations.h"
#include "core/ir/carried.h"
#include "core/ir/cfg.h"
#include "core/ir/subgroup.h"
#include "core/spirv/branches.h"

#include <algorithm>
#include <fmt/format.h>
#include <utility>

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
        : module_(module), declarations_(module), depths_(module.nodeCount()), headerLabels_(module.nodeCount()),
          lastUser_(module.valueCount()) {
        result_.idOfValue.resize(module.valueCount());
        result_.labelOfBlock.resize(module.nodeCount());
        reserveTable(body_.words(), module.hasSource() ? module.source().words().size() : 0);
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

    Id operandId(ValueId operand) {
        const Id id = idOf(operand);
        const ir::Instruction used = module_[operand];
        if (used.flags.global && (used.op == ir::Op::Variable || used.op == ir::Op::Function) &&
            std::exchange(lastUser_[operand.index], function_) != function_) {
            declarations_.noteUse(function_, operand);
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
                const std::string message =
                    fmt::format("after lowering, {} nests deeper than SPIR-V's limit of {} levels",
                                module_.functionOf(function).name, spirv::maxNesting);
                const spirv::InstructionId origin = module_[module_.functionOf(function).value].origin;
                throw origin ? module_.source().errorAt(origin, message) : Error(message);
            }
        }
    }

    void writeFunction(const ir::Function& function) {
        function_ = function.node;
        body_.add(spv::Op::OpFunction, {declarations_.typeId(function.returnType), idOf(function.value),
                                        function.control, declarations_.signatureId(function)});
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
            body_.append(operandId(sources.empty() ? ValueId() : sources[index]));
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
            module_, value, [&](ValueId operand) { body_.append(operandId(operand)); },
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
            body_.append(operandId(operands[index]));
        }
        if (op == ir::Op::Load || op == ir::Op::Store) {
            writeMemoryOperands(value);
        } else {
            writeLiterals(value);
        }
        for (; index < operands.size(); ++index) {
            body_.append(operandId(operands[index]));
        }
    }

    void writeLiterals(ValueId value) {
        for (const Word literal : module_.literals(value)) {
            body_.append(literal);
        }
    }

    /// An access through an address must state its alignment. That of its widest number always holds.
    void writeMemoryOperands(ValueId access) {
        constexpr auto aligned = static_cast<Word>(spv::MemoryAccessMask::Aligned);
        const auto literals = module_.literals(access);
        const Word mask = literals.empty() ? 0 : literals[0];
        const auto operands = module_.operands(access);
        if ((mask & aligned) != 0 || module_.typeOf(operands[0]).storage != spv::StorageClass::PhysicalStorageBuffer) {
            return writeLiterals(access);
        }
        const ValueId object = module_[access].op == ir::Op::Load ? access : operands[1];
        body_.append(std::array{mask | aligned, alignmentOf(module_[object].type)});
    }

    Word alignmentOf(ir::TypeId id) {
        if (const auto known = alignments_.find(id); known != alignments_.end()) {
            return known->second;
        }
        const ir::Type& type = module_.types[id];
        Word alignment = std::max<Word>(type.width / 8, 1);
        if (type.kind == ir::TypeKind::Pointer) {
            alignment = sizeof(std::uint64_t);
        } else if (type.element) {
            alignment = alignmentOf(type.element);
        }
        for (const ir::TypeId member : type.members) {
            alignment = std::max(alignment, alignmentOf(member));
        }
        return alignments_[id] = alignment;
    }

    bool isNegativeConstant(ValueId value) const {
        const ir::Type& type = module_.typeOf(value);
        return module_[value].op == ir::Op::Constant && type.kind == ir::TypeKind::Int &&
               (module_.constantBits(value) >> (type.width - 1)) != 0;
    }

    /// An index may be negative in code that never runs, but SPIR-V forbids one that is a negative constant, as a pass
    /// can make it. Such an index goes through a copy.
    void writeAccess(ValueId access) {
        const auto operands = module_.operands(access);
        const std::uint32_t firstIndex = module_[access].op == ir::Op::Access ? 1 : 2;
        operandIds_.clear();
        for (std::uint32_t at = 0; at < operands.size(); ++at) {
            operandIds_.push_back(operandId(operands[at]));
            if (at >= firstIndex && isNegativeConstant(operands[at])) {
                const Id constant = std::exchange(operandIds_.back(), declarations_.freshId());
                body_.add(spv::Op::OpCopyObject,
                          {declarations_.typeId(module_[operands[at]].type), operandIds_.back(), constant});
            }
        }
        const ir::Op op = module_[access].op;
        beginResult(op == ir::Op::Carried ? ir::carried::opcodeOf(module_, access) : ir::info(op).encoding.opcode,
                    access);
        body_.append(operandIds_);
    }

    void writeSubgroupOp(ValueId value) {
        const ir::Instruction instruction = module_[value];
        const ir::Encoding encoding = ir::info(instruction.op).encoding;
        const spv::Op original = instruction.origin ? module_.source()[instruction.origin].opcode() : spv::Op::OpNop;
        // One that came from an extension goes back to it, since the module may be too old for anything else.
        if (ir::opForOlderOpcode(original) == instruction.op) {
            beginResult(original, value);
        } else {
            // The input has declared what its own instructions need, perhaps by implication.
            if (original != encoding.opcode) {
                const ir::SubgroupFeature feature = ir::featureOf(module_, value);
                declarations_.require(feature.capability, feature.extension);
            }
            beginResult(encoding.opcode, value);
            if (encoding.isScoped) {
                body_.append(declarations_.wordConstant(static_cast<Word>(spv::Scope::Subgroup)));
            }
        }
        writeLiterals(value);
        for (const ValueId operand : module_.operands(value)) {
            body_.append(operandId(operand));
        }
    }

    void writeInstruction(ValueId value) {
        const ir::Op op = module_[value].op;
        if (op == ir::Op::Access || op == ir::Op::PointerAccess || ir::isUntypedAccess(module_, value)) {
            writeAccess(value);
        } else if (op == ir::Op::Phi) {
            writePhi(value);
        } else if (op == ir::Op::Variable) {
            name(value);
            beginResult(spv::Op::OpVariable, value);
            body_.append(static_cast<Word>(spv::StorageClass::Function));
            for (const ValueId initializer : module_.operands(value)) {
                body_.append(operandId(initializer));
            }
        } else if (ir::isCarried(op)) {
            writeCarried(value);
        } else if (ir::isSubgroupOp(op)) {
            writeSubgroupOp(value);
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
    NodeId function_;
    /// By global, the function that was last noted to use it.
    std::vector<NodeId> lastUser_;
    std::map<ir::TypeId, Word> alignments_;
    std::vector<Id> operandIds_;
    /// Edges out of unreachable blocks, by their target. The IR's phis ignore them, and SPIR-V's may not.
    std::vector<ir::CfgEdge> deadEdges_;
};

} // namespace

Emitted toSpirv(const ir::Module& module) {
    return Emitter(module).run();
}

} // namespace phiscope::emitter
