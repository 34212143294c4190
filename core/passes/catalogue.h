#pragma once

#include "core/passes/definition.h"

#include <span>
#include <string_view>
#include <vector>

namespace phiscope::passes {

/// The passes that can be named: those that are built in, and a program's own.
class Catalogue {
public:
    /// Throws Error if one of `own` has no function, or a name that is taken or cannot stand in a list.
    explicit Catalogue(std::span<const Definition> own = {});

    /// Those of the list `all`, in its order.
    std::span<const Definition> all() const { return all_; }
    /// Of every pass, in the order in which `full` runs them.
    std::vector<std::string> names() const;
    /// Throws Error, with the names that there are, for an unknown one.
    const Definition& find(std::string_view name) const;
    bool isOwn(std::string_view name) const;
    /// `promote,dce`, `none`, `all` or `full`, as the names of passes. Throws Error for an unknown name.
    std::vector<std::string> parseList(std::string_view list) const;
    /// The list with the own passes that it lacks: at its end, but before a last `dce`, which clears up after them.
    std::vector<std::string> withOwn(std::vector<std::string> names) const;
    /// What of a list can run without the own passes, as a project must.
    std::vector<std::string> withoutOwn(std::vector<std::string> names) const;

private:
    std::vector<Definition> all_;
    std::vector<std::string> own_;
};

} // namespace phiscope::passes
