#pragma once

#include "views/lines/line_model.h"

#include <QTimer>

namespace phiscope::views {

/// The steps with their sentences, narrowed to those that have some words. Choosing one goes there.
class StepsModel : public LineModel {
    Q_OBJECT

public:
    enum class Scope : std::uint8_t { Decisions, Every, Breakpoints };

    explicit StepsModel(Workspace& workspace);

    /// A step must have every word, in its sentence or in the name of its kind or phase. Sentences are made on
    /// demand, so the matches in a long history come in over time.
    void narrow(Scope scope, const QString& words);
    bool isSearching() const { return timer_.isActive(); }

    Line lineAt(int index) const override;
    int find(const text::Ref& /*ref*/) const override { return none; }
    QString placeholder() const override;
    int gutterWidth() const override;
    bool takesBreakpoints() const override { return true; }
    int lineOfStep() const override;
    int lineOfFunction() const override { return none; }
    void select(int index) override;

protected:
    int rebuild() override;

private:
    std::size_t countInScope() const;
    trace::StepId inScope(std::size_t number) const;
    trace::StepId stepAt(int index) const;
    bool matches(trace::StepId step) const;
    void searchSlice();

    Scope scope_ = Scope::Decisions;
    QStringList words_;
    std::vector<trace::StepId> matches_;
    /// How many steps of the scope the search has been through.
    std::size_t searched_ = 0;
    /// Set while a slice's matches are taken in. Any other rebuild starts the search again.
    bool isContinuing_ = false;
    QTimer timer_;
};

} // namespace phiscope::views
