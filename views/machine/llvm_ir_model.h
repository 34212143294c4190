#pragma once

#include "views/common/machine_builds.h"
#include "views/lines/line_model.h"

namespace phiscope::views {

/// The LLVM IR of the build, as it was lowered or as `opt` left it.
class LlvmIrModel : public LineModel {
    Q_OBJECT

public:
    explicit LlvmIrModel(MachineBuilds& builds);

    void setOptimised(bool isOptimised);
    /// Empty for a line that needs none.
    QString helpAt(int index) const;

    Line lineAt(int index) const override;
    QString placeholder() const override { return builds_.whyNone(); }
    int lineOfFunction() const override { return none; }
    void select(int index) override;
    /// Follows a branch: to its first target, or to its next if that is where it was followed to last.
    void activate(int index) override;

protected:
    int rebuild() override;
    text::Ref refAt(int index) const override;

private:
    std::span<const llvm::IrLine> lines() const;
    void followSelection();

    MachineBuilds& builds_;
    std::shared_ptr<const MachineBuild> built_;
    bool wantsOptimised_ = false;
    bool isOptimised_ = false;
    bool isChoosing_ = false;
    int lastBranch_ = none;
    std::size_t lastTarget_ = 0;
};

} // namespace phiscope::views
