#include "core/gpu/inputs/guess.h"
#include "core/gpu/patch/pass_through.h"
#include "core/gpu/patch/recorder.h"
#include "core/gpu/plan/plan_parts.h"

#include <fmt/format.h>

#include <bit>

namespace phiscope::gpu {
namespace {

using scene::Mesh;
using scene::Role;

// Every device has this many.
constexpr std::size_t portableTargets = 4;
constexpr std::size_t unsharedAttributes = 12;

std::vector<Varying> withoutBuiltIns(std::vector<Varying> varyings) {
    std::erase_if(varyings, [](const Varying& varying) { return varying.isBuiltIn(); });
    return varyings;
}

InputKey keyOf(const Varying& varying) {
    return {InputKind::Attribute, {}, varying.location * 4 + varying.component};
}

Mesh guessMesh(Stage stage, std::span<const Varying> varyings, std::span<const Role> roles) {
    if (stage == Stage::Fragment) {
        return std::ranges::count(roles, Role::Normal) + std::ranges::count(roles, Role::ToEye) > 0 ? Mesh::Sphere
                                                                                                    : Mesh::Quad;
    }
    // With no attributes it makes its vertices from their index, most often three of them.
    if (varyings.empty()) {
        return Mesh::Triangle;
    }
    const auto position = std::ranges::find(roles, Role::Position);
    return position != roles.end() && varyings[position - roles.begin()].count > 2 ? Mesh::Sphere : Mesh::Quad;
}

class DrawPlanner {
public:
    DrawPlanner(const Inputs& inputs, Plan& plan) : inputs_(inputs), plan_(plan), job_(plan.job) {}

    void planFragment(const Shader& shader) {
        const std::vector<Varying> varyings = withoutBuiltIns(shader.interface().inputs);
        draw_.locationCount = varyings.empty() ? 0 : varyings.back().location + 1;
        if (inputs_.vertexShader) {
            pair(*inputs_.vertexShader, shader);
        } else {
            generateVertexStage(varyings);
        }
        for (const Varying& output : withoutBuiltIns(shader.interface().outputs)) {
            addTarget(output, output.scalar.isInteger() ? Tone::Ranged : Tone::Colour);
        }
        finish(shader.interface().writesDepth || pictures_.empty());
    }

    void planVertex(const Shader& shader) {
        feed(shader);
        std::vector<Varying> shown = withoutBuiltIns(shader.interface().outputs);
        draw_.locationCount = shown.empty() ? 0 : shown.back().location + 1;
        std::erase_if(shown, [](const Varying& output) { return output.scalar != Scalar(); });
        shown.resize(std::min(shown.size(), portableTargets));
        job_.programs.push_back(fragmentStageFor(shown));
        const std::vector<Role> roles = guessRoles(Stage::Fragment, shown);
        for (std::uint32_t at = 0; at < shown.size(); ++at) {
            shown[at].location = at;
            shown[at].component = 0;
            const Role role = roles[at];
            addTarget(shown[at], role == Role::Colour || role == Role::Uv ? Tone::Colour
                                 : role <= Role::Bitangent                ? Tone::Signed
                                                                          : Tone::Ranged);
        }
        finish(true);
        addCapture(shader.interface().outputs);
    }

private:
    [[nodiscard]] scene::Matrix toClip() const {
        if (plan_.mesh == Mesh::Sphere) {
            const double aspect = static_cast<double>(inputs_.size.width) / inputs_.size.height;
            return scene::multiply(scene::projection(aspect), scene::view(scene::eye));
        }
        return {{{1, 0, 0, 0}, {0, -1, 0, 0}, {0, 0, 0, 0}, {0, 0, 0.5, 1}}};
    }

    /// Also settles the mesh.
    std::vector<Role> chooseRoles(Stage stage, std::span<const Varying> varyings) {
        std::vector<Role> roles = guessRoles(stage, varyings);
        for (std::size_t at = 0; at < varyings.size(); ++at) {
            const Varying& varying = varyings[at];
            const auto edit = inputs_.values.find(keyOf(varying));
            if (edit != inputs_.values.end()) {
                roles[at] = static_cast<Role>(static_cast<std::size_t>(edit->second.at(0)) % scene::roleCount);
            }
            plan_.guesses.push_back({.key = keyOf(varying),
                                     .group = stage == Stage::Vertex ? "attributes" : "varyings",
                                     .name = varying.name,
                                     .type = typeName(varying.scalar, varying.count),
                                     .meaning = std::string(scene::roleName(roles[at])),
                                     .value = {static_cast<double>(roles[at])},
                                     .edited = edit != inputs_.values.end()});
        }
        plan_.mesh = inputs_.mesh.value_or(guessMesh(stage, varyings, roles));
        toClip_ = toClip();
        return roles;
    }

    [[nodiscard]] Texel valueOf(const Varying& varying, Role role, const scene::Vertex& vertex) const {
        Texel value = scene::attribute(role, vertex, toClip_);
        const Variation& variation = inputs_.variation;
        for (std::size_t at = 0; at < value.size() && variation.seed != 0 && role != Role::Position; ++at) {
            const double moved = vary(0, varying.scalar, keyOf(varying).seed() * 16 + at, variation);
            // A real stays a gradient, centred on the constant, so that both sides of a comparison are drawn.
            value[at] = varying.scalar.isInteger() ? moved : moved + 2 * value[at] - 1;
        }
        std::ranges::transform(value, value.begin(), [&](double part) { return withinChoices(part, varying.choices); });
        return value;
    }

    template <class ValueOf>
    void addAttribute(std::uint32_t location, Format format, ValueOf valueOf) {
        Buffer buffer;
        for (const scene::Vertex& vertex : scene::vertices(*plan_.mesh)) {
            appendTexel(format, valueOf(vertex), buffer.bytes);
        }
        draw_.attributes.push_back({location, format, add(job_.buffers, std::move(buffer))});
    }

