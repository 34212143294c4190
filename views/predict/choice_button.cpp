#include "views/predict/choice_button.h"

#include "core/quiz/words.h"
#include "views/common/styled_painter.h"

#include <QBoxLayout>
#include <QLabel>

namespace phiscope::views {

QString questionHtml(const text::StyledText& text) {
    QString html;
    for (const text::Span& span : text.spans()) {
        const QString piece = toQString(text.textOf(span)).toHtmlEscaped();
        if (quiz::isCode(span.style)) {
            html += QString("<span style=\"font-family:'%1'\">%2</span>").arg(codeFont().families().join("','"), piece);
        } else if (span.style == text::Style::Keyword) {
            html += "<b>" + piece + "</b>";
        } else {
            html += piece;
        }
    }
    return html;
}

ChoiceButton::ChoiceButton(const text::StyledText& text, bool isTicked, QWidget* parent)
    : QPushButton(parent), sign_(new QLabel) {
    setObjectName("choice");
    setAccessibleName(toQString(text.text()));
    setCheckable(isTicked);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* words = new QLabel(questionHtml(text));
    words->setTextFormat(Qt::RichText);
    words->setWordWrap(true);
    sign_->setTextFormat(Qt::PlainText);

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(8, 4, 6, 4);
    row->setSpacing(5);
    for (QLabel* label : {sign_, words}) {
        label->setAttribute(Qt::WA_TransparentForMouseEvents);
        row->addWidget(label, label == words ? 1 : 0);
    }
    connect(this, &QPushButton::toggled, this, &ChoiceButton::showMark);
    showMark();
}

void ChoiceButton::setMark(Mark mark) {
    mark_ = mark;
    showMark();
}

void ChoiceButton::showMark() {
    if (mark_ != Mark::None) {
        sign_->setText(mark_ == Mark::Right ? "✓" : "✗");
    } else if (isCheckable()) {
        sign_->setText(isChecked() ? "☑" : "☐");
    } else {
        sign_->clear();
    }
    sign_->setVisible(!sign_->text().isEmpty());
}

QSize ChoiceButton::sizeHint() const {
    return layout()->sizeHint();
}

QSize ChoiceButton::minimumSizeHint() const {
    return layout()->minimumSize();
}

} // namespace phiscope::views
