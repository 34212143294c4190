#pragma once

#include "core/course/dominators.h"

// The ways into SSA form. Each leaves a program in which every variable has given way to its versions.

namespace phiscope::course {

enum class Pruning : std::uint8_t { Minimal, SemiPruned, Pruned };

/// Cytron, Ferrante, Rosen, Wegman and Zadeck (1991), with the semi-pruned form of Briggs et al. (1998).
void constructByFrontiers(Telling& telling, Pruning pruning);

/// Its last part, for a program whose phis are placed.
void renameWithStacks(Telling& telling, const DominatorTree& tree);

/// Braun et al. (2013), algorithms 1 to 4.
void constructByAsking(Telling& telling);

} // namespace phiscope::course
