#pragma once

#include "core/course/telling.h"

// The ways out of SSA form, after Briggs, Cooper, Harvey and Simpson (1998).

namespace phiscope::course {

/// Has the users of each copy read its source. That makes the lives of one variable's versions overlap, without which
/// leaving SSA would be a matter of dropping the numbers.
void foldCopies(Telling& telling);

/// Puts a copy for each phi at the end of each predecessor, and marks those that destroy what is still needed.
void insertNaiveCopies(Telling& telling);

/// Splits the critical edges, and orders the copies of each edge as one parallel copy.
void insertCopies(Telling& telling);

} // namespace phiscope::course
