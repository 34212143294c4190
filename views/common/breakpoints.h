#pragma once

#include "core/marks/breakpoint.h"

#include <QObject>

namespace phiscope::views {

class Workspace;

/// Where Continue and Play stop. They are kept as text, so they outlast a change of passes.
class Breakpoints : public QObject {
    Q_OBJECT

public:
    struct Entry {
        std::string text;
        bool isOn = true;
        /// For text that names nothing in this translation, `meaning` says so.
        report::Breakpoint found;
    };

    explicit Breakpoints(Workspace& workspace);

    const std::vector<Entry>& all() const { return entries_; }
    /// Those that any breakpoint which is on stops at, in order.
    const std::vector<trace::StepId>& steps() const { return steps_; }
    bool stopsAt(trace::StepId step) const;
    /// The text of each breakpoint that stops at a step, with commas between.
    std::string reasonsAt(trace::StepId step) const;
    bool marks(const text::Ref& ref) const;

    /// Throws Error for text that names nothing, and without a translation.
    void add(const std::string& text);
    /// Takes one from a project, before there is a translation to look in.
    void restore(const std::string& text, bool isOn) { entries_.push_back({text, isOn}); }
    /// Removes those that are set on something, or else sets one on it or on the instruction that it comes from.
    void toggle(const text::Ref& ref);
    void setOn(std::size_t number, bool isOn);
    void remove(std::size_t number);
    void clear();

signals:
    void changed();

private:
    report::Breakpoint make(const std::string& text) const;
    void followTranslation();
    void gather();

    Workspace& workspace_;
    std::vector<Entry> entries_;
    std::vector<trace::StepId> steps_;
    std::vector<text::Ref> marks_;
};

} // namespace phiscope::views
