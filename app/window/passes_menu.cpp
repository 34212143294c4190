#include "app/window/passes_menu.h"

#include "app/document/document.h"
#include "app/window/commands.h"
#include "app/window/pass_editor.h"

#include <algorithm>

namespace phiscope::app {

PassesMenu::PassesMenu(Document& document, QMenu* environments, QWidget* window)
    : QMenu(tr("Passes and &validation"), window), document_(document), editor_(new PassEditor(document, window)),
      edit_(addCommand(*this, "passes", tr("&Switch and reorder the passes…"), Qt::CTRL | Qt::Key_P,
                       [this] { emit editorWanted(edit_); })) {
    addCommand(*this, "defaultPasses", tr("The &default passes"), {},
               [&document] { document.setPasses(document.catalogue().withOwn(Options().passes)); });
    addCommand(*this, "allPasses", tr("&All the basic passes"), {},
               [&document] { document.setPasses(document.catalogue().parseList("all")); });
    addCommand(*this, "fullPasses", tr("The &full list, with sccp, licm, unroll and flatten"), {},
               [&document] { document.setPasses(document.catalogue().parseList("full")); });
    addCommand(*this, "noPasses", tr("&No passes"), {}, [&document] { document.setPasses({}); });
    addSeparator();
    addCommand(*this, "validateIr", tr("Validate the &IR after each pass"), {}, [&document] {
        document.setValidatesIr(!document.validatesIr());
    })->setCheckable(true);
    addMenu(environments);
    connect(&document, &Document::passesChanged, this, &PassesMenu::showPasses);
    showPasses();
}

void PassesMenu::editUnder(const QWidget* anchor) {
    editor_->popUpUnder(anchor);
}

void PassesMenu::showPasses() {
    constexpr qsizetype mostNamed = 3;
    QStringList names;
    std::ranges::transform(document_.passes(), std::back_inserter(names), QString::fromStdString);
    if (names.isEmpty()) {
        edit_->setIconText(tr("No passes"));
    } else {
        edit_->setIconText(names.size() > mostNamed ? tr("%1 passes").arg(names.size()) : names.join(", "));
    }
}

} // namespace phiscope::app
