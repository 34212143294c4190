// The part of the editor for colours, marks, messages and line numbers. Only what is in sight is ever coloured.

#include "views/source/source_editor.h"

#include "views/common/styled_painter.h"
#include "views/common/workspace.h"

#include <QApplication>
#include <QPainter>
#include <QRegularExpression>
#include <QTextBlock>

namespace phiscope::views {
namespace {

constexpr int noteInset = 10;
constexpr int notePadding = 3;
constexpr int noteFlags = int{Qt::AlignLeft} | Qt::TextWordWrap;
/// A line may hold a whole file in a string.
constexpr qsizetype longestColouredLine = 2000;

/// The word that a message quotes, where the line has it, and otherwise all of the line.
QTextLayout::FormatRange blamedIn(const QString& line, const QString& message) {
    static const QRegularExpression quoted(QStringLiteral("'([^' ]+)'"));
    const QString word = quoted.match(message).captured(1);
    const QRegularExpression whole(QStringLiteral("(?<!\\w)%1(?!\\w)").arg(QRegularExpression::escape(word)));
    const QString part = word.isEmpty() || !line.contains(whole) ? line.trimmed() : word;
    return {
        static_cast<int>(part == word ? line.indexOf(whole) : line.indexOf(part)), static_cast<int>(part.size()), {}};
}

} // namespace

std::vector<QTextBlock> SourceEditor::visibleBlocks() const {
    std::vector<QTextBlock> blocks;
    QTextBlock block = firstVisibleBlock();
    for (qreal top = rectOf(block).top(); block.isValid() && top < viewport()->height(); block = block.next()) {
        blocks.push_back(block);
        top += blockBoundingRect(block).height();
    }
    return blocks;
}

QRectF SourceEditor::rectOf(const QTextBlock& block) const {
    const QRectF rect = blockBoundingGeometry(block).translated(contentOffset());
    return {0, rect.top(), static_cast<qreal>(viewport()->width()), rect.height()};
}

int SourceEditor::heightOf(const Note& note) const {
    const QRect room(0, 0, std::max(viewport()->width() - 2 * noteInset, 80), 0);
    return QFontMetrics(QApplication::font()).boundingRect(room, noteFlags, note.message).height() + 2 * notePadding;
}

int SourceEditor::heightOfNotes(const QTextBlock& block) const {
    int height = 0;
    for (const Note& note : notes_) {
        height += note.anchor.block() == block ? heightOf(note) : 0;
    }
    return height;
}

bool SourceEditor::startsInComment(const QTextBlock& block) {
    if (language_ == Language::Assembly) {
        return false;
    }
    for (QTextBlock at = document()->findBlockByNumber(scannedBlocks_); scannedBlocks_ < block.blockNumber();
         at = at.next()) {
        at.setUserState(endsInComment(at.text(), at.previous().userState() == 1) ? 1 : 0);
        ++scannedBlocks_;
    }
    return block.previous().userState() == 1;
}

void SourceEditor::colour(const QTextBlock& block) {
    const report::Palette& palette = workspace_.palette();
    const QString line = block.text().left(longestColouredLine);
    QList<QTextLayout::FormatRange> formats;
    for (const Token& token : highlight(line, language_, startsInComment(block))) {
        formats.push_back({token.start, token.length, {}});
        formats.back().format.setForeground(toColor(palette.ink(token.style)));
    }
    for (qsizetype at = 0; !highlight_.isEmpty() && (at = line.indexOf(highlight_, at, Qt::CaseInsensitive)) >= 0;
         at += highlight_.size()) {
        formats.push_back({static_cast<int>(at), static_cast<int>(highlight_.size()), {}});
        formats.back().format.setBackground(blend(palette.stepFill, palette.step, 0.35F));
    }
    for (const Note& note : notes_) {
        if (note.anchor.block() == block) {
            formats.push_back(blamedIn(line, note.message));
            formats.back().format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
            formats.back().format.setUnderlineColor(
                toColor(note.severity == Severity::Error ? palette.error : palette.orange));
        }
    }
    if (formats != block.layout()->formats()) {
        block.layout()->setFormats(formats);
        document()->markContentsDirty(block.position(), block.length());
    }
}

void SourceEditor::paintBehind(QPainter& painter, const QTextBlock& block) const {
    const report::Palette& palette = workspace_.palette();
    QRectF rect = rectOf(block);
    rect.setHeight(block.layout()->boundingRect().height());
    if (const auto mark = marks_.find(block.blockNumber() + 1); mark != marks_.end()) {
        painter.fillRect(rect, toColor(mark->second == Mark::Step       ? palette.stepFill
                                       : mark->second == Mark::Selected ? palette.selectedFill
                                                                        : palette.relatedFill));
    }
    for (const Note& note : notes_) {
        if (note.anchor.block() == block) {
            const bool isError = note.severity == Severity::Error;
            rect = QRectF(0, rect.bottom(), rect.width(), heightOf(note));
            painter.fillRect(rect, toColor(isError ? palette.errorFill : palette.removedFill));
            painter.fillRect(QRectF(rect.topLeft(), QSizeF(3, rect.height())),
                             toColor(isError ? palette.error : palette.orange));
            painter.setPen(toColor(palette.text));
            painter.drawText(rect.adjusted(noteInset, notePadding, -noteInset, 0), noteFlags, note.message);
        }
    }
}

void SourceEditor::paintEvent(QPaintEvent* event) {
    for (const QTextBlock& block : visibleBlocks()) {
        colour(block);
    }
    QPainter painter(viewport());
    painter.setFont(QApplication::font());
    if (waiting_) {
        paintPlaceholder(painter, viewport()->rect(), workspace_,
                         tr("This text is too long to edit here: the limit is %L1 characters. "
                            "Edit it elsewhere, and it reloads.")
                             .arg(mostCharacters));
        return;
    }
    for (const QTextBlock& block : visibleBlocks()) {
        paintBehind(painter, block);
    }
    painter.end();
    QPlainTextEdit::paintEvent(event);
}

void SourceEditor::setCosts(std::map<int, std::uint64_t> costs) {
    costs_ = std::move(costs);
    highestCost_ = 0;
    for (const auto& [line, cost] : costs_) {
        highestCost_ = std::max(highestCost_, cost);
    }
    fitGutter();
    costColumn_->update();
}

void SourceEditor::paintCosts() {
    const report::Palette& palette = workspace_.palette();
    QPainter painter(costColumn_);
    painter.setFont(codeFont());
    painter.fillRect(costColumn_->rect(), toColor(palette.base));
    painter.fillRect(0, 0, 1, costColumn_->height(), toColor(palette.border));
    painter.setPen(toColor(palette.muted));
    for (const QTextBlock& block : visibleBlocks()) {
        if (const auto cost = costs_.find(block.blockNumber() + 1); cost != costs_.end()) {
            const QRectF cell(1, rectOf(block).top(), costColumn_->width() - 1, painter.fontMetrics().height());
            const double share = static_cast<double>(cost->second) / static_cast<double>(highestCost_);
            painter.fillRect(cell.adjusted(0, 0, (share - 1) * cell.width(), 0),
                             blend(palette.base, palette.orange, 0.28F));
            painter.drawText(cell.adjusted(0, 0, -4, 0), Qt::AlignRight | Qt::AlignVCenter,
                             QString::number(cost->second));
        }
    }
}

void SourceEditor::paintGutter() {
    const report::Palette& palette = workspace_.palette();
    QPainter painter(gutter_);
    painter.fillRect(gutter_->rect(), toColor(palette.base));
    painter.setFont(codeFont());
    for (const QTextBlock& block : waiting_ ? std::vector<QTextBlock>() : visibleBlocks()) {
        const int line = block.blockNumber() + 1;
        const QRectF rect(0, rectOf(block).top(), gutter_->width() - 6, painter.fontMetrics().height());
        if (const auto mark = marks_.find(line); mark != marks_.end()) {
            const bool isStep = mark->second == Mark::Step;
            painter.fillRect(QRectF(rect.topLeft(), QSizeF(isStep ? 4 : 2, rect.height())),
                             toColor(isStep ? palette.step : palette.accent));
        }
        painter.setPen(heightOfNotes(block) > 0 ? toColor(palette.error)
                       : line == cursorLine()   ? toColor(palette.text)
                                                : blend(palette.base, palette.muted, 0.75F));
        painter.drawText(rect, Qt::AlignRight | Qt::AlignVCenter, QString::number(line));
    }
}

} // namespace phiscope::views
