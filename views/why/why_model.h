#pragma once

#include "views/common/held_ref.h"
#include "views/lines/line_model.h"

namespace phiscope::views {

class MachineBuilds;

/// The chain of steps from the source to one thing. It stands as it was when it was asked for, so that going back along
/// it does not cut it short.
class WhyModel : public LineModel {
    Q_OBJECT

public:
    explicit WhyModel(Workspace& workspace) : LineModel(workspace) {}

    void ask(const text::Ref& subject);
    /// Lets the chain go on to the chip's instructions.
    void reachTo(MachineBuilds& builds);

    Line lineAt(int index) const override { return links_[index].line; }
    int find(const text::Ref& /*ref*/) const override { return none; }
    QString placeholder() const override;
    int gutterWidth() const override { return gutterWidth_; }
    int lineOfStep() const override;
    int lineOfFunction() const override { return none; }
    bool selectsAnyLine() const override { return true; }
    void select(int index) override;
    void activate(int index) override;

protected:
    int rebuild() override;

private:
    struct Link {
        Line line;
        /// What following it selects.
        text::Ref target;
        std::optional<std::uint32_t> machineInstruction;
    };

    void findSteps(const text::Ref& subject);
    void addMachineCode(const text::Ref& subject);

    MachineBuilds* builds_ = nullptr;
    HeldRef subject_;
    std::vector<Link> links_;
    /// Those after them are the machine code's.
    std::size_t stepLinks_ = 0;
    bool keepsSteps_ = false;
    int gutterWidth_ = 0;
};

} // namespace phiscope::views
