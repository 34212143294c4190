#pragma once

#include "core/spirv/module.h"

struct spv_parsed_instruction_t; // NOLINT(readability-identifier-naming)

namespace phiscope::spirv {

/// Fills a module's tables from its words.
class Reader {
public:
    explicit Reader(Module& module) : module_(module) {}

    void read();

private:
    bool add(const spv_parsed_instruction_t& parsed);
    std::string excessOf(const Instruction& instruction);
    void index(InstructionId id);
    void indexDecoration(InstructionId id);
    Word debugOperation(const Instruction& instruction) const;
    void indexDebugName(InstructionId id);
    void indexPosition(InstructionId id);
    void indexBody(InstructionId id);
    void explainParseFailure(const std::string& message);
    void report(InstructionId id, const std::string& message);

    Module& module_;
    Id debugInfoSet_ = 0;
    /// Of arrays and structs.
    std::unordered_map<Id, std::uint32_t> typeDepths_;
    std::size_t spreadDecorations_ = 0;
    bool hasGroups_ = false;
    bool inFunction_ = false;
    bool inBlock_ = false;
};

} // namespace phiscope::spirv
