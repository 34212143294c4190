#pragma once

#include "core/base/diagnostic.h"
#include "views/source/highlight.h"

#include <QPlainTextEdit>

#include <map>

namespace phiscope::views {

class Workspace;

/// A code editor with line numbers, and with messages set under their lines. Lines count from 1.
class SourceEditor : public QPlainTextEdit {
    Q_OBJECT

public:
    /// A longer text is held but not shown.
    static constexpr qsizetype mostCharacters = 8'000'000;

    /// In rising order of precedence.
    enum class Mark : std::uint8_t { Related, Step, Selected };

    explicit SourceEditor(const Workspace& workspace, QWidget* parent = nullptr);
    ~SourceEditor() override;

    /// Forgets what could be undone. The text is laid out only once it is looked at.
    void setText(QString text, Language language, bool isEditable);
    /// One edit that can be undone. What both texts have in common keeps its place, and so does the cursor.
    void replaceText(const QString& text);
    QString text() const;

    void setMessages(std::span<const Diagnostic> messages);
    /// The messages as they are shown, each with the line that it has moved to.
    std::vector<Diagnostic> messages() const;
    void setMarks(std::map<int, Mark> marks);
    const std::map<int, Mark>& marks() const { return marks_; }
    /// Figures to set against the right edge, by line.
    void setCosts(std::map<int, std::uint64_t> costs);
    const std::map<int, std::uint64_t>& costs() const { return costs_; }
    /// Keeps so many pixels at the right free of text, for an overlay. Costs take their place.
    void keepRightMargin(int width);
    /// Marks each occurrence.
    void setHighlight(const QString& text);

    int lineCount();
    QString lineText(int line) const;
    int cursorLine() const { return textCursor().blockNumber() + 1; }
    /// Scrolls to the start of a line, and leaves the cursor where it is.
    void reveal(int line);
    void placeCursor(int line);
    /// Scrolls sideways to the highlight on the cursor's line.
    void revealHighlight();

signals:
    /// By the user, or by `replaceText`.
    void edited();
    /// The user put the cursor on a line.
    void lineChosen(int line);
    void gutterClicked(int line);

protected:
    void showEvent(QShowEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    bool canInsertFromMimeData(const QMimeData* data) const override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct Note {
        /// It moves with the edits.
        QTextCursor anchor;
        Severity severity;
        QString message;
    };

    void load();
    void fitGutter();
    void breakLine();
    void closeBrace();
    void indent(bool isOutwards);

    // In source_editor_paint.cpp.
    std::vector<QTextBlock> visibleBlocks() const;
    QRectF rectOf(const QTextBlock& block) const;
    int heightOf(const Note& note) const;
    int heightOfNotes(const QTextBlock& block) const;
    bool startsInComment(const QTextBlock& block);
    void colour(const QTextBlock& block);
    void paintBehind(QPainter& painter, const QTextBlock& block) const;
    void paintCosts();
    void paintGutter();

    const Workspace& workspace_;
    QWidget* gutter_;
    QWidget* costColumn_;
    int keptMargin_ = 0;
    Language language_ = Language::CLike;
    bool isEditable_ = false;
    /// The text, until the document has it. Messages and the place wait with it.
    std::optional<QString> waiting_;
    std::vector<Diagnostic> waitingMessages_;
    int waitingLine_ = 0;
    bool isLoading_ = false;
    /// This many blocks at the top have in their state whether they end in a comment.
    int scannedBlocks_ = 0;
    std::vector<Note> notes_;
    std::map<int, Mark> marks_;
    std::map<int, std::uint64_t> costs_;
    std::uint64_t highestCost_ = 0;
    QString highlight_;
};

} // namespace phiscope::views
