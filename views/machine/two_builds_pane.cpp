#include "views/machine/two_builds_pane.h"

#include "core/llvm/report/comparison.h"
#include "views/common/styled_painter.h"
#include "views/common/workspace.h"
#include "views/lines/line_view.h"
#include "views/machine/code_model.h"
#include "views/machine/report_model.h"

#include <QAction>
#include <QBoxLayout>
#include <QFileDialog>
#include <QLabel>
#include <QSplitter>
#include <QToolButton>
#include <fmt/format.h>

namespace phiscope::views {

/// The verdict, the figures that differ, and the places.
class ChangesOfBuilds : public ReportModel {
public:
    ChangesOfBuilds(MachineBuilds& builds, std::function<void(const llvm::PlaceChange&)> show)
        : ReportModel(builds), show_(std::move(show)) {}

    void setEarlier(std::shared_ptr<const MachineBuild> earlier, QString otherwise = {}) {
        earlier_ = std::move(earlier);
        otherwise_ = std::move(otherwise);
        refresh();
    }

    void setNames(const QString& earlier, const QString& current) {
        earlierName_ = earlier;
        currentName_ = current;
        refresh();
    }

    QString placeholder() const override {
        if (!otherwise_.isEmpty() || !builds().shown()) {
            return otherwise_.isEmpty() ? builds().whyNone() : otherwise_;
        }
        return TwoBuildsPane::tr(
            "Keep this build, then edit the shader or choose other passes, another chip or another "
            "wave size. Or compare it with a file.");
    }

private:
    QString verdictOfFiles(llvm::Comparison::Verdict verdict) const {
        const QString cheaper = TwoBuildsPane::tr("%1 is cheaper than %2");
        switch (verdict) {
        case llvm::Comparison::Verdict::Cheaper: return cheaper.arg(currentName_, earlierName_);
        case llvm::Comparison::Verdict::Dearer: return cheaper.arg(earlierName_, currentName_);
        case llvm::Comparison::Verdict::Mixed:
            return TwoBuildsPane::tr("Each of %1 and %2 is cheaper in some way").arg(earlierName_, currentName_);
        default: return TwoBuildsPane::tr("%1 and %2 cost the same").arg(earlierName_, currentName_);
        }
    }

    static QString verdictOf(llvm::Comparison::Verdict verdict) {
        switch (verdict) {
        case llvm::Comparison::Verdict::Cheaper: return TwoBuildsPane::tr("The current build is cheaper");
        case llvm::Comparison::Verdict::Dearer: return TwoBuildsPane::tr("The earlier build is cheaper");
        case llvm::Comparison::Verdict::Mixed: return TwoBuildsPane::tr("Each build is cheaper in some way");
        default: return TwoBuildsPane::tr("Both builds cost the same");
        }
    }

    static Tone toneOf(bool isWorse, bool isBetter) {
        if (isWorse) {
            return Tone::Removed;
        }
        return isBetter ? Tone::Added : Tone::Normal;
    }

    void addRows(const MachineBuild& built) override {
        if (!earlier_) {
            return;
        }
        const llvm::Comparison comparison = llvm::compare(earlier_->build, built.build);
        addHeading(earlierName_ == currentName_ ? verdictOf(comparison.verdict) : verdictOfFiles(comparison.verdict));
        for (const llvm::FigureChange& figure : comparison.figures) {
            if (figure.before != figure.after) {
                const auto change = static_cast<std::int64_t>(figure.after - figure.before);
                add({.text = styled(fmt::format("{}  ", figure.label))
                                 .add(fmt::format("{} → {}", figure.before, figure.after), text::Style::Number),
                     .tone = toneOf(figure.isWorse, figure.isBetter),
                     .isProse = true,
                     .gutter = toQString(fmt::format("{:+}", change))});
            }
        }
        if (earlier_->build.hardware.waveSize != built.build.hardware.waveSize) {
            addRemark("The waves differ in size, so the verdict takes the estimate for each invocation.");
        }
        if (!comparison.placesWithNewEstimate().empty()) {
            addHeading(TwoBuildsPane::tr("Where the estimate changes"));
        }
        for (const llvm::PlaceChange& place : comparison.placesWithNewEstimate()) {
            add({.text = styledSource(place.source),
                 .gutter = toQString(fmt::format("{:+}", place.change())),
                 .note = styled(
                     fmt::format("{} → {} instructions", place.before.instructions(), place.after.instructions()),
                     text::Style::Comment),
                 .tip = TwoBuildsPane::tr("Earlier: %1\nNow: %2")
                            .arg(toQString(place.before.unitsText()), toQString(place.after.unitsText()))},
                [this, place] { choose(place); });
        }
    }

    /// A line that only the earlier build has is nowhere in the source.
    void choose(const llvm::PlaceChange& place) {
        const std::vector<llvm::LineCost>& lines = builds().shown()->build.costs.lines;
        const auto found = std::ranges::find_if(lines, [&](const llvm::LineCost& line) {
            return line.source.place() == place.source.place() && line.source.text == place.source.text;
        });
        if (found != lines.end() && place.source.line != 0) {
            selectLine(static_cast<std::uint32_t>(found - lines.begin()));
        }
        show_(place);
    }

