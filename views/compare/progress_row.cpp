#include "views/compare/progress_row.h"

#include "views/common/gpu_pane.h"
#include "views/compare/plain_label.h"

#include <QBoxLayout>
#include <QProgressBar>
#include <QToolButton>

namespace phiscope::views {

ProgressRow::ProgressRow(QAction* stop, QWidget* parent)
    : QWidget(parent), activity_(makeCaption()), bar_(new QProgressBar) {
    bar_->setTextVisible(false);
    bar_->setFixedWidth(100);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 6, 0);
    row->addWidget(activity_, 1);
    row->addWidget(bar_);
    row->addWidget(makeToolButton(stop));
    hide();
}

void ProgressRow::report(const QString& activity, double share) {
    activity_->setText(asSentence(activity + "…"));
    bar_->setValue(qRound(share * bar_->maximum()));
}

} // namespace phiscope::views
