#include "views/why/why_model.h"

#include "core/explain/why.h"
#include "views/common/machine_builds.h"
#include "views/common/styled_painter.h"

#include <fmt/format.h>

#include <algorithm>

namespace phiscope::views {
namespace {

std::string headingFor(const Workspace& workspace, const report::Reason& reason) {
    switch (reason.kind) {
    case report::Reason::Kind::Source: return "In the source";
    case report::Reason::Kind::Instruction: return "In SPIR-V";
    case report::Reason::Kind::Step: return fmt::format("In {}", workspace.history().phaseOf(reason.step).name);
    case report::Reason::Kind::Removal:
        return fmt::format("Removed in {}", workspace.history().phaseOf(reason.step).name);
    case report::Reason::Kind::Now: break;
    }
    return workspace.step() == workspace.history().lastStep() ? "In the end"
                                                              : fmt::format("At step {}", workspace.step().index + 1);
}

} // namespace

void WhyModel::ask(const text::Ref& subject) {
    subject_.set(workspace(), subject);
    refresh();
    if (lineCount() > 0) {
        emit lineWanted(0);
    }
}

void WhyModel::reachTo(MachineBuilds& builds) {
    builds_ = &builds;
    connect(builds_, &MachineBuilds::changed, this, [this] {
        // The steps stay as they were when they were asked for.
        keepsSteps_ = true;
        refresh();
        keepsSteps_ = false;
    });
}

int WhyModel::rebuild() {
    const text::Ref subject = subject_.in(workspace());
    if (subject == text::Ref() || !workspace().hasTranslation()) {
        links_.clear();
        stepLinks_ = 0;
        return 0;
    }
    if (!keepsSteps_) {
        findSteps(subject);
    }
    links_.resize(stepLinks_);
    if (builds_ != nullptr) {
        addMachineCode(subject);
    }
    return static_cast<int>(links_.size());
}

void WhyModel::findSteps(const text::Ref& subject) {
    links_.clear();
    gutterWidth_ = 0;
    std::string heading;
    for (const report::Reason& reason : report::why(workspace().translation(), workspace().listing(), subject)) {
        if (const std::string own = headingFor(workspace(), reason); std::exchange(heading, own) != own) {
            links_.push_back({{.text = styled(heading), .tone = Tone::Heading}});
        }
        Line line{.text = reason.text,
                  .step = reason.step,
                  .isProse = reason.kind != report::Reason::Kind::Instruction,
                  .wraps = true};
        if (reason.step) {
            line.gutter = QString::number(reason.step.index + 1);
            line.tip = tr("Click to go to step %1").arg(line.gutter);
        } else {
            line.ref = reason.ref;
        }
        gutterWidth_ = std::max(gutterWidth_, static_cast<int>(line.gutter.size()));
        links_.push_back({std::move(line), reason.ref});
    }
    stepLinks_ = links_.size();
}

void WhyModel::addMachineCode(const text::Ref& subject) {
    const auto addRemark = [&](std::string_view text) {
        links_.push_back({{.text = styled(text, text::Style::Comment), .isProse = true, .wraps = true}});
    };
    if (builds_->isUnwanted()) {
        links_.push_back({{.text = styled(tr("Follow it to the machine code").toStdString()), .tone = Tone::Command}});
        return;
    }
    links_.push_back({{.text = styled(fmt::format("On {}", builds_->hardware().chip->name)), .tone = Tone::Heading}});
    const MachineBuild* built = builds_->current();
    if (built == nullptr) {
        addRemark(builds_->whyNone().toStdString());
        return;
    }
    const llvm::Fate fate = llvm::fateOf(built->build, built->translated->finishedIr, subject);
    if (fate.instructions.empty()) {
        addRemark(fate.otherwise);
    }
    for (const std::uint32_t at : fate.instructions) {
        links_.push_back({.line = {.text = llvm::styleInstruction(built->build.code.instructions[at]),
                                   .tip = tr("Click to go to this instruction")},
                          .machineInstruction = at});
    }
}

int WhyModel::lineOfStep() const {
    const auto link = std::ranges::find(links_, workspace().step(), [](const Link& each) { return each.line.step; });
    return link == links_.end() ? none : static_cast<int>(link - links_.begin());
}

void WhyModel::select(int index) {
    const Link link = links_[index];
    if (link.line.step) {
        workspace().jumpTo(link.line.step);
    } else if (link.line.tone == Tone::Command) {
        builds_->ask();
    } else if (link.machineInstruction) {
        builds_->goTo(*link.machineInstruction);
    } else if (link.target != text::Ref()) {
        workspace().select(link.target);
    }
}

void WhyModel::activate(int index) {
    if (links_[index].line.tone == Tone::Command) {
        select(index);
    } else {
        LineModel::activate(index);
    }
}

QString WhyModel::placeholder() const {
    const QString reason = whileUntranslated(tr("why anything is there"));
    return !reason.isEmpty() ? reason
                             : tr("Select anything and press F1 to see the steps that led to it. For something that is "
                                  "gone, select its instruction or type its name.");
}

} // namespace phiscope::views
