#pragma once

#include "views/lines/line_model.h"

namespace phiscope::views {

/// What is known of the selection, or with none of the module.
class InspectorModel : public LineModel {
    Q_OBJECT

public:
    explicit InspectorModel(Workspace& workspace);

    Line lineAt(int index) const override { return lines_[index]; }
    QString placeholder() const override;

protected:
    int rebuild() override;

private:
    std::vector<Line> lines_;
};

} // namespace phiscope::views
