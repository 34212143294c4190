#include "views/lines/line_search.h"

#include "views/lines/searchable.h"

#include <QDeadlineTimer>

namespace phiscope::views {

LineSearch::LineSearch(QObject* parent) : QObject(parent) {
    connect(&timer_, &QTimer::timeout, this, &LineSearch::searchSlice);
}

void LineSearch::start(std::vector<Searchable*> panes, const QString& text, trace::Direction direction,
                       bool passesCursor) {
    stop();
    if (text.isEmpty() || panes.empty()) {
        return;
    }
    panes_ = std::move(panes);
    text_ = text;
    stride_ = direction == trace::Direction::Forward ? 1 : -1;
    pane_ = 0;
    seen_ = 0;
    const int cursor = panes_.front()->cursorLine();
    line_ = cursor < 0 ? std::min(stride_, 0) : cursor + (passesCursor ? stride_ : 0);
    timer_.start();
    searchSlice();
}

void LineSearch::searchSlice() {
    const QDeadlineTimer slice(10);
    for (; pane_ < panes_.size(); ++pane_, seen_ = 0, line_ = std::min(stride_, 0)) {
        Searchable* pane = panes_[pane_];
        for (const int count = pane->lineCount(); seen_ < count; ++seen_, line_ += stride_) {
            if (slice.hasExpired()) {
                return;
            }
            line_ = (line_ % count + count) % count;
            if (pane->holds(line_, text_)) {
                stop();
                emit found(pane);
                pane->goTo(line_);
                return;
            }
        }
    }
    stop();
    emit missed();
}

} // namespace phiscope::views
