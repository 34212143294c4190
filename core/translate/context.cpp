#include "core/translate/context.h"

#include "core/ir/paths.h"

#include <algorithm>
#include <fmt/format.h>
#include <utility>

namespace phiscope::translator {

using ir::NameKind;
using ir::Op;
using ir::TypeId;
using ir::ValueId;
using spirv::Id;

Context::Context(const spirv::Module& source, ir::Builder& builder, trace::Recorder& recorder)
    : source(source), builder(builder), recorder(recorder), types_(source.idBound()), bindings_(source.idBound()) {}

void Context::beginInstruction(spirv::InstructionId id) {
    ir::Flags flags{.global = !function_};
    hasOtherDecorations_ = false;
    for (const spirv::Decoration& decoration : source.decorations(source[id].result())) {
        if (decoration.kind == spv::Decoration::NoContraction) {
            flags.exact = true;
        } else if (decoration.kind == spv::Decoration::RelaxedPrecision) {
            flags.relaxed = true;
        } else if (decoration.kind == spv::Decoration::NonUniform) {
            flags.nonUniform = true;
        } else {
            hasOtherDecorations_ = true;
            flags.ownFastMath = flags.ownFastMath || decoration.kind == spv::Decoration::FPFastMathMode;
            flags.isVolatile = flags.isVolatile || decoration.kind == spv::Decoration::Volatile;
        }
    }
    builder.context = {id, flags};
    firstNewValue_ = module().valueCount();
}

void Context::fail(const std::string& message) const {
    throw source.errorAt(builder.context.origin, message);
}

std::string Context::nameOf(Id id) const {
    return source.name(id).empty() ? fmt::format("%{}", id) : std::string(source.name(id));
}

TypeId Context::type(Id id) const {
    if (!findType(id)) {
        fail(fmt::format("{} is not a type that is declared above", nameOf(id)));
    }
    return types_[id];
}

TypeId Context::resultType(const spirv::Instruction& instruction) {
    return instruction.type() != 0 ? type(instruction.type()) : builder.types().voidType();
}

const Context::Binding& Context::bindingOf(Id id) const {
    if (!isBound(id)) {
        fail(fmt::format(
            fmt::runtime(source.definition(id) ? "{} has no value on the way to this use" : "{} is never defined"),
            nameOf(id)));
    }
    if (bindings_[id].function && bindings_[id].function != function_) {
        fail(fmt::format("{} belongs to another function", nameOf(id)));
    }
    return bindings_[id];
}

TypeId Context::typeOfValue(Id id) const {
    return bindingOf(id).type;
}

/// A type, a string or an import, named as an operand.
ValueId Context::declared(Id id) {
    const ir::Builder::Context user = std::exchange(builder.context, {source.definition(id), {.global = true}});
    const ValueId value = builder.addGlobal(Op::Declared, builder.types().voidType());
    builder.rename(value, NameKind::Path, builder.names().symbol(types_[id] ? (*this)[types_[id]].name : nameOf(id)));
    builder.context = user;
    bindings_[id] = {.type = builder.typeOf(value), .whole = value};
    return value;
}

ValueId Context::value(Id id) {
    if (const spirv::InstructionId at = isBound(id) ? spirv::InstructionId() : source.definition(id);
        at && source[at].type() == 0 && !source.functionOf(at)) {
        return declared(id);
    }
    const Binding& binding = bindingOf(id);
    if (binding.whole) {
        return binding.whole;
    }
    return join(binding.type, std::span(leaves_).subspan(binding.firstLeaf, (*this)[binding.type].leaves));
}

Leaves Context::leaves(Id id) {
    const Binding& binding = bindingOf(id);
    if (binding.firstLeaf == UINT32_MAX) {
        return split(binding.whole);
    }
    const auto first = leaves_.begin() + binding.firstLeaf;
    return {first, first + (*this)[binding.type].leaves};
}

ValueId Context::partOfConstant(ValueId whole, const ir::Types::Leaf& leaf) {
    for (const spirv::Word index : leaf.path) {
        const ir::Instruction holder = module()[whole];
        if (holder.op == Op::Null || holder.op == Op::Undef) {
            return holder.op == Op::Null ? builder.zero(leaf.type) : builder.undef(leaf.type);
        }
        if (holder.op != Op::Construct || !holder.flags.global) {
            return {};
        }
        whole = module().operands(whole)[index];
    }
    return whole;
}

Leaves Context::split(ValueId whole) {
    if (!module().typeOf(whole).splits) {
        return {whole};
    }
    Leaves leaves;
    for (const ir::Types::Leaf& leaf : module().types.leavesOf(builder.typeOf(whole))) {
        const ValueId known = partOfConstant(whole, leaf);
        leaves.push_back(known ? known : builder.add(Op::Extract, leaf.type, {whole}, leaf.path));
    }
    return leaves;
}

ValueId Context::join(TypeId type, std::span<const ValueId> leaves) {
    const ir::Type& whole = (*this)[type];
    if (!whole.splits) {
        return leaves[0];
    }
    Leaves parts;
    for (std::uint32_t index = 0; index < whole.count; ++index) {
        parts.push_back(join(whole.part(index), leaves));
        leaves = leaves.subspan((*this)[whole.part(index)].leaves);
    }
    return builder.add(Op::Construct, type, parts);
}

ValueId Context::addDirect(Op op, TypeId type, ir::Items<ValueId> operands, ir::Items<spirv::Word> literals) {
    builder.context.flags.decorated = hasOtherDecorations_;
    const ValueId value = builder.add(op, type, operands, literals);
    builder.context.flags.decorated = false;
    return value;
}

void Context::bind(Id id, TypeId type, Value value) {
    const bool splits = (*this)[type].splits;
    if (!splits && !value.whole && value.leaves.size() == 1) {
        value.whole = value.leaves[0];
    }
    bool fits = value.whole ? builder.typeOf(value.whole) == type : splits;
    if (splits && value.whole && value.leaves.empty() && function_ && fits) {
        value.leaves = split(value.whole);
    }
    Binding binding{type, value.whole, UINT32_MAX, function_};
    if (splits && function_) {
        fits = fits && std::ranges::equal(
                           value.leaves, module().types.leavesOf(type), {},
                           [&](ValueId leaf) { return builder.typeOf(leaf); }, &ir::Types::Leaf::type);
        binding.firstLeaf = static_cast<std::uint32_t>(leaves_.size());
        leaves_.insert(leaves_.end(), value.leaves.begin(), value.leaves.end());
    }
    if (!fits) {
        fail(fmt::format("the operands do not make a value of the result type, {}", (*this)[type].name));
    }
    bindings_[id] = binding;
    name(id, type, value);
}

void Context::name(Id id, TypeId type, const Value& value) {
    const auto isNew = [&](ValueId each) {
        return each && each.index >= firstNewValue_ && !module()[each].name && !module()[each].flags.global;
    };
    if (isNew(value.whole) && source.name(id).empty()) {
        builder.rename(value.whole, builder.names().forSpirvId(id));
    } else if (isNew(value.whole)) {
        builder.rename(value.whole, NameKind::Path, builder.names().symbol(source.name(id)));
    }
    if (!(*this)[type].splits || std::ranges::none_of(value.leaves, isNew)) {
        return;
    }
    const ir::NameId wholeName = value.whole ? module()[value.whole].name : ir::NameId();
    const std::string stem = wholeName ? std::string(module().names[builder.names().stem(wholeName)]) : nameOf(id);
    const std::vector<std::string> paths = ir::leafPaths(module(), stem, type);
    for (std::size_t index = 0; index < paths.size(); ++index) {
        if (isNew(value.leaves[index])) {
            builder.rename(value.leaves[index], NameKind::Path, builder.names().symbol(paths[index]));
        }
    }
}

bool Context::isGlsl(Id set) const {
    return std::ranges::find(glslImports_, set) != glslImports_.end();
}

void Context::noteImport(const spirv::Instruction& import) {
    if (import.string(0) == "GLSL.std.450") {
        glslImports_.push_back(import.result());
    }
}

} // namespace phiscope::translator
