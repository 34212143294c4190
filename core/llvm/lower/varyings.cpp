// The inputs and outputs of a stage, a scalar at a time.

#include "core/llvm/lower/context.h"

#include <fmt/format.h>

#include <algorithm>

namespace phiscope::llvm {
namespace {

using ir::TypeKind;
using spv::BuiltIn;

struct PlacedVarying {
    /// In bytes, as the variable lies in memory.
    std::uint64_t offset = 0;
    Varying varying;
};

/// Gives each scalar of a variable its location and component, as Vulkan assigns them.
class VaryingFinder {
public:
    VaryingFinder(const Context& context, ir::ValueId variable) : context_(context) {
        const ir::TypeId type = context.module.typeOf(variable).element;
        const ir::Decorations& decorations = context.module.decorations(variable);
        context.cellCount(type);
        if (!decorations.perVertex || !context.module.types[type].isArray()) {
            add({type}, decorations);
            return;
        }
        for (; vertex_ < context.layout.count(type); ++vertex_) {
            add(context.layout.part({type}, vertex_), decorations);
        }
    }

    /// In the order of their offsets.
    std::vector<PlacedVarying> found;

private:
    void add(const ir::MemoryLayout::Object& object, const ir::Decorations& decorations) {
        location_ = decorations.location.value_or(location_);
        scalarsOfBuiltIn_ = 0;
        addParts(object, decorations);
    }

    void addParts(const ir::MemoryLayout::Object& object, const ir::Decorations& decorations) {
        const ir::Type& type = context_.module.types[object.type];
        if (!type.isAggregate()) {
            addLanes(object, decorations);
            return;
        }
        for (std::uint64_t index = 0; index < context_.layout.count(object.type); ++index) {
            if (type.kind == TypeKind::Struct) {
                add(context_.layout.part(object, index), inherit(type.memberInfo[index].decorations, decorations));
            } else {
                addParts(context_.layout.part(object, index), decorations);
            }
        }
    }

    static ir::Decorations inherit(ir::Decorations own, const ir::Decorations& outer) {
        own.flat = own.flat || outer.flat;
        own.noPerspective = own.noPerspective || outer.noPerspective;
        own.centroid = own.centroid || outer.centroid;
        own.sample = own.sample || outer.sample;
        own.perVertex = own.perVertex || outer.perVertex;
        own.perPrimitive = own.perPrimitive || outer.perPrimitive;
        return own;
    }

    void addLanes(const ir::MemoryLayout::Object& object, const ir::Decorations& decorations) {
        const Type type = context_.scalarType(object.type);
        const std::uint64_t stride = context_.layout.stride(object.type, object.strides);
        std::uint32_t word = decorations.component.value_or(0);
        for (std::uint32_t lane = 0; lane < context_.module.types.lanes(object.type); ++lane) {
            Varying varying{decorations, decorations.builtIn ? scalarsOfBuiltIn_++ : word % 4, vertex_, type};
            varying.decorations.location = location_ + word / 4;
            found.push_back({object.offset + lane * stride, varying});
            word += type.bits == 64 ? 2 : 1;
        }
        location_ += (word + 3) / 4;
    }

