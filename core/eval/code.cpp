#include "core/eval/code.h"

#include "core/base/diagnostic.h"
#include "core/eval/evaluate.h"
#include "core/eval/kernels.h"
#include "core/ir/printer.h"
#include "core/spirv/non_semantic.h"
#include "core/spirv/program_kind.h"

#include <fmt/format.h>

#include <algorithm>

namespace phiscope::eval {
namespace {

using ir::Op;

bool isAtomic(Op op) {
    return combinerOfAtomic(op) || op == Op::AtomicLoad || op == Op::AtomicStore || op == Op::AtomicExchange ||
           op == Op::AtomicCompareExchange;
}

Code::Quads quadsOf(const ir::EntryPoint& entry) {
    if (entry.findMode(spv::ExecutionMode::DerivativeGroupQuadsNV) != nullptr) {
        return Code::Quads::TwoByTwo;
    }
    const bool areInOrder = entry.model == spv::ExecutionModel::Fragment ||
                            entry.findMode(spv::ExecutionMode::DerivativeGroupLinearNV) != nullptr;
    return areInOrder ? Code::Quads::InOrder : Code::Quads::None;
}

/// As much of a part as fits into a whole, from a cell of that on.
Move moveInto(Cells whole, std::uint64_t at, Cells part) {
    const auto start = static_cast<std::uint32_t>(std::min<std::uint64_t>(at, whole.count));
    return {whole.first + start, part.first, std::min(part.count, whole.count - start)};
}

} // namespace

void refuse(const ir::Module& module, ir::ValueId instruction, std::string_view why) {
    throw Error(fmt::format("the interpreter cannot run {} {}", ir::opName(module, instruction), why));
}

std::optional<Op> combinerOfAtomic(Op atomic) {
    switch (atomic) {
    case Op::AtomicIIncrement:
    case Op::AtomicIAdd: return Op::IAdd;
    case Op::AtomicIDecrement:
    case Op::AtomicISub: return Op::ISub;
    case Op::AtomicSMin: return Op::SMin;
    case Op::AtomicUMin: return Op::UMin;
    case Op::AtomicSMax: return Op::SMax;
    case Op::AtomicUMax: return Op::UMax;
    case Op::AtomicAnd: return Op::BitwiseAnd;
    case Op::AtomicOr: return Op::BitwiseOr;
    case Op::AtomicXor: return Op::BitwiseXor;
    case Op::AtomicFAdd: return Op::FAdd;
    case Op::AtomicFMin: return Op::FMin;
    case Op::AtomicFMax: return Op::FMax;
    default: return std::nullopt;
    }
}

Code::Code(const Program& program)
    : program_(program), module_(program.module), steps_(module_.valueCount()), quads_(quadsOf(program.entry)),
      isShader_(!module_.hasSource() || spirv::programKindOf(module_.source()) == spirv::ProgramKind::Shader) {
    for (const ir::ValueId global : program.globals()) {
        add(global);
        if (module_[global].op == Op::Function) {
            const ir::NodeId function = module_.functions()[module_.literals(global)[0]].node;
            std::ranges::copy(module_.blocksIn(function), std::back_inserter(blocks_));
        } else if (steps_[global.index].kind == Step::Kind::Variable &&
                   module_.typeOf(global).storage == spv::StorageClass::Input) {
            inputs_.push_back({global, portsOf(program, global)});
        }
    }
    for (const ir::NodeId block : blocks_) {
        for (const ir::ValueId value : module_.instructions(block)) {
            add(value);
        }
    }
    markUsed();
}

Cells Code::cellsOf(ir::ValueId value) const {
    const auto first = static_cast<std::uint32_t>(program_.firstCell(value));
    const Layouts::Layout& layout = program_.layouts[module_[value].type];
    return {first, static_cast<std::uint32_t>(layout.cells), layout.shape ? layout.shape->width : std::uint8_t{0}};
}

void Code::add(ir::ValueId value) {
    Step& step = steps_[value.index];
    step.op = module_[value].op;
    step.next = module_[value].next;
    step.result = cellsOf(value);
    step.cost = 1 + step.result.count / (4 * maxLanes);
    // An instruction that cannot be run stops only a run that gets there.
    try {
        classify(value, step);
    } catch (const Error& error) {
        step.kind = Step::Kind::Fault;
        faults_.emplace(value, error.what());
    }
}

void Code::markUsed() {
    const auto mark = [&](ir::ValueId value) {
        if (value) {
            steps_[value.index].isUsed = true;
        }
    };
    for (const ir::NodeId block : blocks_) {
        mark(program_.branchOf(block).condition);
        for (const ir::ValueId value : module_.instructions(block)) {
            for (const ir::ValueId operand : module_.operands(value)) {
                mark(operand);
            }
        }
    }
}

void Code::classify(ir::ValueId value, Step& step) {
    using enum Step::Kind;
    const Op op = step.op;
    const ir::OpInfo& info = ir::info(op);
    if (ir::isCarried(op)) {
        if (!module_[value].origin || !spirv::isNonSemantic(module_.source(), module_[value].origin)) {
            refuse(module_, value, "because the IR only carries it");
        }
        return;
    }
    // Cells start as zero.
    if (op == Op::Null || op == Op::Undef || op == Op::Function || op == Op::Declared) {
        return;
    }
    // Only the source that is taken has to be there.
    if (op == Op::Phi) {
        step.kind = Phi;
        return;
    }
    for (const ir::ValueId operand : module_.operands(value)) {
        step.operands.push_back(cellsOf(operand));
    }
    if (step.operands.size() < info.arity.operands) {
        refuse(module_, value, "with an operand missing");
    }

    if (auto moves = movesOf(value, step)) {
        step.kind = Moves;
        step.moves = std::move(*moves);
    } else if (canEvaluate(op)) {
        step.kind = Arithmetic;
        step.stopsAtZero =
            !isShader_ && (op == Op::SDiv || op == Op::UDiv || op == Op::SRem || op == Op::SMod || op == Op::UMod);
        step.kernel = kernelFor(program_, value);
    } else if (ir::isSubgroupOp(op)) {
        step.kind = Subgroup;
        hasSubgroupOps_ = true;
    } else if (info.effects.needsQuad || op == Op::InterpolateAtOffset) {
        if (quads_ == Quads::None) {
            refuse(module_, value, "in a stage that has no quads");
        }
        step.kind = Quad;
    } else {
        step.kind = Alone;
        classifyControl(value, step);
        classifyMemory(value, step);
    }
}

void Code::classifyControl(ir::ValueId value, Step& step) const {
    using enum Step::Kind;
    switch (step.op) {
    case Op::Call:
        step.kind = Call;
        if (module_[module_.operands(value)[0]].op != Op::Function ||
            step.operands.size() <= module_.calleeOf(value).parameters.size()) {
            refuse(module_, value, "with an operand missing");
        }
        for (std::size_t at = 1; const ir::ValueId parameter : module_.calleeOf(value).parameters) {
            step.moves.push_back(moveInto(cellsOf(parameter), 0, step.operands[at++]));
            step.cost += step.moves.back().count / (4 * maxLanes);
        }
        break;
    case Op::Return: step.kind = Return; break;
    case Op::Break: step.kind = Break; break;
    case Op::Continue: step.kind = Continue; break;
    case Op::Discard:
    case Op::Terminate: step.kind = Discard; break;
    case Op::Demote: step.kind = Demote; break;
    case Op::ControlBarrier: step.kind = Barrier; break;
    case Op::MemoryBarrier: step.kind = MemoryBarrier; break;
    case Op::Unreachable: throw Error("the run reached an OpUnreachable");
    default: break;
    }
}

void Code::classifyMemory(ir::ValueId value, Step& step) const {
    using enum Step::Kind;
    const auto operands = module_.operands(value);
    switch (step.op) {
    case Op::Variable:
        step.kind = Variable;
        if (!operands.empty()) {
            step.pointee = module_[operands[0]].type;
            step.cost += step.operands[0].count / maxLanes;
        }
        return;
    // With one sample at the pixel's centre, that is where an input is wherever it is asked for.
    case Op::InterpolateAtCentroid:
    case Op::InterpolateAtSample:
    case Op::Load:
        step.kind = Load;
        step.pointee = module_[value].type;
        step.cost = 1 + step.result.count / maxLanes;
        break;
    case Op::Store:
        step.kind = Store;
        step.pointee = module_[operands[1]].type;
        step.cost = 1 + step.operands[1].count / maxLanes;
        break;
    case Op::Access:
    case Op::PointerAccess:
        step.kind = Access;
        step.pointee = module_.typeOf(operands[0]).element;
        if (step.result.count != 2 || std::ranges::count(std::span(step.operands).subspan(1), 0, &Cells::width) != 0) {
            refuse(module_, value);
        }
        break;
    default:
        if (!isAtomic(step.op)) {
            return;
        }
        step.kind = Atomic;
        step.pointee = module_[step.op == Op::AtomicStore ? operands[3] : value].type;
        if (!program_.layouts[step.pointee].shape) {
            refuse(module_, value);
        }
    }
    const ir::Type& pointer = module_.typeOf(operands[0]);
    if (pointer.kind != ir::TypeKind::Pointer || !pointer.element) {
        refuse(module_, value);
    }
}

/// None for an op that does more than rearrange.
std::optional<std::vector<Move>> Code::movesOf(ir::ValueId value, const Step& step) const {
    const std::vector<spirv::Word> literals = module_.literals(value).toVector();
    std::vector<Move> moves;
    switch (step.op) {
    case Op::Bitcast:
        if (step.result.width == 0 || step.result.width != step.operands[0].width) {
            return std::nullopt;
        }
        [[fallthrough]];
    case Op::Copy:
    case Op::CopyLogical:
    case Op::SampledImage:
    case Op::Image: moves.push_back(moveInto(step.result, 0, step.operands[0])); break;
    case Op::Extract: {
        const ir::TypeId whole = module_[module_.operands(value)[0]].type;
        const auto skipped = static_cast<std::uint32_t>(program_.layouts.firstCell(whole, literals));
        moves.push_back(moveInto(step.result, 0, {step.operands[0].first + skipped, step.operands[0].count - skipped}));
        break;
    }
    case Op::Insert:
        moves.push_back(moveInto(step.result, 0, step.operands[1]));
        moves.push_back(
            moveInto(step.result, program_.layouts.firstCell(module_[value].type, literals), step.operands[0]));
        break;
    case Op::Construct:
        for (std::uint64_t at = 0; const Cells part : step.operands) {
            moves.push_back(moveInto(step.result, at, part));
            at += part.count;
        }
        break;
    case Op::Shuffle:
        for (std::size_t at = 0; at < literals.size(); ++at) {
            const bool isOfFirst = literals[at] < step.operands[0].count;
            const Cells vector = step.operands[isOfFirst ? 0 : 1];
            const std::uint32_t component = isOfFirst ? literals[at] : literals[at] - step.operands[0].count;
            if (component < vector.count) {
                moves.push_back(moveInto(step.result, at, {vector.first + component, 1}));
            }
        }
        break;
    default: return std::nullopt;
    }
    return moves;
}

} // namespace phiscope::eval
