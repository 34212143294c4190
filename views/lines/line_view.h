#pragma once

#include "views/lines/line_model.h"
#include "views/lines/searchable.h"

#include <QAbstractItemView>

#include <memory>

namespace phiscope::views {

class LinePainter;

/// Shows a LineModel, and keeps the selection and the current step in sight.
/// Qt's own item views keep a record for each row. This one does work only for the rows in sight.
class LineView : public QAbstractItemView, public Searchable {
    Q_OBJECT

public:
    /// Takes the model over.
    explicit LineView(LineModel* model, QWidget* parent = nullptr);
    ~LineView() override;

    LineModel& lines() const { return *lines_; }
    /// Unfolds and scrolls to some text of a line, and returns a point on its start, in the viewport.
    QPoint bringIntoSight(int index, const QString& text);
    bool isInSight(int index) const;
    /// Where a menu about the cursor's line belongs, on the screen.
    QPoint menuPosition() const;

    QWidget* widget() override { return this; }
    int lineCount() override;
    QString lineText(int index) const override;
    bool holds(int index, const QString& text) const override;
    /// The line that the keyboard is at, or `LineModel::none`.
    int cursorLine() const override { return cursor_; }
    void goTo(int index) override;
    void setHighlight(const QString& text) override;

    QRect visualRect(const QModelIndex& row) const override;
    void scrollTo(const QModelIndex& row, ScrollHint hint) override;
    QModelIndex indexAt(const QPoint& position) const override;

signals:
    /// The line under the pointer is selected by then. `link` is what the name under the pointer refers to.
    void menuWanted(QPoint onScreen, const phiscope::text::Ref& link);

protected:
    QModelIndex moveCursor(CursorAction /*action*/, Qt::KeyboardModifiers /*keys*/) override { return {}; }
    int horizontalOffset() const override;
    int verticalOffset() const override { return 0; }
    bool isIndexHidden(const QModelIndex& /*row*/) const override { return false; }
    void setSelection(const QRect& /*area*/, QItemSelectionModel::SelectionFlags /*command*/) override {}
    QRegion visualRegionForSelection(const QItemSelection& /*rows*/) const override { return {}; }
    void updateGeometries() override;

    void paintEvent(QPaintEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* /*event*/) override {}
    void contextMenuEvent(QContextMenuEvent* event) override;
    bool viewportEvent(QEvent* event) override;

private:
    /// What the view keeps in sight. A hidden view notes the newest, and goes there when it is shown.
    enum class Lead : std::uint8_t { Nothing, Function, Selection, Step, Cursor };

    /// What lies under the pointer.
    struct Hit {
        int index = LineModel::none;
        Line line;
        text::Ref link;
        bool isOnFoldMark = false;
        bool isOnGutter = false;
        bool isOnDetailMark = false;
        /// `link` is one of the line's parts.
        bool isOnPart = false;
    };

    Hit hitAt(QPoint position) const;
    int topRow() const;
    int heightOf(int row) const;
    /// The top row when `row` ends at most `height` pixels down.
    int topRowAbove(int row, int height) const;
    void follow(Lead lead);
    void reveal(int index);
    void placeCursor(int index);
    void choose(int index);
    void choosePart(int index, const text::Ref& part);
    void stepCursor(int rows);
    void foldOrScroll(bool toLeft);

    LineModel* lines_;
    std::unique_ptr<LinePainter> painter_;
    int cursor_ = LineModel::none;
    /// Of the lines of this function that have been in sight. It only grows, so the scroll bar does not flicker.
    int widest_ = 0;
    Lead due_ = Lead::Nothing;
    bool isChoosing_ = false;
};

} // namespace phiscope::views
