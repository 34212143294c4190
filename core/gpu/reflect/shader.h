#pragma once

#include "core/gpu/reflect/interface.h"
#include "core/spirv/module.h"

#include <memory>

namespace phiscope::gpu {

/// Names an entry point in every build of a module. Two of them can share a name.
struct EntryChoice {
    /// Empty takes any.
    std::string name;
    std::optional<Stage> stage;

    bool operator==(const EntryChoice&) const = default;
};

/// An entry point of a module that is valid for Vulkan, with its interface. Cheap to copy, and never changed.
class Shader {
public:
    /// What the emitter wrote is well formed even where Vulkan would refuse it, which is all that planning and the
    /// interpreter need. A device still validates whatever it is given.
    enum class Origin : std::uint8_t { Unknown, Emitter };

    /// Takes the first entry point that fits and can be previewed. Throws CannotRun.
    explicit Shader(std::span<const spirv::Word> words, const EntryChoice& choice = {},
                    Origin origin = Origin::Unknown);

    [[nodiscard]] const spirv::Module& module() const { return *module_; }
    [[nodiscard]] const spirv::EntryPoint& entry() const { return *entry_; }
    [[nodiscard]] const Interface& interface() const { return *interface_; }
    [[nodiscard]] Stage stage() const { return interface_->stage; }
    [[nodiscard]] EntryChoice choice() const { return {entry_->name, stage()}; }

    /// This shader with the inputs and outputs of another added to its interface, so that a plan made from it serves
    /// both. It is only fit for `makePlan`.
    [[nodiscard]] Shader alsoFeeding(const Shader& other) const;

private:
    std::shared_ptr<const spirv::Module> module_;
    const spirv::EntryPoint* entry_;
    std::shared_ptr<const Interface> interface_;
};

/// The vertex, fragment and compute entry points with this name, or with any if it is empty.
/// With none, throws CannotRun saying what the module has instead.
std::vector<EntryChoice> previewableEntries(const spirv::Module& module, std::string_view name = {});

/// The entry point of another module that has the same stage, and if it can be had the same name.
EntryChoice counterpartOf(const EntryChoice& entry, const spirv::Module& module);

/// Of those, the one that makes the best picture: a fragment shader if there is one.
EntryChoice mostVisualEntry(const spirv::Module& module, std::string_view name = {});

} // namespace phiscope::gpu
