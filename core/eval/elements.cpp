#include "core/eval/elements.h"

#include "core/ir/paths.h"
#include "core/ir/printer.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace phiscope::eval {

Elements::Elements(const ir::Module& module, const Layouts& layouts)
    : module_(module), layouts_(layouts), counts_(module.types.size()) {
    for (std::size_t index = 0; index < counts_.size(); ++index) {
        const ir::Type& type = module.types[ir::TypeId(index)];
        std::uint64_t count = type.kind == ir::TypeKind::Struct ? 0 : 1;
        for (const ir::TypeId member : type.members) {
            count += counts_[member.index];
        }
        if (type.isArray() || type.kind == ir::TypeKind::Matrix) {
            count = layouts[ir::TypeId(index)].count * counts_[type.element.index];
        }
        counts_[index] = std::min<std::uint64_t>(count, INT32_MAX);
    }
}

std::string Elements::nameOf(const Memory::Contents& object) const {
    if (!object.variable) {
        return "the addressed memory";
    }
    const std::string prefix = prefixOf(object);
    return prefix.empty() ? module_.types[object.type].name : prefix;
}

std::string Elements::prefixOf(const Memory::Contents& object) const {
    std::string name = ir::valueName(module_, object.variable);
    if (name.starts_with('&')) {
        name.erase(0, 1);
    }
    if (object.element) {
        return fmt::format("{}[{}]", name, *object.element);
    }
    const bool isBlock = object.type && module_.types[object.type].kind == ir::TypeKind::Struct;
    const bool hasOwnName = !name.starts_with('%') && !(isBlock && name == module_.types[object.type].name);
    return isBlock && !hasOwnName ? std::string() : name;
}

std::string Elements::pathAt(const Memory::Contents& object, std::uint64_t offset) const {
    if (object.texture != nullptr) {
        const std::uint64_t texel = offset / sizeof(Texel);
        const std::uint32_t width = std::max(object.texture->width, 1U);
        const std::uint32_t height = std::max(object.texture->height, 1U);
        const std::string slice = object.texture->slicesAt(0) > 1 ? fmt::format(", {}", texel / width / height) : "";
        return fmt::format("{}({}, {}{})", nameOf(object), texel % width, texel / width % height, slice);
    }
    if (!object.type) {
        return fmt::format("byte {} of {}", offset, nameOf(object));
    }
    std::string path = prefixOf(object);
    for (ir::TypeId whole = object.type;;) {
        const ir::Type& type = module_.types[whole];
        const Layouts::Layout& layout = layouts_[whole];
        std::uint64_t index = 0;
        if (type.isArray() || type.kind == ir::TypeKind::Vector) {
            index = offset / std::max<std::uint64_t>(layout.stride, 1);
            offset -= index * layout.stride;
        } else if (!layout.members.empty()) {
            const auto distance = [&](const Layouts::Member& member) { return offset - member.offset; };
            // The distance to a member behind the offset wraps round, and so is never the least.
            index = std::ranges::min_element(layout.members, {}, distance) - layout.members.begin();
            offset -= layout.members[index].offset;
        } else {
            return path;
        }
        path = ir::partPath(module_, path, whole, static_cast<std::uint32_t>(index));
        whole = type.part(static_cast<std::uint32_t>(index));
    }
}

std::optional<Elements::Tail> Elements::tailOf(const Memory::Contents& object) const {
    if (!object.type || module_.types[object.type].members.empty()) {
        return std::nullopt;
    }
    const std::vector<ir::TypeId>& members = module_.types[object.type].members;
    if (module_.types[members.back()].kind != ir::TypeKind::RuntimeArray) {
        return std::nullopt;
    }
    Tail tail{ir::partPath(module_, prefixOf(object), object.type, static_cast<std::uint32_t>(members.size() - 1)),
              layouts_[object.type].members.back().offset, std::max<std::uint64_t>(layouts_[members.back()].stride, 1)};
    tail.length = (std::max<std::uint64_t>(object.bytes.size(), tail.offset) - tail.offset) / tail.stride;
    return tail;
}

std::uint64_t Elements::countIn(const Memory::Contents& object) const {
    if (!object.type) {
        return 0;
    }
    std::uint64_t count = counts_[object.type.index];
    if (const auto tail = tailOf(object)) {
        count += tail->length * counts_[module_.types[module_.types[object.type].members.back()].element.index];
    }
    return count;
}

Elements::Element Elements::numbered(const Memory::Contents& object, std::uint64_t number) const {
    Element element{prefixOf(object), object.type};
    while (true) {
        const ir::Type& type = module_.types[element.type];
        std::uint64_t index = 0;
        if (type.isArray() || type.kind == ir::TypeKind::Matrix) {
            const std::uint64_t each = std::max<std::uint64_t>(counts_[type.element.index], 1);
            index = number / each;
            number %= each;
        } else if (!type.members.empty()) {
            for (; index + 1 < type.members.size() && number >= counts_[type.members[index].index]; ++index) {
                number -= counts_[type.members[index].index];
            }
        } else {
            return element;
        }
        element.path = ir::partPath(module_, element.path, element.type, static_cast<std::uint32_t>(index));
        element.pointer = layouts_.enter(element.pointer, element.type, static_cast<std::int64_t>(index));
    }
}

std::optional<std::uint64_t> Elements::numberOf(const Memory::Contents& object, std::string_view path) const {
    std::string walked = prefixOf(object);
    std::uint64_t number = 0;
    const auto leadsOn = [&](const std::string& part) {
        return path.starts_with(part) &&
               (path.size() == part.size() || path[part.size()] == '.' || path[part.size()] == '[');
    };
    for (ir::TypeId whole = object.type; walked.empty() || leadsOn(walked);) {
        const ir::Type& type = module_.types[whole];
        std::uint32_t index = 0;
        if (type.isArray() || type.kind == ir::TypeKind::Matrix) {
            const std::string_view digits = path.substr(std::min(walked.size() + 1, path.size()));
            const bool isIndex = std::from_chars(digits.data(), digits.data() + digits.size(), index).ec == std::errc();
            if (!isIndex || (type.kind != ir::TypeKind::RuntimeArray && index >= layouts_[whole].count)) {
                break;
            }
            number += index * counts_[type.element.index];
        } else if (!type.members.empty()) {
            for (; index < type.members.size() && !leadsOn(ir::partPath(module_, walked, whole, index)); ++index) {
                number += counts_[type.members[index].index];
            }
            if (index == type.members.size()) {
                break;
            }
        } else {
            return walked == path && number < countIn(object) ? std::optional(number) : std::nullopt;
        }
        walked = ir::partPath(module_, walked, whole, index);
        whole = type.part(index);
    }
    return std::nullopt;
}

} // namespace phiscope::eval
