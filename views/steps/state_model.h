#pragma once

#include "core/explain/state_text.h"
#include "views/lines/line_model.h"

#include <vector>

namespace phiscope::views {

/// The tables that the current step shows, each under its title.
class StateModel : public LineModel {
    Q_OBJECT

public:
    explicit StateModel(Workspace& workspace);

    Line lineAt(int index) const override;
    QString placeholder() const override {
        return tr("An algorithm, sccp or cse shows its tables here, at its steps.");
    }
    /// The row that the step is about, or else the last one that it changed.
    int lineOfStep() const override;
    int lineOfFunction() const override { return none; }

protected:
    int rebuild() override;
    text::Ref refAt(int index) const override;

private:
    struct Shown {
        const trace::StateTable* table = nullptr;
        std::vector<trace::StateRow> rows;
        report::StateLayout layout;
        /// The line of its title, which that of the columns' names follows.
        int firstLine = 0;
    };

    const Shown& shownAt(int index) const;
    /// Null for a title or the names of columns.
    const trace::StateRow* rowAt(int index) const;

    std::vector<Shown> shown_;
};

} // namespace phiscope::views
