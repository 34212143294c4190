#include "app/window/layouts.h"

#include "app/window/panes.h"

#include <QMainWindow>
#include <QSettings>
#include <QToolButton>

#include <algorithm>

namespace phiscope::app {
namespace {

struct StackPair {
    Stack top;
    Stack bottom;
};

/// In the order of `LayoutSpec::columns`.
constexpr std::array<StackPair, 3> stackColumns{{{Stack::TopLeft, Stack::BottomLeft},
                                                 {Stack::TopMiddle, Stack::BottomMiddle},
                                                 {Stack::TopRight, Stack::BottomRight}}};

constexpr QLatin1String currentSetting("layouts/current");

QString settingOf(const LayoutSpec& spec) {
    return QString("layouts/") + spec.name;
}

} // namespace

Layouts::Layouts(const Panes& panes, QMainWindow* window)
    : QObject(window), panes_(panes), window_(window), byLastUse_(panes.all()) {
    window->setDockOptions(QMainWindow::AllowNestedDocks | QMainWindow::AllowTabbedDocks);
    // A dock tells of its move before the layout has settled.
    tabsDue_.setSingleShot(true);
    connect(&tabsDue_, &QTimer::timeout, this, &Layouts::updateTabs);
    for (Pane* pane : panes.all()) {
        connect(pane, &Pane::aboutToComeForward, this, [this, pane] { admit(pane); });
        connect(pane, &Pane::broughtForward, this, [this, pane] { makeRoomFor(pane); });
        connect(pane, &Pane::visibilityChanged, &tabsDue_, qOverload<>(&QTimer::start));
        connect(pane, &Pane::dockLocationChanged, &tabsDue_, qOverload<>(&QTimer::start));
        connect(pane, &Pane::topLevelChanged, &tabsDue_, qOverload<>(&QTimer::start));
        if (pane->spec().widens) {
            addWidenButton(*pane);
        }
    }
    const QSettings settings;
    for (const LayoutSpec& spec : layoutSpecs) {
        arrangements_[spec.layout] = settings.value(settingOf(spec)).toByteArray();
        if (settings.value(currentSetting) == spec.name) {
            spec_ = &spec;
        }
    }
    reset();
    enter(*spec_);
}

std::optional<Seat> Layouts::seatOf(const Pane& pane) const {
    const PaneSpec& spec = pane.spec();
    if (const auto own = std::ranges::find(spec.seats, current(), &Seat::layout); own != spec.seats.end()) {
        return *own;
    }
    if (current() != Layout::Welcome && (spec.visits || spec_->admitsAll)) {
        return Seat{current(), spec.visits.value_or(Stack::TopMiddle), Opens::OnDemand};
    }
    return std::nullopt;
}

std::vector<Pane*> Layouts::panesIn(Stack stack) const {
    std::vector<Pane*> stacked;
    for (const Opens opens : {Opens::InFront, Opens::Behind, Opens::OnDemand}) {
        for (Pane* pane : panes_.all()) {
            const Seat seat = seatOf(*pane).value_or(Seat{current(), Stack::TopMiddle, Opens::OnDemand});
            if (seat.stack == stack && seat.opens == opens) {
                stacked.push_back(pane);
            }
        }
    }
    return stacked;
}

Pane* Layouts::openPaneIn(Stack stack) const {
    const std::vector<Pane*> stacked = panesIn(stack);
    const auto open = std::ranges::find_if(stacked, [](const Pane* pane) { return !pane->isHidden(); });
    return open != stacked.end() ? *open : nullptr;
}

Pane& Layouts::middle() const {
    return *panesIn(Stack::TopMiddle).front();
}

bool Layouts::isInMiddle(Pane* pane) const {
    return pane == &middle() || window_->tabifiedDockWidgets(&middle()).contains(pane);
}

int Layouts::version() const {
    QByteArray names;
    for (const Pane* pane : panes_.all()) {
        names += pane->objectName().toUtf8();
    }
    return qChecksum(names);
}

void Layouts::switchTo(Layout layout) {
    if (layout == current()) {
        return;
    }
    emit aboutToSwitch();
    arrangements_[current()] = needsProportions_ ? QByteArray() : window_->saveState(version());
    enter(*std::ranges::find(layoutSpecs, layout, &LayoutSpec::layout));
    emit switched();
}

void Layouts::enter(const LayoutSpec& spec) {
    spec_ = &spec;
    needsProportions_ = false;
    beforeWide_.clear();
    if (!window_->restoreState(arrangements_[spec.layout], version())) {
        reset();
    }
    for (Pane* pane : panes_.all()) {
        const std::optional<Seat> seat = seatOf(*pane);
        pane->offerToClose(seat && seat->opens == Opens::OnDemand);
    }
    tabsDue_.start();
}

void Layouts::reset() {
    for (Pane* pane : panes_.all()) {
        pane->setFloating(false);
        window_->removeDockWidget(pane);
    }
    Pane* left = nullptr;
    for (const auto [top, bottom] : stackColumns) {
        const std::vector<Pane*> upper = panesIn(panesIn(top).empty() ? bottom : top);
        if (upper.empty()) {
            continue;
        }
        Pane* first = upper.front();
        if (left == nullptr) {
            window_->addDockWidget(Qt::LeftDockWidgetArea, first);
        } else {
            window_->splitDockWidget(left, first, Qt::Horizontal);
        }
        left = first;
    }
    for (const auto [top, bottom] : stackColumns) {
        if (const std::vector<Pane*> lower = panesIn(bottom); !lower.empty() && !panesIn(top).empty()) {
            window_->splitDockWidget(panesIn(top).front(), lower.front(), Qt::Vertical);
        }
        for (const std::vector<Pane*>& stack : {panesIn(top), panesIn(bottom)}) {
            for (Pane* pane : stack) {
                if (pane != stack.front()) {
                    window_->tabifyDockWidget(stack.front(), pane);
                }
                const std::optional<Seat> seat = seatOf(*pane);
                pane->setVisible(seat && seat->opens != Opens::OnDemand);
            }
            if (!stack.empty()) {
                stack.front()->raise();
            }
        }
    }
    needsProportions_ = true;
    if (window_->isVisible()) {
        fitWindow();
    }
}

void Layouts::fitWindow() {
    if (std::exchange(needsProportions_, false)) {
        apportion();
    }
}

void Layouts::apportion() {
    QList<QDockWidget*> across;
    QList<int> widths;
    for (std::size_t at = 0; at < stackColumns.size(); ++at) {
        const LayoutSpec::Column column = spec_->columns[at];
        Pane* top = openPaneIn(stackColumns[at].top);
        Pane* bottom = openPaneIn(stackColumns[at].bottom);
        if (top != nullptr || bottom != nullptr) {
            across << (top != nullptr ? top : bottom);
            widths << window_->width() * column.width / 100;
        }
        if (top != nullptr && bottom != nullptr) {
            const int upper = window_->height() * column.top / 100;
            window_->resizeDocks({top, bottom}, {upper, window_->height() - upper}, Qt::Vertical);
        }
    }
    window_->resizeDocks(across, widths, Qt::Horizontal);
}

void Layouts::admit(Pane* pane) {
    if (!seatOf(*pane)) {
        switchTo(pane->spec().visits ? Layout::Translate : pane->spec().seats.at(0).layout);
    }
    // A stack that comes into being would otherwise get whatever size its first view asks for.
    if (pane->isHidden() && openPaneIn(seatOf(*pane).value().stack) == nullptr) {
        pane->show();
        apportion();
    }
}

/// More tabs would widen a narrow stack, so the one that was used longest ago closes.
void Layouts::makeRoomFor(Pane* pane) {
    const auto opensOnDemand = [this](const Pane* each) {
        const std::optional<Seat> seat = seatOf(*each);
        return seat && seat->opens == Opens::OnDemand;
    };
    std::erase(byLastUse_, pane);
    const QList<QDockWidget*> stack = opensOnDemand(pane) ? window_->tabifiedDockWidgets(pane) : QList<QDockWidget*>();
    bool hasKeptOne = false;
    for (Pane* other : byLastUse_) {
        if (stack.contains(other) && !other->isHidden() && opensOnDemand(other) && std::exchange(hasKeptOne, true)) {
            other->close();
        }
    }
    byLastUse_.insert(byLastUse_.begin(), pane);
}

void Layouts::toggleWide(Pane& pane) {
    const std::optional<Seat> seat = seatOf(pane);
    if (!isInMiddle(&pane)) {
        beforeWide_ = window_->saveState(version());
        window_->tabifyDockWidget(&middle(), &pane);
    } else if (seat && seat->stack != Stack::TopMiddle) {
        std::vector<Pane*> hosts = panesIn(seat->stack);
        std::erase_if(hosts, [this](Pane* host) { return isInMiddle(host); });
        if (!hosts.empty()) {
            window_->tabifyDockWidget(hosts.front(), &pane);
        } else if (!window_->restoreState(beforeWide_, version())) {
            reset();
        }
        emit rearranged();
    }
    pane.focus();
}

void Layouts::addWidenButton(Pane& pane) {
    auto* button = new QToolButton;
    button->setText("↔");
    button->setAccessibleName(tr("Move to the middle, or back"));
    button->setToolTip(tr("Move to the middle, or back (Ctrl+Shift+W)"));
    button->setFocusPolicy(Qt::NoFocus);
    connect(button, &QToolButton::clicked, this, [this, &pane] { toggleWide(pane); });
    pane.addTool(button);
}

void Layouts::updateTabs() {
    std::vector<Pane*> order;
    for (const auto [top, bottom] : stackColumns) {
        std::ranges::copy(panesIn(top), std::back_inserter(order));
        std::ranges::copy(panesIn(bottom), std::back_inserter(order));
    }
    for (Pane* pane : order) {
        pane->showTabs(order);
    }
}

bool Layouts::hasSavedTask() {
    return QSettings().contains(currentSetting);
}

void Layouts::save() {
    arrangements_[current()] = window_->saveState(version());
    QSettings settings;
    if (current() != Layout::Welcome) {
        settings.setValue(currentSetting, spec_->name);
    }
    for (const LayoutSpec& spec : layoutSpecs) {
        settings.setValue(settingOf(spec), arrangements_[spec.layout]);
    }
}

} // namespace phiscope::app
