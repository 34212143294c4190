#pragma once

#include "views/common/held_ref.h"
#include "views/lines/line_model.h"

namespace phiscope::views {

/// The chain of steps from the source to one thing. It stands as it was when it was asked for, so that going back along
/// it does not cut it short.
class WhyModel : public LineModel {
    Q_OBJECT

public:
    explicit WhyModel(Workspace& workspace) : LineModel(workspace) {}

    void ask(const text::Ref& subject);

    Line lineAt(int index) const override { return links_[index].line; }
    int find(const text::Ref& /*ref*/) const override { return none; }
    QString placeholder() const override;
    int gutterWidth() const override { return gutterWidth_; }
    int lineOfStep() const override;
    int lineOfFunction() const override { return none; }
    void select(int index) override;

protected:
    int rebuild() override;

private:
    struct Link {
        Line line;
        /// What following it selects.
        text::Ref target;
    };

    HeldRef subject_;
    std::vector<Link> links_;
    int gutterWidth_ = 0;
};

} // namespace phiscope::views
