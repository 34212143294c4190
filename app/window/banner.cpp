#include "app/window/banner.h"

#include "app/window/appearance.h"
#include "views/common/theme.h"

#include <QBoxLayout>
#include <QLabel>
#include <QToolButton>

namespace phiscope::app {

Banner::Banner(QWidget* parent) : QFrame(parent), label_(new QLabel), show_(new QToolButton) {
    setObjectName("banner");
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    label_->setTextFormat(Qt::PlainText);
    label_->setWordWrap(true);
    label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    label_->setFixedHeight(2 * fontMetrics().lineSpacing() + 4);
    show_->setText(tr("Show where"));
    auto* dismiss = new QToolButton;
    dismiss->setText(tr("Dismiss"));

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(10, 2, 6, 2);
    row->addWidget(label_, 1);
    row->addWidget(show_);
    row->addWidget(dismiss);
    connect(show_, &QToolButton::clicked, this, &Banner::placeWanted);
    connect(dismiss, &QToolButton::clicked, this, [this] { say({}); });
}

void Banner::say(const QString& message, Kind kind, bool hasPlace) {
    constexpr qsizetype longest = 380;
    message_ = message;
    const QString line = message.simplified();
    label_->setText(line.size() > longest ? line.left(longest) + u'…' : line);
    label_->setToolTip(views::plainToolTip(message.left(10 * longest)));
    show_->setVisible(hasPlace);
    setStyleProperty(this, "isWarning", kind == Kind::Warning);
    emit messageChanged();
}

} // namespace phiscope::app
