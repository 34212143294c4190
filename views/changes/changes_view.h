#pragma once

#include <QWidget>

class QBoxLayout;
class QButtonGroup;
class QLabel;

namespace phiscope::views {

class DiffModel;
class Workspace;

/// A button for each pass, above what the chosen one changed. Stepping into a pass chooses it.
class ChangesView : public QWidget {
    Q_OBJECT

public:
    explicit ChangesView(Workspace& workspace, QWidget* parent = nullptr);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void listPasses();
    void followStep();
    void invalidate();

    Workspace& workspace_;
    DiffModel* diff_;
    /// Their ids are the indices of the phases.
    QButtonGroup* passes_;
    QBoxLayout* passRow_;
    QLabel* summary_;
    bool isStale_ = false;
};

} // namespace phiscope::views
