#pragma once

#include "app/files/shader_file.h"
#include "core/course/algorithm.h"
#include "core/passes/catalogue.h"
#include "views/common/latest_job.h"
#include "views/common/workspace.h"

#include <QTimer>

namespace phiscope::app {

enum class Validity : std::uint8_t { NoModule, Checking, Valid, Invalid };

/// The open file and the choices about it. It reads, translates and validates off the window's thread, and hands each
/// result to the workspace as it comes. A newer request drops an older one.
class Document : public QObject {
    Q_OBJECT

public:
    explicit Document(QObject* parent = nullptr);

    views::Workspace& workspace() { return workspace_; }
    const ShaderFile& file() const { return file_; }
    /// A file of which nothing can be shown is `refused`, and the open one stays.
    void open(const QString& path, const source::CompileOptions& options = {});
    /// The same with a lesson's passes and algorithm, and without the edits that are kept for the file.
    void openForLesson(const QString& path, const std::vector<std::string>& passes,
                       const std::optional<course::Topic>& topic = {});
    bool isForLesson() const { return isForLesson_; }
    /// Whether nothing was typed or reloaded since the file was opened.
    bool isAsOpened() const { return isAsOpened_; }
    /// `open` with bytes that stand in for the file's own.
    void openContent(const QString& path, const QByteArray& bytes, const source::CompileOptions& options = {});
    /// Takes new content for the open file and keeps the user's place. Until it gives a module, the last one stays.
    void revise(const QByteArray& bytes);
    /// Gives up the revision that is under way, since a newer one is coming.
    void expectRevision();
    void setPath(const QString& path);
    /// For the open file, from its next revision on.
    void setCompileOptions(const source::CompileOptions& options);

    /// Whether the passes and the environment are a project's or a lesson's. The next file has the user's own again.
    bool hasBorrowedSettings() const { return isForLesson_ || file_.project != nullptr; }
    const std::vector<std::string>& passes() const { return options_.passes; }
    void setPasses(std::vector<std::string> passes);
    /// Those of `passes` that a project can name, since it never loads a plug-in.
    std::vector<std::string> builtInPasses() const { return catalogue_.withoutOwn(options_.passes); }
    const passes::Catalogue& catalogue() const { return catalogue_; }
    /// Once, before a file is opened. They run on every file but a lesson's, until they are switched off.
    void setOwnPasses(std::vector<passes::Definition> own);
    /// The phases that follow the passes on the timeline.
    void setTools(std::vector<passes::Definition> tools);
    /// The algorithm of the course that follows those. It holds for the open file only.
    const std::optional<course::Topic>& topic() const { return topic_; }
    void setTopic(const std::optional<course::Topic>& topic);
    bool validatesIr() const { return options_.validateIr; }
    void setValidatesIr(bool validates);
    /// Empty for the module's own universal environment.
    const std::string& environment() const { return environment_; }
    void setEnvironment(std::string environment);
    Validity validity() const { return validity_; }

    /// Whether it is reading or translating.
    bool isBusy() const { return reading_.isRunning() || translating_.isRunning() || revising_.isRunning(); }
    void cancel();

signals:
    /// The workspace still has the file before. `opened` follows.
    void aboutToOpen();
    /// The workspace has the file's module, if it has one.
    void opened();
    /// A translation of the open file, other than of a revision, has ended and the workspace has what came of it.
    void translated();
    /// `open` was given a lesson, which names its own shaders.
    void lessonWanted(const QString& path);
    /// If the attempt has a module, it is now the file and the workspace has it.
    void revised(const phiscope::app::ShaderFile& attempt);
    void renamed();
    void refused(const QString& message);
    /// With no activity, the work is over. With no total, its length is not known.
    void progressed(const QString& activity, int done, int total);
    void validityChanged();
    void passesChanged();
    void topicChanged();
    void compileOptionsChanged();

private:
    struct Read {
        ShaderFile file;
        std::shared_ptr<const spirv::Listing> listing;
    };

    /// What a lesson wants done to its shader.
    struct LessonSettings {
        std::vector<std::string> passes;
        std::optional<course::Topic> topic;
    };

    static Read withListing(ShaderFile file);

    void startReading(const QString& path, const source::CompileOptions& options, std::function<void(Read)> done);
    void show(Read read, const std::optional<LessonSettings>& lesson = {});
    /// `options_` with the algorithm's phase.
    Options allOptions() const;
    void dropRevision();
    void translateAgain();
    void validate();
    void publishDiagnostics();

    views::Workspace workspace_;
    ShaderFile file_;
    Options options_{.keepHistory = true};
    std::optional<course::Topic> topic_;
    passes::Catalogue catalogue_;
    std::string environment_;
    std::vector<std::string> chosenPasses_ = options_.passes;
    std::string chosenEnvironment_;
    bool isForLesson_ = false;
    bool isAsOpened_ = true;
    Validity validity_ = Validity::NoModule;
    std::vector<Diagnostic> fromTranslation_;
    std::vector<Diagnostic> fromValidation_;
    std::vector<cf::Fault> faults_;
    views::LatestJob reading_;
    views::LatestJob translating_;
    views::LatestJob validating_;
    views::LatestJob revising_;
    /// A revision that is done before this runs out is never marked as awaited.
    QTimer patience_;
};

} // namespace phiscope::app
