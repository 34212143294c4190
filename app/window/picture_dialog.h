#pragma once

#include "app/window/view_pictures.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QSpinBox;

namespace phiscope::app {

/// Asks which view to picture and in what form, and for slides at which steps.
class PictureDialog : public QDialog {
    Q_OBJECT

public:
    PictureDialog(const views::Workspace& workspace, const Panes& panes, bool isOfRun, QWidget* window);

    PictureOrder order() const;

private:
    const views::Workspace& workspace_;
    bool isOfRun_;
    std::vector<QWidget*> views_;
    QComboBox* view_;
    QComboBox* format_;
    QSpinBox* first_;
    QSpinBox* last_;
    QCheckBox* decisionsOnly_;
};

} // namespace phiscope::app
