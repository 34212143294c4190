#pragma once

#include "views/lines/line_model.h"

namespace phiscope::views {

/// A form of the shader as a driver prints it. Its lines lead nowhere, since drivers do not say where they come from.
class DriverTextModel : public LineModel {
    Q_OBJECT

public:
    using LineModel::LineModel;

    /// Machine code is styled, and has help.
    void setText(const std::string& text, bool isMachineCode);

    Line lineAt(int index) const override;
    QString placeholder() const override { return tr("The driver gives no such text for this build."); }
    int find(const text::Ref& /*ref*/) const override { return none; }
    int lineOfFunction() const override { return none; }

protected:
    int rebuild() override;

private:
    std::string text_;
    bool isMachineCode_ = false;
    std::vector<std::string> lines_;
};

} // namespace phiscope::views
