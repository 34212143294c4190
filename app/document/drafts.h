#pragma once

#include <QLockFile>
#include <QStringList>

#include <memory>
#include <optional>

namespace phiscope::app {

/// Edits that their file does not have yet.
struct Draft {
    QString path;
    QString text;
    /// What the file held when they were made.
    QString savedText;
    /// The program that kept it did not live to put it away.
    bool followsCrash = false;
};

/// A draft on disk, in the user's data folder. While this holds it, no other window takes it.
class KeptDraft {
public:
    KeptDraft();

    /// All that no window holds, the newest first.
    static std::vector<Draft> waiting();
    /// Takes the newest that waits for a file.
    static std::optional<std::pair<KeptDraft, Draft>> claim(const QString& path);

    /// Whole or not at all. Returns why it failed, or nothing.
    QString write(const Draft& draft);
    void remove();

private:
    explicit KeptDraft(const QString& file);

    std::optional<Draft> lockAndRead();

    QString file_;
    std::unique_ptr<QLockFile> lock_;
};

} // namespace phiscope::app
