#pragma once

#include <QWidget>

class QBoxLayout;
class QLabel;

namespace phiscope::views {

class ChainSession;
class ProgressRow;
class Workspace;

/// What blame says of the chain, in words, or how far it has come.
class FindingPane : public QWidget {
    Q_OBJECT

public:
    FindingPane(Workspace& workspace, ChainSession& session, QWidget* parent = nullptr);

    /// For what can be done next. The button is there while the action is enabled.
    void addButton(QAction* action);

    [[nodiscard]] QString headline() const;

private:
    void showResult();
    void showProgress();

    ChainSession& session_;
    QLabel* headline_;
    QAction* stop_;
    QAction* retry_;
    ProgressRow* progress_;
    QBoxLayout* buttons_;
};

} // namespace phiscope::views
