#pragma once

#include <string>
#include <vector>

namespace phiscope::cli {

/// A shader of two trees. Where only one has it, the other's path is empty.
struct FilePair {
    /// From the top of either tree.
    std::string name;
    std::string first;
    std::string second;
};

/// Sorted by name. Files pair by their names, and those left over by their names less .spv or .spvasm, so that a
/// tree of sources meets the tree that was built from it.
std::vector<FilePair> pairTrees(const std::string& first, const std::string& second);

} // namespace phiscope::cli
