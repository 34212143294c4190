#pragma once

#include "core/spirv/module.h"

#include <memory>
#include <optional>

namespace phiscope::spirv {

/// What a module was typed as. All but a shader are compute shaders that run once, with the blocks of `program_layout`.
/// An OpSourceExtension says which it is, and so the kind outlasts a project, an optimiser and the emitter.
enum class ProgramKind : std::uint8_t {
    Shader,
    /// `main` has a block for each of the text's, in its order and named by its label, and no merge instruction. Each
    /// variable is an OpVariable, an input is stored to its variable at the top, and `print` is a call.
    ThreeAddressCode,
    /// `main` only calls the user's function with the inputs, and stores what it gives.
    BareFunction,
};

namespace program_layout {

/// In set 0, each only if it has a member: a storage block that starts as zeros, a uniform block and a storage block.
constexpr std::uint32_t outputsBinding = 0;
constexpr std::uint32_t inputsBinding = 1;
constexpr std::uint32_t arraysBinding = 2;

// The members of the outputs.
/// Then `result2`, and so on.
constexpr std::string_view result = "result";
/// Only where the returns differ in how many values they have.
constexpr std::string_view resultCount = "returned";
constexpr std::string_view printCount = "printCount";
constexpr std::string_view printed = "printed";
constexpr std::uint32_t mostPrinted = 1000;

} // namespace program_layout

/// The text of the OpSourceExtension.
std::string_view markOf(ProgramKind kind);

/// `Shader` for an instruction that is no mark.
ProgramKind kindMarkedBy(const Instruction& instruction);

ProgramKind programKindOf(const Module& module);

/// Three-address code has no merge instructions, so no validator or driver takes it. This is the same module with
/// those blocks as the cases of one switch in one loop, which owes nothing to the structurizer. Its ids stay.
/// None for any other module.
std::optional<std::vector<Word>> structuredTwin(const Module& module);

/// The twin if there is one, and else the module.
std::shared_ptr<const Module> asToolsTakeIt(std::shared_ptr<const Module> module);

} // namespace phiscope::spirv
