#include "core/spirv/program_kind.h"

#include "core/spirv/branches.h"

#include <algorithm>

namespace phiscope::spirv {
namespace {

/// Writes `next = 0; loop { switch (next) { case 0: ...; next = 3; break; ... } }`. The first block stays in front.
class TwinWriter {
public:
    explicit TwinWriter(const Module& module)
        : module_(module), function_(module.functions().front()), lastId_(module.idBound() - 1) {}

    std::vector<Word> run() {
        const auto header = module_.words().first(headerWords);
        words_.assign(header.begin(), header.end());
        for (InstructionId id(0); id.index < module_.instructions().size(); ++id.index) {
            if (id == function_.first) {
                declare();
            }
            const BlockId block = id > function_.first && id < function_.last ? module_.blockOf(id) : BlockId();
            if (block && module_[block].terminator == id) {
                endBlock(block);
                continue;
            }
            if (id == function_.last) {
                closeLoop();
            }
            words_.insert(words_.end(), module_[id].words().begin(), module_[id].words().end());
            if (id == module_[function_.firstBlock].first) {
                add(spv::Op::OpVariable, {pointerType_, next_, static_cast<Word>(spv::StorageClass::Function)});
            }
        }
        constexpr std::size_t boundWord = 3;
        words_[boundWord] = lastId_ + 1;
        return std::move(words_);
    }

private:
    using Op = spv::Op;

    Id fresh() { return ++lastId_; }

    void add(Op opcode, const std::vector<Word>& operands) {
        words_.push_back(static_cast<Word>(operands.size() + 1) << spv::WordCountShift | static_cast<Word>(opcode));
        words_.insert(words_.end(), operands.begin(), operands.end());
    }

    /// A type may be declared only once.
    Id typeFor(Op opcode, std::vector<Word> operands) {
        for (const Instruction& known : module_.instructions().first(function_.first.index)) {
            if (known.opcode() == opcode && std::ranges::equal(known.operands(), operands)) {
                return known.result();
            }
        }
        operands.insert(operands.begin(), fresh());
        add(opcode, operands);
        return operands.front();
    }

    Id constant(Word value) {
        const auto [known, isNew] = constants_.try_emplace(value);
        if (isNew) {
            known->second = fresh();
            add(Op::OpConstant, {intType_, known->second, value});
        }
        return known->second;
    }

    void declare() {
        intType_ = typeFor(Op::OpTypeInt, {32, 1});
        boolType_ = typeFor(Op::OpTypeBool, {});
        pointerType_ = typeFor(Op::OpTypePointer, {static_cast<Word>(spv::StorageClass::Function), intType_});
        for (const Block& block : module_.blocks().first(function_.blockCount)) {
            const Instruction& terminator = module_[block.terminator];
            forEachTarget(terminator, [&](Id label) { constant(label); });
            if (terminator.opcode() == Op::OpSwitch) {
                for (const SwitchCase& each : switchCases(terminator)) {
                    constant(static_cast<Word>(each.literal));
                }
            }
        }
    }

    Id select(Id condition, Id onTrue, Id onFalse) {
        const Id result = fresh();
        add(Op::OpSelect, {intType_, result, condition, onTrue, onFalse});
        return result;
    }

    /// A block goes by the number of its label. Zero for a terminator with no target.
    Id targetOf(const Instruction& terminator) {
        if (terminator.opcode() == Op::OpBranch) {
            return constant(terminator.operand(0));
        }
        if (terminator.opcode() == Op::OpBranchConditional) {
            return select(terminator.operand(0), constant(terminator.operand(1)), constant(terminator.operand(2)));
        }
        if (terminator.opcode() != Op::OpSwitch) {
            return 0;
        }
        Id target = constant(terminator.operand(1));
        for (const SwitchCase& each : switchCases(terminator)) {
            const Id matches = fresh();
            add(Op::OpIEqual, {boolType_, matches, terminator.operand(0), constant(static_cast<Word>(each.literal))});
            target = select(matches, constant(each.target), target);
        }
        return target;
    }

