#pragma once

#include "core/course/algorithm.h"
#include "core/exports/worksheet.h"

// The exercises of a worksheet that are tables to fill in, for the algorithms of a compiler course.

namespace phiscope::exports {

/// A worksheet while it is being written.
struct Exercises {
    Sheet sheet = Sheet::Questions;
    Markup page;
    std::size_t count = 0;
    /// The next exercise shows the answers of those so far, so it goes on another sheet of paper.
    bool needsNewPage = false;

    /// Opens a section, which the caller closes.
    void start(std::string_view title, std::string_view task);
};

/// Whether an algorithm has exercises of its own.
bool hasExercises(course::Algorithm algorithm);

/// Throws Error for a function that the algorithm cannot take, or that is too large for paper.
void addExercisesOf(course::Algorithm algorithm, Exercises& exercises, const Subject& subject,
                    spirv::FunctionId function);

/// Those of pruned SSA form, if the function is short and has a phi. Otherwise nothing.
void addExercisesIfShort(Exercises& exercises, const Subject& subject, spirv::FunctionId function);

/// The fixed point of `sccp`, if that ran on the function.
void addLatticeExercise(Exercises& exercises, const Subject& subject, spirv::FunctionId function);

} // namespace phiscope::exports
