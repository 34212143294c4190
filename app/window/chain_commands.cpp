#include "app/window/chain_commands.h"

#include "app/document/document.h"
#include "app/export/blame_report.h"
#include "app/files/chain_files.h"
#include "app/files/project.h"
#include "app/window/commands.h"
#include "app/window/layouts.h"
#include "app/window/panes.h"
#include "app/worker_link/worker_gpu.h"
#include "app/worker_link/worker_validation.h"
#include "core/workbench/input_file.h"
#include "views/compare/both_runs_pane.h"
#include "views/compare/chain_form.h"
#include "views/compare/chain_timeline.h"
#include "views/compare/compare_pane.h"
#include "views/compare/finding_pane.h"
#include "views/compare/pane_actions.h"
#include "views/compare/reduction_pane.h"
#include "views/preview/preview_pane.h"
#include "views/results/runs.h"

#include <QCryptographicHash>
#include <QFileDialog>
#include <QMainWindow>
#include <QRegularExpression>
#include <QToolBar>

#include <algorithm>

namespace phiscope::app {
namespace {

using views::ChainSession;
using views::ChainTools;

void withWorkerDevice(const std::string& device, const ChainTools::IsCancelled& isCancelled,
                      const std::function<void(const gpu::Runner&)>& work) {
    worker::Process process(isCancelled);
    const worker::ValidationIn interruptible(process);
    worker::Gpu driver(process);
    work(driver.runner(device));
}

ChainTools toolsFor(const Document& document) {
    const ShaderFile& file = document.file();
    const source::CompileOptions& options = file.options;
    const auto load = [options](const QString& path, const ChainTools::IsCancelled& isCancelled) {
        return linkOf(loadShaderFile(path, options, isCancelled));
    };
    return {file.path, file.shaderName(), document.environment(), load, outputReader(options), withWorkerDevice};
}

/// Assembly if the name ends in .spvasm, and else a binary.
QByteArray moduleBytes(const spirv::Module& module, const QString& path) {
    if (path.endsWith(".spvasm", Qt::CaseInsensitive)) {
        return QByteArray::fromStdString(assemblyOf(module));
    }
    return {reinterpret_cast<const char*>(module.words().data()), static_cast<qsizetype>(module.words().size_bytes())};
}

/// `08-ccp`: a link's name may be a whole command.
QString fileNameOf(const ChainSession& session, std::size_t link) {
    constexpr qsizetype longest = 60;
    QString name = QString::fromStdString(session.link(link).name);
    name.remove(QRegularExpression(R"(^\W+|\.spv(asm)?$)")).replace(QRegularExpression(R"([^\w-]+)"), "_");
    return QString("%1-%2").arg(link + 1, 2, 10, QChar('0')).arg(name.left(longest));
}

/// Offers several kinds of file, as `Web page (*.html)`. A name with no ending gets that of the chosen kind.
QString askWhereAndHow(QWidget* window, const QString& title, const QString& name, const QStringList& kinds) {
    QFileDialog dialog(window, title, lastFolder());
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilters(kinds);
    const auto takeEnding = [&dialog](const QString& kind) {
        dialog.setDefaultSuffix(kind.section("*.", -1).chopped(1));
    };
    QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog, takeEnding);
    takeEnding(kinds.front());
    dialog.selectFile(name + '.' + dialog.defaultSuffix());
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

QStringList moduleKinds() {
    return {ChainCommands::tr("SPIR-V assembly (*.spvasm)"), ChainCommands::tr("SPIR-V binary (*.spv)")};
}

void sortAsDumps(QStringList& paths) {
    std::ranges::sort(paths, [](const QString& a, const QString& b) {
        return blame::isEarlierDump(a.toStdString(), b.toStdString());
    });
}

} // namespace

std::shared_ptr<const ProjectChain> captureChain(const Panes& panes) {
    const ChainSession& session = *panes.findChild<ChainSession*>();
    if (!session.isInWorkspace(session.home())) {
        return nullptr;
    }
    return std::make_shared<ProjectChain>(
        ProjectChain{*session.chain(), session.home(), session.command(),
                     session.result() ? std::optional(*session.result()) : std::nullopt});
}

ChainCommands::ChainCommands(Document& document, Panes& panes, Layouts& layouts, QMainWindow* window)
    : QObject(&panes), document_(document), panes_(panes), layouts_(layouts), window_(window),
      session_(*panes.findChild<ChainSession*>()) {
    session_.setToolMaker([this] { return toolsFor(document_); });
    createActions();
    connectInputs();
    const views::ChainForm& form = panes.view<views::ComparePane>().form();
    connect(&form, &views::ChainForm::otherFileWanted, this, &ChainCommands::chooseOtherFile);
    connect(&form, &views::ChainForm::filesWanted, this, &ChainCommands::chooseFiles);
    connect(&form, &views::ChainForm::folderWanted, this, &ChainCommands::chooseFolder);
    connect(&form, &views::ChainForm::exampleWanted, this, [this] { open({":/chains/julia"}); });
    connect(&panes.view<views::ReductionPane>(), &views::ReductionPane::saveWanted, this, &ChainCommands::saveReduced);
    connect(&document, &Document::opened, this, &ChainCommands::onOpened);
    connect(&document, &Document::refused, this, [this] { awaited_.clear(); });
    connect(&document.workspace(), &views::Workspace::moduleChanged, this, &ChainCommands::enableActions);
    for (const auto signal :
         {&ChainSession::chainChanged, &ChainSession::resultChanged, &ChainSession::currentChanged}) {
        connect(&session_, signal, this, &ChainCommands::enableActions);
    }
    // The runs are those of the guilty link, so they would seem not to answer a move to another.
    connect(&session_, &ChainSession::currentChanged, this, [this] {
        const blame::Finding* finding = session_.finding();
        if (panes_.view<views::BothRunsPane>().isVisible() &&
            (finding == nullptr || finding->link != session_.current())) {
            panes_.of<views::ComparePane>().bringForward();
        }
    });
    connect(&session_, &ChainSession::found, this, [this] {
        const blame::Finding& finding = *session_.finding();
        // Who compares two files wants to see their code first.
        const bool isPairOfFiles = session_.linkCount() == 2 && session_.command().empty();
        if (layouts_.current() == Layout::Compare && !isPairOfFiles && finding.link != finding.referenceLink &&
            finding.kind != blame::Finding::Kind::Invalid) {
            panes_.of<views::BothRunsPane>().bringForward();
        }
    });
    connect(&session_, &ChainSession::chainChanged, this, &ChainCommands::putAwayEmptyPanes);
    connect(&layouts, &Layouts::switched, this, &ChainCommands::putAwayEmptyPanes);
    // The window may start as it was left, with a chain's panes in front.
    QMetaObject::invokeMethod(this, &ChainCommands::putAwayEmptyPanes, Qt::QueuedConnection);
    enableActions();
}

void ChainCommands::putAwayEmptyPanes() {
    if (layouts_.current() != Layout::Compare) {
        return;
    }
    if (panes_.view<views::ReductionPane>().headline().isEmpty()) {
        panes_.of<views::ReductionPane>().close();
    }
    if (!session_.isActive()) {
        panes_.of<views::ComparePane>().bringForward();
    }
}

void ChainCommands::createActions() {
    auto& pane = panes_.view<views::ComparePane>();
    const QList<QAction*> own = pane.actions();
    const auto add = [&](const char* name, const QString& text, const QString& label, const char* keys, auto slot) {
        return views::addPaneAction(pane, name, text, label, keys, slot);
    };
    add("findMiscompile", tr("Find a miscompile…"), tr("Find a miscompile"), "Ctrl+Shift+F",
        [&pane] { pane.offerWays(); });
    compareWith_ = add("compareWith", tr("Compare with a file…"), {}, "Ctrl+Shift+O", [this] { chooseOtherFile(); });
    add("openDumps", tr("Open a folder of dumps…"), {}, "", [this] { chooseFolder(); });
    editCommand_ = add("editCommand", tr("Edit the command that failed…"), tr("Edit the command…"), "",
                       [&pane] { pane.editCommand(); });
    end_ = add("endComparison", tr("End the comparison"), {}, "", [this] { session_.end(); });
    report_ =
        add("saveReport", tr("Save a report of the comparison…"), tr("Save a report…"), "", [this] { chooseReport(); });
    debug_ = add("debugFinding", tr("Debug the wrong run"), tr("Debug"), "", [this] { debugFinding(); });
    pane.addAction(QString())->setSeparator(true);
    previous_ =
        add("previousModule", tr("Previous module"), {}, "Alt+[", [this] { session_.goTo(session_.current() - 1); });
    next_ = add("nextModule", tr("Next module"), {}, "Alt+]", [this] { session_.goTo(session_.current() + 1); });
    openLink_ = add("openModule", tr("Open this module in the other layouts"), tr("Open this module"), "",
                    [this] { openLink(session_.current(), [this] { layouts_.switchTo(Layout::Translate); }); });
    saveLink_ = add("saveModule", tr("Save this module…"), {}, "", [this] { saveModule(); });
    pane.addAction(QString())->setSeparator(true);
    // Adding them again moves them to the end.
    pane.addActions(own);

    auto& finding = panes_.view<views::FindingPane>();
    for (QAction* action : {debug_, panes_.view<views::ReductionPane>().reduceAction(), report_, editCommand_}) {
        finding.addButton(action);
    }
}

void ChainCommands::connectInputs() {
    auto& preview = panes_.view<views::PreviewPane>();
    connect(&preview, &views::PreviewPane::inputsChanged, this, [this, &preview] {
        if (!isLendingInputs_) {
            session_.setInputs(preview.inputs());
        }
    });
    connect(&preview, &views::PreviewPane::deviceChanged, this,
            [this](const QString& name) { session_.setDevice(name.toStdString()); });
}

void ChainCommands::addTimeline(QToolBar* below) {
    auto* bar = new QToolBar(tr("Chain"), window_);
    bar->setObjectName("chain");
    bar->setMovable(false);
    bar->toggleViewAction()->setVisible(false);
    bar->addWidget(new views::ChainTimeline(document_.workspace(), session_));
    window_->insertToolBar(below, bar);
    window_->insertToolBarBreak(below);
    const auto refresh = [this, bar] {
        bar->setVisible(layouts_.current() == Layout::Compare && session_.linkCount() > 0);
    };
    connect(&layouts_, &Layouts::switched, this, refresh);
    connect(&layouts_, &Layouts::rearranged, this, refresh);
    connect(&session_, &ChainSession::chainChanged, this, refresh);
    refresh();
}

void ChainCommands::enableActions() {
    const std::size_t current = session_.current();
    const bool hasModule = current < session_.linkCount() && session_.link(current).module;
    const blame::Finding* finding = session_.finding();
    compareWith_->setEnabled(document_.workspace().module() != nullptr);
    editCommand_->setEnabled(session_.hasStepFailed());
    end_->setEnabled(session_.isActive());
    previous_->setEnabled(current > 0);
    next_->setEnabled(current + 1 < session_.linkCount());
    openLink_->setEnabled(hasModule);
    saveLink_->setEnabled(hasModule);
    debug_->setEnabled(finding != nullptr && finding->kind != blame::Finding::Kind::Invalid);
    report_->setEnabled(session_.result() != nullptr);
}

bool ChainCommands::isBusy() const {
    return listing_.isRunning() || std::ranges::any_of(writing_, &views::LatestJob::isRunning);
}

void ChainCommands::chooseOtherFile() {
    const QString path = QFileDialog::getOpenFileName(window_, tr("Compare with"), lastFolder());
    if (!path.isEmpty() && document_.workspace().module()) {
        panes_.view<views::ComparePane>().compareWith(path);
    }
}

void ChainCommands::chooseFiles() {
    const QStringList paths = QFileDialog::getOpenFileNames(window_, tr("Open the modules of a chain"), lastFolder());
    if (paths.size() == 1 && document_.workspace().module()) {
        panes_.view<views::ComparePane>().compareWith(paths.front());
    } else if (!paths.isEmpty()) {
        openSorted(paths);
    }
}

void ChainCommands::chooseFolder() {
    if (const QString path = QFileDialog::getExistingDirectory(window_, tr("Open a folder of dumps"), lastFolder());
        !path.isEmpty()) {
        open({path});
    }
}

void ChainCommands::openSorted(QStringList paths) {
    sortAsDumps(paths);
    open(paths);
}

void ChainCommands::open(const QStringList& paths, const source::CompileOptions& options) {
    const auto list = [paths](const views::LatestJob::Ticket& /*ticket*/) {
        QStringList files;
        for (const QString& path : paths) {
            if (!QFileInfo(path).isDir()) {
                files << path;
                continue;
            }
            QStringList dumps;
            for (const std::string& dump : shadersInFolder(path.toStdString())) {
                // Not the project that was saved beside them.
                if (!dump.ends_with(".phiscope")) {
                    dumps << QString::fromStdString(dump);
                }
            }
            sortAsDumps(dumps);
            files << dumps;
        }
        return files;
    };
    listing_.start(list, [this, paths, options](const QStringList& files) {
        if (files.isEmpty()) {
            emit troubled(tr("%1: error: there is no shader in this folder or below it").arg(paths.front()));
            return;
        }
        awaited_ = files.size() > 1 ? files.front() : QString();
        onAwaited_ = [this, files] {
            session_.setInputs(panes_.view<views::PreviewPane>().inputs());
            session_.start({.files = files.mid(1)});
        };
        document_.open(files.front(), options);
    });
}

void ChainCommands::onOpened() {
    const ShaderFile& file = document_.file();
    listing_.cancel();
    if (std::exchange(awaited_, {}) == file.path) {
        std::exchange(onAwaited_, {})();
        return;
    }
    session_.end();
    session_.setInputs(panes_.view<views::PreviewPane>().inputs());
    if (file.project && file.project->chain) {
        const ProjectChain& stored = *file.project->chain;
        session_.restore(stored.links, stored.home, stored.result, stored.command);
    }
}

void ChainCommands::openLink(std::size_t link, std::function<void()> then) {
    if (session_.isInWorkspace(link)) {
        then();
        return;
    }
    onAwaited_ = [this, link, chain = session_.chain(), then = std::move(then)] {
        // The chain may have been ended or made again while the module was read.
        if (session_.linkCount() == chain->size()) {
            session_.moveHome(link);
            then();
        } else {
            session_.end();
        }
    };
    const QString path = session_.pathOf(link);
    if (QFileInfo(path).isFile() && !path.endsWith(".phiscope")) {
        awaited_ = path;
        document_.open(path, document_.file().options);
        return;
    }
    // Notes are kept by path, so each module needs one of its own.
    const QByteArray bytes = moduleBytes(*session_.link(link).module, {});
    awaited_ = QString(":/chain/%1/%2.spv")
                   .arg(QCryptographicHash::hash(bytes, QCryptographicHash::Sha1).toHex(), fileNameOf(session_, link));
    document_.openContent(awaited_, bytes);
}

void ChainCommands::debugFinding() {
    const blame::Finding finding = *session_.finding();
    openLink(finding.link, [this, finding] {
        isLendingInputs_ = true;
        panes_.view<views::PreviewPane>().setInputs(finding.inputs);
        isLendingInputs_ = false;
        const auto [x, y, z] = finding.invocation;
        const spirv::InstructionId suspect = finding.suspects.empty() || !session_.isInWorkspace(finding.link)
                                                 ? spirv::InstructionId()
                                                 : finding.suspects.front().instruction;
        layouts_.switchTo(Layout::Debug);
        views::Runs& runs = *panes_.findChild<views::Runs*>();
        emit runs.pickWanted(gpu::Pick{x, y, z});
        emit runs.debugWanted(gpu::Pick{x, y, z}, suspect);
    });
}

void ChainCommands::chooseReport() {
    const QString name = QFileInfo(QString::fromStdString(session_.link(0).name)).fileName() + ".report";
    saveReport(askWhereAndHow(window_, tr("Save a report"), name, {tr("Web page (*.html)"), tr("Text (*.txt)")}));
}

void ChainCommands::saveReport(const QString& path) {
    if (path.isEmpty() || !session_.result()) {
        return;
    }
    const bool isPage = path.endsWith(".html", Qt::CaseInsensitive) || path.endsWith(".htm", Qt::CaseInsensitive);
    write(path, [chain = session_.chain(), result = session_.result(), device = session_.device(), isPage] {
        QByteArray report;
        withWorkerDevice(device, {}, [&](const gpu::Runner& runner) {
            report = blameReport(*chain, *result, isPage ? ReportFormat::Html : ReportFormat::Text, {.device = runner});
        });
        return report;
    });
}

void ChainCommands::saveModule() {
    const auto module = session_.link(session_.current()).module;
    const QString path =
        askWhereAndHow(window_, tr("Save the module"), fileNameOf(session_, session_.current()), moduleKinds());
    if (!path.isEmpty()) {
        write(path, [module, path] { return moduleBytes(*module, path); });
    }
}

void ChainCommands::saveReduced() {
    const QString path = askWhereAndHow(window_, tr("Save the reduced shader"), "reduced", moduleKinds());
    const reduce::Reduction best = panes_.view<views::ReductionPane>().best();
    if (path.isEmpty() || !best.module) {
        return;
    }
    write(path, [best, path] { return moduleBytes(*best.module, path); });
    if (best.inputs) {
        write(path + ".inputs.json",
              [best] { return QByteArray::fromStdString(workbench::writeInputs(best.inputs.value(), best.guesses)); });
    }
}

void ChainCommands::write(const QString& path, Content content) {
    writing_.remove_if([](const views::LatestJob& job) { return !job.isRunning(); });
    writing_.emplace_back().start(
        [path, content = std::move(content)](const auto& /*ticket*/) { return exportTo(path, content); },
        [this, path](const QString& error) {
            emit troubled(error);
            if (error.isEmpty()) {
                emit remarked(tr("Saved %1").arg(QFileInfo(path).fileName()));
            }
        });
}

} // namespace phiscope::app
