#pragma once

#include "core/explain/pass_diff.h"
#include "views/common/latest_job.h"
#include "views/lines/line_model.h"

namespace phiscope::views {

/// The current function before and after one pass, with long unchanged runs left out.
class DiffModel : public LineModel {
    Q_OBJECT

public:
    explicit DiffModel(Workspace& workspace);

    /// By its index among the phases. The lines come later, and a new translation or function drops them.
    void compare(std::size_t phase);
    bool isComparing() const { return job_.isRunning(); }
    /// `12 removed, 3 added`
    QString summary() const;

    Line lineAt(int index) const override;
    QString placeholder() const override;
    int gutterWidth() const override { return 2; }

protected:
    int rebuild() override;
    text::Ref refAt(int index) const override;

private:
    struct Entry {
        report::DiffRow diff;
        /// If not zero, it stands for so many unchanged rows instead.
        int skipped = 0;
    };
    struct Comparison {
        ir::Module before;
        ir::Module after;
        std::vector<Entry> entries;
    };

    static std::vector<Entry> condense(const std::vector<report::DiffRow>& rows);

    /// It is taken over by the next `rebuild`.
    std::unique_ptr<Comparison> arrived_;
    std::unique_ptr<Comparison> shown_;
    LatestJob job_;
};

} // namespace phiscope::views
