#include "views/source/source_lines.h"

#include "core/spirv/debug_info.h"

#include <algorithm>

namespace phiscope::views {

SourceLines::SourceLines(std::shared_ptr<const spirv::Module> module, const SourceText& source)
    : module_(std::move(module)), isAssembly_(source.language == Language::Assembly) {
    const std::string name = source.name.toStdString();
    for (const spirv::Instruction& instruction : module_ ? module_->instructions() : std::span<spirv::Instruction>()) {
        if (instruction.opcode() == spv::Op::OpFunction) {
            break;
        }
        if (instruction.opcode() == spv::Op::OpString && instruction.string(0) == name) {
            names_.insert(instruction.result());
        }
    }
}

int SourceLines::lineOf(spirv::InstructionId instruction) const {
    if (!module_ || instruction.index >= module_->instructions().size()) {
        return 0;
    }
    const spirv::SourcePosition position = module_->sourcePosition(instruction);
    const std::uint32_t line = isAssembly_                      ? module_->lineOf(instruction)
                               : names_.contains(position.file) ? position.line
                                                                : 0;
    return static_cast<int>(std::min<std::uint32_t>(line, INT_MAX / 2));
}

std::vector<text::Ref> SourceLines::instructionsOn(int line) const {
    std::vector<text::Ref> found;
    for (spirv::InstructionId id(0); module_ && line > 0 && id.index < module_->instructions().size(); ++id.index) {
        // A label has the position of whatever came before it.
        const auto isOfTheLine = [&](const spirv::Instruction& instruction) {
            return isAssembly_ ||
                   (instruction.opcode() != spv::Op::OpLabel && !spirv::isDebugInfo(*module_, instruction));
        };
        if (lineOf(id) == line && isOfTheLine((*module_)[id])) {
            found.emplace_back(id);
        }
    }
    return found;
}

int SourceLines::lineOf(spirv::FunctionId function) const {
    int line = 0;
    if (module_ && function) {
        for (spirv::InstructionId at = (*module_)[function].first; line == 0 && at <= (*module_)[function].last;
             ++at.index) {
            line = lineOf(at);
        }
    }
    return line;
}

TextChange::TextChange(QStringView before, QStringView after)
    : commonStart_(std::ranges::mismatch(before, after).in1 - before.begin()) {
    const QStringView restBefore = before.sliced(commonStart_);
    const QStringView restAfter = after.sliced(commonStart_);
    commonEnd_ = std::mismatch(restBefore.rbegin(), restBefore.rend(), restAfter.rbegin(), restAfter.rend()).first -
                 restBefore.rbegin();
    const auto breaksIn = [](QStringView text) { return static_cast<int>(text.count(u'\n')); };
    first_ = 1 + breaksIn(before.first(commonStart_));
    lastBefore_ = first_ + breaksIn(restBefore.chopped(commonEnd_));
    lastAfter_ = first_ + breaksIn(restAfter.chopped(commonEnd_));
    startsLine_ = commonStart_ == 0 || before[commonStart_ - 1] == u'\n';
}

int TextChange::follow(int line, int lastHere, int lastThere) const {
    if (line < first_ || (line == first_ && !startsLine_) || lastHere == lastThere) {
        return line;
    }
    return line >= lastHere ? line + lastThere - lastHere : 0;
}

} // namespace phiscope::views
