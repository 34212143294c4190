#include "views/compare/chain_session.h"

#include "core/base/process.h"
#include "core/compare/comparable.h"
#include "core/compare/labels.h"
#include "core/passes/passes.h"
#include "views/common/gpu_pane.h"
#include "views/common/styled_painter.h"
#include "views/common/workspace.h"

#include <QFileInfo>
#include <QScopedValueRollback>

#include <algorithm>

namespace phiscope::views {
namespace {

constexpr int burstMilliseconds = 150;

using Reporter = std::function<void(const blame::Progress&)>;

std::string folderOf(const QString& path) {
    const QFileInfo file(path);
    return file.isNativePath() && file.exists() ? file.absolutePath().toStdString() : "";
}

/// Throws Error.
std::vector<blame::Step> stepsOf(const ChainSource& source, const std::string& folder) {
    if (!source.command.empty()) {
        return {blame::commandStep(source.command, folder)};
    }
    if (!findProgram("spirv-opt")) {
        throw Error("there is no spirv-opt on PATH: it comes with SPIRV-Tools");
    }
    return blame::optimiserSteps(source.optimiserFlags);
}

/// Adds a link for each file, and names all so that they can be told apart.
void loadLinks(blame::Chain& chain, const QString& firstPath, const QStringList& files, const ChainTools& tools,
               const ChainTools::IsCancelled& isCancelled, const Reporter& report) {
    std::vector<std::string> paths{firstPath.toStdString()};
    for (const QString& path : files) {
        if (isCancelled()) {
            throw blame::Cancelled();
        }
        report({"reading " + QFileInfo(path).fileName().toStdString(),
                static_cast<double>(chain.size()) / static_cast<double>(files.size() + 1)});
        chain.push_back(tools.load(path, isCancelled));
        paths.push_back(path.toStdString());
    }
    const std::vector<std::string> labels = compare::labelsFor(paths);
    // A project's path does not name its shader.
    for (std::size_t link = firstPath.endsWith(".phiscope") ? 1 : 0; link < chain.size(); ++link) {
        chain[link].name = labels[link];
    }
}

/// Compares each link with the one before, and translates each only once.
class ChangeFinder {
public:
    ChangeFinder(const blame::Chain& chain, ChainTools::IsCancelled isCancelled)
        : chain_(chain), isCancelled_(std::move(isCancelled)) {}

    LinkChange changeOf(std::size_t link) {
        const auto& before = chain_[link - 1].module;
        const auto& after = chain_[link].module;
        if (!before || !after) {
            return {after ? "the module before it is missing" : chain_[link].failure};
        }
        if (std::ranges::equal(before->words(), after->words())) {
            return {"not a word has changed", compare::Lineage(*before, *after, nullptr)};
        }
        try {
            ir::Module first = irOf(link - 1);
            const compare::Comparison comparison(std::move(first), irOf(link));
            const std::string lead =
                comparison.isSame() ? "against the module before, it is the " : "against the module before, it ";
            return {lead + comparison.verdict(), compare::Lineage(*before, *after, &comparison)};
        } catch (const std::exception& error) {
            return {std::string("not compared: ") + error.what(), compare::Lineage(*before, *after, nullptr)};
        }
    }

private:
    ir::Module irOf(std::size_t link) {
        if (!last_ || !std::ranges::equal(last_->source().words(), chain_[link].module->words())) {
            last_ = compare::comparableIr(chain_[link].module, chain_[link].name, passes::parsePassList("all"),
                                          isCancelled_);
        }
        return *last_;
    }

