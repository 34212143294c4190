#include "app/window/go_menu.h"

#include "app/window/commands.h"
#include "app/window/panes.h"
#include "views/common/print_ref.h"
#include "views/common/styled_painter.h"
#include "views/common/workspace.h"
#include "views/lines/line_view.h"
#include "views/uses/uses_model.h"
#include "views/why/why_view.h"

#include <QApplication>
#include <QScopedValueRollback>

namespace phiscope::app {
namespace {

constexpr std::size_t mostPlaces = 500;
constexpr std::size_t mostDefinitionsOffered = 40;

QString labelOf(const text::StyledText& text) {
    constexpr qsizetype longest = 70;
    const QString whole = views::toQString(text.text()).simplified();
    return literalLabel(whole.size() > longest ? whole.left(longest) + u'…' : whole);
}

QMenu* transientMenu(QWidget* parent) {
    auto* menu = new QMenu(parent);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    return menu;
}

} // namespace

GoMenu::GoMenu(views::Workspace& workspace, Panes& panes, QWidget* window)
    : QMenu(tr("&Go"), window), workspace_(workspace), panes_(panes) {
    back_ = addCommand(*this, "back", tr("&Back"), Qt::ALT | Qt::Key_Left, [this] { travel(earlier_, later_); });
    forward_ =
        addCommand(*this, "forward", tr("For&ward"), Qt::ALT | Qt::Key_Right, [this] { travel(later_, earlier_); });
    addSeparator();
    why_ = addCommand(*this, "why", tr("W&hy is this here?"), Qt::Key_F1, [this] { askWhy(workspace_.selection()); });
    ofSelection_ = {
        addCommand(*this, "definition", tr("&Definition of an operand"), Qt::Key_F12, [this] { goToDefinition(); }),
        addCommand(*this, "uses", tr("List &uses"), Qt::SHIFT | Qt::Key_F12,
                   [this] { listUses(workspace_.selection()); }),
    };
    addSeparator();

    connect(&workspace, &views::Workspace::aboutToJump, this, &GoMenu::leave);
    connect(&workspace, &views::Workspace::moduleChanged, this, [this] { earlier_ = later_ = {}; });
    connect(&workspace, &views::Workspace::translationChanged, this, [this] {
        // Only an instruction means the same in another translation.
        for (std::vector<Place>* places : {&earlier_, &later_}) {
            std::erase_if(*places, [](const Place& place) {
                return !std::holds_alternative<spirv::InstructionId>(place.selection);
            });
            std::ranges::for_each(*places, [](Place& place) { place.step = {}; });
        }
    });
    connect(&workspace, &views::Workspace::translationChanged, this, &GoMenu::updateActions);
    connect(&workspace, &views::Workspace::selectionChanged, this, &GoMenu::updateActions);
    updateActions();
}

GoMenu::Place GoMenu::here() const {
    return {workspace_.selection(), workspace_.step(), workspace_.function()};
}

void GoMenu::leave() {
    if (isTravelling_) {
        return;
    }
    if (earlier_.size() == mostPlaces) {
        earlier_.erase(earlier_.begin());
    }
    earlier_.push_back(here());
    later_.clear();
    updateActions();
}

void GoMenu::travel(std::vector<Place>& from, std::vector<Place>& to) {
    const QScopedValueRollback travelling(isTravelling_, true);
    const Place place = from.back();
    from.pop_back();
    to.push_back(here());
    workspace_.seek(place.step);
    workspace_.select(place.selection);
    workspace_.setFunction(place.function);
    updateActions();
}

void GoMenu::goToDefinition() {
    const text::StyledText line = views::printRef(workspace_, workspace_.selection());
    std::vector<text::Ref> operands;
    for (const text::Span& span : line.spans()) {
        if (span.ref != text::Ref() && span.ref != workspace_.selection() && operands.size() < mostDefinitionsOffered &&
            std::ranges::count(operands, span.ref) == 0) {
            operands.push_back(span.ref);
        }
    }
    if (operands.size() == 1) {
        workspace_.select(operands.front());
        return;
    }
    QMenu* menu = transientMenu(parentWidget());
    for (const text::Ref& operand : operands) {
        menu->addAction(labelOf(views::printRef(workspace_, operand)), this,
                        [this, operand] { workspace_.select(operand); });
    }
    if (operands.empty()) {
        menu->addAction(tr("The selection has no operand"))->setEnabled(false);
    } else {
        menu->setActiveAction(menu->actions().back());
    }
    connect(&workspace_, &views::Workspace::translationChanged, menu, &QMenu::close);
    const auto* view = qobject_cast<views::LineView*>(QApplication::focusWidget());
    menu->popup(view != nullptr ? view->menuPosition() : parentWidget()->mapToGlobal(parentWidget()->rect().center()));
}

void GoMenu::askWhy(const text::Ref& subject) {
    panes_.of<views::WhyView>().focus();
    panes_.view<views::WhyView>().ask(subject);
}

void GoMenu::listUses(const text::Ref& subject) {
    panes_.of<views::UsesModel>().focus();
    panes_.view<views::UsesModel>().setSubject(subject);
}

void GoMenu::popUpFor(QPoint onScreen, const text::Ref& link) {
    QMenu* menu = transientMenu(parentWidget());
    if (link != text::Ref() && link != workspace_.selection()) {
        const QString name = labelOf(views::nameRef(workspace_, link));
        menu->addAction(tr("Go to the definition of %1").arg(name), this, [this, link] { workspace_.select(link); });
        menu->addAction(tr("List uses of %1").arg(name), this, [this, link] { listUses(link); });
        menu->addAction(tr("Why is %1 here?").arg(name), this, [this, link] { askWhy(link); });
        menu->addSeparator();
    }
    menu->addAction(why_);
    for (QAction* action : ofSelection_) {
        menu->addAction(action);
    }
    menu->addSeparator();
    for (const char* name : {"toggleBreakpoint", "runToCursor", "backToCursor", "follow", "note", "bookmark"}) {
        menu->addAction(&commandNamed(*parentWidget(), name));
    }
    connect(&workspace_, &views::Workspace::translationChanged, menu, &QMenu::close);
    menu->popup(onScreen);
}

void GoMenu::updateActions() {
    why_->setEnabled(workspace_.hasTranslation());
    back_->setEnabled(!earlier_.empty());
    forward_->setEnabled(!later_.empty());
    for (QAction* action : ofSelection_) {
        action->setEnabled(workspace_.selection() != text::Ref());
    }
}

} // namespace phiscope::app
