#include "views/uses/uses_model.h"

#include "core/ir/printer.h"
#include "views/common/print_ref.h"
#include "views/common/styled_painter.h"
#include "views/common/workspace.h"

#include <fmt/format.h>

namespace phiscope::views {

UsesModel::UsesModel(Workspace& workspace) : LineModel(workspace) {
    connect(&workspace, &Workspace::stepChanged, this, &UsesModel::invalidate);
}

void UsesModel::setSubject(const text::Ref& subject) {
    subject_.set(workspace(), subject);
    refresh();
    if (lineCount() > 1) {
        emit lineWanted(1);
    }
}

int UsesModel::rebuild() {
    entries_.clear();
    gutterWidth_ = 0;
    const text::Ref subject = subject_.in(workspace());
    if (subject == text::Ref()) {
        return 0;
    }
    const Workspace& all = workspace();
    const report::Relatives forms =
        all.hasTranslation() ? all.links().relatives(all.translation(), {&subject, 1}) : report::Relatives({subject});
    entries_ = {{.heading = "Definition of " + nameRef(all, subject).text()}, {.ref = subject}};
    if (const auto instruction = forms.first<spirv::InstructionId>();
        instruction && !std::holds_alternative<ir::ValueId>(subject)) {
        addUses("SPIR-V", report::usesOf(*all.module(), instruction));
    }
    if (forms.first<ir::ValueId>()) {
        addUses("the IR at this step", usesInIr(forms));
    }
    gutterWidth_ = std::max(3, static_cast<int>(QString::number(all.module()->instructions().size()).size()));
    return static_cast<int>(entries_.size());
}

std::vector<text::Ref> UsesModel::usesInIr(const report::Relatives& forms) const {
    const spirv::FunctionId function = report::functionOf(workspace().translation(), forms.all().front());
    const ir::Module& module = workspace().ir();
    return report::usesOf(module, forms,
                          function.index < module.functions().size() ? module.functions()[function.index].node
                                                                     : ir::Module::root());
}

void UsesModel::addUses(std::string_view where, const std::vector<text::Ref>& uses) {
    const std::string count = uses.empty() ? "No" : std::to_string(uses.size());
    entries_.push_back({.heading = fmt::format("{} use{} in {}", count, uses.size() > 1 ? "s" : "", where)});
    for (const text::Ref& use : uses) {
        entries_.push_back({.ref = use});
    }
}

Line UsesModel::lineAt(int index) const {
    const auto& [ref, heading] = entries_[index];
    if (ref == text::Ref()) {
        return {.text = styled(heading), .tone = Tone::Heading};
    }
    Line line{.text = printRef(workspace(), ref), .ref = ref, .wraps = true};
    if (const auto* instruction = std::get_if<spirv::InstructionId>(&ref)) {
        line.gutter = QString::number(workspace().module()->lineOf(*instruction));
    } else if (const auto* value = std::get_if<ir::ValueId>(&ref); value != nullptr && workspace().ir()[*value].block) {
        line.gutter = toQString(ir::blockName(workspace().ir(), workspace().ir()[*value].block));
    }
    return line;
}

QString UsesModel::placeholder() const {
    return tr("Select an id or a value and press Shift+F12 to list its uses.");
}

} // namespace phiscope::views
