#include "app/window/pane.h"

#include <QAction>
#include <QBoxLayout>
#include <QFrame>
#include <QMainWindow>
#include <QToolButton>

#include <algorithm>

namespace phiscope::app {

Pane::Pane(const QString& name, const QString& title, QWidget* content, QMainWindow* window)
    : QDockWidget(title, window), window_(window), content_(content), tabRow_(new QHBoxLayout) {
    setObjectName(name);
    content->setAccessibleName(title);

    auto* body = new QFrame;
    body->setObjectName("paneBody");
    auto* filling = new QVBoxLayout(body);
    filling->setContentsMargins(0, 2, 0, 0);
    filling->addWidget(content);
    setWidget(body);

    auto* bar = new QFrame;
    bar->setObjectName("paneTitle");
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(6, 0, 6, 0);
    tabRow_->setSpacing(2);
    row->addLayout(tabRow_);
    row->addStretch();
    setTitleBarWidget(bar);
    showTabs({this});
}

void Pane::bringForward() {
    show();
    raise();
}

void Pane::showTabs(const std::vector<Pane*>& panes) {
    const QList<QDockWidget*> others = window_->tabifiedDockWidgets(this);
    std::vector<Pane*> stack;
    std::ranges::copy_if(panes, std::back_inserter(stack),
                         [&](Pane* pane) { return pane == this || (others.contains(pane) && !pane->isHidden()); });
    if (stack == stack_) {
        return;
    }
    stack_ = stack;
    qDeleteAll(titleBarWidget()->findChildren<QToolButton*>());
    for (Pane* pane : stack) {
        auto* tab = new QToolButton;
        tab->setText(pane->windowTitle());
        tab->setFocusPolicy(Qt::NoFocus);
        tab->setCheckable(pane == this);
        tab->setChecked(pane == this);
        // Its own tab is the handle that it is dragged by.
        tab->setAttribute(Qt::WA_TransparentForMouseEvents, pane == this);
        connect(tab, &QToolButton::clicked, pane, [pane] {
            pane->bringForward();
            pane->content()->setFocus();
        });
        tabRow_->addWidget(tab);
    }
}

} // namespace phiscope::app
