#include "app/window/view_menu.h"

#include "app/window/commands.h"
#include "app/window/layouts.h"
#include "app/window/panes.h"
#include "views/graph/graph_pane.h"
#include "views/ssa/ssa_model.h"

#include <QActionGroup>
#include <QBoxLayout>
#include <QCoreApplication>
#include <QFrame>
#include <QSettings>
#include <QToolButton>

namespace phiscope::app {

ViewMenu::ViewMenu(const Panes& panes, Layouts& layouts, QWidget* window)
    : QMenu(tr("&View"), window), choices_(new QActionGroup(this)) {
    addLayouts(layouts);
    addSeparator();
    QMenu* show = addMenu(tr("&Show a pane"));
    for (Pane* pane : panes.all()) {
        addCommand(*show, "show_" + pane->objectName(), pane->windowTitle(), pane->spec().key,
                   [pane] { pane->focus(); });
    }
    addCommand(*this, "enlarge", tr("Move this pane to the &middle, or back"), Qt::CTRL | Qt::SHIFT | Qt::Key_W,
               [&panes, &layouts] {
                   if (Pane* pane = panes.focused()) {
                       layouts.toggleWide(*pane);
                   }
               });
    addCommand(*this, "closePane", tr("Close t&his pane"), Qt::CTRL | Qt::Key_W, [&panes] {
        if (Pane* pane = panes.focused()) {
            pane->close();
        }
    });
    addCommand(*this, "resetLayout", tr("&Reset this layout"), {}, [&layouts] { layouts.reset(); });
    addSeparator();
    addCompactForm(panes, layouts);
}

/// Lessons speak of single instructions and of empty blocks, so Learn has a choice of its own.
void ViewMenu::addCompactForm(const Panes& panes, Layouts& layouts) {
    const auto isLearning = [&layouts] { return layouts.current() == Layout::Learn; };
    const auto key = [isLearning] { return QString(isLearning() ? "compactInLearn" : "compact"); };
    QAction* choice = addCommand(*this, "compact", tr("&Compact form"), Qt::CTRL | Qt::SHIFT | Qt::Key_K, [] {});
    choice->setToolTip(tr("Read the SSA as code, with values folded into their users"));
    choice->setCheckable(true);
    connect(choice, &QAction::toggled, this, [&panes](bool isCompact) {
        panes.view<views::SsaModel>().setCompact(isCompact);
        panes.view<views::GraphPane>().setCompact(isCompact);
    });
    connect(choice, &QAction::triggered, this, [key](bool isCompact) { QSettings().setValue(key(), isCompact); });
    const auto follow = [choice, key, isLearning] {
        choice->setChecked(QSettings().value(key(), !isLearning()).toBool());
    };
    connect(&layouts, &Layouts::switched, choice, follow);
    follow();
}

void ViewMenu::addLayouts(Layouts& layouts) {
    for (const LayoutSpec& spec : layoutSpecs) {
        if (spec.layout == Layout::Welcome) {
            continue;
        }
        const QString title = QCoreApplication::translate("Layout", spec.title);
        const QKeySequence key(QString("Ctrl+Alt+%1").arg(choices_->actions().size() + 1));
        QAction* choice = addCommand(*this, QString("layout_") + spec.name, tr("%1 layout").arg(title), key,
                                     [&layouts, &spec] { layouts.switchTo(spec.layout); });
        choice->setIconText(title);
        choice->setToolTip(QString("%1 (%2)").arg(QCoreApplication::translate("Layout", spec.question),
                                                  key.toString(QKeySequence::NativeText)));
        choices_->addAction(choice)->setCheckable(true);
        const auto follow = [choice, &layouts, &spec] { choice->setChecked(layouts.current() == spec.layout); };
        connect(&layouts, &Layouts::switched, choice, follow);
        follow();
    }
}

QWidget* ViewMenu::makeSwitch() const {
    auto* frame = new QFrame;
    frame->setObjectName("layoutSwitch");
    auto* row = new QHBoxLayout(frame);
    row->setContentsMargins(2, 2, 2, 2);
    row->setSpacing(0);
    for (QAction* choice : choices_->actions()) {
        auto* button = new QToolButton;
        button->setDefaultAction(choice);
        button->setFocusPolicy(Qt::NoFocus);
        row->addWidget(button);
    }
    return frame;
}

} // namespace phiscope::app
