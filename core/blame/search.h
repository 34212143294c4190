#pragma once

#include "core/blame/examine.h"
#include "core/blame/input_sets.h"
#include "core/blame/lineup.h"
#include "core/blame/reach.h"

namespace phiscope::blame {

/// Looks for inputs on which a link behaves otherwise than the first, for one entry point and one pair of machines.
class Search {
public:
    /// `links` are those to hold against the first, in order. The first runs on `referenceMachine`, and they on
    /// `machine`. All arguments must outlive it. Throws CannotRun.
    Search(const Chain& chain, Lineup& lineup, std::vector<std::size_t> links, Machine& referenceMachine,
           Machine& machine, const Options& options);

    /// Of the chain's links, it gives a state to those that it ran. Throws CannotRun if no set of inputs could be
    /// tried, and Cancelled.
    Result run();

private:
    /// A set of inputs, and what the first link does on it.
    struct Trial {
        std::uint32_t index = 0;
        gpu::Inputs inputs;
        gpu::Plan plan;
        Run reference;
    };

    struct Fault {
        std::size_t link = 0;
        std::shared_ptr<const Trial> trial;
        /// The link's, on that trial.
        Run run;
        Suspects suspects;
    };

    [[nodiscard]] bool isAgainstDevice() const { return &referenceMachine_ != &machine_; }
    void report(std::string activity, double share) const;
    void setAside(const std::string& reason);

    /// Null if the set is of no use.
    std::shared_ptr<const Trial> prepare(std::uint32_t index, gpu::Inputs inputs);
    [[nodiscard]] gpu::Inputs inputsAt(std::uint32_t index) const;
    Run runLink(const Trial& trial, std::size_t link, bool isMarked);
    /// Returns whether the link is at fault, and then has added to `suspects`.
    bool accuse(const Trial& trial, std::size_t referenceLink, std::size_t link, const Run& run, Suspects& suspects);

    std::optional<Fault> sweep(std::size_t link);
    std::optional<Fault> firstFaultBefore(std::size_t end, const std::shared_ptr<const Trial>& failing);
    Finding explain(Fault fault);
    void enlarge(Finding& finding, const Fault& fault);
    [[nodiscard]] std::optional<std::string> untestedChange();
    const Changes& changes();

    const Chain& chain_;
    Lineup& lineup_;
    std::vector<std::size_t> links_;
    Machine& referenceMachine_;
    Machine& machine_;
    const Options& options_;
    InputSets sets_;
    /// Of the first link and of the last.
    std::array<Reach, 2> reach_;
    std::optional<Changes> changes_;
    /// The first few sets, and those that came to new code: what the links in between are run on.
    std::vector<std::shared_ptr<const Trial>> telling_;
    Result result_;
    std::uint64_t cost_ = 0;
    std::uint64_t usualSteps_ = 0;
    std::size_t setsAgreed_ = 0;
    std::size_t setsAside_ = 0;
    bool roundsOtherwise_ = false;
    /// The device hung on the first link, or crashed on it again and again, which takes seconds each time.
    bool isDeviceLost_ = false;
    std::size_t crashesInARow_ = 0;
    bool writesAnything_ = false;
    std::string reasonAside_;
};

} // namespace phiscope::blame
