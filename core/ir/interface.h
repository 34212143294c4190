#pragma once

#include "core/base/ids.h"

#include <optional>
#include <spirv/unified1/spirv.hpp11>
#include <string>
#include <string_view>
#include <vector>

// What a module tells the pipeline. The translator reads it from SPIR-V once, and everyone else asks the IR:
//
//   Module::decorations(global)   bindings, locations and built-ins of variables; ids of specialization constants
//   Type::decorations             strides, and whether a struct is a block
//   Type::memberInfo              the names, offsets, matrix orders, locations and built-ins of members
//   Type::image                   dimensions and format
//   EntryPoint                    its variables and execution modes; and Module::workgroupSize
//   Module::target                version, memory model, capabilities and extensions
//
// layout.h works out from these where each number lies in memory.

namespace phiscope::ir {

/// Those of a variable, a type or a member that say where it is and how it behaves. Any others stay with the input.
struct Decorations {
    std::optional<std::uint32_t> set;
    std::optional<std::uint32_t> binding;
    std::optional<std::uint32_t> location;
    std::optional<std::uint32_t> component;
    /// Of a fragment's output, for blending from two sources.
    std::optional<std::uint32_t> index;
    std::optional<std::uint32_t> inputAttachment;
    std::optional<std::uint32_t> specId;
    std::optional<spv::BuiltIn> builtIn;

    // In bytes.
    std::optional<std::uint32_t> offset;
    std::optional<std::uint32_t> arrayStride;
    std::optional<std::uint32_t> matrixStride;
    bool rowMajor = false;
    bool columnMajor = false;
    bool block = false;
    /// A storage buffer as it was spelled before SPIR-V 1.3, in Uniform storage.
    bool bufferBlock = false;

    bool flat = false;
    bool noPerspective = false;
    bool centroid = false;
    bool sample = false;
    bool patch = false;
    bool perVertex = false;
    bool perPrimitive = false;
    bool invariant = false;
    bool relaxed = false;

    bool nonWritable = false;
    bool nonReadable = false;
    bool isVolatile = false;
    bool coherent = false;

    /// One of them as SPIR-V has it.
    struct Spelled {
        spv::Decoration kind = spv::Decoration::Max;
        std::optional<spirv::Word> operand;
    };

    /// Ignores a kind that has no field here.
    void add(spv::Decoration kind, spirv::Word operand = 0);
    std::vector<Spelled> spelled() const;

    friend bool operator==(const Decorations&, const Decorations&) = default;
};

struct ExecutionMode {
    spv::ExecutionMode mode = spv::ExecutionMode::Max;
    /// A mode has literals or, as OpExecutionModeId, constants.
    std::vector<spirv::Word> literals;
    std::vector<ValueId> operands;
    spirv::InstructionId origin;
};

/// A workgroup's size along one axis.
struct Dimension {
    /// For a plain specialization constant, its default.
    std::uint32_t size = 1;
    /// The scalar global that gives the size, if it depends on specialization.
    ValueId specialized;
};

/// What a module asks of whoever takes it. The defaults are those of a module that is built from nothing.
struct Target {
    /// As in a module's header.
    spirv::Word version = 0x10300;
    spv::AddressingModel addressing = spv::AddressingModel::Logical;
    spv::MemoryModel memoryModel = spv::MemoryModel::GLSL450;
    /// As they are declared, without those that they imply.
    std::vector<spv::Capability> capabilities = {spv::Capability::Shader};
    std::vector<std::string> extensions;

    bool declares(spv::Capability capability) const;
    /// Adds what is not there yet.
    void require(spv::Capability capability, std::string_view extension = {});
};

} // namespace phiscope::ir
