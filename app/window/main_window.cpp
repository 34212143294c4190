#include "app/window/main_window.h"

#include "app/document/editing.h"
#include "app/document/examples.h"
#include "app/window/algorithm_menu.h"
#include "app/window/appearance.h"
#include "app/window/banner.h"
#include "app/window/chain_commands.h"
#include "app/window/command_palette.h"
#include "app/window/commands.h"
#include "app/window/editing_commands.h"
#include "app/window/examiner.h"
#include "app/window/export_menu.h"
#include "app/window/file_menu.h"
#include "app/window/function_picker.h"
#include "app/window/go_menu.h"
#include "app/window/layouts.h"
#include "app/window/lesson_pane.h"
#include "app/window/listing_menu.h"
#include "app/window/message_guide.h"
#include "app/window/pane_list.h"
#include "app/window/panes.h"
#include "app/window/passes_menu.h"
#include "app/window/project_commands.h"
#include "app/window/search_box.h"
#include "app/window/shortcut_sheet.h"
#include "app/window/status_bar.h"
#include "app/window/step_menu.h"
#include "app/window/teach_menu.h"
#include "app/window/tool_bars.h"
#include "app/window/view_menu.h"
#include "app/window/welcome_pane.h"
#include "core/base/version.h"
#include "views/common/styled_painter.h"
#include "views/graph/canvas.h"
#include "views/graph/graph_pane.h"
#include "views/lines/line_view.h"
#include "views/listing/listing_model.h"
#include "views/messages/messages_model.h"
#include "views/phi/phi_model.h"
#include "views/preview/preview_pane.h"
#include "views/source/source_pane.h"
#include "views/steps/breakpoints_view.h"

#include <QBoxLayout>
#include <QDialog>
#include <QDropEvent>
#include <QFileInfo>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QToolBar>
#include <QToolButton>

