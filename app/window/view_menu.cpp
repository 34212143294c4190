#include "app/window/view_menu.h"

#include "app/window/commands.h"
#include "app/window/layouts.h"
#include "app/window/panes.h"

#include <QActionGroup>
#include <QBoxLayout>
#include <QCoreApplication>
#include <QFrame>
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
