#include "core/eval/varyings.h"

#include "core/base/diagnostic.h"
#include "core/eval/ports.h"

#include <algorithm>
#include <fmt/format.h>

namespace phiscope::eval {
namespace {

/// Devices offer a few thousand.
constexpr std::uint64_t mostComponents = 65'536;

template <typename Key>
Numbers valueOrZero(const std::map<Key, Numbers>& given, Key key) {
    const auto found = given.find(key);
    return found != given.end() ? found->second : Numbers{};
}

} // namespace

Numbers Port::among(const Varyings& varyings) const {
    return builtIn ? valueOrZero(varyings.builtIns, *builtIn) : valueOrZero(varyings.locations, location);
}

std::vector<Port> portsOf(const Program& program, ir::ValueId variable) {
    std::vector<Port> ports;
    std::uint32_t location = 0;
    const auto add = [&](Pointer start, ir::TypeId type, const ir::Decorations& decorations) {
        const std::optional<spv::BuiltIn> builtIn = decorations.builtIn;
        location = decorations.location.value_or(location);
        std::uint32_t component = decorations.component.value_or(0);
        program.layouts.forEachLeaf(start, type, [&](Pointer leaf, ir::TypeId leafType) {
            const std::optional<Shape>& shape = program.layouts[leafType].shape;
            if (!shape || std::uint64_t{component} + shape->lanes > maxLanes) {
                return;
            }
            if (builtIn) {
                // The elements of an array, such as the clip distances, are the lanes of one built-in.
                ports.push_back({leaf, leafType, *shape, builtIn, 0, component});
                component += shape->lanes;
            } else {
                ports.push_back({leaf, leafType, *shape, std::nullopt, location, component});
                location += shape->width == 64 && shape->lanes > 2 ? 2 : 1;
            }
        });
    };

    const ir::TypeId whole = program.module.typeOf(variable).element;
    if (!whole) {
        return ports;
    }
    if (program.layouts[whole].cells > mostComponents) {
        throw Error(fmt::format("an input or output has more components than the limit of {}", mostComponents));
    }
    const ir::Decorations& decorations = program.module.decorations(variable);
    const ir::Type& type = program.module.types[whole];
    if (type.kind != ir::TypeKind::Struct) {
        add({}, whole, decorations);
    }
    location = decorations.location.value_or(0);
    for (spirv::Word member = 0; member < type.members.size(); ++member) {
        ir::TypeId part = whole;
        const Pointer start = program.layouts.enter({}, part, member);
        add(start, part, type.memberInfo[member].decorations);
    }
    return ports;
}

void storeInputs(const Program& program, Memory& memory, ir::ValueId variable, Pointer pointer,
                 const Varyings& inputs) {
    for (const Port& port : portsOf(program, variable)) {
        const Numbers given = port.among(inputs);
        memory.store(port.in(pointer), port.type, std::span(given.bits).subspan(port.component));
    }
}

void loadOutputs(const Program& program, const Memory& memory, ir::ValueId variable, Pointer pointer,
                 Varyings& outputs) {
    for (const Port& port : portsOf(program, variable)) {
        Numbers& numbers = port.builtIn ? outputs.builtIns[*port.builtIn] : outputs.locations[port.location];
        memory.load(port.in(pointer), port.type, std::span(numbers.bits).subspan(port.component, port.shape.lanes));
        const auto lanes = static_cast<std::uint8_t>(port.component + port.shape.lanes);
        numbers.shape = {port.shape.kind, port.shape.width, std::max(numbers.shape.lanes, lanes)};
    }
}

} // namespace phiscope::eval
