#pragma once

#include <QWidget>

class QLabel;
class QLineEdit;
class QStringListModel;
class QTreeWidget;

namespace phiscope::views {

class Workspace;

/// Where breakpoints are typed, switched and removed.
class BreakpointsView : public QWidget {
    Q_OBJECT

public:
    explicit BreakpointsView(Workspace& workspace, QWidget* parent = nullptr);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void addTyped();
    void showHint(const QString& fault = {});
    void showBreakpoints();
    void offerWords();

    Workspace& workspace_;
    QLineEdit* entry_;
    QStringListModel* words_;
    QLabel* hint_;
    QTreeWidget* list_;
};

} // namespace phiscope::views
