#pragma once

#include "core/trace/history.h"

#include <QTimer>

#include <vector>

namespace phiscope::views {

class Searchable;

/// Looks for text a slice of time at a time. It goes round one pane, and tries the others only if that has no match.
class LineSearch : public QObject {
    Q_OBJECT

public:
    explicit LineSearch(QObject* parent = nullptr);

    /// `panes` in the order to try them. With `passesCursor`, a match on the cursor's own line comes last.
    void start(std::vector<Searchable*> panes, const QString& text, trace::Direction direction, bool passesCursor);
    void stop() { timer_.stop(); }
    bool isRunning() const { return timer_.isActive(); }

signals:
    /// Sent before the pane goes to the match.
    void found(phiscope::views::Searchable* pane);
    void missed();

private:
    void searchSlice();

    std::vector<Searchable*> panes_;
    QString text_;
    QTimer timer_;
    std::size_t pane_ = 0;
    int stride_ = 1;
    int line_ = 0;
    /// How many lines of this pane have been looked at.
    int seen_ = 0;
};

} // namespace phiscope::views
