#include "app/window/tool_bars.h"

#include "app/document/document.h"
#include "app/window/banner.h"
#include "app/window/commands.h"
#include "app/window/layouts.h"
#include "views/timeline/timeline.h"

#include <QMainWindow>
#include <QMenu>
#include <QToolBar>
#include <QToolButton>

namespace phiscope::app {
namespace {

enum class Face : std::uint8_t { Icon, Text };

/// With no command, a separator.
struct Tool {
    const char* command = nullptr;
    Face face = Face::Icon;
    /// In place of the command's own text, where that is too long for a button.
    QString label;
};

std::vector<Tool> toolsOf(Layout layout) {
    using enum Face;
    switch (layout) {
    case Layout::Translate:
        return {{},       {"first"},        {"previous"},        {"play", Text},
                {"next"}, {"last"},         {"phi", Text},       {"everyStep", Text},
                {},       {"passes", Text}, {"algorithms", Text}};
    case Layout::Debug:
        return {{}, {"runPick", Text},        {"runDrop", Text},
                {}, {"runToSelection", Text}, {"runToNextNan", Text, ToolBars::tr("Next NaN")},
                {}, {"passes", Text}};
    case Layout::Compare:
        return {{}, {"findMiscompile", Text}, {"compareWith", Text}, {}, {"openModule", Text}, {"endComparison", Text}};
    case Layout::Machine: return {{}, {"registerPeak", Text}, {"loweringSteps", Text}, {}, {"passes", Text}};
    case Layout::Learn:
        return {{},
                {"lessons", Text},
                {},
                {"first"},
                {"previous"},
                {"play", Text},
                {"next"},
                {"last"},
                {"phi", Text},
                {"everyStep", Text},
                {},
                {"algorithms", Text},
                {"predict", Text, ToolBars::tr("Predict")},
                {"present", Text, ToolBars::tr("Present")}};
    case Layout::Welcome: break;
    }
    return {};
}

QAction* insertTool(QToolBar& bar, QAction* before, const Tool& tool) {
    if (tool.command == nullptr) {
        return bar.insertSeparator(before);
    }
    QAction* action = &commandNamed(*bar.window(), tool.command);
    if (!tool.label.isEmpty()) {
        action->setIconText(tool.label);
    }
    bar.insertAction(before, action);
    auto* button = qobject_cast<QToolButton*>(bar.widgetForAction(action));
    button->setObjectName(action->objectName() + "Button");
    button->setToolButtonStyle(tool.face == Face::Text ? Qt::ToolButtonTextBesideIcon : Qt::ToolButtonIconOnly);
    if (action->menu<QMenu*>() != nullptr) {
        button->setPopupMode(QToolButton::InstantPopup);
    }
    return action;
}

} // namespace

ToolBars::ToolBars(Document& document, const Layouts& layouts, QWidget* picker, QWidget* search, Banner* banner,
                   QMainWindow* window)
    : QObject(window), document_(document), layouts_(layouts), banner_(banner), window_(window),
      buttons_(addBar("commands")), timeline_(addBar("timeline")), messages_(addBar("messages")) {
    for (const char* command : {"open", "examples", "export"}) {
        insertTool(*buttons_, nullptr, {command, Face::Text});
    }
    auto* spring = new QWidget;
    spring->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    lastPart_ = buttons_->addWidget(spring);
    insertTool(*buttons_, nullptr, {"back"});
    insertTool(*buttons_, nullptr, {"forward"});
    buttons_->addWidget(picker);
    buttons_->addWidget(search);
    timeline_->addWidget(new views::Timeline(document.workspace()));
    messages_->addWidget(banner);

    connect(banner, &Banner::messageChanged, this, &ToolBars::refresh);
    connect(&layouts, &Layouts::switched, this, &ToolBars::fillButtons);
    connect(&layouts, &Layouts::rearranged, this, &ToolBars::refresh);
    // It stays while it is being dragged to the end, and until the next switch.
    connect(&document.workspace(), &views::Workspace::stepChanged, this, [this] {
        if (timeline_->isHidden()) {
            refresh();
        }
    });
    fillButtons();
}

QToolBar* ToolBars::addBar(const QString& name) {
    window_->addToolBarBreak();
    QToolBar* bar = window_->addToolBar(name);
    bar->setObjectName(name);
    bar->setMovable(false);
    bar->setIconSize({16, 16});
    bar->toggleViewAction()->setVisible(false);
    return bar;
}

void ToolBars::fillButtons() {
    for (QAction* action : std::exchange(ofLayout_, {})) {
        buttons_->removeAction(action);
        if (action->isSeparator()) {
            action->deleteLater();
        }
    }
    for (const Tool& tool : toolsOf(layouts_.current())) {
        ofLayout_.push_back(insertTool(*buttons_, lastPart_, tool));
    }
    refresh();
}

void ToolBars::setShowsButtons(bool shows) {
    showsButtons_ = shows;
    refresh();
}

void ToolBars::refresh() {
    const views::Workspace& workspace = document_.workspace();
    const bool isAboutSteps = layouts_.current() == Layout::Translate || layouts_.current() == Layout::Learn;
    // Elsewhere it is there to say that the views do not show the finished IR.
    const bool isMidway = workspace.hasTranslation() && workspace.step() != workspace.history().lastStep();
    buttons_->setVisible(showsButtons_);
    timeline_->setVisible(isAboutSteps || isMidway);
    messages_->setVisible(!banner_->message().isEmpty());
}

const QWidget* ToolBars::anchorFor(QAction* command) const {
    const QWidget* button = buttons_->widgetForAction(command);
    return button != nullptr && button->isVisible() ? button : window_->menuWidget();
}

} // namespace phiscope::app
