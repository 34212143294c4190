#include "views/compare/chain_timeline.h"

#include "views/common/gpu_pane.h"
#include "views/common/styled_painter.h"
#include "views/common/workspace.h"
#include "views/compare/chain_session.h"
#include "views/compare/link_words.h"

#include <QKeyEvent>
#include <QPainter>
#include <QToolTip>

#include <algorithm>
#include <numeric>

namespace phiscope::views {
namespace {

constexpr qreal chainMargin = 10;
constexpr qreal linkGap = 3;
constexpr qreal linkTop = 4;
/// A link that changed nothing needs no name.
constexpr qreal unchangedWidth = 9;
constexpr qreal widestLink = 260;

/// Every pass of spirv-opt starts alike.
QString shortNameOf(const blame::Link& link) {
    QString name = toQString(link.name);
    return name.remove(0, name.startsWith("spirv-opt --") ? 12 : 0).remove(0, name.startsWith("--") ? 2 : 0);
}

} // namespace

ChainTimeline::ChainTimeline(const Workspace& workspace, ChainSession& session, QWidget* parent)
    : QWidget(parent), workspace_(workspace), session_(session) {
    setFocusPolicy(Qt::StrongFocus);
    setAccessibleName(tr("Chain"));
    setCursor(Qt::PointingHandCursor);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    connect(&session, &ChainSession::chainChanged, this, [this] {
        isUnchanged_.clear();
        for (std::size_t link = 0; link < session_.linkCount(); ++link) {
            isUnchanged_.push_back(isUnchanged(session_, link));
        }
        layOut();
    });
    for (const auto signal :
         {&ChainSession::resultChanged, &ChainSession::currentChanged, &ChainSession::followedChanged}) {
        connect(&session, signal, this, &ChainTimeline::layOut);
    }
    connect(&session, &ChainSession::described, this, qOverload<>(&QWidget::update));
    connect(&workspace, &Workspace::paletteChanged, this, &ChainTimeline::layOut);
}

QSize ChainTimeline::sizeHint() const {
    return {400, 2 * fontMetrics().height() + 26};
}

/// The guilty link keeps its whole name where the others have to shrink. The current one does not, since the links
/// would then move under the pointer.
void ChainTimeline::layOut() {
    tracks_.clear();
    followed_ = followedText();
    update();
    if (isUnchanged_.empty()) {
        return;
    }
    const std::size_t guilty = session_.finding() != nullptr ? session_.finding()->link : SIZE_MAX;
    std::vector<qreal> wanted;
    for (std::size_t link = 0; link < isUnchanged_.size(); ++link) {
        const qreal named = fontMetrics().horizontalAdvance("≠ " + shortNameOf(session_.link(link))) + 22.0;
        wanted.push_back(isUnchanged_[link] ? unchangedWidth : std::min(named, widestLink));
    }
    const auto count = static_cast<qreal>(wanted.size());
    const qreal gap = std::min(linkGap, width() / (4 * count));
    const qreal kept = guilty < wanted.size() ? std::min(wanted[guilty], width() / 4.0) : 0;
    const qreal room = width() - 2 * chainMargin - gap * (count - 1) - kept;
    const qreal all = std::reduce(wanted.begin(), wanted.end()) - (guilty < wanted.size() ? wanted[guilty] : 0);
    const qreal scale = std::min(room / std::max(all, 1.0), 1.0);
    const qreal least = std::min(unchangedWidth * 0.6, room / (4 * count));
    const qreal shrunk = std::min(scale, (room - least * count) / std::max(all - least * count, 1.0));
    qreal left = chainMargin;
    for (std::size_t link = 0; link < wanted.size(); ++link) {
        const qreal length = link == guilty ? kept : least + (wanted[link] - least) * shrunk;
        tracks_.emplace_back(left, linkTop, length, fontMetrics().height() + 7);
        left += length + gap;
    }
}

std::size_t ChainTimeline::linkAt(qreal x) const {
    const auto track = std::find_if(tracks_.begin(), tracks_.end() - 1,
                                    [&](const QRectF& each) { return x < each.right() + linkGap / 2; });
    return static_cast<std::size_t>(track - tracks_.begin());
}

QString ChainTimeline::sentenceOf(std::size_t link) const {
    return tr("%1: %2 %3")
        .arg(titleOf(session_, link), asSentence(standingOf(session_, link).words), changeWordsOf(session_, link));
}

QString ChainTimeline::followedText() const {
    const std::size_t link = session_.current();
    if (!session_.isFollowing() || link >= session_.linkCount()) {
        return {};
    }
    const spirv::InstructionId instruction = session_.followedIn(link);
    if (!instruction) {
        return tr("The selection is not in this module");
    }
    const spirv::Instruction& followed = (*session_.link(link).module)[instruction];
    const QString opcode = toQString(spirv::opcodeName(followed.opcode()));
    return followed.result() != 0
               ? tr("The selection is %%1 = %2 here").arg(followed.result()).arg(opcode)
               : tr("The selection is instruction %1, %2, here").arg(instruction.index + 1).arg(opcode);
}

void ChainTimeline::paintEvent(QPaintEvent* /*event*/) {
    if (tracks_.empty()) {
        return;
    }
    const report::Palette& palette = workspace_.palette();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    for (std::size_t link = 0; link < tracks_.size(); ++link) {
        paintLink(painter, link);
    }
    const bool showsFocus = hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange);
    painter.setPen(QPen(toColor(showsFocus ? palette.text : palette.step), 2));
    painter.setBrush(Qt::NoBrush);
    painter.drawRoundedRect(tracks_[session_.current()].adjusted(-1, -1, 1, 1), 6, 6);

