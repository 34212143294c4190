#include "views/timeline/timeline.h"

#include "core/explain/pass_diff.h"
#include "views/common/breakpoints.h"
#include "views/common/open_question.h"
#include "views/common/styled_painter.h"
#include "views/common/workspace.h"

#include <QKeyEvent>
#include <QPainter>
#include <QToolTip>

#include <algorithm>
#include <cmath>

namespace phiscope::views {
namespace {

using trace::StepId;

constexpr qreal margin = 10;
constexpr qreal gap = 4;
constexpr qreal trackTop = 23;
constexpr qreal trackHeight = 12;
/// Keeps a phase's first and last steps off its rounded ends.
constexpr qreal inset = 5;

std::uint32_t lengthOf(const trace::Phase& phase) {
    return phase.last.index - phase.first.index + 1;
}

} // namespace

Timeline::Timeline(Workspace& workspace, QWidget* parent) : QWidget(parent), workspace_(workspace) {
    setFocusPolicy(Qt::StrongFocus);
    setAccessibleName(tr("Timeline"));
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    connect(&workspace, &Workspace::translationChanged, this, &Timeline::layOut);
    connect(&workspace.breakpoints(), &Breakpoints::changed, this, qOverload<>(&QWidget::update));
    connect(&OpenQuestion::of(workspace), &OpenQuestion::changed, this, qOverload<>(&QWidget::update));
    connect(&workspace, &Workspace::stepChanged, this, qOverload<>(&QWidget::update));
    connect(&workspace, &Workspace::paletteChanged, this, qOverload<>(&QWidget::update));
    layOut();
}

QSize Timeline::sizeHint() const {
    return {400, 44};
}

/// Each phase has room for its name, and shares the rest by the root of its length, so that none is squeezed out.
void Timeline::layOut() {
    tracks_.clear();
    setCursor(workspace_.hasTranslation() ? Qt::PointingHandCursor : Qt::ArrowCursor);
    update();
    if (!workspace_.hasTranslation()) {
        return;
    }
    const std::vector<trace::Phase>& phases = workspace_.history().phases;
    const auto least = [&](const trace::Phase& phase) {
        return fontMetrics().horizontalAdvance(toQString(phase.name)) + 16.0;
    };
    const auto weight = [](const trace::Phase& phase) { return std::sqrt(lengthOf(phase)) - 0.9; };
    qreal allLeast = 0;
    qreal allWeight = 0;
    for (const trace::Phase& phase : phases) {
        allLeast += least(phase);
        allWeight += weight(phase);
    }
    const qreal room = width() - 2 * margin - gap * static_cast<qreal>(phases.size() - 1);
    qreal left = margin;
    for (const trace::Phase& phase : phases) {
        const qreal length = room > allLeast ? least(phase) + (room - allLeast) * weight(phase) / allWeight
                                             : least(phase) * room / allLeast;
        tracks_.emplace_back(std::round(left), trackTop, std::round(length), trackHeight);
        left += length + gap;
    }
}

qreal Timeline::positionOf(StepId step) const {
    const trace::History& history = workspace_.history();
    const trace::Phase& phase = history.phaseOf(step);
    const QRectF& track = tracks_[&phase - history.phases.data()];
    const qreal along = lengthOf(phase) == 1 ? 0.5 : (step.index - phase.first.index) / (lengthOf(phase) - 1.0);
    return std::lerp(track.left() + inset, track.right() - inset, along);
}

StepId Timeline::stepAt(qreal x) const {
    if (tracks_.empty()) {
        return {};
    }
    const auto track = std::find_if(tracks_.begin(), tracks_.end() - 1,
                                    [&](const QRectF& each) { return x < each.right() + gap / 2; });
    const trace::Phase& phase = workspace_.history().phases[track - tracks_.begin()];
    const qreal along = std::clamp((x - track->left() - inset) / std::max(track->width() - 2 * inset, 1.0), 0.0, 1.0);
    return StepId(phase.first.index + std::lround(along * (lengthOf(phase) - 1)));
}

void Timeline::paintEvent(QPaintEvent* /*event*/) {
    const report::Palette& palette = workspace_.palette();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    if (tracks_.empty()) {
        painter.setPen(toColor(palette.muted));
        painter.drawText(QRectF(margin, 2, width(), trackTop - 4), Qt::AlignVCenter,
                         tr("The steps of a translation appear here"));
        painter.setPen(Qt::NoPen);
        painter.setBrush(toColor(palette.border));
        painter.drawRoundedRect(QRectF(margin, trackTop, width() - 2 * margin, trackHeight), 4, 4);
        return;
    }
    for (std::size_t number = 0; number < tracks_.size(); ++number) {
        paintPhase(painter, number);
    }
    paintTicks(painter, workspace_.translated()->decisions, Tick::Decision);
    paintTicks(painter, workspace_.translated()->phiSteps, Tick::Phi);
    paintTicks(painter, workspace_.breakpoints().steps(), Tick::Breakpoint);
    const bool showsFocus = hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange);
    painter.setPen(QPen(toColor(showsFocus ? palette.text : palette.window), 2));
    painter.setBrush(toColor(palette.step));
    painter.drawRoundedRect(QRectF(qRound(positionOf(workspace_.step())) - 4, trackTop - 5, 8, trackHeight + 10), 4, 4);
}

