#include "app/window/banner.h"

#include "app/window/appearance.h"
#include "views/common/theme.h"

#include <QBoxLayout>
#include <QEvent>
#include <QLabel>
#include <QToolButton>

namespace phiscope::app {

Banner::Banner(QWidget* parent) : QFrame(parent), label_(new QLabel), show_(new QToolButton) {
    setObjectName("banner");
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    label_->setTextFormat(Qt::PlainText);
    label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    label_->installEventFilter(this);
    show_->setText(tr("Show where"));
    auto* away = new QToolButton;
    away->setText(tr("Dismiss"));

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(12, 2, 4, 2);
    row->addWidget(label_, 1);
    row->addWidget(show_);
    row->addWidget(away);
    connect(show_, &QToolButton::clicked, this, &Banner::placeWanted);
    connect(away, &QToolButton::clicked, this, &Banner::dismiss);
}

void Banner::say(const QString& message) {
    trouble_ = message;
    refresh();
}

void Banner::showDiagnostic(const QString& message, Severity severity, bool hasPlace) {
    diagnostic_ = message;
    severity_ = severity;
    hasPlace_ = hasPlace;
    refresh();
}

void Banner::dismiss() {
    (trouble_.isEmpty() ? diagnostic_ : trouble_).clear();
    refresh();
}

void Banner::refresh() {
    constexpr qsizetype longest = 4000;
    label_->setToolTip(views::plainToolTip(message().left(longest)));
    fitMessage();
    show_->setVisible(trouble_.isEmpty() && hasPlace_);
    setStyleProperty(this, "isWarning", trouble_.isEmpty() && severity_ != Severity::Error);
    emit messageChanged();
}

void Banner::fitMessage() {
    label_->setText(label_->fontMetrics().elidedText(message().left(label_->width()).simplified(), Qt::ElideRight,
                                                     label_->width()));
}

bool Banner::eventFilter(QObject* /*label*/, QEvent* event) {
    if (event->type() == QEvent::Resize) {
        fitMessage();
    }
    return false;
}

} // namespace phiscope::app
