#include "app/document/document.h"

#include "app/document/place.h"
#include "app/files/project.h"
#include "app/worker_link/worker_validation.h"
#include "core/workbench/study.h"
#include "core/workbench/validation.h"

#include <QFileInfo>

#include <algorithm>

namespace phiscope::app {
namespace {

using Ticket = views::LatestJob::Ticket;

/// Reports each phase as it starts, and stops the translation once its job is cancelled.
class JobObserver : public Observer {
public:
    using Report = std::function<void(const QString& phase, int number)>;

    JobObserver(const Ticket& ticket, Report report) : ticket_(ticket), report_(std::move(report)) {}

    Action onStep(const trace::Step& step, const Translation& state) override {
        if (step.kind == trace::StepKind::Phase) {
            const QString name = QString::fromStdString(state.history.phases[step.detail].name);
            ticket_.post([report = report_, name, number = static_cast<int>(step.detail)] { report(name, number); });
        }
        return ticket_.isCancelled() ? Action::Stop : Action::Continue;
    }

private:
    const Ticket& ticket_;
    Report report_;
};

struct Outcome {
    std::shared_ptr<views::Translated> translated;
    std::vector<Diagnostic> diagnostics;
};

Outcome translateForViews(std::shared_ptr<const spirv::Module> module, const Options& options, Observer& observer) {
    try {
        Translation translation = translate(std::move(module), options, &observer);
        if (translation.stopped) {
            return {};
        }
        std::vector<Diagnostic> diagnostics = translation.diagnostics;
        return {std::make_shared<views::Translated>(std::move(translation)), std::move(diagnostics)};
    } catch (const Error& error) {
        return {nullptr, {error.diagnostic()}};
    } catch (const std::exception& error) {
        return {nullptr, {{.message = std::string("the translation failed: ") + error.what()}}};
    }
}

struct Verdict {
    Validity validity = Validity::Invalid;
    std::vector<Diagnostic> diagnostics;
    std::vector<cf::Fault> faults;
};

/// The plain explanations come before the validator's own words.
Verdict judge(const spirv::Module& module, const std::string& environment) {
    try {
        const workbench::Validation validation = workbench::validateInput(module, environment);
        Verdict verdict{.validity = validation.isValid() ? Validity::Valid : Validity::Invalid,
                        .faults = validation.faults};
        for (const cf::Fault& fault : verdict.faults) {
            verdict.diagnostics.push_back(cf::toDiagnostic(module, fault));
        }
        if (validation.verdict) {
            verdict.diagnostics.push_back(*validation.verdict);
        }
        if (!validation.isValid()) {
            verdict.diagnostics.back().message.insert(0, "The validator says: ");
        }
        return verdict;
    } catch (const Error& error) {
        return {.diagnostics = {error.diagnostic()}};
    } catch (const worker::Failure& failure) {
        return {.diagnostics = {{.message = failure.what()}}};
    }
}

/// Ends the compiler's process once the job is given up.
std::function<bool()> cancellationOf(const Ticket& ticket) {
    return [ticket] { return ticket.isCancelled(); };
}

} // namespace

Document::Document(QObject* parent) : QObject(parent) {
    constexpr int patienceMilliseconds = 300;
    patience_.setSingleShot(true);
    patience_.setInterval(patienceMilliseconds);
    connect(&patience_, &QTimer::timeout, this, [this] {
        workspace_.setStale(file_.module != nullptr);
        emit progressed(tr("Translating again"), 0, 0);
    });
}

Document::Read Document::withListing(ShaderFile file) {
    auto listing = file.module ? std::make_shared<spirv::Listing>(*file.module) : nullptr;
    return {std::move(file), std::move(listing)};
}

void Document::openContent(const QString& path, const QByteArray& bytes, const source::CompileOptions& options) {
    reading_.start(
        [path, bytes, options](const Ticket& ticket) {
            return withListing(loadShader(bytes, path, options, cancellationOf(ticket)));
        },
        [this](Read result) { show(std::move(result)); });
}

void Document::revise(const QByteArray& bytes) {
    isAsOpened_ = false;
    const auto work = [bytes, path = file_.path, compile = file_.options,
                       options = allOptions()](const Ticket& ticket) {
        Read read = withListing(loadShader(bytes, path, compile, cancellationOf(ticket)));
        JobObserver observer(ticket, [](const QString& /*phase*/, int /*number*/) {});
        Outcome outcome = read.file.module ? translateForViews(read.file.module, options, observer) : Outcome();
        return std::pair(std::move(read), std::move(outcome));
    };
    revising_.start(work, [this, options = options_, topic = topic_](std::pair<Read, Outcome> result) {
        auto& [read, outcome] = result;
        if (read.file.module) {
            translating_.cancel();
            const auto place = carryPlaceOver(workspace_, *read.file.module, outcome.translated.get());
            file_ = read.file;
            fromTranslation_ = std::move(outcome.diagnostics);
            workspace_.revise(file_.module, std::move(read.listing), std::move(outcome.translated), place);
            validate();
            if (options.passes != options_.passes || options.validateIr != options_.validateIr ||
                options.tools.size() != options_.tools.size() || topic != topic_) {
                translateAgain();
            }
        } else if (!file_.module) {
            file_.diagnostics.clear();
            publishDiagnostics();
        }
        dropRevision();
        workspace_.setStale(file_.module && !read.file.module);
        emit revised(read.file);
    });
    patience_.start();
}

void Document::setPath(const QString& path) {
    file_.path = path;
    emit renamed();
}

void Document::setCompileOptions(const source::CompileOptions& options) {
    file_.options = withAbsoluteFolders(options);
    emit compileOptionsChanged();
}

void Document::expectRevision() {
    isAsOpened_ = false;
    dropRevision();
}

void Document::dropRevision() {
    revising_.cancel();
    patience_.stop();
    if (!isBusy()) {
        emit progressed({}, 0, 0);
    }
}

void Document::open(const QString& path, const source::CompileOptions& options) {
    if (path.endsWith(".md", Qt::CaseInsensitive)) {
        emit lessonWanted(path);
        return;
    }
    startReading(path, options, [this](Read result) { show(std::move(result)); });
}

void Document::openForLesson(const QString& path, const std::vector<std::string>& passes,
                             const std::optional<course::Topic>& topic) {
    startReading(path, {},
                 [this, passes, topic](Read result) { show(std::move(result), LessonSettings{passes, topic}); });
}

void Document::startReading(const QString& path, const source::CompileOptions& options,
                            std::function<void(Read)> done) {
    const auto read = [path, options](const Ticket& ticket) {
        return withListing(loadShaderFile(path, options, cancellationOf(ticket)));
    };
    reading_.start(read, std::move(done));
    emit progressed(tr("Reading %1").arg(QFileInfo(path).fileName()), 0, 0);
}

void Document::show(Read read, const std::optional<LessonSettings>& lesson) {
    if (!read.file.module && read.file.text.empty()) {
        emit progressed(translating_.isRunning() ? tr("Translating") : QString(), 0, 0);
        emit refused(QString::fromStdString(read.file.describe(read.file.diagnostics.front())));
        return;
    }
    emit aboutToOpen();
    dropRevision();
    workspace_.setStale(false);
    file_ = std::move(read.file);
    isForLesson_ = lesson.has_value();
    isAsOpened_ = true;
    if (lesson) {
        options_.passes = lesson->passes;
        topic_ = lesson->topic;
    } else {
        options_.passes = file_.project ? catalogue_.withOwn(file_.project->passes) : chosenPasses_;
        topic_ = file_.project ? file_.project->topic : std::nullopt;
    }
    environment_ = file_.project ? file_.project->environment : chosenEnvironment_;
    emit passesChanged();
    emit topicChanged();
    fromTranslation_.clear();
    workspace_.setModule(file_.module, std::move(read.listing));
    emit opened();
    translateAgain();
    validate();
}

Options Document::allOptions() const {
    Options options = options_;
    if (topic_) {
        options.tools.push_back(workbench::studyPhase(*topic_));
    }
    return options;
}

void Document::translateAgain() {
    if (!file_.module) {
        translating_.cancel();
        emit progressed({}, 0, 0);
        return;
    }
    // Read, structure, translate and resolve come before the passes, and the backend after them.
    const Options options = allOptions();
    const int phases = static_cast<int>(options.passes.size() + options.tools.size()) + 5;
    const auto report = [this, phases](const QString& phase, int number) {
        emit progressed(tr("Translating: %1").arg(phase), number, phases);
    };
    const auto work = [module = file_.module, options, report](const Ticket& ticket) {
        JobObserver observer(ticket, report);
        return translateForViews(module, options, observer);
    };
    translating_.start(work, [this](Outcome outcome) {
        fromTranslation_ = std::move(outcome.diagnostics);
        const bool keepsPlace = workspace_.hasTranslation() && outcome.translated;
        const auto place = keepsPlace ? carryPlaceOver(workspace_, *file_.module, outcome.translated.get())
                                      : views::Workspace::Place();
        workspace_.setTranslated(std::move(outcome.translated));
        workspace_.seek(place.step);
        if (place.selection != text::Ref()) {
            workspace_.select(place.selection);
        }
        publishDiagnostics();
        emit progressed(reading_.isRunning() ? tr("Reading") : QString(), 0, 0);
        emit translated();
    });
}

void Document::validate() {
    fromValidation_.clear();
    faults_.clear();
    validating_.cancel();
    validity_ = !file_.module ? Validity::NoModule : Validity::Checking;
    if (file_.module && hasError(file_.module->problems())) {
        validity_ = Validity::Invalid;
    }
    publishDiagnostics();
    emit validityChanged();
    if (validity_ != Validity::Checking) {
        return;
    }
    const auto work = [module = file_.module, environment = environment_](const Ticket& ticket) {
        worker::Process process(cancellationOf(ticket));
        const worker::ValidationIn interruptible(process);
        return judge(*module, environment);
    };
    validating_.start(work, [this](Verdict verdict) {
        validity_ = verdict.validity;
        if (!verdict.diagnostics.empty()) {
            fromValidation_ = std::move(verdict.diagnostics);
            faults_ = std::move(verdict.faults);
            publishDiagnostics();
        }
        emit validityChanged();
    });
}

void Document::publishDiagnostics() {
    std::vector<Diagnostic> all;
    for (const auto* stage : {&file_.diagnostics, &fromValidation_, &fromTranslation_}) {
        for (const Diagnostic& diagnostic : *stage) {
            const auto isSame = [&](const Diagnostic& other) {
                return other.line == diagnostic.line && other.message == diagnostic.message;
            };
            if (stage == &file_.diagnostics || std::ranges::none_of(file_.diagnostics, isSame)) {
                all.push_back(file_.locate(diagnostic));
            }
        }
    }
    workspace_.setDiagnostics(std::move(all), faults_);
}

void Document::setPasses(std::vector<std::string> passes) {
    if (!hasBorrowedSettings()) {
        chosenPasses_ = passes;
    }
    if (passes != options_.passes) {
        options_.passes = std::move(passes);
        emit passesChanged();
        translateAgain();
    }
}

void Document::setOwnPasses(std::vector<passes::Definition> own) {
    catalogue_ = passes::Catalogue(own);
    options_.ownPasses = std::move(own);
    setPasses(catalogue_.withOwn(options_.passes));
}

void Document::setTools(std::vector<passes::Definition> tools) {
    options_.tools = std::move(tools);
    translateAgain();
}

void Document::setTopic(const std::optional<course::Topic>& topic) {
    if (std::exchange(topic_, topic) != topic) {
        emit topicChanged();
        translateAgain();
    }
}

void Document::setValidatesIr(bool validates) {
    options_.validateIr = validates;
    translateAgain();
}

void Document::setEnvironment(std::string environment) {
    if (!hasBorrowedSettings()) {
        chosenEnvironment_ = environment;
    }
    environment_ = std::move(environment);
    validate();
}

void Document::cancel() {
    if (!isBusy()) {
        return;
    }
    const bool wasTranslating = translating_.isRunning();
    if (revising_.isRunning()) {
        workspace_.setStale(file_.module != nullptr);
        dropRevision();
    }
    reading_.cancel();
    translating_.cancel();
    if (wasTranslating) {
        // An earlier translation would pass for one with the passes that are chosen now.
        workspace_.setTranslated(nullptr);
        fromTranslation_ = {
            {.severity = Severity::Warning, .message = "the translation was cancelled; File > Reload starts it again"}};
        publishDiagnostics();
    }
    emit progressed({}, 0, 0);
}

} // namespace phiscope::app
