#pragma once

#include "views/lines/line_model.h"

#include <QTableView>

namespace phiscope::views {

class LineDelegate;

/// Shows a LineModel, and keeps the selection and the current step in sight.
/// It is a table of one column, since only that view does no work for rows that are out of sight.
class LineView : public QTableView {
    Q_OBJECT

public:
    /// Takes the model over.
    explicit LineView(LineModel* model, QWidget* parent = nullptr);

    LineModel& lines() const { return *lines_; }
    /// The line that the keyboard is at, or `LineModel::none`.
    int cursorLine() const { return cursor_; }
    /// Unfolds to a line, brings it into sight and selects it.
    void goTo(int index);
    /// Unfolds and scrolls to some text of a line, and returns a point on its start, in the viewport.
    QPoint bringIntoSight(int index, const QString& text);
    bool isInSight(int index) const;
    void setHighlight(const QString& text);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void scrollContentsBy(int dx, int dy) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    bool viewportEvent(QEvent* event) override;

private:
    /// What lies under the pointer.
    struct Hit {
        int index = LineModel::none;
        Line line;
        text::Ref link;
        bool isOnFoldMark = false;
    };

    Hit hitAt(QPoint position) const;
    void afterReset();
    void showFunction();
    void followSelection();
    void reveal(int index);
    void placeCursor(int index);
    void choose(int index);
    void fitVisibleRows();

    LineModel* lines_;
    LineDelegate* delegate_;
    int cursor_ = LineModel::none;
    bool isChoosing_ = false;
    bool isFitting_ = false;
};

} // namespace phiscope::views
