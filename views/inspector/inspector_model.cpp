#include "views/inspector/inspector_model.h"

#include "views/common/workspace.h"
#include "views/inspector/facts.h"

namespace phiscope::views {

InspectorModel::InspectorModel(Workspace& workspace) : LineModel(workspace) {
    connect(&workspace, &Workspace::stepChanged, this, &InspectorModel::invalidate);
    connect(&workspace, &Workspace::diagnosticsChanged, this, &InspectorModel::invalidate);
    connect(&workspace, &Workspace::selectionChanged, this, [this] {
        invalidate();
        if (lineCount() > 0) {
            emit lineWanted(0);
        }
    });
    refresh();
}

int InspectorModel::rebuild() {
    lines_ = workspace().module() ? factsOfSelection(workspace()) : std::vector<Line>();
    return static_cast<int>(lines_.size());
}

QString InspectorModel::placeholder() const {
    return tr("Open a shader and select anything in it, to see what it is and where it came from.");
}

} // namespace phiscope::views
