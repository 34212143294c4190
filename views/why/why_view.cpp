#include "views/why/why_view.h"

#include "core/explain/why.h"
#include "views/common/print_ref.h"
#include "views/common/styled_painter.h"
#include "views/lines/line_view.h"
#include "views/why/why_model.h"

#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>

namespace phiscope::views {

WhyView::WhyView(Workspace& workspace, QWidget* parent)
    : QWidget(parent), workspace_(workspace), model_(new WhyModel(workspace)), lines_(new LineView(model_)),
      name_(new QLineEdit), fault_(new QLabel) {
    name_->setPlaceholderText(tr("sum.3, b7, %42 or a variable"));
    name_->setAccessibleName(tr("What to ask about"));
    fault_->setObjectName("whyFault");
    fault_->setProperty("faulty", true);
    fault_->setTextFormat(Qt::PlainText);
    fault_->setWordWrap(true);
    fault_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    fault_->setContentsMargins(8, 4, 8, 0);
    fault_->hide();
    lines_->setAccessibleName(tr("Why"));
    setFocusProxy(name_);

    auto* question = new QHBoxLayout;
    question->setContentsMargins(10, 4, 10, 0);
    question->setSpacing(6);
    question->addWidget(new QLabel(tr("Why is")));
    question->addWidget(name_, 1);
    question->addWidget(new QLabel(tr("here?")));
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(question);
    column->addWidget(fault_);
    column->addWidget(lines_, 1);

    connect(name_, &QLineEdit::returnPressed, this, &WhyView::askTyped);
    connect(&workspace, &Workspace::translationChanged, this, [this] {
        fault_->hide();
        if (model_->lineCount() == 0) {
            name_->clear();
        }
    });
}

void WhyView::ask(const text::Ref& subject) {
    fault_->hide();
    name_->setText(toQString(nameRef(workspace_, subject).text()));
    name_->setCursorPosition(0);
    model_->ask(subject);
    if (model_->lineCount() > 0) {
        lines_->setFocus();
    }
}

void WhyView::reachTo(MachineBuilds& builds) {
    model_->reachTo(builds);
}

void WhyView::askTyped() {
    const std::string name = name_->text().trimmed().toStdString();
    if (name.empty() || !workspace_.hasTranslation()) {
        return;
    }
    std::vector<text::Ref> found =
        report::findByName(workspace_.translation(), workspace_.listing(), name, workspace_.function());
    if (found.empty()) {
        found = report::findByName(workspace_.translation(), workspace_.listing(), name);
    }
    if (found.empty()) {
        model_->ask({});
        fault_->setText(tr("Nothing is called “%1”.").arg(toQString(name)));
        fault_->show();
        return;
    }
    workspace_.select(found.front());
    ask(found.front());
}

} // namespace phiscope::views
