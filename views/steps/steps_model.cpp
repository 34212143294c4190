#include "views/steps/steps_model.h"

#include "core/explain/sentence.h"
#include "views/common/breakpoints.h"
#include "views/common/open_question.h"
#include "views/common/styled_painter.h"
#include "views/common/workspace.h"

#include <QDeadlineTimer>
#include <QScopedValueRollback>

#include <algorithm>

namespace phiscope::views {

using trace::StepId;

StepsModel::StepsModel(Workspace& workspace) : LineModel(workspace) {
    connect(&timer_, &QTimer::timeout, this, &StepsModel::searchSlice);
    connect(&workspace.breakpoints(), &Breakpoints::changed, this, [this] {
        if (scope_ == Scope::Breakpoints) {
            refresh();
        }
    });
    connect(&OpenQuestion::of(workspace), &OpenQuestion::changed, this, &StepsModel::refresh);
    connect(&workspace, &Workspace::stepChanged, this, [this, &workspace] {
        if (OpenQuestion::of(workspace).isOpen()) {
            refresh();
        }
    });
    refresh();
}

void StepsModel::narrow(Scope scope, const QString& words) {
    scope_ = scope;
    words_ = words.split(u' ', Qt::SkipEmptyParts);
    refresh();
    if (isSearching()) {
        searchSlice();
    }
    if (lineCount() > 0) {
        emit lineWanted(words_.isEmpty() ? std::max(lineOfStep(), 0) : 0);
    }
}

std::size_t StepsModel::countInScope() const {
    if (!workspace().hasTranslation()) {
        return 0;
    }
    const StepId last = OpenQuestion::of(workspace()).isOpen() ? workspace().step() : workspace().history().lastStep();
    if (scope_ == Scope::Every) {
        return last.index + 1;
    }
    const std::vector<StepId>& steps =
        scope_ == Scope::Decisions ? workspace().translated()->decisions : workspace().breakpoints().steps();
    return std::ranges::upper_bound(steps, last) - steps.begin();
}

StepId StepsModel::inScope(std::size_t number) const {
    return scope_ == Scope::Every       ? StepId(number)
           : scope_ == Scope::Decisions ? workspace().translated()->decisions[number]
                                        : workspace().breakpoints().steps()[number];
}

StepId StepsModel::stepAt(int index) const {
    return words_.isEmpty() ? inScope(index) : matches_[index];
}

int StepsModel::rebuild() {
    if (!isContinuing_) {
        matches_.clear();
        searched_ = 0;
    }
    if (!words_.isEmpty() && searched_ < countInScope()) {
        timer_.start();
    } else {
        timer_.stop();
    }
    return static_cast<int>(words_.isEmpty() ? countInScope() : matches_.size());
}

bool StepsModel::matches(StepId step) const {
    const trace::History& history = workspace().history();
    std::string text = report::sentence(workspace().translation(), workspace().listing(), history[step]).text();
    text.append(" ").append(report::nameOf(history[step].kind)).append(" ").append(history.phaseOf(step).name);
    const QString searched = toQString(text);
    return std::ranges::all_of(words_,
                               [&](const QString& word) { return searched.contains(word, Qt::CaseInsensitive); });
}

void StepsModel::searchSlice() {
    const std::size_t count = countInScope();
    for (const QDeadlineTimer slice(10); searched_ < count && !slice.hasExpired(); ++searched_) {
        if (matches(inScope(searched_))) {
            matches_.push_back(inScope(searched_));
        }
    }
    const QScopedValueRollback continuing(isContinuing_, true);
    refresh();
}

Line StepsModel::lineAt(int index) const {
    const StepId id = stepAt(index);
    const trace::History& history = workspace().history();
    return {
        .text = report::sentence(workspace().translation(), workspace().listing(), history[id]),
        .step = id,
        .isProse = true,
        .wraps = true,
        .gutter = QString::number(id.index + 1),
        .tip = tr("“%1”, in %2").arg(toQString(report::nameOf(history[id].kind)), toQString(history.phaseOf(id).name))};
}

int StepsModel::gutterWidth() const {
    return workspace().hasTranslation() ? static_cast<int>(QString::number(workspace().history().steps.size()).size())
                                        : 0;
}

/// The last line that is not after the current step.
int StepsModel::lineOfStep() const {
    int low = 0;
    for (int high = lineCount(); low < high;) {
        const int middle = low + (high - low) / 2;
        if (stepAt(middle) <= workspace().step()) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low - 1;
}

void StepsModel::select(int index) {
    workspace().seek(stepAt(index));
}

QString StepsModel::placeholder() const {
    if (!workspace().hasTranslation()) {
        return whileUntranslated(tr("the steps of its translation"));
    }
    if (countInScope() == 0 && OpenQuestion::of(workspace()).isOpen()) {
        return tr("Later steps are hidden while a question is open.");
    }
    if (countInScope() == 0) {
        return tr("No breakpoint stops anywhere. Ctrl+B adds one.");
    }
    if (isSearching()) {
        return tr("Searching…");
    }
    return scope_ == Scope::Every ? tr("No step has these words.")
                                  : tr("None of these steps has these words. Try “Every step”.");
}

} // namespace phiscope::views
