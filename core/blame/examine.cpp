#include "core/blame/examine.h"

#include "core/gpu/verdict/results.h"
#include "core/gpu/verdict/verify.h"

#include <cmath>
#include <numeric>

namespace phiscope::blame {
namespace {

/// For all the logs of one run together.
constexpr std::uint32_t logWords = 1U << 20U;
/// A logged run takes about this many steps for each of the plain one.
constexpr std::uint64_t costOfLogging = 12;
constexpr std::size_t mostTracedAtOnce = 256;
constexpr std::size_t pixelsOfEachKind = 12;
constexpr std::size_t mostJudgedOfEachKind = 24;
constexpr std::size_t longLogs = 2;

/// A vertex shader's pictures follow from the vertices, which are there to be compared themselves.
bool counts(const gpu::Plan& plan, std::size_t output) {
    return plan.captured.empty() || !plan.outputs[output].isImage;
}

std::vector<std::uint32_t> spread(const std::vector<std::uint32_t>& all, std::size_t most) {
    std::vector<std::uint32_t> some;
    const std::size_t count = std::min(all.size(), most);
    for (std::size_t at = 0; at < count; ++at) {
        some.push_back(all[(2 * at + 1) * all.size() / (2 * count)]);
    }
    return some;
}

class Examination {
public:
    Examination(const gpu::Plan& plan, const Party& reference, const Party& other)
        : plan_(plan), reference_(reference), other_(other), job_(gpu::jobFor(plan, reference.shader)),
          all_(invocationsOf(job_)), isAgainstDevice_(reference.machine.isDevice() != other.machine.isDevice()),
          referenceScript_(reference.shader, detail()), otherScript_(other.shader, detail()) {}

    std::optional<Excuse> run(const Finding& setting, Suspects& suspects) {
        std::string failure;
        try {
            // A device that crashed or hung would only do so again.
            if (!other_.run.stop || !other_.run.stop->invocations.empty()) {
                judge(chooseInvocations(), setting);
            }
            if (gravest_ == Judgement::Kind::Agrees && !cutShort_.empty()) {
                judge(spread(cutShort_, longLogs), setting);
            }
        } catch (const gpu::CannotRun& reason) {
            failure = reason.what();
        }
        if (gravest_ == Judgement::Kind::Rounding) {
            return Excuse{true, "they differ only by rounding"};
        }
        if (gravest_ == Judgement::Kind::Undefined) {
            return Excuse{false, "the result depends on an undefined value, a NaN or an infinity"};
        }
        if (gravest_ != Judgement::Kind::Wrong || other_.machine.isDevice()) {
            if (auto excuse = excuseByExperiment()) {
                return excuse;
            }
        }
        for (const auto& [judgement, where] : judgements_) {
            suspects.add(judgement, where);
        }
        Finding unlocated = setting;
        unlocated.invocation = placeOfInvocation(all_, firstWrong_);
        unlocated.symptom += failure.empty() ? "" : "; its values could not be logged: " + failure;
        suspects.addUnlocated(unlocated);
        return std::nullopt;
    }

private:
    Detail detail() const { return isAgainstDevice_ ? Detail::Everything : Detail::Computed; }

    /// Races and accesses out of range do not show in a trace.
    std::optional<Excuse> excuseByExperiment() const {
        if (isAgainstDevice_ && gravest_ != Judgement::Kind::Wrong && !other_.run.stop && job_.draw &&
            plan_.captured.empty()) {
            return Excuse{true, "they differ only in how triangles are drawn"};
        }
        Machine& machine = isAgainstDevice_ ? other_.machine : reference_.machine;
        const Run& run = isAgainstDevice_ ? other_.run : reference_.run;
        const gpu::Runner runner = [&](const gpu::Job& job) {
            Run again = machine.run(job, {.stepLimit = run.generousLimit()});
            if (again.stop) {
                throw gpu::RunFault(again.stop->message, again.stop->hung);
            }
            return std::move(again.outcome);
        };
        const bool mayBeRounding = gravest_ != Judgement::Kind::Wrong && !other_.run.stop && !isAgainstDevice_;
        const auto reason = run.stop
                                ? std::nullopt
                                : gpu::findExcuse(runner, plan_, reference_.shader, run.outcome,
                                                  mayBeRounding ? std::optional(other_.run.outcome) : std::nullopt);
        return reason ? std::optional(Excuse{false, *reason}) : std::nullopt;
    }