void Timeline::paintPhase(QPainter& painter, std::size_t number) const {
    const report::Palette& palette = workspace_.palette();
    const trace::Phase& phase = workspace_.history().phases[number];
    const QRectF& track = tracks_[number];
    const StepId now = workspace_.step();
    const bool isCurrent = phase.first <= now && now <= phase.last;
    const bool isIdle = report::changedNothing(phase);

    QFont label = font();
    label.setBold(isCurrent);
    label.setItalic(isIdle);
    painter.setFont(label);
    painter.setPen(isIdle ? blend(palette.window, palette.muted, 0.7F)
                          : toColor(isCurrent ? palette.text : palette.muted));
    const QRectF above(track.left() + 2, 1, track.width(), trackTop - 5);
    painter.drawText(above, Qt::AlignVCenter,
                     painter.fontMetrics().elidedText(toQString(phase.name), Qt::ElideRight, qRound(above.width())));

    if (isIdle) {
        painter.setPen(QPen(blend(palette.window, palette.line, 0.7F), 1, Qt::DashLine));
        painter.setBrush(Qt::NoBrush);
        painter.drawRoundedRect(track.adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
        return;
    }
    painter.setPen(Qt::NoPen);
    painter.setBrush(toColor(palette.border));
    painter.drawRoundedRect(track, 4, 4);
    if (now >= phase.first) {
        QRectF done = track;
        done.setRight(now < phase.last ? positionOf(now) : track.right());
        painter.setBrush(blend(palette.window, palette.accent, 0.3F));
        painter.drawRoundedRect(done, 4, 4);
    }
}

/// Ticks that would touch are left out, so that the work is bounded by the width.
void Timeline::paintTicks(QPainter& painter, const std::vector<StepId>& steps, Tick tick) const {
    const report::Palette& palette = workspace_.palette();
    painter.setPen(Qt::NoPen);
    painter.setBrush(tick == Tick::Phi          ? toColor(palette.magenta)
                     : tick == Tick::Breakpoint ? toColor(palette.error)
                                                : blend(palette.border, palette.blue, 0.7F));
    // The dots that lie ahead would tell how many phis are to come.
    const StepId last = OpenQuestion::of(workspace_).isOpen() ? workspace_.step() : workspace_.history().lastStep();
    for (auto step = steps.begin(); step != steps.end() && *step <= last;) {
        const QPointF center(qRound(positionOf(*step)) + 0.5, trackTop + trackHeight / 2);
        if (tick == Tick::Breakpoint) {
            painter.drawPolygon(QPolygonF({{0, 5}, {3.5, 11}, {-3.5, 11}}).translated(center));
        } else if (tick == Tick::Phi) {
            painter.drawEllipse(center, 3, 3);
        } else {
            painter.drawRect(QRectF(center.x() - 0.5, center.y() - 3, 1, 6));
        }
        step = std::lower_bound(step + 1, steps.end(), stepAt(center.x() + (tick == Tick::Decision ? 4 : 9)));
    }
}

QString Timeline::describe(const trace::Phase& phase) const {
    const QString steps =
        tr("%1: steps %2 to %3").arg(toQString(phase.name)).arg(phase.first.index + 1).arg(phase.last.index + 1);
    return steps + (report::changedNothing(phase)
                        ? tr(". It changed nothing.")
                        : tr(". A tick is a decision, a dot a phi, and an arrowhead a breakpoint."));
}

bool Timeline::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip && !tracks_.empty()) {
        const auto* help = static_cast<QHelpEvent*>(event);
        QToolTip::showText(help->globalPos(), describe(workspace_.history().phaseOf(stepAt(help->x()))), this);
        return true;
    }
    return QWidget::event(event);
}

void Timeline::resizeEvent(QResizeEvent* /*event*/) {
    layOut();
}

void Timeline::mousePressEvent(QMouseEvent* event) {
    mouseMoveEvent(event);
}

void Timeline::mouseMoveEvent(QMouseEvent* event) {
    if (event->buttons().testFlag(Qt::LeftButton)) {
        workspace_.seek(stepAt(event->position().x()));
    }
}

void Timeline::keyPressEvent(QKeyEvent* event) {
    if (tracks_.empty()) {
        QWidget::keyPressEvent(event);
        return;
    }
    const trace::History& history = workspace_.history();
    switch (event->key()) {
    case Qt::Key_Left: workspace_.seek(history.stepInto(workspace_.step(), trace::Direction::Backward)); break;
    case Qt::Key_Right: workspace_.seek(history.stepInto(workspace_.step(), trace::Direction::Forward)); break;
    case Qt::Key_Home: workspace_.seek(StepId(0)); break;
    case Qt::Key_End: workspace_.seek(history.lastStep()); break;
    default: QWidget::keyPressEvent(event);
    }
}

} // namespace phiscope::views
