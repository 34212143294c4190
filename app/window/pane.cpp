#include "app/window/pane.h"

#include <QAction>
#include <QBoxLayout>
#include <QFrame>
#include <QLabel>
#include <QMainWindow>
#include <QToolButton>

#include <algorithm>

namespace phiscope::app {

Pane::Pane(const QString& name, const QString& title, QWidget* content, bool opensOnDemand, QMainWindow* window)
    : QDockWidget(title, window), window_(window), content_(content), opensOnDemand_(opensOnDemand),
      tabRow_(new QHBoxLayout) {
    setObjectName(name);
    content->setAccessibleName(title);

    auto* body = new QFrame;
    body->setObjectName("paneBody");
    auto* filling = new QVBoxLayout(body);
    filling->setContentsMargins(0, 2, 0, 0);
    filling->addWidget(content);
    setWidget(body);
    // Qt leaves a dock that is behind another visible, and moves it out of the window.
    content->hide();
    connect(this, &Pane::visibilityChanged, content, &QWidget::setVisible);

    auto* bar = new QFrame;
    bar->setObjectName("paneTitle");
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(6, 0, 6, 0);
    tabRow_->setSpacing(2);
    row->addLayout(tabRow_);
    row->addStretch();
    auto* stale = new QLabel(tr("stale"));
    stale->setObjectName("stale");
    stale->setToolTip(tr("This is the last version that could be translated. The source has changed since."));
    stale->hide();
    row->addWidget(stale, 0, Qt::AlignVCenter);
    if (opensOnDemand) {
        auto* closer = new QToolButton;
        closer->setDefaultAction(new QAction(tr("Close"), closer));
        closer->defaultAction()->setObjectName("close");
        closer->setIconSize({12, 12});
        closer->setFocusPolicy(Qt::NoFocus);
        connect(closer, &QToolButton::triggered, this, &Pane::close);
        row->addWidget(closer);
    }
    setTitleBarWidget(bar);
    showTabs({this});
}

void Pane::setStale(bool isStale) {
    titleBarWidget()->findChild<QLabel*>("stale")->setVisible(isStale);
}

void Pane::bringForward() {
    show();
    raise();
    content_->show();
    emit broughtForward();
}

void Pane::focus() {
    bringForward();
    activateWindow();
    content_->setFocus();
}

void Pane::addTool(QWidget* tool) {
    titleBarWidget()->layout()->addWidget(tool);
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
    qDeleteAll(titleBarWidget()->findChildren<QToolButton*>("tab"));
    for (Pane* pane : stack) {
        auto* tab = new QToolButton;
        tab->setObjectName("tab");
        tab->setText(pane->windowTitle());
        tab->setFocusPolicy(Qt::NoFocus);
        tab->setCheckable(pane == this);
        tab->setChecked(pane == this);
        // Its own tab is the handle that it is dragged by.
        tab->setAttribute(Qt::WA_TransparentForMouseEvents, pane == this);
        connect(tab, &QToolButton::clicked, pane, &Pane::focus);
        tabRow_->addWidget(tab);
    }
}

} // namespace phiscope::app
