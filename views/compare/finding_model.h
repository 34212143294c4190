#pragma once

#include "core/blame/finding.h"
#include "views/lines/line_model.h"

namespace phiscope::views {

class ChainSession;
class LinkNames;

/// The particulars of a finding, or why there is none. A click on an instruction goes to it.
class FindingModel : public LineModel {
    Q_OBJECT

public:
    FindingModel(Workspace& workspace, ChainSession& session);

    Line lineAt(int index) const override { return rows_[index].line; }
    QString placeholder() const override;
    int lineOfStep() const override { return none; }
    int lineOfFunction() const override { return none; }
    void select(int index) override;
    void activate(int index) override { select(index); }

protected:
    int rebuild() override;
    text::Ref refAt(int /*index*/) const override { return {}; }

private:
    struct Row {
        Line line;
        std::size_t link = 0;
        /// None for a row that leads nowhere.
        spirv::InstructionId instruction;
    };

    void addHeading(const QString& text);
    void addProse(const QString& text);
    void addSite(std::size_t link, const LinkNames& names, const blame::Site& site, Tone tone);
    void addFinding(const blame::Finding& finding);

    ChainSession& session_;
    std::vector<Row> rows_;
};

} // namespace phiscope::views
