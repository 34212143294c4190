#pragma once

#include "views/compare/chain_session.h"

#include <QWidget>

class QGridLayout;
class QLabel;
class QLineEdit;
class QPushButton;

namespace phiscope::views {

/// The ways to a chain, on one page.
class ChainForm : public QWidget {
    Q_OBJECT

public:
    explicit ChainForm(const Workspace& workspace, QWidget* parent = nullptr);

    /// Whether it has a button that leads back to the chain that is open.
    void offerReturn(bool offers);
    /// The field whose command was run last.
    void focusCommand();

signals:
    /// With the open module first.
    void chosen(const phiscope::views::ChainSource& source);
    void otherFileWanted();
    void filesWanted();
    void folderWanted();
    void exampleWanted();
    void returnWanted();

private:
    QPushButton* makeButton(const char* name, const QString& text, bool needsModule);
    QLineEdit* addField(QGridLayout& grid, const char* name, const QString& label, const QString& start);
    void runOptimiser();
    void runCommand();

    const Workspace& workspace_;
    QLineEdit* flags_ = nullptr;
    QLineEdit* command_ = nullptr;
    QLineEdit* lastRun_ = nullptr;
    QLabel* fault_;
    QPushButton* return_ = nullptr;
};

} // namespace phiscope::views
