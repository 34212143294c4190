#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

// The sites in the text of LLVM IR.

namespace phiscope::llvm {

class SiteReader {
public:
    /// Of a whole module.
    explicit SiteReader(std::span<const std::string_view> lines);

    /// Zero for a line that has none.
    std::uint32_t siteOf(std::string_view line) const;
    /// The first number that no node of metadata has.
    std::uint32_t nodeCount() const { return nodeCount_; }

private:
    std::unordered_map<std::uint32_t, std::uint32_t> siteOfNode_;
    std::uint32_t nodeCount_ = 0;
};

/// The optimiser takes the line from an instruction that it moves to another block, so as not to mislead a debugger.
/// It leaves the name, by which this gives the instruction its site back.
std::string restoreSites(std::string_view lowered, std::string_view optimised);

} // namespace phiscope::llvm
