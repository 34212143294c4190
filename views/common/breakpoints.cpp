#include "views/common/breakpoints.h"

#include "core/ir/printer.h"
#include "views/common/workspace.h"

#include <QRegularExpression>
#include <algorithm>

namespace phiscope::views {

Breakpoints::Breakpoints(Workspace& workspace) : QObject(&workspace), workspace_(workspace) {
    connect(&workspace, &Workspace::moduleChanged, this, [this] {
        // An edit renumbers instructions, lines and ids, but names and kinds of step mean what they did.
        static const QRegularExpression byNumber("^(#|%|line |t)?[0-9]+$");
        std::erase_if(entries_, [this](const Entry& entry) {
            return !workspace_.isRevision() || QString::fromStdString(entry.text).contains(byNumber);
        });
    });
    connect(&workspace, &Workspace::translationChanged, this, &Breakpoints::followTranslation);
}

bool Breakpoints::stopsAt(trace::StepId step) const {
    return std::ranges::binary_search(steps_, step);
}

std::string Breakpoints::reasonsAt(trace::StepId step) const {
    std::string reasons;
    for (const Entry& entry : entries_) {
        if (entry.isOn && std::ranges::binary_search(entry.found.steps, step)) {
            reasons += (reasons.empty() ? "" : ", ") + entry.text;
        }
    }
    return reasons;
}

bool Breakpoints::marks(const text::Ref& ref) const {
    return std::binary_search(marks_.begin(), marks_.end(), ref);
}

report::Breakpoint Breakpoints::make(const std::string& text) const {
    if (!workspace_.hasTranslation()) {
        throw Error("there is no translation to stop in");
    }
    return report::makeBreakpoint(text, workspace_.translation(), workspace_.translated()->finishedIr,
                                  workspace_.listing());
}

void Breakpoints::add(const std::string& text) {
    report::Breakpoint found = make(text);
    std::erase_if(entries_, [&](const Entry& entry) { return entry.text == text; });
    entries_.push_back({.text = text, .found = std::move(found)});
    gather();
}

void Breakpoints::toggle(const text::Ref& ref) {
    if (!workspace_.hasTranslation()) {
        return;
    }
    const auto* value = std::get_if<ir::ValueId>(&ref);
    const ir::Module& finished = workspace_.translated()->finishedIr;
    const bool goesByName = value != nullptr && finished.names.isTelling(finished[*value].name) &&
                            finished.names[finished[*value].name].kind == ir::NameKind::Version;
    const auto instruction =
        workspace_.links().relatives(workspace_.translation(), {&ref, 1}).first<spirv::InstructionId>();
    const text::Ref subject = goesByName ? ref : text::Ref(instruction);
    const auto isOnIt = [&](const Entry& entry) {
        return entry.isOn && std::ranges::count(entry.found.marks, subject) > 0;
    };
    if (std::erase_if(entries_, isOnIt) > 0) {
        gather();
    } else if (goesByName) {
        add(ir::valueName(finished, *value));
    } else if (instruction) {
        add("#" + std::to_string(workspace_.module()->lineOf(instruction)));
    }
}

void Breakpoints::setOn(std::size_t number, bool isOn) {
    entries_[number].isOn = isOn;
    gather();
}

void Breakpoints::remove(std::size_t number) {
    entries_.erase(entries_.begin() + static_cast<std::ptrdiff_t>(number));
    gather();
}

void Breakpoints::clear() {
    entries_.clear();
    gather();
}

void Breakpoints::followTranslation() {
    for (Entry& entry : entries_) {
        try {
            entry.found = make(entry.text);
        } catch (const Error&) {
            entry.found = {.meaning = "not in this translation"};
        }
    }
    gather();
}

void Breakpoints::gather() {
    steps_.clear();
    marks_.clear();
    for (const Entry& entry : entries_) {
        if (!entry.isOn) {
            continue;
        }
        std::ranges::inplace_merge(steps_,
                                   steps_.insert(steps_.end(), entry.found.steps.begin(), entry.found.steps.end()));
        for (const text::Ref& mark : entry.found.marks) {
            marks_.push_back(mark);
            if (const auto* instruction = std::get_if<spirv::InstructionId>(&mark)) {
                std::ranges::copy(workspace_.links().valuesFrom(*instruction), std::back_inserter(marks_));
            }
        }
    }
    steps_.erase(std::unique(steps_.begin(), steps_.end()), steps_.end());
    std::sort(marks_.begin(), marks_.end());
    workspace_.announce([this] { emit changed(); });
}

} // namespace phiscope::views
