#pragma once

#include <QComboBox>

namespace phiscope::views {
class Workspace;
}

namespace phiscope::app {

/// Shows and sets the current function.
class FunctionPicker : public QComboBox {
    Q_OBJECT

public:
    explicit FunctionPicker(views::Workspace& workspace, QWidget* parent = nullptr);

private:
    void listFunctions();
    void showCurrent();

    views::Workspace& workspace_;
};

} // namespace phiscope::app
