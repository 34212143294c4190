// The part of the editor for its text and its keys.

#include "views/source/source_editor.h"

#include "views/common/styled_painter.h"
#include "views/common/workspace.h"
#include "views/source/source_lines.h"

#include <QKeyEvent>
#include <QMimeData>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QTextBlock>

namespace phiscope::views {
namespace {

constexpr int indentWidth = 4;
constexpr std::size_t mostNotes = 100;
constexpr qsizetype longestNote = 400;

/// Qt's documents end a line at U+2029, and shader compilers do not. In the document, a code point that Unicode
/// reserves for such uses stands in for it.
constexpr QChar separatorStandIn(0xFDE9);

QString withStandIns(QString text) {
    return text.replace(QChar::ParagraphSeparator, separatorStandIn);
}

/// Leaves room under some blocks.
class RoomyLayout : public QPlainTextDocumentLayout {
public:
    RoomyLayout(QTextDocument* document, std::function<int(const QTextBlock&)> roomUnder)
        : QPlainTextDocumentLayout(document), roomUnder_(std::move(roomUnder)) {}

    QRectF blockBoundingRect(const QTextBlock& block) const override {
        return QPlainTextDocumentLayout::blockBoundingRect(block).adjusted(0, 0, 0, roomUnder_(block));
    }

private:
    std::function<int(const QTextBlock&)> roomUnder_;
};

QString indentationOf(const QString& line) {
    return line.left(std::ranges::find_if_not(line, [](QChar character) { return character.isSpace(); }) -
                     line.begin());
}

} // namespace

SourceEditor::SourceEditor(const Workspace& workspace, QWidget* parent)
    : QPlainTextEdit(parent), workspace_(workspace), gutter_(new QWidget(this)), costColumn_(new QWidget(this)) {
    auto* content = new QTextDocument(this);
    content->setDocumentLayout(
        new RoomyLayout(content, [this](const QTextBlock& block) { return heightOfNotes(block); }));
    setDocument(content);
    const auto takeFont = [this] {
        // A style sheet would put the application's font back.
        setStyleSheet(QStringLiteral("QPlainTextEdit { font-family: '%1'; font-size: %2px; }")
                          .arg(QFontInfo(codeFont()).family())
                          .arg(codeFont().pixelSize()));
        setFont(codeFont());
        setTabStopDistance(indentWidth * QFontMetricsF(codeFont()).horizontalAdvance(u' '));
        fitGutter();
    };
    takeFont();
    connect(&workspace, &Workspace::paletteChanged, this, takeFont);
    setLineWrapMode(NoWrap);
    setFrameShape(NoFrame);
    gutter_->installEventFilter(this);
    costColumn_->installEventFilter(this);

    connect(this, &QPlainTextEdit::blockCountChanged, this, &SourceEditor::fitGutter);
    connect(this, &QPlainTextEdit::updateRequest, gutter_, qOverload<>(&QWidget::update));
    connect(this, &QPlainTextEdit::updateRequest, costColumn_, qOverload<>(&QWidget::update));
    connect(&workspace, &Workspace::paletteChanged, viewport(), qOverload<>(&QWidget::update));
    connect(content, &QTextDocument::contentsChange, this, [this](int position, int /*removed*/, int /*added*/) {
        scannedBlocks_ = std::clamp(document()->findBlock(position).blockNumber(), 0, scannedBlocks_);
    });
    connect(content, &QTextDocument::contentsChanged, this, [this] {
        if (!isLoading_) {
            emit edited();
        }
    });
}

SourceEditor::~SourceEditor() {
    // The layout asks for the notes, and the document outlives them.
    isLoading_ = true;
    disconnect(document(), nullptr, this, nullptr);
    setDocument(nullptr);
}

void SourceEditor::setText(QString text, Language language, bool isEditable) {
    const QScopedValueRollback loading(isLoading_, true);
    language_ = language;
    isEditable_ = isEditable;
    notes_.clear();
    marks_.clear();
    waitingMessages_.clear();
    waitingLine_ = 0;
    waiting_ = std::move(text);
    setPlainText({});
    setReadOnly(true);
    if (isVisible()) {
        load();
    }
}

void SourceEditor::load() {
    if (!waiting_ || waiting_->size() > mostCharacters) {
        return;
    }
    const QScopedValueRollback loading(isLoading_, true);
    setPlainText(withStandIns(*std::exchange(waiting_, std::nullopt)));
    setReadOnly(!isEditable_);
    setTextInteractionFlags(textInteractionFlags() | Qt::TextSelectableByKeyboard);
    fitGutter();
    setMessages(std::exchange(waitingMessages_, {}));
    placeCursor(waitingLine_);
}

void SourceEditor::replaceText(const QString& text) {
    load();
    if (waiting_ || text.size() > mostCharacters) {
        setText(text, language_, isEditable_);
        emit edited();
        return;
    }
    const QString before = this->text();
    const TextChange change(before, text);
    const int top = verticalScrollBar()->value();
    const int line = cursorLine();
    const int column = textCursor().positionInBlock();
    const qsizetype position = textCursor().position();
    QTextCursor stretch(document());
    stretch.setPosition(static_cast<int>(change.commonStart()));
    stretch.setPosition(static_cast<int>(before.size() - change.commonEnd()), QTextCursor::KeepAnchor);
    stretch.beginEditBlock();
    stretch.removeSelectedText();
    stretch.insertText(withStandIns(text.sliced(change.commonStart()).chopped(change.commonEnd())));
    stretch.endEditBlock();
    // A cursor inside the stretch would end up behind it.
    if (position >= change.commonStart() && position < before.size() - change.commonEnd()) {
        QTextCursor kept(document()->findBlockByNumber(std::min(line, blockCount()) - 1));
        kept.setPosition(kept.position() + std::min(column, kept.block().length() - 1));
        setTextCursor(kept);
    }
    const int shownAtTop = change.lineAfter(top + 1);
    verticalScrollBar()->setValue(shownAtTop > 0 && lineWrapMode() == NoWrap ? shownAtTop - 1 : top);
}

QString SourceEditor::text() const {
    if (waiting_) {
        return *waiting_;
    }
    // Plain text would turn the user's non-breaking spaces into ordinary ones.
    return document()
        ->toRawText()
        .replace(QChar::ParagraphSeparator, u'\n')
        .replace(separatorStandIn, QChar::ParagraphSeparator);
}

void SourceEditor::setMessages(std::span<const Diagnostic> messages) {
    if (waiting_) {
        waitingMessages_.assign(messages.begin(), messages.end());
        return;
    }
    notes_.clear();
    for (const Diagnostic& message : messages.first(std::min(messages.size(), mostNotes))) {
        const int line = static_cast<int>(std::clamp<qint64>(message.line, 1, blockCount()));
        notes_.push_back({QTextCursor(document()->findBlockByNumber(line - 1)), message.severity,
                          toQString(message.message).simplified().left(longestNote)});
    }
    emit document() -> documentLayout()->documentSizeChanged(document()->documentLayout()->documentSize());
    viewport()->update();
    gutter_->update();
    costColumn_->update();
}

std::vector<Diagnostic> SourceEditor::messages() const {
    std::vector<Diagnostic> shown = waitingMessages_;
    for (const Note& note : notes_) {
        shown.push_back(
            {note.severity, static_cast<std::uint32_t>(note.anchor.blockNumber() + 1), note.message.toStdString()});
    }
    return shown;
}

void SourceEditor::setMarks(std::map<int, Mark> marks) {
    marks_ = std::move(marks);
    viewport()->update();
    gutter_->update();
}

void SourceEditor::setHighlight(const QString& text) {
    highlight_ = text;
    viewport()->update();
}

int SourceEditor::lineCount() {
    load();
    return document()->isEmpty() ? 0 : blockCount();
}

QString SourceEditor::lineText(int line) const {
    return document()->findBlockByNumber(line - 1).text();
}

void SourceEditor::reveal(int line) {
    if (waiting_ && line > 0) {
        waitingLine_ = line;
    }
    const QTextBlock block = document()->findBlockByNumber(line - 1);
    if (waiting_ || !block.isValid()) {
        return;
    }
    const std::vector<QTextBlock> shown = visibleBlocks();
    if (std::ranges::count(shown, block) == 0 || rectOf(block).bottom() > viewport()->height()) {
        verticalScrollBar()->setValue(block.firstLineNumber() - viewport()->height() / fontMetrics().height() / 4);
    }
    // The line that is being typed stays where the cursor is.
    if (line != cursorLine() || !hasFocus()) {
        horizontalScrollBar()->setValue(0);
    }
}

void SourceEditor::revealHighlight() {
    QTextCursor end(textCursor().block());
    const qsizetype at = end.block().text().indexOf(highlight_, 0, Qt::CaseInsensitive);
    if (at < 0) {
        return;
    }
    end.setPosition(end.position() + static_cast<int>(at + highlight_.size()));
    if (const int x = cursorRect(end).right(); x >= viewport()->width()) {
        horizontalScrollBar()->setValue(horizontalScrollBar()->value() + x - viewport()->width() * 3 / 4);
    }
}

void SourceEditor::keepRightMargin(int width) {
    keptMargin_ = width;
    fitGutter();
}

void SourceEditor::placeCursor(int line) {
    line = waiting_ ? line : std::min(line, blockCount());
    reveal(line);
    if (!waiting_ && line > 0) {
        setTextCursor(QTextCursor(document()->findBlockByNumber(line - 1)));
    }
}

void SourceEditor::fitGutter() {
    const int digits = std::max(static_cast<int>(QString::number(blockCount()).size()), 2);
    const int width = digits * QFontMetrics(codeFont()).horizontalAdvance(u'0') + 14;
    const int costWidth =
        highestCost_ != 0 ? QFontMetrics(codeFont()).horizontalAdvance(QString::number(highestCost_)) + 12 : 0;
    setViewportMargins(width, 0, costWidth != 0 ? costWidth : keptMargin_, 0);
    const QRect text = viewport()->geometry();
    costColumn_->setGeometry(text.right() + 1, text.top(), costWidth, text.height());
    gutter_->setGeometry(contentsRect().left(), contentsRect().top(), width, contentsRect().height());
}

void SourceEditor::showEvent(QShowEvent* event) {
    QPlainTextEdit::showEvent(event);
    load();
}

void SourceEditor::resizeEvent(QResizeEvent* event) {
    QPlainTextEdit::resizeEvent(event);
    fitGutter();
}

void SourceEditor::breakLine() {
    QTextCursor cursor = textCursor();
    const QString before = cursor.block().text().left(cursor.positionInBlock());
    const bool opensBlock = language_ == Language::CLike && before.trimmed().endsWith(u'{');
    cursor.insertText(u'\n' + indentationOf(before) + QString(opensBlock ? indentWidth : 0, u' '));
    setTextCursor(cursor);
}

/// A brace that starts its line goes under the start of the line that opened it.
void SourceEditor::closeBrace() {
    QTextCursor cursor = textCursor();
    QString indentation;
    if (!cursor.hasSelection() && cursor.block().text().left(cursor.positionInBlock()).trimmed().isEmpty()) {
        int unopened = 1;
        for (QTextBlock block = cursor.block().previous(); block.isValid() && unopened > 0; block = block.previous()) {
            const QString code = block.text().section(QStringLiteral("//"), 0, 0);
            for (auto at = code.rbegin(); at != code.rend() && unopened > 0; ++at) {
                unopened += static_cast<int>(*at == u'}') - static_cast<int>(*at == u'{');
            }
            if (unopened == 0) {
                indentation = indentationOf(code);
                cursor.movePosition(QTextCursor::StartOfBlock, QTextCursor::KeepAnchor);
            }
        }
    }
    cursor.insertText(indentation + u'}');
    setTextCursor(cursor);
}

void SourceEditor::indent(bool isOutwards) {
    QTextCursor cursor = textCursor();
    if (!isOutwards && !cursor.hasSelection()) {
        cursor.insertText(QString(indentWidth - cursor.positionInBlock() % indentWidth, u' '));
        return;
    }
    const QTextBlock last = document()->findBlock(std::max(cursor.selectionEnd() - 1, cursor.selectionStart()));
    cursor.beginEditBlock();
    for (QTextBlock block = document()->findBlock(cursor.selectionStart()); block != last.next();
         block = block.next()) {
        QTextCursor start(block);
        const QString blanks = indentationOf(block.text());
        const int width = blanks.startsWith(u'\t') ? 1 : std::min(static_cast<int>(blanks.size()), indentWidth);
        start.movePosition(QTextCursor::NextCharacter, QTextCursor::KeepAnchor, isOutwards ? width : 0);
        start.insertText(QString(isOutwards ? 0 : indentWidth, u' '));
    }
    cursor.endEditBlock();
}

void SourceEditor::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    const int line = cursorLine();
    if (!isReadOnly() && (key == Qt::Key_Return || key == Qt::Key_Enter)) {
        breakLine();
    } else if (!isReadOnly() && (key == Qt::Key_Tab || key == Qt::Key_Backtab)) {
        indent(key == Qt::Key_Backtab);
    } else if (!isReadOnly() && language_ == Language::CLike && event->text() == u"}") {
        closeBrace();
    } else {
        QPlainTextEdit::keyPressEvent(event);
    }
    if (cursorLine() != line) {
        emit lineChosen(cursorLine());
    }
}

void SourceEditor::mouseReleaseEvent(QMouseEvent* event) {
    QPlainTextEdit::mouseReleaseEvent(event);
    if (event->button() == Qt::LeftButton) {
        emit lineChosen(cursorLine());
    }
}

/// A file that is dropped is for the window to open.
bool SourceEditor::canInsertFromMimeData(const QMimeData* data) const {
    return !data->hasUrls() && QPlainTextEdit::canInsertFromMimeData(data);
}

bool SourceEditor::eventFilter(QObject* watched, QEvent* event) {
    if (watched == gutter_ && event->type() == QEvent::Paint) {
        paintGutter();
    } else if (watched == costColumn_ && event->type() == QEvent::Paint) {
        paintCosts();
    } else if (watched == gutter_ && event->type() == QEvent::MouseButtonPress) {
        setTextCursor(QTextCursor(cursorForPosition({0, static_cast<QMouseEvent*>(event)->pos().y()}).block()));
        emit lineChosen(cursorLine());
        emit gutterClicked(cursorLine());
    }
    return QPlainTextEdit::eventFilter(watched, event);
}

} // namespace phiscope::views
