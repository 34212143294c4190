#include "core/gpu/reflect/shader.h"

#include "core/gpu/job/admission.h"
#include "core/gpu/reflect/layout.h"
#include "core/gpu/reflect/reflect.h"
#include "core/spirv/listing.h"
#include "core/spirv/program_kind.h"

#include <fmt/format.h>

namespace phiscope::gpu {
namespace {

const spirv::EntryPoint& choose(const spirv::Module& module, const EntryChoice& choice) {
    const Stage stage = choice.stage.value_or(previewableEntries(module, choice.name).front().stage.value());
    for (const spirv::EntryPoint& entry : module.entryPoints()) {
        if (stageOf(entry.model) == stage && (choice.name.empty() || entry.name == choice.name)) {
            return entry;
        }
    }
    throw CannotRun(fmt::format("it has no {} entry point", stageName(stage)));
}

void addVaryings(std::vector<Varying>& into, const std::vector<Varying>& others) {
    const auto place = [](const Varying& varying) { return std::pair(varying.location, varying.component); };
    for (const Varying& other : others) {
        const auto same = std::ranges::find(into, place(other), place);
        if (same == into.end()) {
            into.push_back(other);
        } else if (same->scalar != other.scalar) {
            throw CannotRun(fmt::format("{} is a {} in one and a {} in the other", same->name,
                                        typeName(same->scalar, same->count), typeName(other.scalar, other.count)));
        } else {
            same->count = std::max(same->count, other.count);
        }
    }
    std::ranges::stable_sort(into, {}, place);
}

} // namespace

Shader::Shader(std::span<const spirv::Word> words, const EntryChoice& choice, Origin origin)
    : module_(spirv::asToolsTakeIt(std::make_shared<spirv::Module>(Words(words.begin(), words.end())))),
      entry_(&choose(*module_, choice)) {
    if (origin == Origin::Unknown) {
        requireVulkanValid(*module_);
    }
    interface_ = std::make_shared<Interface>(reflect(module_, *entry_));
}

Shader Shader::alsoFeeding(const Shader& other) const {
    if (other.stage() != stage()) {
        throw CannotRun(
            fmt::format("one is a {} shader and the other a {} shader", stageName(stage()), stageName(other.stage())));
    }
    Interface both = interface();
    Interface added = other.interface();
    shiftPointees(added, static_cast<std::uint32_t>(both.pointees.size()));
    both.pointees.insert(both.pointees.end(), added.pointees.begin(), added.pointees.end());
    // Planning merges the resources that share a key.
    both.resources.insert(both.resources.end(), added.resources.begin(), added.resources.end());
    if (added.pushConstants) {
        both.pushConstants = both.pushConstants.value_or(Layout());
        mergeLayout(*both.pushConstants, *added.pushConstants);
    }
    addVaryings(both.inputs, added.inputs);
    addVaryings(both.outputs, added.outputs);
    both.knowsItsWorkgroup |= added.knowsItsWorkgroup;
    both.fetchesTexels |= added.fetchesTexels;
    both.writesDepth |= added.writesDepth;
    both.servesTwo = true;
    Shader widened = *this;
    widened.interface_ = std::make_shared<Interface>(std::move(both));
    return widened;
}

std::vector<EntryChoice> previewableEntries(const spirv::Module& module, std::string_view name) {
    std::vector<EntryChoice> entries;
    const spirv::EntryPoint* other = nullptr;
    for (const spirv::EntryPoint& entry : module.entryPoints()) {
        if (!name.empty() && entry.name != name) {
            continue;
        }
        if (const auto stage = stageOf(entry.model)) {
            entries.push_back({entry.name, stage});
        } else if (other == nullptr) {
            other = &entry;
        }
    }
    if (!entries.empty()) {
        return entries;
    }
    if (other != nullptr) {
        throw CannotRun(fmt::format("only vertex, fragment and compute shaders can run, and its stage is {}",
                                    spirv::Listing(module).operandTexts(other->instruction).at(0)));
    }
    throw CannotRun(name.empty() ? "it has no entry point" : fmt::format("it has no entry point named {}", name));
}

EntryChoice counterpartOf(const EntryChoice& entry, const spirv::Module& module) {
    const std::vector<EntryChoice> entries = previewableEntries(module);
    if (std::ranges::count(entries, entry.stage, &EntryChoice::stage) == 0 && entry.stage) {
        throw CannotRun(fmt::format("only one of the two has a {} shader", stageName(*entry.stage)));
    }
    return {std::ranges::count(entries, entry) > 0 ? entry.name : "", entry.stage};
}

EntryChoice mostVisualEntry(const spirv::Module& module, std::string_view name) {
    const std::vector<EntryChoice> entries = previewableEntries(module, name);
    const auto fragment = std::ranges::find(entries, Stage::Fragment, &EntryChoice::stage);
    return fragment != entries.end() ? *fragment : entries.front();
}

} // namespace phiscope::gpu
