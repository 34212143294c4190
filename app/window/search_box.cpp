#include "app/window/search_box.h"

#include "app/window/appearance.h"
#include "app/window/panes.h"
#include "views/common/workspace.h"
#include "views/graph/graph_pane.h"
#include "views/lines/line_search.h"
#include "views/lines/line_view.h"
#include "views/listing/listing_model.h"
#include "views/ssa/ssa_model.h"

#include <QAction>
#include <QApplication>
#include <QKeyEvent>

namespace phiscope::app {
namespace {

/// The graph's rows are those of the listing or of the SSA text, and it shows whatever is selected in them.
class GraphText : public views::Searchable {
public:
    explicit GraphText(const Panes& panes)
        : graph_(&panes.view<views::GraphPane>()),
          listing_(panes.of<views::ListingModel>().findChild<views::LineView*>()),
          ssa_(panes.of<views::SsaModel>().findChild<views::LineView*>()) {}

    QWidget* widget() override { return graph_; }
    int lineCount() override { return rows().lineCount(); }
    QString lineText(int index) const override { return rows().lineText(index); }
    bool holds(int index, const QString& text) const override { return rows().holds(index, text); }
    int cursorLine() const override { return rows().cursorLine(); }
    void goTo(int index) override { rows().goTo(index); }
    void setHighlight(const QString& /*text*/) override {}

private:
    views::LineView& rows() const { return graph_->mode() == graph::Mode::Input ? *listing_ : *ssa_; }

    views::GraphPane* graph_;
    views::LineView* listing_;
    views::LineView* ssa_;
};

} // namespace

SearchBox::SearchBox(views::Workspace& workspace, Panes& panes, QWidget* parent)
    : QLineEdit(parent), panes_(panes), search_(new views::LineSearch(this)),
      graph_(std::make_unique<GraphText>(panes)) {
    setAccessibleName(tr("Search"));
    setToolTip(tr("Search the view that you last used, and then the others (Ctrl+F). Enter finds the next."));
    setMinimumWidth(90);
    setMaximumWidth(210);
    addAction(QIcon(), LeadingPosition)->setObjectName("search");
    for (const Pane* pane : panes.all()) {
        for (QWidget* widget : pane->findChildren<QWidget*>()) {
            if (auto* view = widget == graph_->widget() ? graph_.get() : dynamic_cast<views::Searchable*>(widget)) {
                views_.push_back(view);
            }
        }
    }
    startIn(views_.front());
    for (const Pane* pane : panes.all()) {
        connect(pane, &Pane::visibilityChanged, this, &SearchBox::startInSight, Qt::QueuedConnection);
    }

    connect(this, &QLineEdit::textChanged, this, [this](const QString& text) {
        for (views::Searchable* view : views_) {
            view->setHighlight(text);
        }
        start(trace::Direction::Forward, false);
    });
    connect(search_, &views::LineSearch::missed, this, [this] { setStyleProperty(this, "missed", true); });
    connect(search_, &views::LineSearch::found, this, [this](views::Searchable* view) {
        startIn(view);
        panes_.around(view->widget()).bringForward();
    });
    connect(&workspace, &views::Workspace::translationChanged, search_, &views::LineSearch::stop);
    connect(qApp, &QApplication::focusChanged, this, [this](QWidget* /*was*/, QWidget* now) {
        const auto used =
            std::ranges::find_if(views_, [&](views::Searchable* view) { return view->widget()->isAncestorOf(now); });
        if (now != nullptr && used != views_.end()) {
            startIn(*used);
        }
    });
}

/// A widget gives up the focus as it goes.
SearchBox::~SearchBox() {
    qApp->disconnect(this);
}

void SearchBox::startIn(views::Searchable* view) {
    home_ = view;
    setPlaceholderText(tr("Search %1").arg(panes_.around(view->widget()).windowTitle()));
}

void SearchBox::startInSight() {
    const auto isInSight = [](views::Searchable* view) { return view->widget()->isVisible(); };
    if (const auto seen = std::ranges::find_if(views_, isInSight); !isInSight(home_) && seen != views_.end()) {
        startIn(*seen);
    }
}

void SearchBox::start(trace::Direction direction, bool passesCursor) {
    setStyleProperty(this, "missed", false);
    std::vector<views::Searchable*> order = views_;
    std::erase_if(order, [&](views::Searchable* view) { return panes_.around(view->widget()).isHidden(); });
    std::ranges::stable_sort(order, {}, [&](views::Searchable* view) {
        return view == home_ ? 0 : view->widget()->isVisible() ? 1 : 2;
    });
    search_->start(std::move(order), text(), direction, passesCursor);
}

void SearchBox::findNext(trace::Direction direction) {
    start(direction, true);
}

void SearchBox::leave() {
    clear();
    home_->widget()->setFocus();
}

void SearchBox::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        findNext(event->modifiers().testFlag(Qt::ShiftModifier) ? trace::Direction::Backward
                                                                : trace::Direction::Forward);
    } else {
        QLineEdit::keyPressEvent(event);
    }
}

} // namespace phiscope::app
