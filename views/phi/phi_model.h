#pragma once

#include "core/explain/phi_summary.h"
#include "views/lines/line_model.h"

namespace phiscope::views {

struct Translated;

/// The phis of the current function by variable. One of them is open, and shows its sources and the walk that found
/// them. A walk that the current step is part of stands above them all.
class PhiModel : public LineModel {
    Q_OBJECT

public:
    explicit PhiModel(Workspace& workspace);

    /// Asks for the open phi's walk to be replayed, if one is open.
    void replay();

    Line lineAt(int index) const override;
    int find(const text::Ref& ref) const override;
    QString placeholder() const override;
    int lineOfStep() const override;
    Fold foldAt(int index) const override;
    void toggle(int index) override;
    void select(int index) override;
    void activate(int index) override;

signals:
    void replayWanted(phiscope::trace::StepId first, phiscope::trace::StepId last);

protected:
    int rebuild() override;

private:
    enum class Kind : std::uint8_t { Group, Arrival, Source, Detail, Replay, Walk, WalkStep };
    struct Entry {
        Kind kind = Kind::Detail;
        /// Into the groups, the values, the details or the history.
        std::uint32_t number = 0;
        int depth = 0;
        std::uint32_t edge = 0;
    };

    /// What the groups were found in.
    struct State {
        std::weak_ptr<const Translated> translated;
        ir::NodeId function;
        std::uint32_t edits = 0;
    };

    void findGroups();
    void followSelection();
    void addDetail(Line line, Kind kind = Kind::Detail);
    void addSources(const report::PhiGroup& group);
    void addWalkOfOpenPhi();
    void addSteps(trace::StepId first, trace::StepId last, int depth);
    bool isOpen(const report::PhiGroup& group) const;
    trace::StepId walkOfOpenPhi() const;
    Line groupLine(const report::PhiGroup& group) const;
    Line sourceLine(const Entry& entry) const;

    std::vector<report::PhiGroup> groups_;
    State state_;
    std::vector<Entry> entries_;
    std::vector<Line> details_;
    ir::ValueId open_;
    bool showsWalk_ = false;
    /// Picking a source must not open that source's own phi under the pointer.
    bool keepsOpenPhi_ = false;
    int lineOfStep_ = none;
};

} // namespace phiscope::views
