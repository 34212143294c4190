#pragma once

#include "views/lines/line_model.h"
#include "views/lines/pinned_messages.h"
#include "views/source/highlight.h"

#include <unordered_map>

namespace phiscope::views {

/// The text that the module came from, each line linked to its instructions. For a binary, that of its OpSource.
class SourceModel : public LineModel {
    Q_OBJECT

public:
    explicit SourceModel(Workspace& workspace);

    /// The file that the current module was made of, or that failed to give one. `name` is as its OpString has it.
    void setFile(std::string text, Language language, std::string name);

    Line lineAt(int index) const override;
    int find(const text::Ref& ref) const override;
    QString placeholder() const override;
    int gutterWidth() const override;
    int lineOfFunction() const override;
    void select(int index) override;
    /// Brings a line of the text, counted from 1, into sight.
    void showLine(std::uint32_t number);

protected:
    int rebuild() override;

private:
    struct TextLine {
        std::string_view text;
        bool startsInComment;
    };

    void takeEmbeddedText();
    void splitLines();
    void findMarkedLines();
    /// Counted from 1. Zero for an instruction that comes from no line of this text.
    std::uint32_t numberOf(spirv::InstructionId instruction) const;
    std::vector<text::Ref> instructionsOn(std::uint32_t number) const;

    std::string text_;
    Language language_ = Language::CLike;
    std::string name_;
    /// Messages count the lines of the file, which embedded text is not.
    bool isFile_ = false;
    std::vector<TextLine> lines_;
    PinnedMessages messages_;
    /// The lines that the selection or the step lights, each with the instruction that does it.
    std::unordered_map<std::uint32_t, spirv::InstructionId> marked_;
};

} // namespace phiscope::views
