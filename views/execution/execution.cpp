#include "views/execution/execution.h"

#include "core/gpu/verdict/builds.h"
#include "views/common/gpu_pane.h"
#include "views/common/styled_painter.h"
#include "views/common/workspace.h"
#include "views/execution/same_inputs.h"

namespace phiscope::views {
namespace {

/// The height that core/source has subtracted gl_FragCoord.y from, for a dialect that counts rows from the bottom.
/// It is known by the uniforms that only those dialects are given.
std::optional<double> flipHeightOf(const DeviceRun& run, const ir::Module& module) {
    const bool isShadertoy = std::ranges::any_of(
        module.globals(), [&](ir::ValueId global) { return ir::valueName(module, global) == "&shadertoyPixel"; });
    for (const gpu::Guess& guess : run.plan.guesses) {
        if (guess.name == "gl_WindowHeight" && guess.value.size() == 1) {
            return guess.value[0];
        }
        if (isShadertoy && guess.name == "iResolution" && guess.value.size() > 1) {
            return guess.value[1];
        }
    }
    return std::nullopt;
}

/// Throws gpu::CannotRun.
std::shared_ptr<const Executed> execute(const std::shared_ptr<const DeviceRun>& run, std::uint32_t waveSize,
                                        const LatestJob::Ticket& ticket) {
    const GpuSubject& subject = run->subject;
    if (subject.phase == nullptr) {
        throw gpu::CannotRun(subject.whyUntranslated());
    }
    const auto replayAt = [&](const trace::Phase& phase) {
        auto ir = std::make_shared<const ir::Module>(subject.translated->irAt(phase.last));
        auto replay = std::make_shared<const gpu::Replay>(
            gpu::replay({*ir, run->shader.value(), run->inputs, run->plan, run->original, run->pick.value(), run->quad,
                         [&] { return ticket.isCancelled(); }, waveSize}));
        if (replay->recording.moments().empty() || replay->wave.moments().empty()) {
            throw gpu::CannotRun(replay->stop.value().message);
        }
        return std::pair(ir, replay);
    };
    auto executed = std::make_shared<Executed>(Executed{run});
    std::tie(executed->ir, executed->replay) = replayAt(*subject.phase);
    const trace::Phase* first = gpu::runnablePhases(subject.translated->translation.history).front();
    std::tie(executed->writtenIr, executed->written) =
        first == subject.phase ? std::pair(executed->ir, executed->replay) : replayAt(*first);

    const ir::Module& ir = *executed->ir;
    const eval::Recording& recording = executed->replay->recording;
    for (const ir::NodeId function : ir.children(ir::Module::root())) {
        if (recording.lastVisit(ir[function].firstIn(ir::Arm::Body), UINT32_MAX) != nullptr) {
            std::ranges::copy(ir::outline(ir, function), std::back_inserter(executed->rows));
        }
    }
    executed->source = std::make_unique<const eval::SourceRun>(executed->written->recording, executed->written->wave,
                                                               flipHeightOf(*run, *executed->writtenIr));
    executed->writtenTimes = eval::alignRuns(recording, executed->written->recording);
    return executed;
}

/// Lanes that left a loop on different trips meet behind it, though they may all come by one edge.
bool gathersLeavers(const eval::WaveRecording& wave, ir::NodeId block, eval::WaveRecording::Time time) {
    const ir::NodeId before = wave.module()[block].previous;
    const eval::WaveRecording::Visit* visit = wave.lastVisit(block, time);
    return before && wave.module()[before].kind == ir::NodeKind::Loop && visit != nullptr && visit->time > 0 &&
           (wave.lanesAt(*visit).active & ~wave.lanesAt(visit->time - 1).active).any();
}

bool isSameInvocation(const DeviceRun& first, const DeviceRun& second) {
    return first.pick == second.pick && first.subject == second.subject && haveSameInputs(first, second) &&
           first.inputs.time == second.inputs.time && first.original.device == second.original.device;
}

/// What the picked invocation does at an instruction that is undefined, or null.
const eval::Hazard* hazardAt(const Executed& executed, spirv::InstructionId instruction) {
    const gpu::Replay& written = *executed.written;
    const auto found = std::ranges::find_if(written.hazards.found, [&](const eval::Hazard& hazard) {
        return (*executed.writtenIr)[hazard.at.instruction].origin == instruction &&
               written.invocations[hazard.at.invocation] == executed.run->pick;
    });
    return found != written.hazards.found.end() ? &*found : nullptr;
}

/// In the run as written. For an instruction that did not run, its line will do.
std::optional<Execution::Time> timeOfInstruction(const Executed& executed, spirv::InstructionId instruction) {
    const gpu::Replay& written = *executed.written;
    const ir::Module& ir = *executed.writtenIr;
    if (const eval::Hazard* hazard = hazardAt(executed, instruction);
        hazard != nullptr && hazard->at.moment < written.wave.moments().size()) {
        return written.wave.laneTimeAt(hazard->at.moment);
    }
    const auto moments = written.recording.moments();
    const auto first = std::ranges::find_if(
        moments, [&](const eval::Moment& moment) { return moment.value && ir[moment.value].origin == instruction; });
    if (first != moments.end()) {
        return static_cast<Execution::Time>(first - moments.begin());
    }
    const spirv::SourcePosition position = executed.source->positionOf(instruction);
    for (const eval::SourceRun::Stop& stop : executed.source->stops()) {
        if (stop.line == position.line && stop.file == position.file) {
            return stop.time;
        }
    }
    return std::nullopt;
}

} // namespace

const eval::Hazard* Executed::gravestHazard() const {
    const std::vector<eval::Hazard>& found = written->hazards.found;
    const auto gravest = std::ranges::find(found, false, &eval::Hazard::writesSameValue);
    return gravest != found.end() ? &*gravest : nullptr;
}

Execution::Execution(Workspace& workspace, QObject* parent) : QObject(parent), workspace_(workspace) {
    connect(&workspace, &Workspace::moduleChanged, this, [this] {
        wish_.reset();
        if (!workspace_.isRevision() && std::exchange(waveSize_, 0) != 0) {
            workspace_.announce([this] { emit waveSizeChanged(); });
        }
    });
    connect(&workspace, &Workspace::translationChanged, this, [this] { follow(nullptr); });
}

void Execution::follow(const std::shared_ptr<const DeviceRun>& run) {
    // A new selection makes the preview run again, and that must not move the debugger.
    const std::shared_ptr<const DeviceRun> before = std::exchange(run_, run);
    if (before && run && run->pick && isSameInvocation(*before, *run)) {
        return;
    }
    if (!run || !run->pick || run->subject.translated != workspace_.translated()) {
        job_.cancel();
        if (executed_ || !whyNone_.isEmpty()) {
            show(nullptr);
        }
        return;
    }
    using Result = std::pair<std::shared_ptr<const Executed>, QString>;
    job_.start(
        [run, size = waveSize_](const LatestJob::Ticket& ticket) {
            try {
                return Result(execute(run, size, ticket), {});
            } catch (const std::exception& error) {
                return Result(nullptr, asSentence(toQString(error.what())));
            }
        },
        [this](const Result& result) { show(result.first, result.second); });
}

void Execution::setWaveSize(std::uint32_t size) {
    if (size != std::exchange(waveSize_, size)) {
        follow(std::exchange(run_, nullptr));
        emit waveSizeChanged();
    }
}

void Execution::wish(const Wish& wish) {
    wish_ = wish;
    if (wish.pick) {
        emit pickWanted(wish.pick);
    }
    if (!isBusy()) {
        grantWish();
    }
}

void Execution::grantWish() {
    if (!wish_ || !executed_ || (wish_->pick && wish_->pick != executed_->run->pick)) {
        return;
    }
    const Wish wish = std::exchange(wish_, std::nullopt).value();
    const eval::WaveRecording& written = executed_->written->wave;
    if (wish.waveTime) {
        goToWaveTime(*wish.waveTime);
    } else if (wish.writtenWaveTime && *wish.writtenWaveTime < written.moments().size()) {
        goToSourceTime(written.laneTimeAt(*wish.writtenWaveTime));
    } else if (const auto time = wish.instruction ? timeOfInstruction(*executed_, wish.instruction) : std::nullopt) {
        const eval::Hazard* hazard = hazardAt(*executed_, wish.instruction);
        wishedHazard_ = hazard != nullptr && !hazard->writesSameValue ? hazard : nullptr;
        emit hazardChanged();
        goToSourceTime(*time);
    }
}

void Execution::show(std::shared_ptr<const Executed> executed, const QString& whyNone) {
    const bool staysPut = executed && executed_ && time_ < lastTime() && executed->run->pick == executed_->run->pick &&
                          executed->run->subject == executed_->run->subject;
    // The models still point into it until they have heard.
    const auto previous = std::exchange(executed_, std::move(executed));
    wishedHazard_ = nullptr;
    whyNone_ = whyNone;
    if (executed_) {
        standAt(staysPut ? time_ : lastTime());
    }
    emit replaced();
    publishPath();
    grantWish();
}

std::vector<Execution::Time> Execution::timesOf(const text::Ref& ref) const {
    if (const auto* value = std::get_if<ir::ValueId>(&ref)) {
        return ir()[*value].flags.global ? std::vector<Time>() : recording().timesOf(*value);
    }
    const auto* node = std::get_if<ir::NodeId>(&ref);
    if (node == nullptr || !ir().isPresent(*node)) {
        return {};
    }
    const ir::NodeKind kind = ir()[*node].kind;
    const bool runsItsBody = kind == ir::NodeKind::Loop || kind == ir::NodeKind::Function;
    return recording().timesOf(runsItsBody ? ir()[*node].firstIn(ir::Arm::Body) : *node);
}

text::Ref Execution::selectionThatRan() const {
    const auto ran = [&](const text::Ref& ref) { return !timesOf(ref).empty(); };
    const text::Ref& selection = workspace_.selection();
    const bool isOwn =
        std::holds_alternative<ir::NodeId>(selection) ||
        (std::holds_alternative<ir::ValueId>(selection) && ir().isPresent(std::get<ir::ValueId>(selection)));
    if (isOwn) {
        return ran(selection) ? selection : text::Ref();
    }
    const auto relatives = workspace_.relatives().all();
    const auto found = std::ranges::find_if(relatives, ran);
    return found != relatives.end() ? *found : text::Ref();
}

void Execution::standAt(Time time) {
    time_ = std::min(time, lastTime());
    waveTime_ = wave().timeOfLaneTime(time_);
    sourceTime_ = executed_->writtenTimes[time_];
}

void Execution::selectMoment(const eval::Moment& moment) {
    workspace_.select(moment.value       ? text::Ref(moment.value)
                      : moment.construct ? text::Ref(moment.construct)
                                         : text::Ref());
}

void Execution::announceMove() {
    emit moved();
    publishPath();
}

void Execution::seek(Time time) {
    standAt(time);
    announceMove();
}

void Execution::goTo(Time time) {
    standAt(time);
    selectMoment(moment());
    announceMove();
}

void Execution::goToWaveTime(eval::WaveRecording::Time time) {
    time = std::min(time, static_cast<Time>(wave().moments().size() - 1));
    standAt(wave().laneTimeAt(time));
    waveTime_ = time;
    selectMoment(wave().moments()[time]);
    announceMove();
}

void Execution::goToSourceTime(Time time) {
    const std::vector<Time>& times = executed_->writtenTimes;
    standAt(static_cast<Time>(std::ranges::lower_bound(times, time) - times.begin()));
    sourceTime_ = time;
    // The passes may have left nothing of the line.
    const eval::SourceRun::Stop& stop = source().stops()[source().stopAt(time)];
    const spirv::InstructionId origin = moment().value ? ir()[moment().value].origin : spirv::InstructionId();
    if (stop.instruction && (!origin || source().positionOf(origin).line != stop.line)) {
        workspace_.select(stop.instruction);
    } else {
        selectMoment(moment());
    }
    announceMove();
}

void Execution::goTo(const eval::Occurrence& written) {
    wish({.pick = executed_->written->invocations.at(written.invocation), .writtenWaveTime = written.moment});
}

void Execution::step(Stride stride, trace::Direction direction) {
    const bool forward = direction == trace::Direction::Forward;
    const std::uint32_t depth = moment().depth;
    const auto stopsAt = [&](const eval::Moment& moment) {
        return stride == Stride::Into || moment.depth < depth ||
               (stride == Stride::Over && moment.depth == depth && !moment.isInsideFormula);
    };
    Time at = time_;
    while (at != (forward ? lastTime() : 0)) {
        at = forward ? at + 1 : at - 1;
        if (stopsAt(recording().moments()[at])) {
            break;
        }
    }
    goTo(at);
}

void Execution::goToNext(std::span<const Time> times, trace::Direction direction) {
    if (times.empty()) {
        return;
    }
    if (direction == trace::Direction::Forward) {
        const auto after = std::ranges::upper_bound(times, time_);
        seek(after != times.end() ? *after : times.front());
    } else {
        const auto notBefore = std::ranges::lower_bound(times, time_);
        seek(notBefore != times.begin() ? *std::prev(notBefore) : times.back());
    }
}

void Execution::publishPath() {
    std::vector<RunEdge> path;
    if (executed_) {
        const auto hasHappened = [&](const eval::WaveRecording::Firsts& firsts, ir::NodeId block) {
            const auto first = firsts.find(block);
            return first != firsts.end() && first->second <= waveTime_;
        };
        for (const auto& [edge, firstTaken] : wave().edges()) {
            const auto [from, to] = edge;
            if (firstTaken > waveTime_) {
                continue;
            }
            const eval::Recording::Visit* own = recording().lastVisit(to, time_);
            path.push_back({.from = from,
                            .to = to,
                            .isCurrent = own != nullptr && own->from == from &&
                                         recording().reachOf(to, time_) == eval::Recording::Reach::Current,
                            .splits = hasHappened(wave().splits(), from),
                            .joins = hasHappened(wave().joins(), to) || gathersLeavers(wave(), to, waveTime_)});
        }
    }
    workspace_.setRunPath(std::move(path));
}

} // namespace phiscope::views
