#include "core/eval/varyings.h"

#include "core/base/diagnostic.h"

#include <algorithm>
#include <fmt/format.h>

namespace phiscope::eval {
namespace {

/// Devices offer a few thousand.
constexpr std::uint64_t mostComponents = 65'536;

/// A scalar or vector of the interface.
struct Port {
    Pointer pointer;
    ir::TypeId type;
    Shape shape;
    std::optional<spv::BuiltIn> builtIn;
    std::uint32_t location = 0;
    /// The lane that it starts at.
    std::uint32_t component = 0;
};

std::vector<Port> portsOf(const Program& program, ir::ValueId variable, Pointer pointer) {
    std::vector<Port> ports;
    std::uint32_t location = 0;
    const auto add = [&](Pointer start, ir::TypeId type, spirv::Id decorated, spirv::Word member) {
        const auto decoration = [&](spv::Decoration kind) {
            return decorationOf(program.module, decorated, kind, member);
        };
        const auto builtIn = decoration(spv::Decoration::BuiltIn);
        location = decoration(spv::Decoration::Location).value_or(location);
        std::uint32_t component = decoration(spv::Decoration::Component).value_or(0);
        program.layouts.forEachLeaf(start, type, [&](Pointer leaf, ir::TypeId leafType) {
            const std::optional<Shape>& shape = program.layouts[leafType].shape;
            if (!shape || std::uint64_t{component} + shape->lanes > maxLanes) {
                return;
            }
            if (builtIn) {
                // The elements of an array, such as the clip distances, are the lanes of one built-in.
                ports.push_back({leaf, leafType, *shape, static_cast<spv::BuiltIn>(*builtIn), 0, component});
                component += shape->lanes;
            } else {
                ports.push_back({leaf, leafType, *shape, std::nullopt, location, component});
                location += shape->width == 64 && shape->lanes > 2 ? 2 : 1;
            }
        });
    };

    const ir::TypeId whole = program.module.typeOf(variable).element;
    if (program.layouts[whole].cells > mostComponents) {
        throw Error(fmt::format("an input or output has more components than the limit of {}", mostComponents));
    }
    const spirv::Id id = program.module.spirvIdOf(variable);
    const ir::Type& type = program.module.types[whole];
    if (type.kind != ir::TypeKind::Struct) {
        add(pointer, whole, id, UINT32_MAX);
    }
    location = decorationOf(program.module, id, spv::Decoration::Location).value_or(0);
    for (spirv::Word member = 0; member < type.members.size(); ++member) {
        ir::TypeId part = whole;
        const Pointer start = program.layouts.enter(pointer, part, member);
        add(start, part, type.spirvId, member);
    }
    return ports;
}

template <typename Key>
Numbers valueOrZero(const std::map<Key, Numbers>& given, Key key) {
    return given.contains(key) ? given.at(key) : Numbers{};
}

} // namespace

void storeInputs(const Program& program, Memory& memory, ir::ValueId variable, Pointer pointer,
                 const Varyings& inputs) {
    for (const Port& port : portsOf(program, variable, pointer)) {
        const Numbers given =
            port.builtIn ? valueOrZero(inputs.builtIns, *port.builtIn) : valueOrZero(inputs.locations, port.location);
        memory.store(port.pointer, port.type, std::span(given.bits).subspan(port.component));
    }
}

void loadOutputs(const Program& program, const Memory& memory, ir::ValueId variable, Pointer pointer,
                 Varyings& outputs) {
    for (const Port& port : portsOf(program, variable, pointer)) {
        Numbers& numbers = port.builtIn ? outputs.builtIns[*port.builtIn] : outputs.locations[port.location];
        memory.load(port.pointer, port.type, std::span(numbers.bits).subspan(port.component, port.shape.lanes));
        const auto lanes = static_cast<std::uint8_t>(port.component + port.shape.lanes);
        numbers.shape = {port.shape.kind, port.shape.width, std::max(numbers.shape.lanes, lanes)};
    }
}

} // namespace phiscope::eval
