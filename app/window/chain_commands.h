#pragma once

#include "app/document/exports.h"
#include "app/files/project_chain.h"
#include "core/source/compile_options.h"
#include "views/common/latest_job.h"

#include <list>

class QAction;
class QMainWindow;
class QToolBar;

namespace phiscope::views {
class ChainSession;
}

namespace phiscope::app {

class Document;
class Layouts;
class Panes;

/// The chain of the Compare layout as a project holds it. Null if there is none.
std::shared_ptr<const ProjectChain> captureChain(const Panes& panes);

/// Ties the chain of the Compare layout to the open file, and reads and writes the files that go with it.
class ChainCommands : public QObject {
    Q_OBJECT

public:
    /// Make it before the menus, which take its commands from the Compare pane. It goes when `panes` does.
    ChainCommands(Document& document, Panes& panes, Layouts& layouts, QMainWindow* window);

    /// Puts the chain's timeline in a row of its own, above that bar.
    void addTimeline(QToolBar* below);
    [[nodiscard]] QAction* reportAction() const { return report_; }

    /// Opens the first of some modules, and makes the rest its chain. A folder stands for the shaders in it.
    void open(const QStringList& paths, const source::CompileOptions& options = {});
    /// The same in the order of their names, for paths that came in no order of the user's.
    void openSorted(QStringList paths);
    /// A web page if the name ends in .html, and else text.
    void saveReport(const QString& path);

    [[nodiscard]] bool isBusy() const;

signals:
    /// With why it failed, or with nothing.
    void troubled(const QString& message);
    void remarked(const QString& message);

private:
    void createActions();
    void connectInputs();
    void enableActions();
    void putAwayEmptyPanes();
    void chooseOtherFile();
    void chooseFiles();
    void chooseFolder();
    void chooseReport();
    void saveModule();
    void saveReduced();
    void openLink(std::size_t link, std::function<void()> then);
    void debugFinding();
    void onOpened();
    void write(const QString& path, Content content);

    Document& document_;
    Panes& panes_;
    Layouts& layouts_;
    QMainWindow* window_;
    views::ChainSession& session_;
    /// A file that the document was asked for, and what to do in place of ending the chain when it comes.
    QString awaited_;
    std::function<void()> onAwaited_;
    bool isLendingInputs_ = false;

    QAction* compareWith_ = nullptr;
    QAction* editCommand_ = nullptr;
    QAction* end_ = nullptr;
    QAction* previous_ = nullptr;
    QAction* next_ = nullptr;
    QAction* openLink_ = nullptr;
    QAction* saveLink_ = nullptr;
    QAction* debug_ = nullptr;
    QAction* report_ = nullptr;
    views::LatestJob listing_;
    std::list<views::LatestJob> writing_;
};

} // namespace phiscope::app
