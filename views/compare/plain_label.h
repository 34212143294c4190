#pragma once

#include <QLabel>

// Labels for text that the user may have written, which must not be read as markup or widen a pane.

namespace phiscope::views {

inline QLabel* makeParagraph(const QString& text = {}) {
    auto* label = new QLabel(text);
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->setMinimumWidth(1);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    return label;
}

inline QLabel* makeHeadline() {
    QLabel* label = makeParagraph();
    QFont bold;
    bold.setBold(true);
    label->setFont(bold);
    label->setContentsMargins(8, 6, 8, 2);
    return label;
}

/// One line over a listing.
inline QLabel* makeCaption() {
    QLabel* label = makeParagraph();
    label->setWordWrap(false);
    label->setProperty("muted", true);
    label->setContentsMargins(8, 3, 8, 3);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    return label;
}

} // namespace phiscope::views
