#include "views/execution/execution.h"

#include "views/common/gpu_pane.h"
#include "views/common/styled_painter.h"
#include "views/common/workspace.h"
#include "views/results/device_run.h"

namespace phiscope::views {
namespace {

/// Throws gpu::CannotRun.
std::shared_ptr<const Executed> execute(const std::shared_ptr<const DeviceRun>& run, const LatestJob::Ticket& ticket) {
    const GpuSubject& subject = run->subject;
    if (subject.phase == nullptr) {
        throw gpu::CannotRun(subject.whyUntranslated());
    }
    auto ir = std::make_unique<const ir::Module>(subject.translated->irAt(subject.phase->last));
    gpu::Replay replay = gpu::replay({*ir, run->shader.value(), run->inputs, run->plan, run->original,
                                      run->pick.value(), run->quad, [&] { return ticket.isCancelled(); }});
    if (replay.recording.moments().empty()) {
        throw gpu::CannotRun(replay.stop.value().message);
    }
    std::vector<ir::Row> rows;
    for (const ir::NodeId function : ir->children(ir::Module::root())) {
        if (replay.recording.lastVisit((*ir)[function].firstIn(ir::Arm::Body), UINT32_MAX) != nullptr) {
            std::ranges::copy(ir::outline(*ir, function), std::back_inserter(rows));
        }
    }
    return std::make_shared<Executed>(Executed{run, std::move(ir), std::move(replay), std::move(rows)});
}

} // namespace

Execution::Execution(Workspace& workspace, QObject* parent) : QObject(parent), workspace_(workspace) {
    connect(&workspace, &Workspace::translationChanged, this, [this] { follow(nullptr); });
}

void Execution::follow(const std::shared_ptr<const DeviceRun>& run) {
    if (!run || !run->pick || run->subject.translated != workspace_.translated()) {
        job_.cancel();
        if (executed_ || !whyNone_.isEmpty()) {
            show(nullptr);
        }
        return;
    }
    using Result = std::pair<std::shared_ptr<const Executed>, QString>;
    job_.start(
        [run](const LatestJob::Ticket& ticket) {
            try {
                return Result(execute(run, ticket), {});
            } catch (const std::exception& error) {
                return Result(nullptr, asSentence(toQString(error.what())));
            }
        },
        [this](const Result& result) { show(result.first, result.second); });
}

void Execution::show(std::shared_ptr<const Executed> executed, const QString& whyNone) {
    const bool staysPut = executed && executed_ && time_ < lastTime() && executed->run->pick == executed_->run->pick &&
                          executed->run->subject == executed_->run->subject;
    // The models still point into it until they have heard.
    const auto previous = std::exchange(executed_, std::move(executed));
    whyNone_ = whyNone;
    time_ = !executed_ ? 0 : staysPut ? std::min(time_, lastTime()) : lastTime();
    emit replaced();
    publishPath();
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

void Execution::seek(Time time) {
    time_ = std::min(time, lastTime());
    emit moved();
    publishPath();
}

void Execution::goTo(Time time) {
    time_ = std::min(time, lastTime());
    const eval::Moment now = moment();
    workspace_.select(now.value ? text::Ref(now.value) : now.construct ? text::Ref(now.construct) : text::Ref());
    seek(time_);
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
        for (const auto& [edge, firstTaken] : recording().edges()) {
            const auto [from, to] = edge;
            if (firstTaken <= time_) {
                path.push_back({from, to,
                                recording().lastVisit(to, time_)->from == from &&
                                    recording().reachOf(to, time_) == eval::Recording::Reach::Current});
            }
        }
    }
    workspace_.setRunPath(std::move(path));
}

} // namespace phiscope::views