    void endBlock(BlockId block) {
        const Instruction& terminator = module_[module_[block].terminator];
        const bool isFirst = block == function_.firstBlock;
        if (const Id target = targetOf(terminator); target != 0) {
            add(Op::OpStore, {next_, target});
            add(Op::OpBranch, {isFirst ? header_ : switchEnd_});
        } else {
            words_.insert(words_.end(), terminator.words().begin(), terminator.words().end());
        }
        if (isFirst) {
            openLoop();
        }
    }

    void openLoop() {
        const Id dispatch = fresh();
        const Id selector = fresh();
        add(Op::OpLabel, {header_});
        add(Op::OpLoopMerge, {loopEnd_, again_, 0});
        add(Op::OpBranch, {dispatch});
        add(Op::OpLabel, {dispatch});
        add(Op::OpLoad, {intType_, selector, next_});
        add(Op::OpSelectionMerge, {switchEnd_, 0});
        std::vector<Word> operands{selector, switchEnd_};
        for (const Block& block : module_.blocks().subspan(1, function_.blockCount - 1)) {
            operands.insert(operands.end(), {block.label, block.label});
        }
        add(Op::OpSwitch, operands);
    }

    void closeLoop() {
        add(Op::OpLabel, {switchEnd_});
        add(Op::OpBranch, {again_});
        add(Op::OpLabel, {again_});
        add(Op::OpBranch, {header_});
        add(Op::OpLabel, {loopEnd_});
        add(Op::OpUnreachable, {});
    }

    const Module& module_;
    const Function& function_;
    Id lastId_;
    Id next_ = fresh();
    Id header_ = fresh();
    Id switchEnd_ = fresh();
    Id again_ = fresh();
    Id loopEnd_ = fresh();
    Id intType_ = 0;
    Id boolType_ = 0;
    Id pointerType_ = 0;
    std::map<Word, Id> constants_;
    std::vector<Word> words_;
};

} // namespace

std::string_view markOf(ProgramKind kind) {
    switch (kind) {
    case ProgramKind::ThreeAddressCode: return "PHISCOPE_three_address_code";
    case ProgramKind::BareFunction: return "PHISCOPE_bare_function";
    case ProgramKind::Shader: break;
    }
    return {};
}

ProgramKind kindMarkedBy(const Instruction& instruction) {
    for (const ProgramKind kind : {ProgramKind::ThreeAddressCode, ProgramKind::BareFunction}) {
        if (instruction.opcode() == spv::Op::OpSourceExtension && instruction.string(0) == markOf(kind)) {
            return kind;
        }
    }
    return ProgramKind::Shader;
}

ProgramKind programKindOf(const Module& module) {
    if (module.entryPoints().size() != 1 || module.entryPoints().front().model != spv::ExecutionModel::GLCompute) {
        return ProgramKind::Shader;
    }
    for (const Instruction& instruction : module.instructions()) {
        const spv::Op opcode = instruction.opcode();
        // The mark would have come before any of these.
        if (opcode == spv::Op::OpName || opcode == spv::Op::OpDecorate || opcode == spv::Op::OpTypeVoid) {
            break;
        }
        if (const ProgramKind kind = kindMarkedBy(instruction); kind != ProgramKind::Shader) {
            return kind;
        }
    }
    return ProgramKind::Shader;
}

std::optional<std::vector<Word>> structuredTwin(const Module& module) {
    if (programKindOf(module) != ProgramKind::ThreeAddressCode || !module.problems().empty() ||
        module.functions().empty()) {
        return std::nullopt;
    }
    constexpr std::uint32_t mostCases = 16'383;
    const std::uint32_t count = module.functions().front().blockCount;
    // What has been through the emitter keeps the mark, but is structured, and may have phis.
    const auto isPhiOrMerge = [](const Instruction& each) {
        return each.opcode() == spv::Op::OpPhi || each.opcode() == spv::Op::OpLoopMerge ||
               each.opcode() == spv::Op::OpSelectionMerge;
    };
    if (count < 2 || count > mostCases || std::ranges::any_of(module.instructions(), isPhiOrMerge)) {
        return std::nullopt;
    }
    return TwinWriter(module).run();
}

std::shared_ptr<const Module> asToolsTakeIt(std::shared_ptr<const Module> module) {
    std::optional<std::vector<Word>> twin = module ? structuredTwin(*module) : std::nullopt;
    return twin ? std::make_shared<const Module>(std::move(*twin)) : std::move(module);
}

} // namespace phiscope::spirv
