#pragma once

#include "core/gpu/reflect/types.h"
#include "core/ir/layout.h"

#include <memory>

namespace phiscope::gpu {

/// A valid module's interface as the IR has it, with specialization constants at their defaults.
class Declarations {
public:
    explicit Declarations(std::shared_ptr<const spirv::Module> source);
    Declarations(const Declarations&) = delete;
    Declarations& operator=(const Declarations&) = delete;

    [[nodiscard]] const ir::Module& module() const { return module_; }
    [[nodiscard]] const ir::MemoryLayout& memory() const { return memory_; }
    [[nodiscard]] const ir::Type& operator[](ir::TypeId type) const { return module_.types[type]; }

    /// For a scalar or a vector of numbers or booleans.
    [[nodiscard]] std::optional<VectorType> vectorOf(ir::TypeId type) const;
    /// What a global variable holds. None for an untyped one that does not say.
    [[nodiscard]] ir::TypeId heldBy(ir::ValueId variable) const;
    /// The name that the module gives a type, or nothing.
    [[nodiscard]] std::string_view nameOf(ir::TypeId type) const;

private:
    ir::Module module_;
    ir::MemoryLayout memory_;
};

} // namespace phiscope::gpu
