#pragma once

#include <QWidget>

class QComboBox;
class QLineEdit;

namespace phiscope::views {

class StepsModel;
class Workspace;

/// The list of steps, under the words and the scope that narrow it, and over the current step's state.
class StepsView : public QWidget {
    Q_OBJECT

public:
    explicit StepsView(Workspace& workspace, QWidget* parent = nullptr);

    StepsModel& model() const { return *model_; }

private:
    void narrow();

    StepsModel* model_;
    QLineEdit* words_;
    QComboBox* scope_;
};

} // namespace phiscope::views