    const Context& context_;
    std::uint32_t location_ = 0;
    std::uint32_t scalarsOfBuiltIn_ = 0;
    std::uint32_t vertex_ = 0;
};

Value askTarget(Context& context, BuiltIn builtIn, std::uint32_t component) {
    return context.target.input({.decorations = {.builtIn = builtIn}, .component = component, .type = i32}, {});
}

/// One word of a mask of lanes that depends on the lane's own number.
Value laneMask(Context& context, BuiltIn builtIn, const Varying& varying) {
    Writer& writer = context.writer;
    const Type type = context.target.waveSize() == 64 ? i64 : i32;
    const Value own = writer.constant(type, 1) << context.target.laneIndex();
    const Value below = own - 1;
    Value mask = own;
    if (builtIn == BuiltIn::SubgroupLtMask || builtIn == BuiltIn::SubgroupGeMask) {
        mask = builtIn == BuiltIn::SubgroupLtMask ? below : ~below;
    } else if (builtIn != BuiltIn::SubgroupEqMask) {
        mask = builtIn == BuiltIn::SubgroupLeMask ? own | below : ~(own | below);
    }
    mask = resize(mask & lowBits(context.target.waveSize()), i64);
    return varying.component < 2 ? mask >> (32 * varying.component) : writer.word(0);
}

/// Those that follow from others in the same way on every machine.
std::optional<Value> derivedBuiltIn(Context& context, const Varying& varying) {
    Writer& writer = context.writer;
    const std::uint32_t waveSize = context.target.waveSize();
    const std::uint32_t axis = std::min(varying.component, 2U);
    switch (const BuiltIn builtIn = *varying.decorations.builtIn) {
    case BuiltIn::GlobalInvocationId: {
        const Value first = askTarget(context, BuiltIn::WorkgroupId, axis) * writer.word(context.stage.workgroup[axis]);
        return first + askTarget(context, BuiltIn::LocalInvocationId, axis);
    }
    case BuiltIn::LocalInvocationIndex: return localInvocationIndex(context);
    case BuiltIn::WorkgroupSize: return writer.word(context.stage.workgroup[axis]);
    case BuiltIn::SubgroupSize: return writer.word(waveSize);
    case BuiltIn::NumSubgroups: return writer.word((context.stage.invocations() + waveSize - 1) / waveSize);
    case BuiltIn::SubgroupId:
        return context.target.readFirstLane(binary("udiv", localInvocationIndex(context), writer.word(waveSize)));
    case BuiltIn::SubgroupLocalInvocationId: return context.target.laneIndex();
    case BuiltIn::SubgroupEqMask:
    case BuiltIn::SubgroupGeMask:
    case BuiltIn::SubgroupGtMask:
    case BuiltIn::SubgroupLeMask:
    case BuiltIn::SubgroupLtMask: return laneMask(context, builtIn, varying);
    default: return std::nullopt;
    }
}

Value inputOf(Context& context, const Varying& varying, const Interpolation& where) {
    const std::optional<Value> derived = varying.decorations.builtIn ? derivedBuiltIn(context, varying) : std::nullopt;
    const Value value = derived ? *derived : context.target.input(varying, where);
    if (value.type.kind != varying.type.kind) {
        throw NoLowering("the built-in has another type");
    }
    return resize(value, varying.type);
}

} // namespace

Value localInvocationIndex(Context& context) {
    Value index = context.writer.word(0);
    for (std::uint32_t axis = 3; axis-- > 0;) {
        index = index * context.writer.word(context.stage.workgroup[axis]);
        index = index + askTarget(context, BuiltIn::LocalInvocationId, axis);
    }
    return index;
}

Values loadInput(Context& context, ir::ValueId pointer, const Interpolation& where) {
    const Held& held = context[pointer];
    const ir::ValueId variable = held.pointer.variable;
    if (!variable || context.spaceOf(pointer) != Space::Input) {
        throw NoLowering("it is not known which input is read");
    }
    const std::vector<PlacedVarying> all = VaryingFinder(context, variable).found;
    const std::size_t count = context.cellCount(context.module.typeOf(pointer).element);
    const std::vector<Type> types = context.cellTypes(context.module.typeOf(pointer).element);
    const Value& offset = held.cells.at(1);
    Values cells;
    // An index that is not known picks among all the places that it could lead to.
    for (std::size_t first = 0; first + count <= all.size(); ++first) {
        const auto candidate = std::span(all).subspan(first, count);
        const std::uint64_t at = all[first].offset;
        const bool canBeMeant = offset.bits ? *offset.bits == at : at % held.pointer.alignment == 0;
        if (!canBeMeant ||
            !std::ranges::equal(candidate, types, {}, [](const auto& each) { return each.varying.type; })) {
            continue;
        }
        const Value isMeant =
            cells.empty() ? context.writer.truth(true) : compare("eq", offset, context.writer.word(at));
        cells.resize(count);
        for (std::size_t cell = 0; cell < count; ++cell) {
            cells[cell] = select(isMeant, inputOf(context, candidate[cell].varying, where), cells[cell]);
        }
        context.spend(count);
    }
    if (cells.size() != count) {
        throw NoLowering("the index leads past the end of the input");
    }
    const bool isBuiltIn = !all.empty() && all[0].varying.decorations.builtIn;
    if (isBuiltIn) {
        context.note(variable, "is a built-in, and comes from the registers that the wave starts with.");
    } else if (context.stage.model == spv::ExecutionModel::Vertex) {
        context.note(variable, fmt::format("is fetched from the vertex buffer of {} where it is read.",
                                           describeVarying(context, variable)));
    } else {
        context.note(variable, fmt::format("is worked out from the triangle's values at {} where it is read.",
                                           describeVarying(context, variable)));
    }
    return cells;
}

std::vector<Output> loadOutputs(Context& context) {
    std::vector<Output> outputs;
    for (const auto& [variable, stores] : context.outputStores) {
        const Held& held = context[variable];
        for (const PlacedVarying& placed : VaryingFinder(context, variable).found) {
            auto store = stores.find(placed.offset);
            store = store != stores.end() ? store : stores.find(Context::anyOffset);
            if (store == stores.end()) {
                continue;
            }
            context.writer.site = store->second;
            context.writer.stem = "output";
            const Type type = placed.varying.type == i1 ? i8 : placed.varying.type;
            const Address address{Space::Private, held.cells.at(0), context.writer.word(placed.offset), type.bits / 8U};
            outputs.push_back({placed.varying, context.target.load(address, type), store->second});
        }
    }
    return outputs;
}

std::string describeVarying(const Context& context, ir::ValueId variable) {
    const ir::Decorations& decorations = context.module.decorations(variable);
    if (decorations.location) {
        return fmt::format("location {}", *decorations.location);
    }
    return decorations.builtIn ? "a built-in" : "its members' places";
}

} // namespace phiscope::llvm
