#include "app/window/view_menu.h"

#include "app/window/commands.h"
#include "app/window/layouts.h"
#include "app/window/panes.h"

#include <QActionGroup>
#include <QApplication>
#include <QBoxLayout>
#include <QFrame>
#include <QToolButton>

#include <algorithm>

namespace phiscope::app {

ViewMenu::ViewMenu(const Panes& panes, Layouts& layouts, QWidget* window)
    : QMenu(tr("&View"), window), choices_(new QActionGroup(this)) {
    addLayouts(layouts);
    addSeparator();
    QMenu* show = addMenu(tr("&Show a pane"));
    QMenu* open = addMenu(tr("&Open panes"));
    for (Pane* pane : panes.all()) {
        addCommand(*show, "show_" + pane->objectName(), pane->windowTitle(), pane->spec().key,
                   [pane] { pane->focus(); });
        open->addAction(pane->toggleViewAction());
    }
    addCommand(*this, "enlarge", tr("Move this pane to the &middle, or back"), Qt::CTRL | Qt::SHIFT | Qt::Key_W,
               [&panes, &layouts] {
                   const auto holdsFocus = [](const Pane* pane) {
                       return pane->isAncestorOf(QApplication::focusWidget());
                   };
                   if (const auto pane = std::ranges::find_if(panes.all(), holdsFocus); pane != panes.all().end()) {
                       layouts.toggleWide(**pane);
                   }
               });
    addCommand(*this, "resetLayout", tr("&Reset this layout"), {}, [&layouts] { layouts.reset(); });
    addSeparator();
}

void ViewMenu::addLayouts(Layouts& layouts) {
    for (const LayoutSpec& spec : layoutSpecs) {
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
