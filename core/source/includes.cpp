#include "core/source/includes.h"

#include <algorithm>
#include <filesystem>
#include <fmt/format.h>

namespace phiscope::source {
namespace {

std::vector<std::string> namesIncludedBy(std::string_view text) {
    std::vector<std::string> names;
    if (text.find("include") == std::string_view::npos) {
        return names;
    }
    for (const Directive& directive : directivesIn(text)) {
        if (const std::string_view name = includedName(directive); !name.empty()) {
            names.emplace_back(name);
        }
    }
    return names;
}

std::optional<IncludedFile> searchInclude(const std::string& includer, std::string name, const Job& job,
                                          const IncludeReader& read) {
    // Shaders written on Windows name their folders this way.
    std::ranges::replace(name, '\\', '/');
    std::vector<std::filesystem::path> folders{std::filesystem::path(includer).parent_path()};
    folders.insert(folders.end(), job.options.includeFolders.begin(), job.options.includeFolders.end());
    for (const std::filesystem::path& folder : folders) {
        if (auto file = read(folder / name)) {
            return file;
        }
    }
    const bool mayLackExtension =
        job.language == Language::Glsl && !name.ends_with(".glsl") && !std::filesystem::path(name).has_extension();
    return mayLackExtension ? searchInclude(includer, name + ".glsl", job, read) : std::nullopt;
}

} // namespace

std::string_view includedName(const Directive& directive) {
    if (directive[0] != "include" || directive[0].end() > directive.line.end()) {
        return {};
    }
    std::string_view rest(directive[0].end(), directive.line.end());
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t"), rest.size()));
    if (rest.find_first_of("\"<'") == 0) {
        return rest.substr(1, rest.find_first_of("\">'", 1) - 1);
    }
    return rest.substr(0, rest.find_first_of("; \t"));
}

void gatherIncludes(Job& job, const IncludeReader& read) {
    std::vector<std::pair<std::string, std::string_view>> waiting(job.includes.texts.begin(), job.includes.texts.end());
    waiting.emplace_back(job.fileName, job.text);
    while (read && !waiting.empty()) {
        const auto [includer, text] = std::move(waiting.back());
        waiting.pop_back();
        for (const std::string& name : namesIncludedBy(text)) {
            std::optional<IncludedFile> file = searchInclude(includer, name, job, read);
            if (!file) {
                continue;
            }
            job.includes.names[{includer, name}] = file->name;
            if (const auto [kept, isNew] = job.includes.texts.try_emplace(file->name, std::move(file->text)); isNew) {
                waiting.emplace_back(kept->first, kept->second);
            }
            if (job.includes.texts.size() > maxIncludes) {
                throw Error(fmt::format("the shader includes more files than the limit of {}", maxIncludes), 1);
            }
        }
    }
}

} // namespace phiscope::source
