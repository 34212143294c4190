#pragma once

#include "views/lines/searchable.h"
#include "views/source/source_lines.h"

#include <QWidget>

class QBoxLayout;
class QComboBox;
class QFrame;
class QLabel;
class QStackedWidget;

namespace phiscope::views {

class SourceEditor;
class Workspace;

/// The texts that the module came from, with each line linked to its instructions. The open file can be edited; the
/// others, such as those that a binary holds, can be read. It knows nothing of files on disk.
class SourcePane : public QWidget, public Searchable {
    Q_OBJECT

public:
    /// A button of a notice.
    struct Choice {
        QString text;
        std::function<void()> run;
    };

    explicit SourcePane(Workspace& workspace, QWidget* parent = nullptr);

    /// That of the open file.
    SourceEditor& editor() const { return *editor_; }
    /// That one, or the one that shows another text.
    SourceEditor& shownEditor() const;
    bool hasText() const { return !texts_.empty(); }

    /// Puts another file in the editor. None for a binary.
    void open(const std::optional<SourceText>& file);
    /// What the workspace's module was made from. The editor may have moved on from `file`.
    void link(const std::optional<SourceText>& file, std::vector<SourceText> others);
    /// Why the editor's text gave no module. While there are any, they stand in for the workspace's messages.
    void setErrors(std::vector<Diagnostic> errors);
    void setFileState(const QString& name, bool hasUnsavedEdits);
    /// A few words under the text, which stay until the next. An empty one takes them away.
    void notify(const QString& message, const std::vector<Choice>& choices = {});
    QString notice() const;

    /// What the lines cost, each given by one of its instructions. It lapses with the module.
    void setCosts(std::vector<std::pair<spirv::InstructionId, std::uint64_t>> costs);

    /// Warnings to set under the lines of their instructions, beside the workspace's. They lapse with the module.
    void setFindings(std::vector<Diagnostic> findings);

    /// In the text that is shown, or zero.
    int shownLineOf(const text::Ref& ref) const;
    /// Puts the cursor on a line of the open file.
    void showLine(int line);
    /// Selects the instructions of a line of the text that is shown.
    void chooseLine(int line);

    QWidget* widget() override { return this; }
    int lineCount() override;
    QString lineText(int index) const override;
    int cursorLine() const override;
    void goTo(int index) override;
    void setHighlight(const QString& text) override;

signals:
    /// It should be in front.
    void attentionWanted();

private:
    void addActions();
    QWidget* makeFooter();
    void showText(int index);
    bool showsFile() const;
    bool showsAssembly() const;
    void follow(std::span<const text::Ref> refs);
    void showMarks();
    void showCosts();
    void showMessages();
    void showState();
    void goToNextMessage();

    Workspace& workspace_;
    SourceEditor* editor_;
    SourceEditor* viewer_;
    QLabel* placeholder_;
    QStackedWidget* stack_;
    QWidget* footer_ = nullptr;
    QComboBox* picker_ = nullptr;
    QLabel* state_ = nullptr;
    QFrame* notice_ = nullptr;
    QLabel* noticeText_ = nullptr;
    QBoxLayout* choices_ = nullptr;

    /// The open file is first, if it is text.
    std::vector<SourceText> texts_;
    std::vector<SourceLines> lines_;
    bool hasFile_ = false;
    int shown_ = -1;
    /// From the text that the module was made of to the editor's.
    TextChange change_;
    std::vector<Diagnostic> errors_;
    std::vector<Diagnostic> findings_;
    std::vector<std::pair<spirv::InstructionId, std::uint64_t>> costs_;
    bool hasUnsavedEdits_ = false;
    bool isChoosing_ = false;
    /// The selection is that of the cursor's line, and follows it as the line is edited.
    bool ownsSelection_ = false;
};

} // namespace phiscope::views
