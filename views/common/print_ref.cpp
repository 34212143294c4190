#include "views/common/print_ref.h"

#include "core/explain/phrase.h"
#include "core/explain/ref_text.h"
#include "views/common/styled_painter.h"
#include "views/common/workspace.h"

namespace phiscope::views {

using text::Style;
using text::StyledText;

StyledText printRef(const Workspace& workspace, const text::Ref& ref) {
    const auto* instruction = std::get_if<spirv::InstructionId>(&ref);
    return workspace.hasTranslation() ? report::printRef(workspace.translation(), workspace.listing(), ref)
           : instruction != nullptr   ? workspace.listing().line(*instruction)
                                      : StyledText();
}

StyledText nameRef(const Workspace& workspace, const text::Ref& ref) {
    if (const auto* id = std::get_if<spirv::InstructionId>(&ref)) {
        const spirv::Instruction& instruction = (*workspace.module())[*id];
        return instruction.result() != 0
                   ? styled(workspace.listing().idName(instruction.result()), Style::Value, ref)
                   : styled("the ").add(spirv::opcodeName(instruction.opcode()), Style::Opcode, ref);
    }
    if (ref == text::Ref()) {
        return {};
    }
    report::Phrase name(workspace.translation(), workspace.listing());
    if (const auto* value = std::get_if<ir::ValueId>(&ref)) {
        name << *value;
    } else if (const auto* node = std::get_if<ir::NodeId>(&ref)) {
        name << *node;
    } else if (const auto* construct = std::get_if<cf::NodeId>(&ref)) {
        name << *construct;
    } else {
        name << "the " << printRef(workspace, ref);
    }
    return name;
}

StyledText linkedTo(const text::Ref& ref, const StyledText& line) {
    StyledText linked;
    for (const text::Span& span : line.spans()) {
        const bool isOpcode = span.style == Style::Opcode || span.style == Style::Keyword || span.style == Style::Phi ||
                              span.style == Style::Carried;
        linked.add(line.textOf(span), span.style, isOpcode ? ref : span.ref);
    }
    return linked;
}

} // namespace phiscope::views
