#include "app/document/editing.h"

#include "app/document/document.h"
#include "app/files/text_file.h"
#include "app/files/whole_file.h"
#include "core/source/tac/tac.h"
#include "core/spirv/embedded_source.h"
#include "views/common/styled_painter.h"
#include "views/source/source_editor.h"
#include "views/source/source_pane.h"

#include "app/files/project.h"
#include <QDir>

namespace phiscope::app {
namespace {

/// A pause in typing of this length starts a translation.
constexpr int typingMilliseconds = 250;
/// No edit waits longer than this to be kept, pause or not. It is the shorter, so a crash in translation loses nothing.
constexpr int keepingMilliseconds = 200;

bool isOnDisk(const QString& path) {
    return !path.isEmpty() && path != "-" && !path.startsWith(":/");
}

QString absolute(const QString& path) {
    return isOnDisk(path) ? QFileInfo(path).absoluteFilePath() : path;
}

bool isBinary(const QByteArray& bytes) {
    return spirv::looksLikeBinary(std::as_bytes(std::span(bytes.constData(), static_cast<std::size_t>(bytes.size()))));
}

views::Language languageOf(ShaderFormat format) {
    switch (format) {
    case ShaderFormat::Assembly: return views::Language::Assembly;
    case ShaderFormat::Tac: return views::Language::Tac;
    default: return views::Language::CLike;
    }
}

std::optional<views::SourceText> textOf(const ShaderFile& file) {
    if (file.text.empty()) {
        return std::nullopt;
    }
    return views::SourceText{QFileInfo(file.path).fileName(), QString::fromStdString(file.text),
                             languageOf(file.format)};
}

/// A module that only names its source may have it nearby.
QString textBeside(const QString& path, const QString& name) {
    const QDir folder = QFileInfo(path).dir();
    for (const QString& candidate : {name, name.section(u'/', -1).section(u'\\', -1)}) {
        const QFileInfo info(folder, candidate);
        QFile file(info.filePath());
        if (isOnDisk(path) && info.isFile() && info.size() <= views::SourceEditor::mostCharacters &&
            file.open(QIODevice::ReadOnly)) {
            const QString text = decodeText(file.read(info.size()));
            return text.contains(QChar::Null) ? QString() : text;
        }
    }
    return {};
}

} // namespace

Editing::Editing(Document& document, views::SourcePane& pane) : document_(document), pane_(pane) {
    typing_.setSingleShot(true);
    keeping_.setSingleShot(true);
    connect(&typing_, &QTimer::timeout, this, &Editing::translate);
    connect(&keeping_, &QTimer::timeout, this, [this] { writeDraft(true); });
    connect(&watch_, &FileWatch::changed, this, [this] { checkDisk(hasIncludes_); });
    connect(&document, &Document::opened, this, &Editing::onOpened);
    connect(&document, &Document::revised, this, &Editing::onRevised);
    connect(&document, &Document::compileOptionsChanged, this, [this] {
        if (isText_) {
            isReloading_ = true;
            translate();
        }
    });
    connect(&pane.editor(), &views::SourceEditor::edited, this, &Editing::onEdited);
}

Editing::~Editing() {
    blockSignals(true);
    keepEdits();
}

bool Editing::hasFile() const {
    return isOnDisk(path_) && !document_.file().project;
}

bool Editing::needsSaving() const {
    return hasUnsavedEdits_ || isUntitled(path_);
}

void Editing::onOpened() {
    const Draft before{path_, text_, savedText_};
    const bool isKept = keepEdits().isEmpty();
    if (!isKept) {
        emit draftStranded(before);
    }
    // There is no file to open again for those.
    const bool leavesUntitledEdits = isKept && isUntitled(path_) && hasUnsavedEdits_;
    kept_.reset();
    keepingError_.clear();
    typing_.stop();
    reading_.cancel();
    const std::optional<views::SourceText> file = textOf(document_.file());
    path_ = absolute(document_.file().path);
    isText_ = file.has_value();
    text_ = file ? file->text : QString();
    pane_.open(file);
    link();
    watch(document_.file());
    setSavedText(text_);
    // A lesson's pages name values of the shader as it was written.
    if (document_.isForLesson()) {
        if (before.path == path_ && before.text != before.savedText) {
            pane_.notify(tr("The lesson goes on without your edits. They are under File > Open unsaved edits."));
        }
    } else if (auto claimed = isText_ ? KeptDraft::claim(path_) : std::nullopt) {
        kept_ = std::move(claimed->first);
        restore(claimed->second);
    } else if (leavesUntitledEdits) {
        pane_.notify(tr("What you typed before is under File > Open unsaved edits."));
    }
}

void Editing::restore(const Draft& draft) {
    savedText_ = draft.savedText;
    pane_.editor().replaceText(draft.text);
    setSavedText(draft.savedText);
    std::vector<views::SourcePane::Choice> choices{{tr("Discard them"), [this] { discardEdits(); }}};
    if (draft.followsCrash) {
        // They may be what caused it.
        typing_.stop();
        document_.workspace().setStale(document_.file().module != nullptr);
        choices.insert(choices.begin(), {tr("Translate"), [this] { translate(); }});
    }
    noticeIsOfDisk_ = false;
    pane_.notify(draft.followsCrash ? tr("Your unsaved edits were recovered after a crash.")
                                    : tr("Your unsaved edits are back."),
                 choices);
    emit pane_.attentionWanted();
    checkDisk(false);
}

void Editing::resume(const Draft& draft) {
    document_.openContent(draft.path, (draft.savedText.trimmed().isEmpty() ? draft.text : draft.savedText).toUtf8());
}

void Editing::link() {
    const ShaderFile& file = document_.file();
    const std::optional<views::SourceText> own = textOf(file);
    std::vector<views::SourceText> others;
    for (const spirv::SourceFile& source :
         file.module ? spirv::sourceFilesOf(*file.module) : std::vector<spirv::SourceFile>()) {
        const QString name = QString::fromStdString(source.name);
        const QString text = own && own->name == name ? QString()
                             : !source.text.empty()   ? QString::fromStdString(source.text)
                             : file.project && file.project->name == source.name && !file.project->source.empty()
                                 ? QString::fromStdString(file.project->source)
                                 : textBeside(path_, name);
        if (!text.isEmpty()) {
            others.push_back(
                {name, text, source::isTacName(source.name) ? views::Language::Tac : views::Language::CLike});
        }
    }
    pane_.link(own, std::move(others));
}

void Editing::watch(const ShaderFile& file) {
    hasIncludes_ = !file.includes.isEmpty();
    watch_.setPaths(hasFile() ? QStringList(path_) + file.includes : QStringList());
}

void Editing::onEdited() {
    const QString text = pane_.editor().text();
    if (text == text_) {
        return;
    }
    text_ = text;
    isReloading_ = false;
    setSavedText(savedText_);
    document_.expectRevision();
    typing_.start(typingMilliseconds);
    if (!keeping_.isActive()) {
        keeping_.start(keepingMilliseconds);
    }
}

void Editing::translate() {
    typing_.stop();
    document_.revise(text_.toUtf8());
}

void Editing::onRevised(const ShaderFile& attempt) {
    if (attempt.module) {
        // A build may put a binary in the place of a text, or a text in the place of a binary.
        if (const std::optional<views::SourceText> file = textOf(attempt); file.has_value() != isText_) {
            isText_ = file.has_value();
            text_ = file ? file->text : QString();
            savedText_ = text_;
            pane_.open(file);
        }
        link();
    } else if (isReloading_ && !pane_.isVisible()) {
        emit troubled(views::toQString(attempt.describe(attempt.diagnostics.front())) +
                      tr(" (the views show the version before)"));
    }
    if (!noticeIsOfDisk_ && keepingError_.isEmpty() && !hasUnsavedEdits_) {
        pane_.notify({});
    }
    pane_.setErrors(attempt.module ? std::vector<Diagnostic>() : attempt.diagnostics);
    watch(attempt);
    setSavedText(savedText_);
}

void Editing::setSavedText(const QString& text) {
    savedText_ = text;
    hasUnsavedEdits_ = text_ != savedText_;
    if (!hasUnsavedEdits_ && kept_) {
        kept_->remove();
        kept_.reset();
    }
    pane_.setFileState(QFileInfo(path_).fileName(), needsSaving());
    emit stateChanged();
}

void Editing::writeDraft(bool isInUse) {
    keeping_.stop();
    if (!hasUnsavedEdits_) {
        keepingError_.clear();
        return;
    }
    if (!kept_) {
        kept_.emplace();
    }
    const QString before = std::exchange(keepingError_, kept_->write({path_, text_, savedText_, isInUse}));
    if (isInUse && keepingError_ != before) {
        pane_.notify(
            keepingError_.isEmpty()
                ? QString()
                : tr("A crash would lose your edits, so save them. No copy can be kept: %1.").arg(keepingError_));
    }
}

QString Editing::keepEdits() {
    writeDraft(false);
    return keepingError_;
}

Editing::Content Editing::read(const QString& path) {
    try {
        // A pipe would be waited on for ever.
        return QFileInfo(path).isFile() ? Content{readShaderBytes(path), {}} : Content{{}, tr("it is no longer there")};
    } catch (const Error& error) {
        return {{}, error.what()};
    }
}

void Editing::reload() {
    if (document_.file().project) {
        document_.open(path_);
        return;
    }
    hasFile() || !isText_ ? checkDisk(true) : translate();
}

void Editing::checkDisk(bool isForced) {
    if (!hasFile()) {
        return;
    }
    const auto compare = [this, isForced](const Content& content) {
        if (std::exchange(noticeIsOfDisk_, false)) {
            pane_.notify({});
        }
        const bool isText = isText_ && !isBinary(content.bytes);
        const QString text = isText ? decodeText(content.bytes) : QString();
        if (!content.error.isEmpty()) {
            noticeIsOfDisk_ = true;
            pane_.notify(tr("The file cannot be read again: %1. What you see is its last version.").arg(content.error));
        } else if (isText && (text == savedText_ || text == text_)) {
            setSavedText(text);
        } else if (hasUnsavedEdits_) {
            reportConflict(content.bytes);
        } else {
            takeFromDisk(content.bytes);
            return;
        }
        if (isForced && isText_) {
            isReloading_ = true;
            translate();
        }
    };
    reading_.start([path = path_](const auto& /*ticket*/) { return read(path); }, compare);
}

void Editing::takeFromDisk(const QByteArray& bytes) {
    noticeIsOfDisk_ = false;
    pane_.notify({});
    if (isText_) {
        savedText_ = isBinary(bytes) ? text_ : decodeText(bytes);
        pane_.editor().replaceText(savedText_);
        setSavedText(savedText_);
    }
    typing_.stop();
    isReloading_ = true;
    document_.revise(bytes);
}

void Editing::reportConflict(const QByteArray& bytes) {
    noticeIsOfDisk_ = true;
    pane_.notify(tr("The file has changed on disk, and you have unsaved edits."),
                 {{tr("Save mine over it"), [this] { saveAs(path_); }},
                  {tr("Load the file"), [this, bytes] { takeFromDisk(bytes); }}});
    emit pane_.attentionWanted();
}

void Editing::save() {
    const Content content = read(path_);
    const QString text = decodeText(content.bytes);
    if (content.error.isEmpty() && text != savedText_ && text != text_) {
        reportConflict(content.bytes);
    } else {
        saveAs(path_);
    }
}

bool Editing::saveAs(const QString& path) {
    const QByteArray original = read(path_).bytes;
    if (absolute(path) == path_ && !decodesWithoutLoss(original)) {
        pane_.notify(
            tr("The file is not UTF-8, so saving over it would lose the characters that show as \uFFFD. Use Save as."));
        emit pane_.attentionWanted();
        return false;
    }
    const QByteArray bytes = encodeTextLike(text_, isBinary(original) ? QByteArray() : original);
    noticeIsOfDisk_ = false;
    if (const QString failure = writeWholeFile(path, bytes); !failure.isEmpty()) {
        pane_.notify(tr("Cannot save to %1: %2.").arg(QDir::toNativeSeparators(path), failure));
        emit pane_.attentionWanted();
        return false;
    }
    // What is being read is the version before.
    reading_.cancel();
    pane_.notify({});
    keepingError_.clear();
    if (absolute(path) != path_) {
        path_ = absolute(path);
        document_.setPath(path_);
        translate();
    }
    setSavedText(text_);
    return true;
}

void Editing::discardEdits() {
    pane_.notify({});
    pane_.editor().replaceText(savedText_);
    checkDisk(false);
}

} // namespace phiscope::app
