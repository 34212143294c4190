#include "views/lines/line_model.h"

#include "views/common/styled_painter.h"
#include "views/common/workspace.h"

#include <algorithm>

namespace phiscope::views {

Line messageLine(const Diagnostic& diagnostic) {
    const bool isError = diagnostic.severity == Severity::Error;
    Line line{.tone = isError ? Tone::Error : Tone::Warning, .isProse = true, .wraps = true};
    line.text.add(isError ? "Error: " : "Warning: ", isError ? text::Style::Error : text::Style::Plain);
    line.text.add(toQString(diagnostic.message).simplified().toStdString());
    return line;
}

LineModel::LineModel(Workspace& workspace) : workspace_(workspace) {
    // Whoever asks before the rebuild finds no lines, and not those of the module before.
    connect(&workspace, &Workspace::aboutToChange, this, [this] {
        lineCount_ = 0;
        hidden_.clear();
        isStale_ = false;
    });
    // A module comes with a translationChanged too. The fold that stands for nothing, a preamble, starts closed.
    connect(&workspace, &Workspace::moduleChanged, this, [this] { closed_ = {text::Ref()}; });
    connect(&workspace, &Workspace::translationChanged, this, [this] {
        std::erase_if(closed_, [](const text::Ref& ref) {
            return ref != text::Ref() && !std::holds_alternative<spirv::InstructionId>(ref);
        });
        refresh();
    });
    closed_ = {text::Ref()};
}

int LineModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : lineCount_ - (hidden_.empty() ? 0 : hidden_.back().total);
}

QVariant LineModel::data(const QModelIndex& row, int role) const {
    if (!row.isValid() || (role != Qt::DisplayRole && role != Qt::AccessibleTextRole)) {
        return {};
    }
    return toQString(lineAt(indexOfRow(row.row())).text.text());
}

int LineModel::indexOfRow(int row) const {
    const auto after =
        std::ranges::partition_point(hidden_, [&](const Hidden& run) { return run.last - run.total < row; });
    return row + (after == hidden_.begin() ? 0 : std::prev(after)->total);
}

int LineModel::rowOfIndex(int index) const {
    const auto after = std::ranges::partition_point(hidden_, [&](const Hidden& run) { return run.header < index; });
    return after == hidden_.begin() ? index : std::max(index, std::prev(after)->last) - std::prev(after)->total;
}

void LineModel::unfoldTo(int index) {
    for (int shown = indexOfRow(rowOfIndex(index)); shown != index; shown = indexOfRow(rowOfIndex(index))) {
        LineModel::toggle(shown);
    }
}

void LineModel::setClosed(std::set<text::Ref> closed) {
    beginResetModel();
    closed_ = std::move(closed);
    findHidden();
    endResetModel();
}

void LineModel::setWatched(bool isWatched) {
    isWatched_ = isWatched;
    if (isWatched) {
        freshen();
    }
}

void LineModel::freshen() {
    if (isStale_) {
        refresh();
    }
}

void LineModel::invalidate() {
    isStale_ = true;
    if (isWatched_) {
        refresh();
    }
}

int LineModel::findAny(const report::Relatives& relatives) const {
    // Finding can take a pass over the lines, and a variable has as many relatives as it has phis.
    constexpr int triesOfEachForm = 8;
    std::array<int, std::variant_size_v<text::Ref>> tries{};
    for (const text::Ref& ref : relatives.all()) {
        if (const int index = tries[ref.index()]++ < triesOfEachForm ? find(ref) : none; index != none) {
            return index;
        }
    }
    return none;
}

int LineModel::find(const text::Ref& ref) const {
    for (int index = 0; index < lineCount_ && ref != text::Ref(); ++index) {
        if (refAt(index) == ref) {
            return index;
        }
    }
    return none;
}

int LineModel::lineOfStep() const {
    return findAny(workspace_.stepSubjects());
}

Fold LineModel::foldAt(int index) const {
    if (!canFold(index)) {
        return Fold::None;
    }
    return closed_.contains(refAt(index)) ? Fold::Closed : Fold::Open;
}

void LineModel::toggle(int index) {
    beginResetModel();
    if (closed_.erase(refAt(index)) == 0) {
        closed_.insert(refAt(index));
    }
    findHidden();
    endResetModel();
}

void LineModel::select(int index) {
    if (const text::Ref ref = refAt(index); ref != text::Ref()) {
        workspace_.select(ref);
    }
}

void LineModel::activate(int index) {
    const Line line = lineAt(index);
    const auto link = std::ranges::find_if(line.text.spans(), [&](const text::Span& span) {
        return span.ref != text::Ref() && span.ref != workspace_.selection();
    });
    if (line.step) {
        workspace_.jumpTo(line.step);
    } else if (foldAt(index) != Fold::None) {
        toggle(index);
    } else if (link != line.text.spans().end()) {
        workspace_.select(link->ref);
    }
}

void LineModel::refresh() {
    beginResetModel();
    isStale_ = false;
    lineCount_ = rebuild();
    findHidden();
    endResetModel();
}

QString LineModel::whileUntranslated(const QString& whatItShows) const {
    if (!workspace_.module()) {
        return tr("Open a shader to see %1.").arg(whatItShows);
    }
    if (workspace_.module()->functions().empty()) {
        return tr("This module has no function. A function would show %1 here.").arg(whatItShows);
    }
    return workspace_.hasTranslation() ? QString()
                                       : tr("Once the shader is translated, this shows %1.").arg(whatItShows);
}

void LineModel::findHidden() {
    std::vector<int> headers;
    for (const text::Ref& ref : closed_) {
        if (const int index = lineCount_ > 0 ? find(ref) : none; index != none) {
            headers.push_back(index);
        }
    }
    std::ranges::sort(headers);
    hidden_.clear();
    for (const int header : headers) {
        if (hidden_.empty() || header > hidden_.back().last) {
            const int last = lastUnder(header);
            hidden_.push_back({header, last, (hidden_.empty() ? 0 : hidden_.back().total) + last - header});
        }
    }
}

} // namespace phiscope::views
