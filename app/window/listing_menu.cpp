#include "app/window/listing_menu.h"

#include "app/document/document.h"
#include "app/window/commands.h"
#include "views/listing/listing_model.h"

#include <QActionGroup>
#include <QToolButton>

namespace phiscope::app {

using Spelling = views::ListingModel::Spelling;

ListingMenu::ListingMenu(Document& document, views::ListingModel& listing, QWidget* window)
    : QMenu(tr("SPIR-V &listing"), window), spellings_(new QActionGroup(this)) {
    const auto offer = [&](const char* name, const QString& text, Spelling spelling) {
        QAction* choice = addCommand(*this, name, text, {}, [&listing, spelling] { listing.setSpelling(spelling); });
        choice->setCheckable(true);
        choice->setChecked(spelling == Spelling::Names);
        spellings_->addAction(choice);
    };
    offer("names", tr("&Names"), Spelling::Names);
    offer("rawIds", tr("Raw &ids"), Spelling::Numbers);
    offer("rawWords", tr("Raw &words"), Spelling::Words);
    addCommand(*this, "nextSpelling", tr("Next &spelling"), Qt::CTRL | Qt::Key_I, [this] {
        const QList<QAction*> all = spellings_->actions();
        all[(all.indexOf(spellings_->checkedAction()) + 1) % all.size()]->trigger();
    });
    addSeparator();
    addCommand(*this, "foldConstructs", tr("&Fold the function's constructs"), Qt::CTRL | Qt::Key_BracketLeft,
               [&listing] { listing.foldConstructs(); });
    addCommand(*this, "unfoldAll", tr("&Unfold everything"), Qt::CTRL | Qt::Key_BracketRight,
               [&listing] { listing.setClosed({}); });
    addSeparator();
    QAction* positions = addCommand(*this, "showPositions", tr("Show Op&Line"), {}, [] {});
    positions->setCheckable(true);
    positions->setChecked(true);
    connect(positions, &QAction::toggled, &listing, &views::ListingModel::setShowsPositions);
    // Those of source are there only because this program asked its compiler for them.
    connect(&document, &Document::opened, this, [&document, positions] {
        const ShaderFormat format = document.file().format;
        positions->setChecked(format != ShaderFormat::Glsl && format != ShaderFormat::Tac &&
                              format != ShaderFormat::BareFunction);
    });
}

QWidget* ListingMenu::makeButton() {
    auto* button = new QToolButton;
    button->setPopupMode(QToolButton::InstantPopup);
    button->setFocusPolicy(Qt::NoFocus);
    button->setMenu(this);
    button->setText(spellings_->checkedAction()->iconText());
    connect(spellings_, &QActionGroup::triggered, button,
            [button](const QAction* choice) { button->setText(choice->iconText()); });
    return button;
}

} // namespace phiscope::app
