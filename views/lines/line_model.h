#pragma once

#include "core/base/diagnostic.h"
#include "core/text/styled_text.h"

#include <QAbstractListModel>

#include <set>

namespace phiscope::report {
class Relatives;
}

namespace phiscope::views {

class Workspace;

enum class Tone : std::uint8_t { Normal, Faded, Heading, Command, Added, Removed, Warning, Error, Selected };
enum class Fold : std::uint8_t { None, Open, Closed };

/// One line of a pane, ready to paint.
struct Line {
    text::StyledText text;
    /// What the line stands for. A line that stands for nothing has its names as links instead.
    text::Ref ref;
    /// What else it stands for, having no line of its own. Each can be selected, lit, noted and stopped at.
    std::vector<text::Ref> parts;
    /// Closed if its parts can be given lines of their own, and Open if it is one of those lines.
    Fold detail = Fold::None;
    /// The step that it tells of. Activating the line goes there.
    trace::StepId step;
    int depth = 0;
    Tone tone = Tone::Normal;
    /// A sentence, as against code.
    bool isProse = false;
    bool wraps = false;
    QString gutter;
    /// From 0 to 1: a bar behind the gutter.
    float meter = 0;
    /// It lies in the live range of the selected value, which is drawn beside the gutter.
    bool isInRange = false;
    /// Set against the right edge, where there is room.
    text::StyledText note;
    QString tip;
};

/// A message as it is pinned under the line that it is about.
Line messageLine(const Diagnostic& diagnostic);

/// Lines that are printed only when they are asked for, some of which fold those under them away.
/// An *index* counts all lines, and a *row* those that are not folded away.
class LineModel : public QAbstractListModel {
    Q_OBJECT

public:
    static constexpr int none = -1;

    explicit LineModel(Workspace& workspace);

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& row, int role) const override;

    Workspace& workspace() const { return workspace_; }
    int lineCount() const { return lineCount_; }
    int indexOfRow(int row) const;
    /// For a line that is folded away, the row that holds it.
    int rowOfIndex(int index) const;
    void unfoldTo(int index);
    /// Closes the folds that stand for these, and opens the others. No ref at all stands for a preamble.
    void setClosed(std::set<text::Ref> closed);
    /// While no one looks, `invalidate` leaves the lines as they are.
    bool isWatched() const { return isWatched_; }
    void setWatched(bool isWatched);
    /// Catches up with what happened while no one looked.
    void freshen();
    /// The line of the closest relative that has one.
    int findAny(const report::Relatives& relatives) const;

    virtual Line lineAt(int index) const = 0;
    virtual int find(const text::Ref& ref) const;
    /// What the pane says while it has no line.
    virtual QString placeholder() const = 0;
    /// In characters.
    virtual int gutterWidth() const { return 0; }
    /// Whether the gutter shows breakpoints, and a click there sets one.
    virtual bool takesBreakpoints() const { return false; }
    /// Whether `select` acts on a line that has no `ref` too.
    virtual bool selectsAnyLine() const { return false; }
    /// Whether each level of depth is drawn as a line down the pane.
    virtual bool hasGuides() const { return false; }
    /// Whether lines may have parts, and so need room for the mark that unfolds them.
    virtual bool hasDetails() const { return false; }
    /// Gives a line's parts lines of their own, or takes those away again.
    virtual void toggleDetail(int /*index*/) {}
    /// Whether one of the lines that its parts would have holds some text, in any case.
    virtual bool hidesText(int /*index*/, const QString& /*text*/) const { return false; }
    /// Unfolds a line that hides some text, and gives the line that has it.
    virtual int uncoverText(int index, const QString& /*text*/) { return index; }
    /// The line to keep in sight while stepping.
    virtual int lineOfStep() const;
    /// The line to show first for the current function.
    virtual int lineOfFunction() const { return 0; }
    virtual Fold foldAt(int index) const;
    virtual void toggle(int index);
    /// A click, or the cursor arriving.
    virtual void select(int index);
    /// A double click, or Enter.
    virtual void activate(int index);

signals:
    /// The pane should bring a line into sight.
    void lineWanted(int index);

protected:
    /// Works the lines out again and returns how many there are. It is called for each new module and translation.
    virtual int rebuild() = 0;
    /// `lineAt(index).ref`, without the cost of printing.
    virtual text::Ref refAt(int index) const { return lineAt(index).ref; }
    /// The last of the lines that one folds away, or itself.
    virtual int lastUnder(int index) const { return index; }
    virtual bool canFold(int index) const { return lastUnder(index) > index; }

    void refresh();
    /// A refresh that waits until someone looks, for changes that leave the old lines safe to print.
    void invalidate();
    /// Why a pane that needs a translation has nothing to show, if that is the reason.
    QString whileUntranslated(const QString& whatItShows) const;

private:
    struct Hidden {
        int header;
        int last;
        /// How many lines this and the earlier ones hide.
        int total;
    };

    void findHidden();

    Workspace& workspace_;
    int lineCount_ = 0;
    bool isWatched_ = true;
    bool isStale_ = false;
    /// By what their first lines stand for, so that they stay closed while stepping.
    std::set<text::Ref> closed_;
    std::vector<Hidden> hidden_;
};

} // namespace phiscope::views