    std::function<void(const llvm::PlaceChange&)> show_;
    std::shared_ptr<const MachineBuild> earlier_;
    QString otherwise_;
    QString earlierName_;
    QString currentName_;
};

namespace {

QLabel* addSide(QSplitter& sides, CodeModel* code, const QString& name) {
    auto* title = new QLabel;
    title->setTextFormat(Qt::PlainText);
    title->setProperty("muted", true);
    title->setIndent(4);
    title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* side = new QWidget;
    auto* column = new QVBoxLayout(side);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(title);
    auto* lines = new LineView(code);
    lines->setAccessibleName(name);
    column->addWidget(lines);
    sides.addWidget(side);
    return title;
}

void setSideTitle(QLabel& title, const QString& role, const QString& name, const MachineBuild& built) {
    const llvm::Hardware hardware = built.build.hardware;
    title.setText(TwoBuildsPane::tr("%1: %2\n%3, wave %4")
                      .arg(role, name, toQString(hardware.chip->name), QString::number(hardware.waveSize)));
}

} // namespace

TwoBuildsPane::TwoBuildsPane(MachineBuilds& builds, GpuPane::ShaderLoader load, QWidget* parent)
    : QWidget(parent), builds_(builds), load_(std::move(load)), before_(new CodeModel(builds)),
      after_(new CodeModel(builds)), sides_(new QSplitter) {
    changes_ = new ChangesOfBuilds(builds, [this](const llvm::PlaceChange& place) {
        before_->fix(earlier_, place.instructionsBefore, Tone::Removed);
        after_->fix(builds_.shown(), place.instructionsAfter, Tone::Added);
    });
    beforeTitle_ = addSide(*sides_, before_, tr("The earlier build"));
    afterTitle_ = addSide(*sides_, after_, tr("The current build"));

    auto* controls = new QHBoxLayout;
    controls->setContentsMargins(4, 2, 4, 0);
    const auto addCommand = [&](const char* name, const QString& text, const QString& label, auto run) {
        auto* action = new QAction(text, this);
        action->setObjectName(name);
        action->setIconText(label);
        connect(action, &QAction::triggered, this, run);
        addAction(action);
        controls->addWidget(makeToolButton(action));
        return action;
    };
    QAction* keeping =
        addCommand("keepBuild", tr("&Keep this build to compare with"), tr("Keep this build"), [this] { keep(); });
    addCommand("compareBuilds", tr("Compare the machine code with a &file…"), tr("Compare with a file…"), [this] {
        if (const QString path = QFileDialog::getOpenFileName(this, tr("The earlier build")); !path.isEmpty()) {
            compareWith(path);
        }
    });
    controls->addStretch();

    auto* rows = new QSplitter(Qt::Vertical);
    auto* changes = new LineView(changes_);
    changes->setAccessibleName(tr("What changed between the builds"));
    rows->addWidget(changes);
    rows->addWidget(sides_);
    rows->setSizes({2000, 3000});
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(2);
    column->addLayout(controls);
    column->addWidget(rows, 1);
    setFocusProxy(changes);

    keeping->setEnabled(false);
    connect(&builds, &MachineBuilds::changed, this, [this, keeping] {
        keeping->setEnabled(builds_.shown() != nullptr);
        showBuilds();
    });
    builds.serve(this);
    showBuilds();
}

void TwoBuildsPane::setFileName(const QString& name) {
    currentName_ = name;
    changes_->setNames(earlierName_, currentName_);
    showBuilds();
}

void TwoBuildsPane::keep() {
    loading_.cancel();
    setEarlier(builds_.shown(), currentName_, tr("Kept"));
    emit attentionWanted();
}

void TwoBuildsPane::compareWith(const QString& path) {
    const Workspace& workspace = builds_.workspace();
    const Options options{.passes =
                              workspace.hasTranslation() ? workspace.translation().options.passes : Options().passes,
                          .keepHistory = true};
    setEarlier(nullptr, {}, {});
    changes_->setEarlier(nullptr, tr("LLVM is compiling…"));
    emit attentionWanted();
    using Outcome = std::pair<std::shared_ptr<const MachineBuild>, QString>;
    loading_.start(
        [load = load_, path, options, hardware = builds_.hardware()](const LatestJob::Ticket& ticket) {
            try {
                const auto translated = std::make_shared<const Translated>(translate(load(path), options));
                return Outcome(
                    MachineBuild::make(translated, hardware, 0, {.isCancelled = [&] { return ticket.isCancelled(); }}),
                    {});
            } catch (const std::exception& error) {
                return Outcome(nullptr, asSentence(QString::fromUtf8(error.what())));
            }
        },
        [this, path](const Outcome& outcome) {
            setEarlier(outcome.first, QFileInfo(path).fileName(), tr("Earlier"));
            changes_->setEarlier(outcome.first, outcome.second);
        });
}

void TwoBuildsPane::setEarlier(std::shared_ptr<const MachineBuild> earlier, const QString& name, const QString& role) {
    earlier_ = std::move(earlier);
    earlierName_ = name;
    earlierRole_ = role;
    changes_->setNames(earlierName_, currentName_);
    changes_->setEarlier(earlier_);
    showBuilds();
}

void TwoBuildsPane::showBuilds() {
    const auto& current = builds_.shown();
    before_->fix(earlier_);
    after_->fix(current);
    sides_->setVisible(earlier_ && current);
    if (earlier_ && current) {
        setSideTitle(*beforeTitle_, earlierRole_, earlierName_, *earlier_);
        setSideTitle(*afterTitle_, tr("Current"), currentName_, *current);
    }
}

} // namespace phiscope::views
