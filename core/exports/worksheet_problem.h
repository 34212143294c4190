#pragma once

#include "core/exports/worksheet.h"
#include "core/quiz/problem.h"

namespace phiscope::exports {

/// The title, and a line for the student's name.
Markup sheetHeading(std::string_view title, Sheet sheet);

/// A question with its choices or a line to write on. The key marks the right answer, and gives the reasons.
Markup printedProblem(const quiz::Problem& problem, std::string_view number, Sheet sheet);

/// A graph that stays large enough to read on paper.
Markup printedGraph(const Subject& subject, const graph::Picture& picture);

} // namespace phiscope::exports
