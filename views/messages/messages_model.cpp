#include "views/messages/messages_model.h"

#include "views/common/styled_painter.h"
#include "views/common/workspace.h"

#include <fmt/format.h>

#include <algorithm>

namespace phiscope::views {

MessagesModel::MessagesModel(Workspace& workspace) : LineModel(workspace) {
    connect(&workspace, &Workspace::diagnosticsChanged, this, &MessagesModel::refresh);
    connect(&workspace, &Workspace::moduleChanged, this, [this] { setFindings({}); });
    refresh();
}

void MessagesModel::setFindings(std::vector<std::vector<Line>> findings) {
    findings_ = std::move(findings);
    refresh();
}

const cf::Fault* MessagesModel::faultOf(std::size_t message) const {
    const Diagnostic& diagnostic = workspace().diagnostics()[message];
    const auto fault = std::ranges::find_if(workspace().faults(), [&](const cf::Fault& each) {
        return each.instruction == diagnostic.instruction && each.explanation.text() == diagnostic.message;
    });
    return fault == workspace().faults().end() ? nullptr : &*fault;
}

int MessagesModel::rebuild() {
    entries_.clear();
    for (std::size_t number = 0; number < workspace().diagnostics().size(); ++number) {
        const Diagnostic& diagnostic = workspace().diagnostics()[number];
        const bool isError = diagnostic.severity == Severity::Error;
        const std::string place = diagnostic.line > 0 ? fmt::format(" at line {}", diagnostic.line) : "";
        Line title{
            .text = styled(isError ? "Error" : "Warning", isError ? text::Style::Error : text::Style::Plain).add(place),
            .tone = isError ? Tone::Error : Tone::Warning,
            .isProse = true};
        const spirv::Module* module = workspace().module().get();
        if (module != nullptr && diagnostic.instruction.index < module->instructions().size() &&
            module->functionOf(diagnostic.instruction)) {
            const spirv::Id function = (*module)[module->functionOf(diagnostic.instruction)].id;
            title.note = styled("in " + workspace().listing().idName(function), text::Style::Comment);
        }
        entries_.push_back({std::move(title), number});

        const cf::Fault* fault = faultOf(number);
        const text::StyledText words =
            fault != nullptr ? fault->explanation : styled(toQString(diagnostic.message).simplified().toStdString());
        entries_.push_back({{.text = words, .isProse = true, .wraps = true}, number});
        if (fault != nullptr && !fault->repair.empty()) {
            addRepair(*fault, number);
        }
    }
    for (std::size_t number = 0; number < findings_.size(); ++number) {
        for (const Line& line : findings_[number]) {
            entries_.push_back({line, number, true});
        }
    }
    return static_cast<int>(entries_.size());
}

void MessagesModel::addRepair(const cf::Fault& fault, std::size_t message) {
    entries_.push_back({{.text = styled("The smallest repair"), .tone = Tone::Heading}, message});
    for (const cf::RepairLine& line : cf::repairDiff(workspace().listing(), fault)) {
        const Tone tone = line.mark == '+' ? Tone::Added : line.mark == '-' ? Tone::Removed : Tone::Faded;
        entries_.push_back({{.text = styled(line.text), .ref = line.at, .tone = tone, .wraps = true}, message});
    }
    entries_.push_back({{.text = styled("Save a repaired copy and open it…"), .tone = Tone::Command}, message});
}

void MessagesModel::showMessage(std::size_t number) {
    if (const auto entry = std::ranges::find(entries_, number, &Entry::message); entry != entries_.end()) {
        emit lineWanted(static_cast<int>(entry - entries_.begin()));
    }
}

int MessagesModel::find(const text::Ref& ref) const {
    const auto entry = std::ranges::find_if(entries_, [&](const Entry& each) {
        return !each.isFinding && ref == text::Ref(workspace().diagnostics()[each.message].instruction);
    });
    return entry == entries_.end() ? none : static_cast<int>(entry - entries_.begin());
}

void MessagesModel::select(int index) {
    if (entries_[index].isFinding) {
        emit findingChosen(entries_[index].message);
    } else if (entries_[index].line.ref != text::Ref()) {
        LineModel::select(index);
    } else {
        emit messageChosen(entries_[index].message);
    }
}

void MessagesModel::activate(int index) {
    if (entries_[index].isFinding) {
        select(index);
        return;
    }
    if (entries_[index].line.tone != Tone::Command) {
        LineModel::activate(index);
        return;
    }
    const cf::Fault& fault = *faultOf(entries_[index].message);
    emit repairChosen(
        QByteArray::fromStdString(cf::repairedAssembly(*workspace().module(), workspace().listing(), fault)));
}

QString MessagesModel::placeholder() const {
    return tr("No messages. What the compiler, the validator, the translation or lint finds wrong is listed here.");
}

} // namespace phiscope::views
