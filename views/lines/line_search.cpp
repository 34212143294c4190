#include "views/lines/line_search.h"

#include "views/common/styled_painter.h"
#include "views/lines/line_view.h"

#include <QDeadlineTimer>

#include <algorithm>

namespace phiscope::views {

LineSearch::LineSearch(std::vector<LineView*> panes, QObject* parent) : QObject(parent), panes_(std::move(panes)) {
    connect(&timer_, &QTimer::timeout, this, &LineSearch::searchSlice);
}

void LineSearch::setText(const QString& text) {
    text_ = text;
    for (LineView* pane : panes_) {
        pane->setHighlight(text);
    }
    start(1, 0);
}

void LineSearch::findNext(trace::Direction direction) {
    const int stride = direction == trace::Direction::Forward ? 1 : -1;
    start(stride, stride);
}

void LineSearch::startIn(const QWidget* pane) {
    if (const auto at = std::ranges::find(panes_, pane); at != panes_.end()) {
        home_ = static_cast<std::size_t>(at - panes_.begin());
    }
}

void LineSearch::start(int stride, int offset) {
    timer_.stop();
    if (text_.isEmpty()) {
        return;
    }
    const LineView& pane = *panes_[home_];
    pane_ = home_;
    stride_ = stride;
    line_ = pane.cursorLine() != LineModel::none ? pane.cursorLine() + offset : pane.lines().lineOfFunction();
    panesLeft_ = panes_.size();
    timer_.start();
    searchSlice();
}

void LineSearch::searchSlice() {
    for (const QDeadlineTimer slice(10); !slice.hasExpired();) {
        LineView* pane = panes_[pane_];
        if (line_ >= 0 && line_ < pane->lines().lineCount()) {
            if (toQString(pane->lines().lineAt(line_).text.text()).contains(text_, Qt::CaseInsensitive)) {
                timer_.stop();
                home_ = pane_;
                emit found(pane);
                pane->goTo(line_);
                return;
            }
            line_ += stride_;
        } else if (panesLeft_-- == 0) {
            timer_.stop();
            emit missed();
            return;
        } else {
            pane_ = (pane_ + (stride_ > 0 ? 1 : panes_.size() - 1)) % panes_.size();
            line_ = stride_ > 0 ? 0 : panes_[pane_]->lines().lineCount() - 1;
        }
    }
}

} // namespace phiscope::views