    const blame::Chain& chain_;
    ChainTools::IsCancelled isCancelled_;
    std::optional<ir::Module> last_;
};

} // namespace

struct ChainSession::Built {
    blame::Chain chain;
    std::vector<blame::Step> steps;
    std::string failure;
};

ChainSession::ChainSession(Workspace& workspace, QObject* parent) : QObject(parent), workspace_(workspace) {
    for (QTimer* timer : {&buildDue_, &searchDue_}) {
        timer->setSingleShot(true);
        timer->setInterval(burstMilliseconds);
    }
    connect(&buildDue_, &QTimer::timeout, this, &ChainSession::build);
    connect(&searchDue_, &QTimer::timeout, this, &ChainSession::search);
    connect(&watcher_, &QFileSystemWatcher::fileChanged, &buildDue_, qOverload<>(&QTimer::start));
    connect(&workspace, &Workspace::moduleChanged, this, [this] {
        if (isActive_ && workspace_.isRevision()) {
            buildDue_.start();
        }
    });
    connect(&workspace, &Workspace::selectionChanged, this, &ChainSession::followSelection);
}

void ChainSession::start(ChainSource source) {
    end();
    isActive_ = true;
    firstPath_ = tools().path;
    folder_ = folderOf(firstPath_);
    command_ = source.optimiserFlags.empty() ? source.command : "spirv-opt " + source.optimiserFlags + " {in} -o {out}";
    source_ = std::move(source);
    build();
    Q_EMIT started();
}

void ChainSession::restore(blame::Chain chain, std::size_t home, std::optional<blame::Result> result,
                           std::string command) {
    end();
    isActive_ = true;
    home_ = home;
    folder_ = folderOf(tools().path);
    command_ = std::move(command);
    chain.at(home).module = workspace_.module();
    setChain(std::move(chain));
    Q_EMIT started();
    if (result) {
        finishSearch(std::make_shared<blame::Result>(std::move(*result)), {});
    } else {
        search();
    }
}

void ChainSession::end() {
    if (!std::exchange(isActive_, false)) {
        return;
    }
    cancelJobs();
    source_.reset();
    firstPath_.clear();
    command_.clear();
    steps_.clear();
    home_ = 0;
    hasFound_ = false;
    watchFiles();
    setChain({});
}

void ChainSession::cancelJobs() {
    buildDue_.stop();
    searchDue_.stop();
    building_.cancel();
    searching_.cancel();
    describing_.cancel();
}

void ChainSession::stop() {
    if (isSearching()) {
        cancelJobs();
        finishSearch(nullptr, tr("Stopped."));
    }
}

void ChainSession::retry() {
    if (isActive_) {
        build();
    }
}

void ChainSession::moveHome(std::size_t link) {
    const auto& module = workspace_.module();
    const auto& own = this->link(link).module;
    home_ = link;
    if (!module || !own || !std::ranges::equal(module->words(), own->words())) {
        build();
        return;
    }
    auto chain = std::make_shared<blame::Chain>(*chain_);
    (*chain)[link].module = module;
    chain_ = std::move(chain);
    selectInWorkspace();
    Q_EMIT followedChanged();
}

void ChainSession::setInputs(gpu::Inputs inputs) {
    inputs_ = std::move(inputs);
    if (linkCount() > 0 && !building_.isRunning()) {
        searching_.cancel();
        searchDue_.start();
        result_.reset();
        failure_.clear();
        Q_EMIT resultChanged();
    }
    Q_EMIT inputsChanged();
}

QString ChainSession::pathOf(std::size_t link) const {
    if (link == 0) {
        return firstPath_;
    }
    return source_ ? source_->files.value(static_cast<qsizetype>(link) - 1) : QString();
}

bool ChainSession::isInWorkspace(std::size_t link) const {
    return link < linkCount() && workspace_.module() && this->link(link).module == workspace_.module();
}

bool ChainSession::isUnchanged(std::size_t link) const {
    const auto& module = this->link(link).module;
    return link > 0 && module && this->link(link - 1).module &&
           std::ranges::equal(module->words(), this->link(link - 1).module->words());
}

const blame::Finding* ChainSession::finding() const {
    return result_ && result_->finding ? &*result_->finding : nullptr;
}

bool ChainSession::isSearching() const {
    return buildDue_.isActive() || building_.isRunning() || searchDue_.isActive() || searching_.isRunning();
}

void ChainSession::goTo(std::size_t link) {
    if (link < linkCount() && link != std::exchange(current_, link)) {
        Q_EMIT currentChanged();
    }
}

void ChainSession::setChain(blame::Chain chain) {
    const bool keepsPlace = chain.size() == linkCount();
    chain_ = std::make_shared<blame::Chain>(std::move(chain));
    if (!keepsPlace) {
        current_ = std::max<std::size_t>(linkCount(), 1) - 1;
        while (current_ > 1 && isUnchanged(current_)) {
            --current_;
        }
    }
    result_.reset();
    failure_.clear();
    changes_.assign(linkCount(), nullptr);
    followed_ = {};
    trail_.assign(linkCount(), {});
    Q_EMIT chainChanged();
    followSelection();
}

void ChainSession::watchFiles() {
    if (!watcher_.files().isEmpty()) {
        watcher_.removePaths(watcher_.files());
    }
    // A file that is replaced by a rename drops out of the watch, so each build starts it anew.
    for (const QString& path : source_ ? source_->files : QStringList()) {
        if (const QFileInfo file(path); file.isNativePath() && file.exists()) {
            watcher_.addPath(path);
        }
    }
}

Reporter ChainSession::reporterFor(const LatestJob::Ticket& ticket) {
    return [this, ticket](const blame::Progress& progress) {
        ticket.post([this, progress] {
            progress_ = progress;
            Q_EMIT progressed();
        });
    };
}

void ChainSession::build() {
    cancelJobs();
    watchFiles();
    const ChainTools tools = this->tools();
    const auto putOpenModule = [home = home_, module = workspace_.module()](blame::Chain& chain) {
        if (home < chain.size()) {
            chain[home].module = module;
            chain[home].failure = module ? "" : chain[home].name + " has no module: see its messages";
        }
    };
    blame::Chain seed = *chain_;
    seed.resize(source_ ? 1 : seed.size(), {.name = tools.name});
    putOpenModule(seed);
    const auto work = [this, tools, seed, putOpenModule, firstPath = firstPath_, folder = folder_,
                       source = source_.value_or(ChainSource())](const LatestJob::Ticket& ticket) {
        const auto isCancelled = [ticket] { return ticket.isCancelled(); };
        const Reporter report = reporterFor(ticket);
        Built built{seed};
        try {
            if (source.runsCompiler()) {
                built.steps = stepsOf(source, folder);
                blame::extend(built.chain, built.steps, {.read = tools.read, .isCancelled = isCancelled},
                              [&](std::size_t step) {
                                  report({"running " + built.steps[step].name,
                                          static_cast<double>(step) / static_cast<double>(built.steps.size())});
                              });
            } else if (!source.files.isEmpty()) {
                loadLinks(built.chain, firstPath, source.files, tools, isCancelled, report);
                // The editor may be ahead of the file.
                putOpenModule(built.chain);
            }
        } catch (const std::exception& error) {
            built.failure = error.what();
        }
        return built;
    };
    building_.start(work, [this](Built built) {
        if (!built.failure.empty()) {
            finishSearch(nullptr, asSentence(toQString(built.failure)));
            return;
        }
        steps_ = std::move(built.steps);
        setChain(std::move(built.chain));
        search();
    });
    progress_ = {"making the chain"};
    result_.reset();
    failure_.clear();
    Q_EMIT resultChanged();
}

void ChainSession::search() {
    using Outcome = std::pair<std::shared_ptr<const blame::Result>, std::string>;
    const auto work = [this, tools = tools(), chain = chain_, inputs = inputs_,
                       device = device_](const LatestJob::Ticket& ticket) {
        blame::Options options{.environment = tools.environment,
                               .inputs = inputs,
                               .onProgress = reporterFor(ticket),
                               .isCancelled = [ticket] { return ticket.isCancelled(); }};
        Outcome outcome;
        try {
            tools.withDevice(device, options.isCancelled, [&](const gpu::Runner& runner) {
                options.device = runner;
                outcome.first = std::make_shared<blame::Result>(blame::blame(*chain, options));
            });
        } catch (const std::exception& error) {
            outcome.second = error.what();
        }
        return outcome;
    };
    searching_.start(
        work, [this](const Outcome& outcome) { finishSearch(outcome.first, asSentence(toQString(outcome.second))); });
    progress_ = {"validating"};
    Q_EMIT resultChanged();
}

void ChainSession::finishSearch(std::shared_ptr<const blame::Result> result, const QString& failure) {
    result_ = std::move(result);
    failure_ = failure;
    describe();
    Q_EMIT resultChanged();
    // A later search follows an edit, and leaves the user where they are.
    if (const blame::Finding* first = finding(); first != nullptr && !std::exchange(hasFound_, true)) {
        goTo(first->link);
        if (!first->suspects.empty()) {
            follow(first->link, first->suspects.front().instruction);
        }
        Q_EMIT found();
    }
}

void ChainSession::describe() {
    if (linkCount() < 2 || changes_.back() || describing_.isRunning()) {
        return;
    }
    const auto work = [this, chain = chain_](const LatestJob::Ticket& ticket) {
        ChangeFinder finder(*chain, [ticket] { return ticket.isCancelled(); });
        for (std::size_t link = 1; link < chain->size() && !ticket.isCancelled(); ++link) {
            ticket.post([this, link, change = std::make_shared<const LinkChange>(finder.changeOf(link))] {
                changes_[link] = change;
                Q_EMIT described();
            });
        }
        return true;
    };
    describing_.start(work, [this](bool /*isDone*/) {
        if (isFollowing()) {
            follow(followed_.first, followed_.second);
        }
    });
}

void ChainSession::follow(std::size_t link, spirv::InstructionId instruction) {
    followed_ = {link, instruction};
    findTrail();
    selectInWorkspace();
    Q_EMIT followedChanged();
}

void ChainSession::selectInWorkspace() {
    if (!isInWorkspace(home_)) {
        return;
    }
    const spirv::InstructionId own = trail_[home_];
    // The selection may be the same thing in another form, such as a value of the IR.
    if (!own || !workspace_.relatives().contains(own)) {
        const QScopedValueRollback selecting(isSelecting_, true);
        workspace_.select(own ? text::Ref(own) : text::Ref());
    }
}

void ChainSession::followSelection() {
    if (isSelecting_ || !isInWorkspace(home_)) {
        return;
    }
    const auto* selected = std::get_if<spirv::InstructionId>(&workspace_.selection());
    const auto instruction = selected != nullptr ? *selected : workspace_.relatives().first<spirv::InstructionId>();
    if (instruction != trail_[home_] || !instruction) {
        followed_ = {home_, instruction};
        findTrail();
        Q_EMIT followedChanged();
    }
}

void ChainSession::findTrail() {
    const auto [start, instruction] = followed_;
    std::ranges::fill(trail_, spirv::InstructionId());
    trail_.at(start) = instruction;
    for (std::size_t link = start + 1; link < linkCount() && changes_[link]; ++link) {
        trail_[link] = changes_[link]->lineage.counterpart(compare::First, trail_[link - 1]);
    }
    for (std::size_t link = start; link > 0 && changes_[link]; --link) {
        trail_[link - 1] = changes_[link]->lineage.counterpart(compare::Second, trail_[link]);
    }
}

} // namespace phiscope::views
