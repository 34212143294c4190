#pragma once

#include "core/spirv/module.h"
#include "core/trace/recorder.h"
#include "core/translate/formula.h"

#include <optional>

namespace phiscope::translator {

/// What a SPIR-V id stands for. One of a type that splits may have its leaves, its whole or both.
struct Value {
    ir::ValueId whole;
    Leaves leaves;
};

/// What all handlers share: the builder, and the meaning of each SPIR-V id so far.
/// It trusts nothing: an id that is not what its use needs is an Error at the instruction being translated.
class Context {
public:
    Context(const spirv::Module& source, ir::Builder& builder, trace::Recorder& recorder);

    const spirv::Module& source;
    ir::Builder& builder;
    trace::Recorder& recorder;

    const ir::Module& module() const { return builder.module(); }
    const ir::Type& operator[](ir::TypeId type) const { return module().types[type]; }

    /// Makes an instruction the origin of what is built next, with the flags that its decorations ask for.
    void beginInstruction(spirv::InstructionId id);
    /// Says whose ids are in scope. None means the module's alone.
    void beginFunction(spirv::FunctionId function) { function_ = function; }
    [[noreturn]] void fail(const std::string& message) const;

    ir::TypeId findType(spirv::Id id) const { return id < types_.size() ? types_[id] : ir::TypeId(); }
    ir::TypeId type(spirv::Id id) const;
    ir::TypeId resultType(const spirv::Instruction& instruction);
    ir::TypeId typeOfValue(spirv::Id id) const;
    /// Builds the whole from the leaves if it has to.
    ir::ValueId value(spirv::Id id);
    Leaves leaves(spirv::Id id);
    bool isBound(spirv::Id id) const { return id < bindings_.size() && bindings_[id].type; }

    void bindType(spirv::Id id, ir::TypeId type) { types_[id] = type; }
    /// The one place where an id gets its meaning. New values without a name are named after the id.
    void bind(spirv::Id id, ir::TypeId type, Value value);

    /// Adds the instruction that stands for the current one by itself, and so keeps all its decorations.
    ir::ValueId addDirect(ir::Op op, ir::TypeId type, ir::Items<ir::ValueId> operands,
                          ir::Items<spirv::Word> literals = {});
    Leaves split(ir::ValueId whole);
    ir::ValueId join(ir::TypeId type, std::span<const ir::ValueId> leaves);
    /// What the module calls an id, or else `%42`.
    std::string nameOf(spirv::Id id) const;
    /// Whether an id is the import of GLSL.std.450.
    bool isGlsl(spirv::Id set) const;
    void noteImport(const spirv::Instruction& import);

private:
    struct Binding {
        ir::TypeId type;
        ir::ValueId whole;
        std::uint32_t firstLeaf = UINT32_MAX;
        spirv::FunctionId function;
    };

    const Binding& bindingOf(spirv::Id id) const;
    ir::ValueId declared(spirv::Id id);
    void name(spirv::Id id, ir::TypeId type, const Value& value);
    ir::ValueId partOfConstant(ir::ValueId whole, const ir::Types::Leaf& leaf);

    std::vector<ir::TypeId> types_;
    std::vector<Binding> bindings_;
    Leaves leaves_;
    std::vector<spirv::Id> glslImports_;
    spirv::FunctionId function_;
    std::size_t firstNewValue_ = 0;
    bool hasOtherDecorations_ = false;
};

} // namespace phiscope::translator
