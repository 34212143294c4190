#pragma once

#include "app/document/document.h"
#include "app/window/pane_spec.h"
#include "views/timeline/player.h"

#include <QMainWindow>

namespace phiscope::app {

class Banner;
class ChainCommands;
class Editing;
class EditingCommands;
class ExportMenu;
class FileMenu;
class FunctionPicker;
class GoMenu;
class Layouts;
class MessageGuide;
class Panes;
class ProjectCommands;
class SearchBox;
class StatusBar;
class StepMenu;
class TeachMenu;
class ToolBars;

/// Puts the panes, the menus and the bars around one document.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    MainWindow();
    ~MainWindow() override;

    Document& document() { return document_; }
    views::Player& player() { return player_; }
    Editing& editing() { return *editing_; }
    Panes& panes() { return *panes_; }
    Layouts& layouts() { return *layouts_; }
    ExportMenu& exports() { return *exportMenu_; }
    ChainCommands& chains() { return *chains_; }
    ProjectCommands& projects() { return *projects_; }

    /// Opens the newest unsaved edits, or else the first example, which a new user sees in the Welcome layout.
    void openWithoutFile();

protected:
    void showEvent(QShowEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    void addMenus();
    QMenu* addMenuOfPanes(QMenu* menu, Menu which);
    void addGoMenu();
    void addStepMenu();
    void addViewMenu();
    void addHelpMenu();
    void connectPanes();
    void connectReports();
    void setScheme(report::Scheme scheme);
    void showFile();
    void showTextOfFile();
    void escape();

    Document document_;
    views::Player player_;
    Panes* panes_;
    Layouts* layouts_;
    ToolBars* bars_ = nullptr;
    StatusBar* status_;
    Banner* banner_;
    ExportMenu* exportMenu_;
    FileMenu* fileMenu_;
    GoMenu* goMenu_;
    Editing* editing_;
    EditingCommands* editingCommands_;
    StepMenu* stepMenu_;
    ProjectCommands* projects_;
    ChainCommands* chains_;
    TeachMenu* teachMenu_;
    FunctionPicker* functions_;
    SearchBox* search_;
    MessageGuide* messages_;
};

} // namespace phiscope::app