    /// A workgroup that differs when it runs alone, found by halves. Failing that, the one at `guess`.
    std::uint32_t wrongWorkgroup(std::uint32_t guess) const {
        const auto differOn = [&](std::span<const std::uint32_t> groups) {
            const InterpretOptions how{.only = {groups.begin(), groups.end()},
                                       .stepLimit = reference_.run.generousLimit()};
            return symptomOf(plan_, reference_.machine.run(job_, how),
                             other_.machine.run(gpu::jobFor(plan_, other_.shader), how))
                .has_value();
        };
        if (reference_.machine.isDevice() || other_.machine.isDevice() || differOn({&guess, 1})) {
            return guess;
        }
        std::vector<std::uint32_t> firsts;
        for (std::uint32_t at = 0; at < job_.groups.count(); ++at) {
            firsts.push_back(invocationsOfWorkgroup(job_, at).front());
        }
        std::span<const std::uint32_t> left = firsts;
        while (left.size() > 1) {
            const auto half = left.first(left.size() / 2);
            left = differOn(half) ? half : left.subspan(half.size());
        }
        return left.front();
    }

    /// For each place that differs, the invocation that would write it if each had its own share of every output.
    std::vector<std::uint32_t> likelyWriters() const {
        std::vector<std::uint32_t> writers;
        for (const auto& [index, place] : gpu::placesThatDiffer(plan_, reference_.run.outcome, other_.run.outcome)) {
            const gpu::Output& output = plan_.outputs[index];
            const std::size_t places =
                output.isImage ? job_.images[output.index].extent.count() : job_.buffers[output.index].bytes.size();
            if (counts(plan_, index)) {
                writers.push_back(static_cast<std::uint32_t>(place % places * all_.count() / places));
            }
        }
        std::ranges::sort(writers);
        writers.erase(std::unique(writers.begin(), writers.end()), writers.end());
        return writers;
    }

    std::vector<std::uint32_t> chooseInvocations() {
        if (other_.run.stop) {
            firstWrong_ = other_.run.stop->invocations.front();
            return other_.run.stop->invocations;
        }
        std::vector<std::uint32_t> everyone(all_.count());
        std::iota(everyone.begin(), everyone.end(), 0U);
        const std::vector<std::uint32_t> wrong = likelyWriters();
        firstWrong_ = wrong.empty() ? 0 : wrong.front();
        if (!job_.draw) {
            return everyone.size() <= mostTracedAtOnce
                       ? everyone
                       : invocationsOfWorkgroup(job_, workgroupOf(job_, wrongWorkgroup(firstWrong_)));
        }
        // Any fragment may have written a buffer or a storage image.
        const bool onlyDraws = std::ranges::all_of(
            gpu::compare(plan_, reference_.run.outcome, other_.run.outcome), [&](const gpu::Difference& difference) {
                const gpu::Output& output = plan_.outputs[difference.output];
                return output.isImage ? job_.images[output.index].texels.empty() : !plan_.captured.empty();
            });
        std::vector<std::uint32_t> right;
        std::ranges::set_difference(everyone, wrong, std::back_inserter(right));
        std::vector<std::uint32_t> chosen = spread(wrong, pixelsOfEachKind);
        std::ranges::copy(spread(right, onlyDraws ? pixelsOfEachKind : mostTracedAtOnce), std::back_inserter(chosen));
        std::ranges::sort(chosen);
        return chosen;
    }

