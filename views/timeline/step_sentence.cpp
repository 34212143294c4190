#include "views/timeline/step_sentence.h"

#include "core/explain/sentence.h"
#include "views/common/breakpoints.h"
#include "views/common/open_question.h"
#include "views/common/styled_painter.h"
#include "views/common/workspace.h"

#include "views/common/notes.h"
#include <QApplication>
#include <QBoxLayout>
#include <QLabel>

namespace phiscope::views {

StepSentence::StepSentence(Workspace& workspace, QWidget* parent)
    : QWidget(parent), workspace_(workspace), position_(new QLabel), sentence_(new QLabel) {
    position_->setObjectName("stepPosition");
    position_->setTextFormat(Qt::RichText);

    sentence_->setObjectName("stepSentence");
    sentence_->setTextFormat(Qt::RichText);
    sentence_->setWordWrap(true);
    sentence_->setTextInteractionFlags(Qt::LinksAccessibleByMouse | Qt::LinksAccessibleByKeyboard);
    // Sentences differ in length, and the window must not move with them.
    sentence_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(12, 0, 8, 0);
    row->setSpacing(16);
    row->addWidget(position_);
    row->addWidget(sentence_, 1);

    connect(sentence_, &QLabel::linkActivated, this,
            [this](const QString& link) { workspace_.select(links_[link.toUInt()]); });
    for (const auto signal : {&Workspace::translationChanged, &Workspace::stepChanged, &Workspace::paletteChanged}) {
        connect(&workspace, signal, this, &StepSentence::showStep);
    }
    connect(&workspace.breakpoints(), &Breakpoints::changed, this, &StepSentence::showStep);
    connect(&workspace.notes(), &Notes::changed, this, &StepSentence::showStep);
    connect(&OpenQuestion::of(workspace), &OpenQuestion::changed, this, &StepSentence::showStep);
    showStep();
}

void StepSentence::showStep() {
    const QFontMetrics metrics(QApplication::font());
    position_->setMinimumWidth(metrics.horizontalAdvance("Step 0000 of 0000"));
    setFixedHeight(2 * metrics.lineSpacing() + 14);
    if (!workspace_.hasTranslation()) {
        position_->clear();
        sentence_->clear();
        sentence_->setToolTip({});
        return;
    }
    const trace::History& history = workspace_.history();
    const trace::StepId step = workspace_.step();
    position_->setText(tr("<b>Step %1</b> of %2<br><span style='color:%3'>%4</span>")
                           .arg(step.index + 1)
                           .arg(history.steps.size())
                           .arg(toColor(workspace_.palette().muted).name(), toQString(history.phaseOf(step).name)));
    // The step before tells of another branch, or names the version that it has just pushed.
    const auto asked = OpenQuestion::of(workspace_).kind();
    const text::StyledText sentence =
        asked == report::Question::Kind::Branch || asked == report::Question::Kind::Renaming
            ? styled(tr("The question is about the next step.").toStdString(), text::Style::Comment)
            : report::sentence(workspace_.translation(), workspace_.listing(), history[step]);
    const std::string reasons = workspace_.breakpoints().reasonsAt(step);
    text::StyledText shown = styled(reasons.empty() ? "" : "● Breakpoint " + reasons + ". ", text::Style::Error);
    shown.add(sentence);
    if (const auto note = workspace_.notes().find({.step = step})) {
        shown.add(" ✎ " + workspace_.notes().all()[*note].note.text, text::Style::Comment);
    }
    sentence_->setText(toHtml(shown));
    sentence_->setToolTip(plainToolTip(toQString(shown.text())));
}

QString StepSentence::toHtml(const text::StyledText& sentence) {
    const report::Palette& palette = workspace_.palette();
    links_.clear();
    QString html;
    for (const text::Span& span : sentence.spans()) {
        const QString piece = toQString(sentence.textOf(span)).toHtmlEscaped();
        const bool isLink = span.ref != text::Ref();
        const report::Rgb ink =
            isLink && palette.ink(span.style) == palette.text ? palette.blue : palette.ink(span.style);
        QString style = "color:" + toColor(ink).name();
        if (span.style != text::Style::Plain && span.style != text::Style::Comment &&
            span.style != text::Style::Error) {
            style += ";font-family:'" + codeFont().families().join("','") + "'";
        }
        if (isLink) {
            html += QString("<a href=\"%1\" style=\"%2\">%3</a>").arg(QString::number(links_.size()), style, piece);
            links_.push_back(span.ref);
        } else {
            html += QString("<span style=\"%1\">%2</span>").arg(style, piece);
        }
    }
    return html;
}

} // namespace phiscope::views
