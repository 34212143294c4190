// Holds what the interpreter wrote against what the device did.

#include "core/gpu/replay/interpreted.h"
#include "core/gpu/replay/replay.h"
#include "core/gpu/verdict/results.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

namespace phiscope::gpu {
namespace {

using ByteView = std::span<const std::uint8_t>;

Agreement agreementOf(Scalar scalar, ByteView ours, ByteView theirs) {
    if (agree(scalar, ours, theirs)) {
        return Agreement::Same;
    }
    const double a = readScalar(scalar, ours);
    const double b = readScalar(scalar, theirs);
    const bool isNear =
        scalar.isReal() && std::isfinite(b) && std::abs(a - b) <= nearTolerance * std::max(1.0, std::abs(b));
    return isNear ? Agreement::Near : Agreement::Differs;
}

/// A scalar, vector or matrix, a component at a time.
class Components {
public:
    explicit Components(Scalar scalar) : scalar_(scalar) {}

    void add(ByteView ours, ByteView theirs) {
        worst_ = std::max(worst_, agreementOf(scalar_, ours, theirs));
        ours_.push_back(scalarText(scalar_, ours));
        theirs_.push_back(scalarText(scalar_, theirs));
    }

    void add(double ours, double theirs) {
        std::array<std::array<std::uint8_t, sizeof(double)>, 2> bytes{};
        writeScalar(scalar_, ours, bytes[0]);
        writeScalar(scalar_, theirs, bytes[1]);
        add(bytes[0], bytes[1]);
    }