    const qreal top = tracks_.front().bottom() + 9;
    QRectF line(chainMargin, top, width() - 2 * chainMargin, height() - top - 3);
    painter.setFont(font());
    painter.setPen(toColor(palette.blue));
    painter.drawText(line, Qt::AlignVCenter | Qt::AlignRight, followed_);
    line.setRight(line.right() - fontMetrics().horizontalAdvance(followed_) - 2 * chainMargin);
    painter.setPen(toColor(palette.text));
    painter.drawText(line, Qt::AlignVCenter | Qt::TextSingleLine,
                     fontMetrics().elidedText(sentenceOf(session_.current()), Qt::ElideRight, qRound(line.width())));
}

void ChainTimeline::paintLink(QPainter& painter, std::size_t link) const {
    using enum LinkStanding::Kind;
    const report::Palette& palette = workspace_.palette();
    const LinkStanding standing = standingOf(session_, link);
    const QRectF& track = tracks_[link];
    const float strength = isUnchanged_[link] ? 0.12F : 0.24F;
    QColor fill = blend(palette.window, palette.line, strength);
    if (standing.kind == Guilty) {
        fill = toColor(palette.error);
    } else if (standing.kind != Unknown) {
        fill = blend(palette.window, standing.kind == Good ? palette.teal : palette.error, strength);
    }
    painter.setPen(Qt::NoPen);
    painter.setBrush(fill);
    painter.drawRoundedRect(track, 5, 5);
    if (session_.followedIn(link)) {
        painter.fillRect(QRectF(track.left(), track.bottom() + 4, track.width(), 2), toColor(palette.accent));
    }

    QFont label = font();
    label.setBold(standing.kind == Guilty);
    painter.setFont(label);
    painter.setPen(toColor(standing.kind == Guilty ? palette.base : palette.text));
    const QFontMetrics metrics(label);
    const int room = qRound(track.width()) - 8;
    // A stump of a name says less than the mark alone.
    if (!isUnchanged_[link] && room > 6 * metrics.averageCharWidth()) {
        const QString text = (standing.mark + ' ' + shortNameOf(session_.link(link))).simplified();
        painter.drawText(track, Qt::AlignCenter, metrics.elidedText(text, Qt::ElideRight, room));
    } else if (!isUnchanged_[link] && track.width() > metrics.horizontalAdvance(standing.mark)) {
        painter.drawText(track, Qt::AlignCenter, standing.mark);
    }
}

bool ChainTimeline::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip && !tracks_.empty()) {
        const auto* help = static_cast<QHelpEvent*>(event);
        QToolTip::showText(help->globalPos(), plainToolTip(sentenceOf(linkAt(help->x()))), this);
        return true;
    }
    return QWidget::event(event);
}

void ChainTimeline::resizeEvent(QResizeEvent* /*event*/) {
    layOut();
}

void ChainTimeline::mousePressEvent(QMouseEvent* event) {
    mouseMoveEvent(event);
}

void ChainTimeline::mouseMoveEvent(QMouseEvent* event) {
    if (event->buttons().testFlag(Qt::LeftButton) && !tracks_.empty()) {
        session_.goTo(linkAt(event->position().x()));
    }
}

void ChainTimeline::keyPressEvent(QKeyEvent* event) {
    switch (event->key()) {
    case Qt::Key_Left: session_.goTo(session_.current() - 1); break;
    case Qt::Key_Right: session_.goTo(session_.current() + 1); break;
    case Qt::Key_Home: session_.goTo(0); break;
    case Qt::Key_End: session_.goTo(session_.linkCount() - 1); break;
    default: QWidget::keyPressEvent(event);
    }
}

} // namespace phiscope::views
