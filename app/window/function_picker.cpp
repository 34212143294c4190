#include "app/window/function_picker.h"

#include "views/common/styled_painter.h"
#include "views/common/workspace.h"

#include <QAbstractItemView>

namespace phiscope::app {

FunctionPicker::FunctionPicker(views::Workspace& workspace, QWidget* parent)
    : QComboBox(parent), workspace_(workspace) {
    setAccessibleName(tr("Function"));
    setToolTip(tr("The function that the views show (Ctrl+G)"));
    setPlaceholderText(tr("No function"));
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(14);
    setMinimumWidth(90);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    setMaxVisibleItems(24);
    view()->setMinimumWidth(300);
    connect(this, &QComboBox::activated, this, [this](int row) { workspace_.setFunction(spirv::FunctionId(row)); });
    connect(&workspace, &views::Workspace::translationChanged, this, &FunctionPicker::listFunctions);
    connect(&workspace, &views::Workspace::functionChanged, this, &FunctionPicker::showCurrent);
    listFunctions();
}

void FunctionPicker::listFunctions() {
    const spirv::Module* module = workspace_.module().get();
    QStringList names;
    for (std::size_t at = 0; module != nullptr && at < module->functions().size(); ++at) {
        // The IR's names tell overloads apart, and until it is there the listing's do.
        const bool isNamed = workspace_.hasTranslation() && at < workspace_.ir().functions().size();
        const std::string name =
            isNamed ? workspace_.ir().functions()[at].name : workspace_.listing().idName(module->functions()[at].id);
        names.append(views::toQString(name) + "()");
    }
    clear();
    addItems(names);
    setEnabled(!names.isEmpty());
    showCurrent();
}

void FunctionPicker::showCurrent() {
    setCurrentIndex(workspace_.function() ? static_cast<int>(workspace_.function().index) : -1);
}

} // namespace phiscope::app