namespace phiscope::app {
namespace {

QString droppedFile(const QDropEvent& event) {
    return event.mimeData()->hasUrls() ? event.mimeData()->urls().value(0).toLocalFile() : QString();
}

bool isExample(const QString& path) {
    return path.startsWith(":/examples/");
}

} // namespace

MainWindow::MainWindow() : player_(document_.workspace()) {
    views::Workspace& workspace = document_.workspace();
    // The panes measure their fonts as they are made.
    const report::Scheme scheme = savedScheme();
    applyAppearance(scheme, TypeSize::Normal);
    panes_ = new Panes(this);
    addAllPanes(*panes_, document_);
    layouts_ = new Layouts(*panes_, this);
    status_ = new StatusBar(document_, this);
    addLint(*panes_, document_, *status_);
    banner_ = new Banner;
    exportMenu_ = new ExportMenu(document_, *panes_, this);
    fileMenu_ = new FileMenu(document_, exportMenu_, this);
    goMenu_ = new GoMenu(workspace, *panes_, this);
    editing_ = new Editing(document_, panes_->view<views::SourcePane>());
    editingCommands_ = new EditingCommands(*editing_, *fileMenu_, fileMenu_->findChild<QAction*>("beforeExport"), this);
    projects_ =
        new ProjectCommands(document_, *panes_, *fileMenu_, fileMenu_->findChild<QAction*>("beforeExport"), this);
    // After the projects, which give the preview a project's inputs before its chain is restored.
    chains_ = new ChainCommands(document_, *panes_, *layouts_, this);
    exportMenu_->insertAction(exportMenu_->actions().at(2), chains_->reportAction());
    teachMenu_ = new TeachMenu(document_, *panes_, *layouts_, this);
    stepMenu_ = new StepMenu(workspace, player_, this);
    functions_ = new FunctionPicker(workspace);
    search_ = new SearchBox(workspace, *panes_);
    messages_ = new MessageGuide(document_, *panes_, *banner_, this);

    setWindowIcon(QIcon(":/icons/phiscope.svg"));
    setAcceptDrops(true);
    setContentsMargins(5, 0, 5, 0);
    setContextMenuPolicy(Qt::NoContextMenu);
    setStatusBar(status_);
    addMenus();
    bars_ = new ToolBars(document_, *layouts_, functions_, search_, banner_, this);
    chains_->addTimeline(findChild<QToolBar*>("messages"));
    setScheme(scheme);

    connect(&document_, &Document::opened, this, &MainWindow::showFile);
    connect(layouts_, &Layouts::switched, this, &MainWindow::showTextOfFile);
    connect(teachMenu_, &TeachMenu::presentingChanged, this,
            [this](bool presents) { bars_->setShowsButtons(!presents); });
    connect(teachMenu_, &TeachMenu::stepWanted, this,
            [this](trace::Direction direction) { player_.move(views::Stride::Next, direction); });
    connectPanes();
    connectReports();
    connect(editingCommands_, &EditingCommands::projectWanted, projects_, &ProjectCommands::save);
    connect(projects_, &ProjectCommands::saved, fileMenu_, &FileMenu::remember);
    const auto showTitle = [this] {
        setWindowTitle(QFileInfo(editing_->path()).fileName() + (editing_->needsSaving() ? tr(" (not saved)")
                                                                 : projects_->hasUnsavedNotes()
                                                                     ? tr(" (notes not saved)")
                                                                     : QString()));
    };
    connect(editing_, &Editing::stateChanged, this, showTitle);
    connect(projects_, &ProjectCommands::stateChanged, this, showTitle);
    connect(&workspace, &views::Workspace::stepChanged, this, [this] {
        if (layouts_->current() == Layout::Welcome) {
            layouts_->switchTo(Layout::Translate);
        }
    });

    const QSettings settings;
    if (!restoreGeometry(settings.value("geometry").toByteArray())) {
        // The window manager adds its frame, whose size is not known yet.
        resize(QSize(1440, 900).boundedTo(screen()->availableSize() - QSize(8, 48)));
    }
    banner_->say({});
    panes_->of<views::ListingModel>().content()->setFocus();
}

/// The children refer to the document, so they go before it does.
MainWindow::~MainWindow() {
    const std::vector<Pane*> panes = panes_->all();
    hide();
    projects_->keepNotes();
    delete projects_;
    delete editingCommands_;
    delete editing_;
    delete search_;
    delete bars_;
    delete messages_;
    delete layouts_;
    delete panes_;
    qDeleteAll(panes);
}

void MainWindow::connectPanes() {
    connect(&panes_->view<WelcomePane>(), &WelcomePane::commandWanted, this,
            [this](const QString& name) { commandNamed(*this, name).trigger(); });
    connect(&panes_->view<views::MessagesModel>(), &views::MessagesModel::repairChosen, fileMenu_,
            &FileMenu::saveRepaired, Qt::QueuedConnection);
    connect(stepMenu_, &StepMenu::breakpointWanted, &panes_->of<views::BreakpointsView>(), &Pane::focus);
    connect(&player_, &views::Player::missedCursor, this,
            [this] { status_->remark(tr("No step that way touches the selection")); });
    connect(stepMenu_, &StepMenu::replayWanted, &panes_->view<views::PhiModel>(), &views::PhiModel::replay);
    connect(&panes_->view<views::PhiModel>(), &views::PhiModel::replayWanted, &player_, &views::Player::replay);
    connect(&panes_->view<views::PreviewPane>(), &views::PreviewPane::deviceChanged, status_, &StatusBar::showDevice);
    for (const views::LineView* view : findChildren<views::LineView*>()) {
        connect(view, &views::LineView::menuWanted, goMenu_, &GoMenu::popUpFor);
    }
    for (const char* name : {"note", "bookmark"}) {
        panes_->view<views::GraphPane>().canvas().addAction(&commandNamed(*this, name));
    }
}

void MainWindow::connectReports() {
    const auto say = [this](const QString& message) { banner_->say(message); };
    connect(editing_, &Editing::troubled, this, say);
    connect(projects_, &ProjectCommands::troubled, this, say);
    connect(chains_, &ChainCommands::troubled, this, say);
    connect(chains_, &ChainCommands::remarked, status_, &StatusBar::remark);
    connect(&panes_->view<LessonPane>(), &LessonPane::troubled, this, say);
    connect(&document_, &Document::refused, this, say);
    connect(&document_, &Document::aboutToOpen, this, [this] { banner_->say({}); });
    connect(&document_, &Document::revised, this, [this](const ShaderFile& attempt) {
        if (attempt.module) {
            banner_->say({});
        }
    });
    connect(exportMenu_, &ExportMenu::exported, this, [this](const QString& path, const QString& error) {
        banner_->say(error);
        if (error.isEmpty()) {
            status_->remark(tr("Exported %1").arg(QFileInfo(path).fileName()));
        }
    });
    connect(panes_->findChild<Examiner*>(), &Examiner::saved, exportMenu_, &ExportMenu::exported);
    connect(exportMenu_, &ExportMenu::remarked, status_, &StatusBar::remark);
    connect(projects_, &ProjectCommands::remarked, status_, &StatusBar::remark);
    connect(teachMenu_, &TeachMenu::remarked, status_, &StatusBar::remark);
}

void MainWindow::addMenus() {
    // The switch of layouts lies in the menus' row, which must therefore be in the window.
    menuBar()->setNativeMenuBar(false);
    menuBar()->addMenu(fileMenu_);
    menuBar()->addMenu(addMenuOfPanes(new QMenu(tr("&Edit"), this), Menu::Edit));
    addViewMenu();
    addGoMenu();
    addStepMenu();
    menuBar()->addMenu(addMenuOfPanes(new QMenu(tr("&Run"), this), Menu::Run));
    menuBar()->addMenu(addMenuOfPanes(new QMenu(tr("&Compare"), this), Menu::Compare));
    addHelpMenu();

    auto* commands = new QToolButton;
    commands->setDefaultAction(&commandNamed(*this, "palette"));
    commands->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    commands->setFocusPolicy(Qt::NoFocus);
    auto* corner = new QWidget;
    auto* row = new QHBoxLayout(corner);
    row->setContentsMargins(0, 1, 0, 3);
    row->addWidget(findChild<ViewMenu*>()->makeSwitch());
    row->addWidget(commands);
    menuBar()->setCornerWidget(corner);
}

QMenu* MainWindow::addMenuOfPanes(QMenu* menu, Menu which) {
    for (const bool leads : {true, false}) {
        for (const Pane* pane : panes_->all()) {
            const QList<QAction*> actions = pane->content()->actions();
            if (pane->spec().menu != which || pane->spec().leadsMenu != leads || actions.isEmpty()) {
                continue;
            }
            (leads ? menu : menu->addMenu(pane->windowTitle()))->addActions(actions);
            if (leads) {
                menu->addSeparator();
            }
        }
    }
    return menu;
}

void MainWindow::addGoMenu() {
    QMenu& menu = *goMenu_;
    menuBar()->addMenu(goMenu_);
    addCommand(menu, "find", tr("&Search"), QKeySequence::Find, [this] {
        search_->setFocus();
        search_->selectAll();
    });
    addCommand(menu, "findNext", tr("&Next match"), Qt::Key_F3,
               [this] { search_->findNext(trace::Direction::Forward); });
    addCommand(menu, "findPrevious", tr("&Previous match"), Qt::SHIFT | Qt::Key_F3,
               [this] { search_->findNext(trace::Direction::Backward); });
    menu.addSeparator();
    addCommand(menu, "pickFunction", tr("&Function…"), Qt::CTRL | Qt::Key_G, [this] { functions_->showPopup(); });
    messages_->addCommandsTo(menu);
    menu.addSeparator();
    addCommand(menu, "escape", tr("&Cancel, or clear the selection"), Qt::Key_Escape, [this] { escape(); });
}

void MainWindow::addStepMenu() {
    auto* passes = new PassesMenu(document_, status_->environmentMenu(), this);
    connect(passes, &PassesMenu::editorWanted, this,
            [this, passes](QAction* command) { passes->editUnder(bars_->anchorFor(command)); });
    stepMenu_->addSeparator();
    stepMenu_->addMenu(passes);
    stepMenu_->addMenu(new AlgorithmMenu(document_, *panes_, *layouts_, this));
    menuBar()->addMenu(stepMenu_);
}

void MainWindow::addViewMenu() {
    QMenu& menu = *addMenuOfPanes(new ViewMenu(*panes_, *layouts_, this), Menu::View);
    menuBar()->addMenu(&menu);
    auto* listing = new ListingMenu(document_, panes_->view<views::ListingModel>(), this);
    menu.addMenu(listing);
    panes_->of<views::ListingModel>().addTool(listing->makeButton());
    menu.addSeparator();
    menu.addActions(teachMenu_->presentingCommands());
    addCommand(menu, "dark", tr("&Dark theme"), Qt::CTRL | Qt::Key_T, [this] {
        const auto other =
            document_.workspace().scheme() == report::Scheme::Dark ? report::Scheme::Light : report::Scheme::Dark;
        saveScheme(other);
        applyAppearance(other);
        setScheme(other);
    })->setCheckable(true);
}

void MainWindow::addHelpMenu() {
    QMenu& menu = *menuBar()->addMenu(tr("&Help"));
    auto* palette = new CommandPalette(this);
    addCommand(menu, "palette", tr("Find a &command…"), Qt::CTRL | Qt::SHIFT | Qt::Key_A, [palette] {
        palette->popUp();
    })->setIconText(tr("Commands"));
    addCommand(menu, "shortcuts", tr("&Keyboard shortcuts"), Qt::CTRL | Qt::Key_Slash,
               [this] { makeShortcutSheet(this)->show(); });
    menu.addSeparator();
    addCommand(menu, "welcome", tr("&Welcome"), {}, [this] { layouts_->switchTo(Layout::Welcome); });
    menu.addMenu(teachMenu_);
    menu.addSeparator();
    addCommand(menu, "about", tr("&About phiscope"), {}, [this] {
        QMessageBox::about(this, tr("About phiscope"),
                           tr("<h3>phiscope %1</h3><p>See how a SPIR-V shader becomes SSA, one decision at a time.</p>"
                              "<p>Press Space to watch the translation, or pick a phi and replay how it was made. "
                              "Blue marks the selection, and amber what the current step concerns.</p>")
                               .arg(releaseVersion()));
    });
}

void MainWindow::setScheme(report::Scheme scheme) {
    for (QAction* action : findChildren<QAction*>()) {
        if (QFile::exists(":/icons/" + action->objectName() + ".svg")) {
            action->setIcon(views::themedIcon(action->objectName(), report::palette(scheme)));
        }
    }
    findChild<QAction*>("dark")->setChecked(scheme == report::Scheme::Dark);
    document_.workspace().setScheme(scheme);
}

void MainWindow::openWithoutFile() {
    if (const std::vector<Draft> drafts = KeptDraft::waiting(); !drafts.empty()) {
        editing_->resume(drafts.front());
        return;
    }
    if (!Layouts::hasSavedTask()) {
        layouts_->switchTo(Layout::Welcome);
    }
    document_.open(examples().front().path);
}

void MainWindow::showFile() {
    const bool leavesLesson = layouts_->current() == Layout::Learn && !document_.isForLesson();
    const bool leavesWelcome = layouts_->current() == Layout::Welcome && !isExample(document_.file().path);
    if (leavesLesson || leavesWelcome) {
        layouts_->switchTo(Layout::Translate);
    }
    if (isUntitled(document_.file().path)) {
        panes_->of<views::SourcePane>().focus();
    } else if (!document_.file().module) {
        panes_->of<views::SourcePane>().bringForward();
    }
    showTextOfFile();
}

/// Without a source, the listing is the file's text.
void MainWindow::showTextOfFile() {
    Pane& listing = panes_->of<views::ListingModel>();
    if (document_.file().module && !panes_->view<views::SourcePane>().hasText() &&
        tabifiedDockWidgets(&panes_->of<views::SourcePane>()).contains(&listing)) {
        listing.raise();
    }
}

void MainWindow::escape() {
    if (document_.isBusy()) {
        document_.cancel();
    } else if (player_.isPlaying()) {
        player_.pause();
    } else if (search_->hasFocus()) {
        search_->leave();
    } else if (document_.workspace().selection() != text::Ref()) {
        document_.workspace().select({});
    } else {
        banner_->dismiss();
        teachMenu_->setPresenting(false);
    }
}

void MainWindow::showEvent(QShowEvent* event) {
    QMainWindow::showEvent(event);
    layouts_->fitWindow();
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (!editingCommands_->mayClose() || !projects_->mayClose()) {
        event->ignore();
        return;
    }
    teachMenu_->setPresenting(false);
    QSettings().setValue("geometry", saveGeometry());
    layouts_->save();
    QMainWindow::closeEvent(event);
}

void MainWindow::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::BackButton || event->button() == Qt::ForwardButton) {
        goMenu_->findChild<QAction*>(event->button() == Qt::BackButton ? "back" : "forward")->trigger();
    }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!droppedFile(*event).isEmpty()) {
        event->acceptProposedAction();
    }
}

void MainWindow::dropEvent(QDropEvent* event) {
    // A file manager that was told of a move would delete the file.
    event->setDropAction(Qt::CopyAction);
    event->accept();
    QStringList paths;
    for (const QUrl& url : event->mimeData()->urls()) {
        paths << url.toLocalFile();
    }
    if (paths.size() > 1 || QFileInfo(droppedFile(*event)).isDir()) {
        chains_->openSorted(paths);
    } else {
        document_.open(droppedFile(*event));
    }
}

} // namespace phiscope::app
