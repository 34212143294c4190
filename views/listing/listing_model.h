#pragma once

#include "core/spirv/listing.h"
#include "views/lines/line_model.h"
#include "views/lines/pinned_messages.h"

namespace phiscope::views {

/// The module as assembly: a line that folds the preamble, the instructions, and the words that could not be parsed.
class ListingModel : public LineModel {
    Q_OBJECT

public:
    enum class Spelling : std::uint8_t { Names, Numbers, Words };

    explicit ListingModel(Workspace& workspace);

    void setSpelling(Spelling spelling);
    /// Whether OpLine and OpNoLine have lines.
    void setShowsPositions(bool shows);
    /// Each if, loop and switch of the current function, from its merge instruction to its merge block.
    void foldConstructs();
    /// Brings an instruction into sight, with the messages under it.
    void showMessagesOf(spirv::InstructionId instruction);
    /// Brings into sight the place where a module that breaks off does so.
    void showEndOfParse();

    Line lineAt(int index) const override;
    int find(const text::Ref& ref) const override;
    QString placeholder() const override;
    int gutterWidth() const override { return gutterWidth_; }
    bool takesBreakpoints() const override { return true; }
    int lineOfFunction() const override;

protected:
    int rebuild() override;
    text::Ref refAt(int index) const override;
    int lastUnder(int index) const override;

private:
    /// None for the preamble's line, a message or raw words.
    spirv::InstructionId instructionAt(int index) const;
    int lineOf(spirv::InstructionId instruction) const;
    /// For an instruction that is left out, that of the next one.
    int itemOf(spirv::InstructionId instruction) const;
    /// Of those that have a line.
    int instructionCount() const;
    spirv::InstructionId lastInFold(spirv::InstructionId first) const;
    text::StyledText wordsOf(spirv::InstructionId id) const;
    Line preambleLine() const;
    Line instructionLine(spirv::InstructionId id) const;
    Line rawLine(std::size_t number) const;

    /// Item 0 is the preamble's line, and instructions follow from 1.
    PinnedMessages messages_;
    Spelling spelling_ = Spelling::Names;
    bool showsPositions_ = true;
    /// The instructions that have a line, unless all do.
    std::vector<spirv::InstructionId> kept_;
    int gutterWidth_ = 0;
};

} // namespace phiscope::views