    [[nodiscard]] Check finish(std::string name) const {
        const auto text = [](const std::vector<std::string>& parts) {
            return parts.size() == 1 ? parts[0] : fmt::format("({})", fmt::join(parts, ", "));
        };
        return {std::move(name), text(ours_), text(theirs_), worst_};
    }

private:
    Scalar scalar_;
    std::vector<std::string> ours_;
    std::vector<std::string> theirs_;
    Agreement worst_ = Agreement::Same;
};

void addCheck(Replay& replay, Check check) {
    ++replay.counts[static_cast<std::size_t>(check.agreement)];
    const auto place = std::ranges::upper_bound(replay.checks, check.agreement, std::greater(), &Check::agreement);
    replay.checks.insert(place, std::move(check));
    replay.checks.resize(std::min(replay.checks.size(), Replay::maxChecks));
}

template <typename Key>
Texel outputAt(const std::map<Key, eval::Numbers>& outputs, Key key, Scalar scalar) {
    return numbersOfOutput(outputs.contains(key) ? outputs.at(key) : eval::Numbers(), scalar);
}

Check checkTexel(std::string name, const Output& output, Format format, const Texel& ours, const Texel& theirs) {
    Components components(format.scalar.isInteger() ? Scalar{format.scalar.numeric, 32} : Scalar());
    for (unsigned channel = 0; channel < format.channels; ++channel) {
        if ((output.channels >> channel & 1U) != 0) {
            components.add(ours[channel], theirs[channel]);
        }
    }
    Check check = components.finish(std::move(name));
    if (output.tone == Tone::Colour && (output.channels & 7U) == 7) {
        check.colours = {ours, theirs};
    }
    return check;
}

Texel deviceTexel(const ReplayRequest& request, const Output& output, std::size_t index) {
    const Format format = request.plan.job.images[output.index].format;
    return readTexel(format, std::span(bytesOf(output, request.outcome)).subspan(index * format.size()));
}

void checkPixel(const ReplayRequest& request, const eval::Outcome& interpreted, Replay& replay) {
    const Job& job = request.plan.job;
    const Draw& draw = job.draw.value();
    const std::size_t pixel = std::size_t{request.pick.y} * job.images[draw.depthImage].extent.width + request.pick.x;
    // With early tests, the depth is stored before the shader runs.
    const bool testsEarly = std::ranges::any_of(request.module.entryPoints, [&](const ir::EntryPoint& entry) {
        return entry.name == request.shader.entry().name &&
               entry.findMode(spv::ExecutionMode::EarlyFragmentTests) != nullptr;
    });
    for (const Output& output : request.plan.outputs) {
        const auto target = std::ranges::find(draw.targets, output.index, &Target::image);
        const bool isWrittenDepth =
            output.index == draw.depthImage && request.shader.interface().writesDepth && !testsEarly;
        if (!output.isImage || (target == draw.targets.end() && !isWrittenDepth)) {
            continue;
        }
        // A device may leave anything in a target whose output the shader never touches.
        if (!isWrittenDepth && !interpreted.discarded && !interpreted.outputs.locations.contains(target->location)) {
            continue;
        }
        const Format format = job.images[output.index].format;
        Texel ours = isWrittenDepth ? outputAt(interpreted.outputs.builtIns, spv::BuiltIn::FragDepth, format.scalar)
                                    : outputAt(interpreted.outputs.locations, target->location, format.scalar);
        ours[0] = isWrittenDepth ? std::clamp(ours[0], 0.0, 1.0) : ours[0];
        Check check = checkTexel(output.name, output, format, ours, deviceTexel(request, output, pixel));
        // The far plane is what the depth is cleared to, so there a fragment leaves no trace.
        const bool isDrawn = !describePixel(request.plan, output, request.outcome, pixel).empty();
        const auto mask = interpreted.outputs.builtIns.find(spv::BuiltIn::SampleMask);
        const bool isDropped =
            interpreted.discarded || (mask != interpreted.outputs.builtIns.end() && (mask->second.bits[0] & 1U) == 0);
        if (isDropped || (!isDrawn && !isWrittenDepth)) {
            check = {output.name, isDropped ? "discarded" : check.interpreted, isDrawn ? check.onDevice : "not drawn",
                     isDropped && !isDrawn ? Agreement::Same : Agreement::Differs};
        }
        addCheck(replay, std::move(check));
    }
}

void checkVertex(const ReplayRequest& request, const eval::Varyings& outputs, Replay& replay) {
    const Plan& plan = request.plan;
    for (std::size_t at = 0; at < plan.captured.size(); ++at) {
        const Varying& varying = plan.captured[at];
        const bool isPosition = varying.location == Varying::firstBuiltIn;
        if (varying.isBuiltIn() && !isPosition) {
            continue;
        }
        // The captured vertices are the last output, with a field for each varying.
        const Output& table = plan.outputs.back();
        const Field& field = table.layout.fields[at];
        const ByteView row =
            ByteView(bytesOf(table, request.outcome)).subspan(std::size_t{request.pick.x} * table.stride);
        const Texel ours = isPosition ? outputAt(outputs.builtIns, spv::BuiltIn::Position, varying.scalar)
                                      : outputAt(outputs.locations, varying.location, varying.scalar);
        Components components(field.scalar);
        for (std::uint32_t lane = 0; lane < varying.count && varying.component + lane < ours.size(); ++lane) {
            components.add(ours[varying.component + lane], readScalar(field.scalar, row.subspan(field.offsetOf(lane))));
        }
        addCheck(replay, components.finish(varying.name));
    }
}

/// With other workgroups about, only what this one changed can be held against the device.
bool isOnlyWorkgroup(const ReplayRequest& request) {
    return request.plan.job.groups.count() == 1;
}

void checkBuffer(const ReplayRequest& request, const Output& output, ByteView before, ByteView after, Replay& replay) {
    const ByteView initial = request.plan.job.buffers[output.index].bytes;
    const ByteView device = bytesOf(output, request.outcome);
    const bool isAlone = isOnlyWorkgroup(request);
    const Contents contents = contentsOf(request.plan, output);
    std::size_t index = 0;
    for (const Series& series : contents.series()) {
        for (std::size_t element = 0; element < series.count; ++element) {
            for (const Field& field : series.element) {
                const auto number = [&](ByteView bytes, std::uint32_t component) {
                    return bytes.subspan(series.offset + element * series.stride + field.offsetOf(component),
                                         field.scalar.size());
                };
                bool changed = false;
                for (std::uint32_t at = 0; at < field.count() && !changed; ++at) {
                    changed = !std::ranges::equal(number(before, at), number(after, at)) ||
                              (isAlone && !std::ranges::equal(number(initial, at), number(device, at)));
                }
                if (changed && field.scalar.numeric != Numeric::Address) {
                    Components components(field.scalar);
                    for (std::uint32_t at = 0; at < field.count(); ++at) {
                        components.add(number(after, at), number(device, at));
                    }
                    addCheck(replay,
                             components.finish((output.rows > 1 ? output.name : "") + contents.fieldAt(index).path));
                }
                ++index;
            }
        }
    }
}

void checkImage(const ReplayRequest& request, const Output& output, const eval::Texture& before,
                const eval::Texture& after, Replay& replay) {
    const Format format = request.plan.job.images[output.index].format;
    const std::size_t onDevice = bytesOf(output, request.outcome).size() / format.size();
    for (std::size_t at = 0; at < std::min(after.texels.size(), onDevice); ++at) {
        if (after.texels[at] == before.texels[at]) {
            continue;
        }
        // The interpreter keeps 32 bits a channel, where the image rounds and clamps.
        Bytes stored;
        appendTexel(format, numbersOfTexel(after.texels[at], format.scalar), stored);
        addCheck(replay, checkTexel(fmt::format("{}({}, {})", output.name, at % after.width, at / after.width), output,
                                    format, readTexel(format, stored), deviceTexel(request, output, at)));
    }
}

} // namespace

void checkOutputs(const ReplayRequest& request, const eval::Outcome& interpreted, Replay& replay) {
    if (request.shader.stage() == Stage::Fragment) {
        checkPixel(request, interpreted, replay);
    } else {
        checkVertex(request, interpreted.outputs, replay);
    }
}

void checkMemory(const ReplayRequest& request, const eval::Resources& before, const eval::Resources& after,
                 Replay& replay) {
    const Plan& plan = request.plan;
    for (const Output& output : plan.outputs) {
        if (!output.isImage && output.index < after.addressed.size()) {
            checkBuffer(request, output, before.addressed[output.index], after.addressed[output.index], replay);
        }
        for (const auto& [key, slot] : plan.boundAt) {
            const Words& bound = std::ranges::find(plan.job.bindings, slot, &Binding::slot)->resources;
            const auto element = std::ranges::find(bound, output.index);
            const eval::Slot own{key.slot.set, key.slot.binding, static_cast<std::uint32_t>(element - bound.begin())};
            if (element == bound.end()) {
                continue;
            }
            if (!output.isImage && key.kind == DescriptorKind::StorageBuffer) {
                checkBuffer(request, output, before.buffers.at(own), after.buffers.at(own), replay);
            } else if (output.isImage && key.kind == DescriptorKind::StorageImage && after.textures.contains(own)) {
                checkImage(request, output, before.textures.at(own), after.textures.at(own), replay);
            }
        }
    }
}

} // namespace phiscope::gpu
