#pragma once

#include "core/spirv/listing.h"
#include "views/lines/line_model.h"
#include "views/lines/pinned_messages.h"

namespace phiscope::views {

/// The module as assembly: a line that folds the preamble, the instructions, and the words that could not be parsed.
class ListingModel : public LineModel {
    Q_OBJECT

public:
    explicit ListingModel(Workspace& workspace);

    void setSpelling(spirv::IdSpelling spelling);
    /// Brings into sight the place where a module that breaks off does so.
    void showEndOfParse();

    Line lineAt(int index) const override;
    int find(const text::Ref& ref) const override;
    QString placeholder() const override;
    int gutterWidth() const override { return gutterWidth_; }
    int lineOfFunction() const override;

protected:
    int rebuild() override;
    text::Ref refAt(int index) const override;
    int lastUnder(int index) const override;

private:
    /// None for the preamble's line, a message or raw words.
    spirv::InstructionId instructionAt(int index) const;
    int lineOf(spirv::InstructionId instruction) const;
    int instructionCount() const;
    Line preambleLine() const;
    Line instructionLine(spirv::InstructionId id) const;
    Line rawLine(std::size_t number) const;

    /// Item 0 is the preamble's line, and instructions follow from 1.
    PinnedMessages messages_;
    spirv::IdSpelling spelling_ = spirv::IdSpelling::Names;
    int gutterWidth_ = 0;
};

} // namespace phiscope::views
