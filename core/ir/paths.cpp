#include "core/ir/paths.h"

#include <fmt/format.h>

namespace phiscope::ir {

std::string partPath(const Module& module, std::string_view path, TypeId whole, std::uint32_t index) {
    const Type& type = module.types[whole];
    if (type.kind == TypeKind::Vector && index < 4) {
        return fmt::format("{}.{}", path, "xyzw"[index]);
    }
    if (type.kind != TypeKind::Struct) {
        return fmt::format("{}[{}]", path, index);
    }
    const std::string_view member = index < type.memberInfo.size() ? std::string_view(type.memberInfo[index].name) : "";
    const std::string_view dot = path.empty() ? "" : ".";
    return member.empty() ? fmt::format("{}{}m{}", path, dot, index) : fmt::format("{}{}{}", path, dot, member);
}

std::vector<std::string> leafPaths(const Module& module, std::string_view path, TypeId type) {
    std::vector<std::string> paths;
    for (const Types::Leaf& leaf : module.types.leavesOf(type)) {
        std::string text(path);
        TypeId whole = type;
        for (const spirv::Word index : leaf.path) {
            text = partPath(module, text, whole, index);
            whole = module.types[whole].part(index);
        }
        paths.push_back(std::move(text));
    }
    return paths;
}

} // namespace phiscope::ir