    void generateVertexStage(std::span<const Varying> varyings) {
        const std::vector<Role> roles = chooseRoles(Stage::Fragment, varyings);
        addAttribute(0, {}, [&](const scene::Vertex& vertex) { return scene::transform(toClip_, vertex.position); });
        std::map<std::pair<Role, Numeric>, std::uint32_t> attributeOfRole;
        std::vector<std::uint32_t> attributes;
        for (std::size_t at = 0; at < varyings.size(); ++at) {
            // A stage can have more inputs than a device has attributes, so the later ones share by role.
            std::uint32_t& attribute = attributeOfRole[{roles[at], varyings[at].scalar.numeric}];
            if (attribute == 0 || draw_.attributes.size() < unsharedAttributes || varyings[at].choices != 0) {
                attribute = static_cast<std::uint32_t>(draw_.attributes.size());
                addAttribute(attribute, {recorded(varyings[at].scalar), 4},
                             [&](const scene::Vertex& vertex) { return valueOf(varyings[at], roles[at], vertex); });
            }
            attributes.push_back(attribute);
        }
        job_.programs.push_back(vertexStageFor(varyings, attributes));
        draw_.cullsBackFaces = true;
    }

    /// Gives a real vertex shader its attributes. Those that share a location share a stream.
    void feed(const Shader& shader) {
        const std::vector<Varying> varyings = withoutBuiltIns(shader.interface().inputs);
        const std::vector<Role> roles = chooseRoles(Stage::Vertex, varyings);
        for (std::size_t first = 0, end = 0; first < varyings.size(); first = end) {
            const Varying& head = varyings[first];
            while (end < varyings.size() && varyings[end].location == head.location) {
                ++end;
            }
            const bool wide = head.scalar.bits == 64;
            const Format format{wide ? head.scalar : recorded(head.scalar),
                                static_cast<std::uint8_t>(wide && head.count <= 2 ? 2 : 4)};
            addAttribute(head.location, format, [&](const scene::Vertex& vertex) {
                Texel packed{};
                for (std::size_t at = first; at < end; ++at) {
                    const Texel value = valueOf(varyings[at], roles[at], vertex);
                    const std::uint32_t start = varyings[at].component / (wide ? 2 : 1);
                    std::copy_n(value.begin(), std::min(varyings[at].count, 4 - start), packed.begin() + start);
                }
                return packed;
            });
        }
    }

    void pair(const Shader& vertexShader, const Shader& fragmentShader) {
        if (const auto fault = pairingFault(vertexShader, fragmentShader)) {
            throw CannotRun(*fault);
        }
        feed(vertexShader);
        Patch patch(vertexShader.module(), vertexShader.entry());
        rebind(plan_, vertexShader, patch);
        relocateOutputs(vertexShader, fragmentShader, patch);
        job_.programs.push_back({Stage::Vertex, patch.finish(), vertexShader.entry().name});
    }

    void addTarget(const Varying& output, Tone tone) {
        const std::uint32_t channels = ((1U << output.count) - 1) << output.component;
        if (!draw_.targets.empty() && draw_.targets.back().location == output.location) {
            pictures_.back().channels = draw_.targets.back().channels |= channels;
            pictures_.back().name += ", " + output.name;
            return;
        }
        const std::uint32_t image = add(job_.images, Image{.format = {recorded(output.scalar), 4},
                                                           .extent = inputs_.size,
                                                           .clearBits = unwrittenBits,
                                                           .readBack = true});
        draw_.targets.push_back({output.location, image, channels});
        pictures_.push_back({output.name, true, image, tone, channels});
    }

    void finish(bool showDepth) {
        draw_.vertexCount = static_cast<std::uint32_t>(scene::vertices(*plan_.mesh).size());
        draw_.depthImage = add(job_.images, Image{.format = {{Numeric::Depth, 32}, 1},
                                                  .extent = inputs_.size,
                                                  .clearBits = std::bit_cast<std::uint32_t>(1.0F),
                                                  .readBack = showDepth});
        if (showDepth) {
            pictures_.push_back({"depth", true, draw_.depthImage, Tone::Ranged, 1});
        }
        plan_.outputs.insert(plan_.outputs.begin(), pictures_.begin(), pictures_.end());
        job_.draw = draw_;
    }

    void addCapture(const std::vector<Varying>& outputs) {
        if (outputs.empty()) {
            return;
        }
        Layout layout;
        for (const Varying& output : outputs) {
            layout.fields.push_back({.path = output.name,
                                     .scalar = recorded(output.scalar),
                                     .rows = output.count,
                                     .offset = layout.size,
                                     .rowStride = 4});
            layout.size += output.count * 4;
        }
        plan_.captured = outputs;
        plan_.captureSlot = addRecordBuffer(job_, std::size_t{layout.size} / 4 * draw_.vertexCount);
        plan_.outputs.push_back({.name = "vertices",
                                 .index = static_cast<std::uint32_t>(job_.buffers.size() - 1),
                                 .layout = layout,
                                 .rows = draw_.vertexCount,
                                 .stride = layout.size});
    }

    const Inputs& inputs_;
    Plan& plan_;
    Job& job_;
    Draw draw_;
    scene::Matrix toClip_{};
    std::vector<Output> pictures_;
};

} // namespace

void planDraw(const Shader& shader, const Inputs& inputs, Plan& plan) {
    DrawPlanner planner(inputs, plan);
    if (shader.stage() == Stage::Vertex) {
        planner.planVertex(shader);
    } else {
        planner.planFragment(shader);
    }
}

} // namespace phiscope::gpu
