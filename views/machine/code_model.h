#pragma once

#include "views/common/machine_builds.h"
#include "views/lines/line_model.h"

namespace phiscope::views {

/// The machine code of a build, by blocks, with its live registers in the gutter.
class CodeModel : public LineModel {
    Q_OBJECT

public:
    /// Shows whatever `builds` shows, until `fix` is called.
    explicit CodeModel(MachineBuilds& builds);

    /// Shows this build from now on, with some of its instructions marked.
    void fix(std::shared_ptr<const MachineBuild> built, std::vector<std::uint32_t> marked = {},
             Tone tone = Tone::Normal);
    /// None for the label of a block.
    std::optional<std::uint32_t> instructionAt(int index) const;

    Line lineAt(int index) const override;
    QString placeholder() const override;
    int gutterWidth() const override { return isFixed_ ? 3 : 6; }
    bool selectsAnyLine() const override { return true; }
    int lineOfFunction() const override { return none; }
    void select(int index) override;
    /// Follows a branch.
    void activate(int index) override;

protected:
    int rebuild() override;
    text::Ref refAt(int index) const override;

private:
    struct Row {
        bool isLabel = false;
        /// Of the block or of the instruction.
        std::uint32_t number = 0;
    };

    bool isCurrent() const { return built_ && built_.get() == builds_.current(); }
    Line labelLine(std::uint32_t block) const;
    Line instructionLine(std::uint32_t number) const;
    void followSelection();

    MachineBuilds& builds_;
    std::shared_ptr<const MachineBuild> built_;
    bool isFixed_ = false;
    /// Sorted.
    std::vector<std::uint32_t> marked_;
    Tone markTone_ = Tone::Normal;
    std::vector<Row> rows_;
    std::vector<int> rowOfInstruction_;
    std::vector<int> rowOfBlock_;
    bool isChoosing_ = false;
};

} // namespace phiscope::views
