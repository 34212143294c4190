#pragma once

#include "core/blame/blame.h"
#include "core/compare/lineage.h"
#include "views/common/latest_job.h"
#include "views/compare/chain_tools.h"

#include <QFileSystemWatcher>
#include <QTimer>

namespace phiscope::views {

class Workspace;

/// Where the modules after the open one come from. With nothing set there are none, and the device is held against the
/// interpreter.
struct ChainSource {
    QStringList files;
    std::string optimiserFlags;
    std::string command;

    [[nodiscard]] bool runsCompiler() const { return !optimiserFlags.empty() || !command.empty(); }
};

/// How a link differs from the one before it.
struct LinkChange {
    /// A comparison's verdict, or why there is none.
    std::string verdict;
    compare::Lineage lineage;
};

/// All that the views of the Compare layout share: a chain of which the workspace's module is one link, what blame says
/// of it, the link that is looked at, and the value that is followed along it. It works off the window's thread.
class ChainSession : public QObject {
    Q_OBJECT

public:
    ChainSession(Workspace& workspace, QObject* parent);

    /// It is asked at the start of each job.
    void setToolMaker(std::function<ChainTools()> makeTools) { makeTools_ = std::move(makeTools); }
    [[nodiscard]] ChainTools tools() const { return makeTools_(); }

    /// The open module becomes the first link. The chain is made and searched again when that or one of its files
    /// changes.
    void start(ChainSource source);
    /// Takes a chain as it was stored. `command` only says what made it, and is not run.
    void restore(blame::Chain chain, std::size_t home, std::optional<blame::Result> result, std::string command);
    void end();
    /// Gives up making or searching the chain, and keeps what there is.
    void stop();
    /// Makes the chain again, unless it was stored, and searches it.
    void retry();
    /// The workspace now has this link's module.
    void moveHome(std::size_t link);

    /// The user's own, which hold in every set that is tried.
    void setInputs(gpu::Inputs inputs);
    [[nodiscard]] const gpu::Inputs& inputs() const { return inputs_; }
    /// A part of its name, or nothing for the best.
    void setDevice(std::string device) { device_ = std::move(device); }
    [[nodiscard]] const std::string& device() const { return device_; }

    /// Whether there is a chain, or one is being made.
    [[nodiscard]] bool isActive() const { return isActive_; }
    /// Empty until it is made. A job may hold on to it.
    [[nodiscard]] const std::shared_ptr<const blame::Chain>& chain() const { return chain_; }
    [[nodiscard]] std::size_t linkCount() const { return chain_->size(); }
    [[nodiscard]] const blame::Link& link(std::size_t index) const { return chain_->at(index); }
    /// Whether it has the same words as the link before it.
    [[nodiscard]] bool isUnchanged(std::size_t link) const;
    /// Those that made the links after the first, if they ran in this window.
    [[nodiscard]] std::span<const blame::Step> steps() const { return steps_; }
    /// One command that does what made the chain. Empty for files.
    [[nodiscard]] const std::string& command() const { return command_; }
    /// Where the user's commands run: beside the file that the chain started from. Empty if that is an example.
    [[nodiscard]] const std::string& folder() const { return folder_; }
    /// Whether a step that ran in this window made no module.
    [[nodiscard]] bool hasStepFailed() const { return !steps_.empty() && linkCount() > 1 && !chain_->back().module; }
    /// The file that a link was read from, or nothing.
    [[nodiscard]] QString pathOf(std::size_t link) const;
    /// The link that the workspace has.
    [[nodiscard]] std::size_t home() const { return home_; }
    /// Whether the workspace knows a link's instructions. It does not while a revision waits for its chain.
    [[nodiscard]] bool isInWorkspace(std::size_t link) const;

    /// Null until the search has ended.
    [[nodiscard]] const std::shared_ptr<const blame::Result>& result() const { return result_; }
    /// Null unless the result has one.
    [[nodiscard]] const blame::Finding* finding() const;
    /// Why there is no result, if none is coming.
    [[nodiscard]] const QString& failure() const { return failure_; }
    [[nodiscard]] bool isSearching() const;
    [[nodiscard]] const blame::Progress& progress() const { return progress_; }
    [[nodiscard]] bool isBusy() const { return isSearching() || describing_.isRunning(); }
    /// Null for the first link, and until it is worked out.
    [[nodiscard]] const LinkChange* changeOf(std::size_t link) const { return changes_.at(link).get(); }

    [[nodiscard]] std::size_t current() const { return current_; }
    void goTo(std::size_t link);

    /// Also selects what the instruction is in the workspace's module. None follows nothing.
    void follow(std::size_t link, spirv::InstructionId instruction);
    /// What the followed instruction is in a link. None where it is not there yet, or gone.
    [[nodiscard]] spirv::InstructionId followedIn(std::size_t link) const { return trail_.at(link); }
    [[nodiscard]] bool isFollowing() const { return static_cast<bool>(followed_.second); }

signals:
    /// The user has asked for a chain, or opened one.
    void started();
    /// Every other part may be new too, and no other signal says so.
    void chainChanged();
    /// Also when a search starts, ends or is given up.
    void resultChanged();
    /// The first search of a chain has ended with a finding.
    void found();
    void progressed();
    /// More links have their change.
    void described();
    void currentChanged();
    void followedChanged();
    void inputsChanged();

private:
    struct Built;

    void cancelJobs();
    void setChain(blame::Chain chain);
    void build();
    void search();
    void finishSearch(std::shared_ptr<const blame::Result> result, const QString& failure);
    void describe();
    void watchFiles();
    void followSelection();
    void findTrail();
    void selectInWorkspace();
    /// For a job's thread.
    std::function<void(const blame::Progress&)> reporterFor(const LatestJob::Ticket& ticket);

    Workspace& workspace_;
    std::function<ChainTools()> makeTools_;
    bool isActive_ = false;
    /// None for a chain that was stored.
    std::optional<ChainSource> source_;
    QString firstPath_;
    std::string command_;
    std::string folder_;
    std::vector<blame::Step> steps_;
    std::shared_ptr<const blame::Chain> chain_ = std::make_shared<blame::Chain>();
    std::size_t home_ = 0;
    gpu::Inputs inputs_;
    std::string device_;

    std::shared_ptr<const blame::Result> result_;
    QString failure_;
    blame::Progress progress_;
    bool hasFound_ = false;
    std::vector<std::shared_ptr<const LinkChange>> changes_;

    std::size_t current_ = 0;
    std::pair<std::size_t, spirv::InstructionId> followed_;
    std::vector<spirv::InstructionId> trail_;
    bool isSelecting_ = false;

    QFileSystemWatcher watcher_;
    /// They gather a burst of written files, and the moves of a slider.
    QTimer buildDue_;
    QTimer searchDue_;
    // Last, so that their threads have ended before anything else is gone.
    LatestJob building_;
    LatestJob searching_;
    LatestJob describing_;
};

} // namespace phiscope::views
