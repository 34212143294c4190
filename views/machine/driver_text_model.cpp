#include "views/machine/driver_text_model.h"

#include "core/llvm/lines.h"
#include "core/llvm/machine/instruction_set.h"
#include "core/llvm/report/listing.h"
#include "views/common/styled_painter.h"

namespace phiscope::views {

void DriverTextModel::setText(const std::string& text, bool isMachineCode) {
    text_ = text;
    isMachineCode_ = isMachineCode;
    refresh();
}

int DriverTextModel::rebuild() {
    const std::vector<std::string_view> lines = llvm::splitLines(text_);
    lines_.assign(lines.begin(), lines.end());
    return static_cast<int>(lines_.size());
}

Line DriverTextModel::lineAt(int index) const {
    const std::string_view whole = lines_[index];
    const std::string_view content = llvm::trimmed(whole);
    const auto tabs = static_cast<int>(std::min(whole.find_first_not_of('\t'), whole.size()));
    if (!isMachineCode_ || content.empty()) {
        return {.text = styled(whole.substr(tabs)), .depth = tabs};
    }
    if (content.ends_with(':')) {
        return {.text = styled(content, text::Style::Block)};
    }
    // What follows the semicolon is the encoding.
    llvm::MachineInstruction instruction{.text = std::string(llvm::trimmed(content.substr(0, content.find(';'))))};
    llvm::describe(instruction, {});
    return {.text = llvm::styleInstruction(instruction), .depth = 1, .tip = toQString(llvm::helpFor(instruction))};
}

} // namespace phiscope::views