    void judge(const std::vector<std::uint32_t>& invocations, Finding setting) {
        const auto wordsEach = static_cast<std::uint32_t>(logWords / invocations.size());
        const LoggedJob referenceJob(plan_, referenceScript_, all_, invocations, wordsEach);
        const LoggedJob otherJob(plan_, otherScript_, all_, invocations, wordsEach);
        const InterpretOptions how{
            .only = invocations, .stepLimit = 2 * reference_.run.generousLimit(), .locatesStop = false};
        const Run referenceRun = reference_.machine.run(referenceJob.job(), how);
        const Run otherRun = other_.machine.run(otherJob.job(), how);
        for (const Run* run : {&referenceRun, &otherRun}) {
            if (run->stop && !run->stop->leftOutcome) {
                throw gpu::CannotRun(run->stop->message);
            }
        }
        std::size_t agreeing = 0;
        std::size_t wrong = 0;
        for (std::size_t at = 0; at < invocations.size() && wrong < mostJudgedOfEachKind; ++at) {
            const auto referenceLog = referenceJob.logOf(referenceRun.outcome, at);
            const auto otherLog = otherJob.logOf(otherRun.outcome, at);
            if (!referenceLog || !otherLog) {
                continue;
            }
            const Trace ours = follow(referenceScript_, *referenceLog);
            const Trace theirs = follow(otherScript_, *otherLog);
            if (referenceLog->isFull || otherLog->isFull) {
                if (invocations.size() > longLogs) {
                    cutShort_.push_back(invocations[at]);
                }
            } else if (agreeing >= mostJudgedOfEachKind && leaveTheSame(ours, theirs)) {
                continue;
            }
            Judgement judgement =
                isAgainstDevice_ ? judgeDevice(ours, theirs) : judgeBuilds(ours, theirs, other_.run.stop.has_value());
            // A log that only ran out of room shows no result, and so no fault.
            if (!other_.run.stop && otherLog->isFull && !isAgainstDevice_ && invocations.size() > longLogs) {
                continue;
            }
            agreeing += judgement.kind == Judgement::Kind::Agrees ? 1 : 0;
            wrong += judgement.kind == Judgement::Kind::Wrong ? 1 : 0;
            gravest_ = std::max(gravest_, judgement.kind);
            setting.invocation = placeOfInvocation(all_, invocations[at]);
            judgements_.emplace_back(std::move(judgement), setting);
        }
    }

    static bool leaveTheSame(const Trace& a, const Trace& b) {
        const auto shares = [](const Datum& datum) { return datum.origin == Datum::Origin::Shared; };
        return a.isWhole && b.isWhole && std::ranges::none_of(b.data, shares) &&
               std::ranges::equal(a.results, b.results, [&](const auto& ours, const auto& theirs) {
                   return ours.first == theirs.first && a[ours.second].bits == b[theirs.second].bits;
               });
    }

    const gpu::Plan& plan_;
    const Party& reference_;
    const Party& other_;
    const gpu::Job job_;
    const gpu::Extent all_;
    const bool isAgainstDevice_;
    const LogScript referenceScript_;
    const LogScript otherScript_;
    std::vector<std::pair<Judgement, Finding>> judgements_;
    Judgement::Kind gravest_ = Judgement::Kind::Agrees;
    /// Those whose logs ran out of room, and would have more if fewer were traced.
    std::vector<std::uint32_t> cutShort_;
    std::uint32_t firstWrong_ = 0;
};

} // namespace

std::optional<std::string> symptomOf(const gpu::Plan& plan, const Run& reference, const Run& other) {
    if (other.stop) {
        return other.stop->hung ? "its run does not end" : "its run fails: " + other.stop->message;
    }
    for (const gpu::Difference& difference : gpu::compare(plan, reference.outcome, other.outcome)) {
        if (counts(plan, difference.output)) {
            return gpu::describe(plan, difference) + (difference.count == 1 ? " differs" : " differ");
        }
    }
    return std::nullopt;
}

std::optional<Excuse> examine(const gpu::Plan& plan, const Party& reference, const Party& other, const Finding& setting,
                              Suspects& suspects) {
    return Examination(plan, reference, other).run(setting, suspects);
}

std::vector<std::optional<Trace>> traceInvocations(const gpu::Plan& plan, const LogScript& script, Machine& machine,
                                                   const std::vector<std::uint32_t>& invocations,
                                                   std::uint64_t stepLimit) {
    constexpr std::size_t mostWordsEach = 1U << 16U;
    const gpu::Extent all = invocationsOf(gpu::plainJobFor(plan, script.shader()));
    const LoggedJob job(plan, script, all, invocations,
                        static_cast<std::uint32_t>(std::min(logWords / invocations.size(), mostWordsEach)));
    const Run run = machine.run(job.job(), {.only = invocations, .stepLimit = costOfLogging * stepLimit});
    if (run.stop) {
        throw gpu::CannotRun(run.stop->message);
    }
    std::vector<std::optional<Trace>> traces(invocations.size());
    for (std::size_t at = 0; at < traces.size(); ++at) {
        if (const auto log = job.logOf(run.outcome, at)) {
            traces[at] = follow(script, *log);
        }
    }
    return traces;
}

} // namespace phiscope::blame
