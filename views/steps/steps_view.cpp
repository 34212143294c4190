#include "views/steps/steps_view.h"

#include "views/common/open_question.h"
#include "views/common/workspace.h"
#include "views/lines/line_view.h"
#include "views/steps/state_model.h"
#include "views/steps/steps_model.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLineEdit>
#include <QSplitter>

namespace phiscope::views {

StepsView::StepsView(Workspace& workspace, QWidget* parent)
    : QWidget(parent), model_(new StepsModel(workspace)), words_(new QLineEdit), scope_(new QComboBox) {
    words_->setPlaceholderText(tr("Words in a step"));
    words_->setAccessibleName(words_->placeholderText());
    scope_->addItems({tr("Decisions"), tr("Every step"), tr("At breakpoints")});
    scope_->setAccessibleName(tr("Which steps"));
    auto* lines = new LineView(model_);
    lines->setAccessibleName(tr("Steps"));
    setFocusProxy(words_);

    auto* state = new LineView(new StateModel(workspace));
    state->setObjectName("stepState");
    state->setAccessibleName(tr("State at this step"));
    const auto showState = [state, &workspace] {
        // The top of a stack is the answer to a question about renaming.
        const bool isAnswer = OpenQuestion::of(workspace).kind() == report::Question::Kind::Renaming;
        state->setVisible(workspace.hasTranslation() && !isAnswer &&
                          !report::tablesAt(workspace.history(), workspace.step()).empty());
    };
    connect(&workspace, &Workspace::translationChanged, this, showState);
    connect(&workspace, &Workspace::stepChanged, this, showState);
    connect(&OpenQuestion::of(workspace), &OpenQuestion::changed, this, showState);
    auto* split = new QSplitter(Qt::Vertical);
    split->setChildrenCollapsible(false);
    split->addWidget(lines);
    split->addWidget(state);
    showState();

    auto* tools = new QHBoxLayout;
    tools->setContentsMargins(8, 4, 8, 6);
    tools->setSpacing(6);
    tools->addWidget(words_, 1);
    tools->addWidget(scope_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(tools);
    column->addWidget(split, 1);

    connect(words_, &QLineEdit::textChanged, this, &StepsView::narrow);
    connect(scope_, &QComboBox::currentIndexChanged, this, &StepsView::narrow);
    connect(words_, &QLineEdit::returnPressed, lines, [lines] {
        if (lines->lineCount() > 0) {
            lines->setFocus();
            lines->goTo(0);
        }
    });
}

void StepsView::narrow() {
    model_->narrow(static_cast<StepsModel::Scope>(scope_->currentIndex()), words_->text());
}

} // namespace phiscope::views
