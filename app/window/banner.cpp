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
    auto* dismiss = new QToolButton;
    dismiss->setText(tr("Dismiss"));

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(12, 2, 4, 2);
    row->addWidget(label_, 1);
    row->addWidget(show_);
    row->addWidget(dismiss);
    connect(show_, &QToolButton::clicked, this, &Banner::placeWanted);
    connect(dismiss, &QToolButton::clicked, this, [this] { say({}); });
}

void Banner::say(const QString& message, Kind kind, bool hasPlace) {
    constexpr qsizetype longest = 4000;
    message_ = message;
    label_->setToolTip(views::plainToolTip(message.left(longest)));
    fitMessage();
    show_->setVisible(hasPlace);
    setStyleProperty(this, "isWarning", kind == Kind::Warning);
    emit messageChanged();
}

void Banner::fitMessage() {
    label_->setText(
        label_->fontMetrics().elidedText(message_.left(label_->width()).simplified(), Qt::ElideRight, label_->width()));
}

bool Banner::eventFilter(QObject* /*label*/, QEvent* event) {
    if (event->type() == QEvent::Resize) {
        fitMessage();
    }
    return false;
}

} // namespace phiscope::app
