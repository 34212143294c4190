#pragma once

#include "views/lines/line_model.h"

namespace phiscope::views {

class ChainSession;

/// The chain in words: for each link its name, and under that how it fares and what changed.
class ModulesModel : public LineModel {
    Q_OBJECT

public:
    ModulesModel(Workspace& workspace, ChainSession& session);

    Line lineAt(int index) const override;
    QString placeholder() const override { return tr("The modules of a chain appear here."); }
    int gutterWidth() const override { return 2; }
    int lineOfStep() const override { return none; }
    int lineOfFunction() const override { return none; }
    void select(int index) override;
    void activate(int index) override { select(index); }

protected:
    int rebuild() override;
    text::Ref refAt(int /*index*/) const override { return {}; }

private:
    struct Row {
        std::size_t link = 0;
        bool isTitle = false;
    };

    ChainSession& session_;
    std::vector<Row> rows_;
};

} // namespace phiscope::views
