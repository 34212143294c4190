#include "app/window/lesson_page.h"

#include "views/common/theme.h"
#include "views/common/workspace.h"
#include "views/predict/question_card.h"

#include <QAbstractTextDocumentLayout>
#include <QBoxLayout>
#include <QFileInfo>
#include <QKeyEvent>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextBrowser>

#include <algorithm>
#include <cmath>

namespace phiscope::app {
namespace {

/// Markdown's own code font ignores the size of the text around it.
void dress(QTextDocument& document, const report::Palette& palette) {
    QTextCharFormat code;
    code.setFont(views::codeFont());
    code.setForeground(views::toColor(palette.teal));
    std::vector<std::pair<int, int>> ranges;
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        QTextBlockFormat format = block.blockFormat();
        const bool isCode = format.hasProperty(QTextFormat::BlockCodeLanguage);
        format.setTopMargin(0);
        format.setBottomMargin(isCode && block.next().blockFormat().hasProperty(QTextFormat::BlockCodeLanguage) ? 0
                                                                                                                : 7);
        QTextCursor(block).setBlockFormat(format);
        for (const QTextLayout::FormatRange& range : block.textFormats()) {
            if (isCode || range.format.fontFixedPitch()) {
                ranges.emplace_back(block.position() + range.start, range.length);
            }
        }
    }
    QTextCursor cursor(&document);
    for (const auto& [start, length] : ranges) {
        cursor.setPosition(start);
        cursor.setPosition(start + length, QTextCursor::KeepAnchor);
        cursor.mergeCharFormat(code);
    }
}

} // namespace

/// Markdown that is as tall as it needs, and shrinks a picture that is wider than the page.
class LessonProse : public QTextBrowser {
public:
    LessonProse(const views::Workspace& workspace, const QScrollArea& page) : workspace_(workspace), page_(page) {
        setAccessibleName(LessonPage::tr("Page of the lesson"));
        setFrameShape(QFrame::NoFrame);
        setOpenLinks(false);
        setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        connect(document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this,
                [this](const QSizeF& size) {
                    const int bar = size.width() > width() ? horizontalScrollBar()->sizeHint().height() : 0;
                    setFixedHeight(static_cast<int>(std::ceil(size.height())) + bar);
                });
    }

    void setContent(const QString& markdown, const QString& folder) {
        markdown_ = markdown;
        setSearchPaths({folder});
        setVisible(!markdown.trimmed().isEmpty());
        typeset();
    }

    QVariant loadResource(int type, const QUrl& name) override {
        QVariant resource = QTextBrowser::loadResource(type, name);
        const QImage picture =
            type == QTextDocument::ImageResource ? QImage::fromData(resource.toByteArray()) : QImage();
        // It leaves room for the page's scroll bar, which would otherwise come and go with the picture's size.
        const qreal margins = 2 * document()->documentMargin() + page_.verticalScrollBar()->sizeHint().width() + 2;
        const qreal room = std::max(page_.width() - margins, 1.0);
        if (picture.width() <= room) {
            return resource;
        }
        QImage fitted = picture.scaledToWidth(static_cast<int>(room * devicePixelRatioF()), Qt::SmoothTransformation);
        fitted.setDevicePixelRatio(devicePixelRatioF());
        return fitted;
    }

protected:
    void resizeEvent(QResizeEvent* event) override {
        QTextBrowser::resizeEvent(event);
        if (typesetWidth_ != page_.width() && markdown_.contains("![")) {
            typeset();
        }
    }

    /// The keys that scroll are the page's.
    void keyPressEvent(QKeyEvent* event) override {
        const int key = event->key();
        if (key == Qt::Key_Up || key == Qt::Key_Down || key == Qt::Key_PageUp || key == Qt::Key_PageDown) {
            event->ignore();
        } else {
            QTextBrowser::keyPressEvent(event);
        }
    }

private:
    void typeset() {
        typesetWidth_ = page_.width();
        document()->setMarkdown(markdown_, {QTextDocument::MarkdownDialectGitHub, QTextDocument::MarkdownNoHTML});
        dress(*document(), workspace_.palette());
        moveCursor(QTextCursor::Start);
    }

    const views::Workspace& workspace_;
    const QScrollArea& page_;
    QString markdown_;
    int typesetWidth_ = 0;
};

LessonPage::LessonPage(const views::Workspace& workspace, views::Gradebook& gradebook, QWidget* parent)
    : QScrollArea(parent), workspace_(workspace), gradebook_(gradebook), column_(new QVBoxLayout),
      opening_(new LessonProse(workspace, *this)) {
    column_->setContentsMargins({});
    column_->setSpacing(4);
    column_->addWidget(opening_);
    column_->addStretch(1);
    auto* body = new QWidget;
    body->setObjectName("sheet");
    body->setLayout(column_);
    setWidget(body);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFocusProxy(opening_);
    connect(opening_, &QTextBrowser::anchorClicked, this, &LessonPage::linkClicked);
}

void LessonPage::clear() {
    qDeleteAll(std::exchange(rest_, {}));
    verticalScrollBar()->setValue(0);
}

void LessonPage::showText(const QString& markdown) {
    clear();
    opening_->setContent(markdown, {});
}

void LessonPage::showPage(const Lesson& lesson, std::size_t page) {
    clear();
    const QString folder = QFileInfo(lesson.path).path();
    opening_->setContent(lesson.pages[page].markdown, folder);
    const auto append = [this](QWidget* part) {
        column_->insertWidget(column_->count() - 1, rest_.emplace_back(part));
    };
    for (const Lesson::Question& question : lesson.pages[page].questions) {
        auto* card = new views::QuestionCard(question.problem, question.heading, gradebook_);
        card->setContentsMargins(4, 0, 4, 10);
        append(card);
        card->resume();
        connect(card, &views::QuestionCard::settled, this, &LessonPage::questionSettled);
        auto* after = new LessonProse(workspace_, *this);
        append(after);
        after->setContent(question.markdownAfter, folder);
    }
}

bool LessonPage::hasOpenQuestion() const {
    return std::ranges::any_of(rest_, [](const QWidget* part) {
        const auto* card = qobject_cast<const views::QuestionCard*>(part);
        return card != nullptr && !card->isSettled();
    });
}

} // namespace phiscope::app
