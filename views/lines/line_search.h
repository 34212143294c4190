#pragma once

#include "core/trace/history.h"

#include <QTimer>

#include <vector>

namespace phiscope::views {

class LineView;

/// Looks for text in several panes, one after the other and round again, a slice at a time.
class LineSearch : public QObject {
    Q_OBJECT

public:
    explicit LineSearch(std::vector<LineView*> panes, QObject* parent = nullptr);

    /// Goes to the first match from the cursor on, its own line included.
    void setText(const QString& text);
    void findNext(trace::Direction direction);
    /// Has the next search begin in a pane, if it is one of those that are searched.
    void startIn(const QWidget* pane);

signals:
    void found(phiscope::views::LineView* pane);
    void missed();

private:
    void start(int stride, int offset);
    void searchSlice();

    std::vector<LineView*> panes_;
    QString text_;
    QTimer timer_;
    /// The pane of the last match.
    std::size_t home_ = 0;
    std::size_t pane_ = 0;
    int line_ = 0;
    int stride_ = 1;
    std::size_t panesLeft_ = 0;
};

} // namespace phiscope::views
