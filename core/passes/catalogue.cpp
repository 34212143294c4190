#include "core/passes/catalogue.h"

#include "core/base/diagnostic.h"
#include "core/passes/context.h"
#include "core/passes/further_passes.h"

#include <algorithm>
#include <array>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace phiscope::passes {
namespace {

constexpr std::string_view clearingPass = "dce";

bool isNameCharacter(char character) {
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
           (character >= '0' && character <= '9') || character == '-' || character == '_';
}

void checkOwnPass(const Definition& pass, std::span<const Definition> earlier) {
    constexpr auto reserved =
        std::to_array<std::string_view>({"all", "none", "read", "structure", "translate", "resolve", "backend"});
    if (pass.name.empty() || !std::ranges::all_of(pass.name, isNameCharacter)) {
        throw Error(fmt::format("a pass cannot be called '{}': use letters, digits, '-' and '_'", pass.name));
    }
    if (std::ranges::count(reserved, pass.name) > 0 || std::ranges::count(earlier, pass.name, &Definition::name) > 0) {
        throw Error(fmt::format("a pass cannot be called '{}': that name is taken", pass.name));
    }
    if (!pass.run) {
        throw Error(fmt::format("the pass '{}' has no function to run", pass.name));
    }
}

std::vector<Definition> definitionsOf(std::span<const Pass> passes) {
    std::vector<Definition> definitions;
    for (const Pass& pass : passes) {
        definitions.push_back({std::string(pass.name), std::string(pass.help),
                               [run = pass.run](Context& context) { run(context.builder(), context.recorder()); }});
    }
    return definitions;
}

std::span<const Definition> builtInDefinitions() {
    static const std::vector<Definition> definitions = definitionsOf(fullPassTable());
    return definitions;
}

} // namespace

Catalogue::Catalogue(std::span<const Definition> own) : all_(definitionsOf(passTable())) {
    for (const Definition& pass : own) {
        checkOwnPass(pass, all_);
        all_.insert(std::ranges::find(all_, clearingPass, &Definition::name), pass);
        own_.push_back(pass.name);
    }
}

std::vector<std::string> Catalogue::names() const {
    std::vector<std::string> builtIn;
    std::ranges::transform(builtInDefinitions(), std::back_inserter(builtIn), &Definition::name);
    return withOwn(std::move(builtIn));
}

const Definition& Catalogue::find(std::string_view name) const {
    // An own pass may be called `licm`, say, and then takes the place of the one that is built in.
    for (const std::span<const Definition> among : {all(), builtInDefinitions()}) {
        if (const auto found = std::ranges::find(among, name, &Definition::name); found != among.end()) {
            return *found;
        }
    }
    throw Error(fmt::format("there is no pass called '{}'; there are {}, and the lists 'all', 'full' and 'none'", name,
                            fmt::join(names(), ", ")));
}

bool Catalogue::isOwn(std::string_view name) const {
    return std::ranges::count(own_, name) > 0;
}

std::vector<std::string> Catalogue::parseList(std::string_view list) const {
    std::vector<std::string> listed;
    constexpr std::string_view separators = ", ";
    for (std::size_t start = list.find_first_not_of(separators); start != std::string_view::npos;) {
        const std::size_t end = list.find_first_of(separators, start);
        const std::string_view name = list.substr(start, end - start);
        if (name == "all") {
            std::ranges::transform(all_, std::back_inserter(listed), &Definition::name);
        } else if (name == "full" && !isOwn(name)) {
            std::ranges::copy(names(), std::back_inserter(listed));
        } else if (name != "none") {
            listed.push_back(find(name).name);
        }
        start = list.find_first_not_of(separators, end);
    }
    return listed;
}

std::vector<std::string> Catalogue::withOwn(std::vector<std::string> names) const {
    const bool endsByClearing = !names.empty() && names.back() == clearingPass;
    for (const std::string& name : own_) {
        if (std::ranges::count(names, name) == 0) {
            names.insert(endsByClearing ? names.end() - 1 : names.end(), name);
        }
    }
    return names;
}

std::vector<std::string> Catalogue::withoutOwn(std::vector<std::string> names) const {
    std::erase_if(names, [this](const std::string& name) { return isOwn(name); });
    return names;
}

} // namespace phiscope::passes
