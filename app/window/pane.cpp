#include "app/window/pane.h"

#include <QAction>
#include <QBoxLayout>
#include <QFrame>
#include <QGridLayout>
#include <QLabel>
#include <QMainWindow>
#include <QToolButton>

#include <algorithm>
#include <utility>

namespace phiscope::app {

Pane::Pane(PaneSpec spec, QWidget* content, QMainWindow* window)
    : QDockWidget(spec.title, window), spec_(std::move(spec)), window_(window), content_(content),
      closer_(new QToolButton), tabRow_(new QHBoxLayout) {
    setObjectName(spec_.name);
    content->setAccessibleName(spec_.title);

    // Each change of parent has the style sheet matched again for all that a widget holds.
    auto* body = new QFrame(this);
    body->setObjectName("paneBody");
    auto* filling = new QGridLayout(body);
    filling->setContentsMargins(0, 2, 0, 0);
    filling->addWidget(content, 0, 0);
    setWidget(body);
    // Qt leaves a dock that is behind another visible, and moves it out of the window.
    content->hide();
    connect(this, &Pane::visibilityChanged, content, &QWidget::setVisible);

    auto* bar = new QFrame(this);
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
    closer_->setDefaultAction(new QAction(tr("Close"), closer_));
    closer_->defaultAction()->setObjectName("close");
    closer_->setIconSize({12, 12});
    closer_->setFocusPolicy(Qt::NoFocus);
    connect(closer_, &QToolButton::triggered, this, &Pane::close);
    row->addWidget(closer_);
    setTitleBarWidget(bar);
    showTabs({this});
}

void Pane::setStale(bool isStale) {
    titleBarWidget()->findChild<QLabel*>("stale")->setVisible(isStale);
}

void Pane::setCovered(bool isCovered) {
    if (isCovered == (cover_ != nullptr)) {
        return;
    }
    // Or its keys and tool tips would still work.
    content_->setEnabled(!isCovered);
    if (!isCovered) {
        delete std::exchange(cover_, nullptr);
        return;
    }
    cover_ = new QLabel(tr("This pane could give the answer away, so it is covered until the question is settled."));
    cover_->setObjectName("cover");
    cover_->setTextFormat(Qt::PlainText);
    cover_->setAlignment(Qt::AlignCenter);
    cover_->setWordWrap(true);
    cover_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    qobject_cast<QGridLayout*>(widget()->layout())->addWidget(cover_, 0, 0);
}

void Pane::offerToClose(bool offers) {
    closer_->setVisible(offers);
}

void Pane::bringForward() {
    emit aboutToComeForward();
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
    auto* row = qobject_cast<QBoxLayout*>(titleBarWidget()->layout());
    row->insertWidget(row->indexOf(closer_), tool);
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
