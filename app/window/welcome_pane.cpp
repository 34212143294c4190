#include "app/window/welcome_pane.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

namespace phiscope::app {
namespace {

QLabel* makeParagraph(const QString& text, const char* name) {
    auto* label = new QLabel(text);
    label->setObjectName(name);
    label->setWordWrap(true);
    label->setAlignment(Qt::AlignTop);
    return label;
}

} // namespace

WelcomePane::WelcomePane(QWidget* parent) : QWidget(parent) {
    auto* ways = new QHBoxLayout;
    ways->setSpacing(10);
    ways->addWidget(makeWayIn("lesson_0", tr("Take the first lesson"), tr("What SSA is and why, page by page.")));
    ways->addWidget(
        makeWayIn("findMiscompile", tr("Find a miscompile"), tr("Where a compiler first gets a shader wrong.")));
    ways->addWidget(makeWayIn("open", tr("Open a file"), tr("SPIR-V, GLSL, HLSL or C. Or drop it on the window.")));

    QLabel* hint = makeParagraph(tr("Edit the source, and the picture follows. Click a pixel to see how it was "
                                    "computed. The Translate layout, at the top, shows how this shader becomes SSA. "
                                    "File > New starts a shader, a C function or three-address code of your own."),
                                 "welcomeHint");
    hint->setProperty("muted", true);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(14, 12, 14, 12);
    column->setSpacing(12);
    column->addStretch();
    column->addWidget(makeParagraph(tr("See what becomes of a shader"), "welcomeTitle"));
    column->addLayout(ways);
    column->addWidget(hint);
    column->addStretch();
    setFocusProxy(ways->itemAt(0)->widget());
}

QWidget* WelcomePane::makeWayIn(const QString& command, const QString& title, const QString& help) {
    auto* button = new QPushButton;
    button->setObjectName("wayIn");
    button->setAccessibleName(title);
    button->setAccessibleDescription(help);
    button->setCursor(Qt::PointingHandCursor);
    auto* face = new QVBoxLayout(button);
    face->setContentsMargins(12, 10, 12, 6);
    face->setSpacing(3);
    face->addWidget(makeParagraph(title, "wayInTitle"));
    face->addWidget(makeParagraph(help, "wayInHelp"), 1);
    connect(button, &QPushButton::clicked, this, [this, command] { emit commandWanted(command); });
    return button;
}

} // namespace phiscope::app
