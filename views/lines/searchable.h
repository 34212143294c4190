#pragma once

#include <QString>

class QWidget;

namespace phiscope::views {

/// Lines of text that the window's search can go through.
class Searchable {
public:
    virtual ~Searchable() = default;

    virtual QWidget* widget() = 0;
    /// Asked before each run of `lineText`, so it may bring the lines up to date.
    virtual int lineCount() = 0;
    virtual QString lineText(int index) const = 0;
    /// In any case. It may be in a part of the line that only `goTo` unfolds.
    virtual bool holds(int index, const QString& text) const {
        return lineText(index).contains(text, Qt::CaseInsensitive);
    }
    /// Where a search starts. Negative for before the first line.
    virtual int cursorLine() const = 0;
    /// Brings a line into sight, and selects what it stands for.
    virtual void goTo(int index) = 0;
    /// Marks each place in sight that has this text.
    virtual void setHighlight(const QString& text) = 0;
};

} // namespace phiscope::views
