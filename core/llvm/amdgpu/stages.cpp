// How each stage gets its inputs and passes on its outputs.

#include "core/llvm/amdgpu/amdgpu.h"

#include <fmt/format.h>

#include <algorithm>

namespace phiscope::llvm {
namespace {

using spv::BuiltIn;
using spv::ExecutionModel;

constexpr std::string_view axisNames = "xyzw";
constexpr std::uint32_t attributeSlots = 32;

// The targets of an export.
constexpr unsigned colourTargets = 8;
constexpr unsigned depthTarget = 8;
constexpr unsigned nullTarget = 9;
constexpr unsigned firstPositionTarget = 12;
constexpr unsigned primitiveTarget = 20;
constexpr unsigned firstParameterTarget = 32;

std::string withAxis(std::string_view name, std::uint32_t axis) {
    return fmt::format("{}.{}", name, axisNames[axis % axisNames.size()]);
}

/// From the word that an attribute or a vertex format gives, which is always 32 bits wide.
Value narrowed(const Value& word, Type type) {
    return resize(type.isFloat() ? word : asInteger(word), type);
}

} // namespace

Value AmdgpuTarget::input(const Varying& varying, const Interpolation& where) {
    const std::optional<BuiltIn> builtIn = varying.decorations.builtIn;
    if (builtIn == BuiltIn::ViewIndex || builtIn == BuiltIn::DeviceIndex || builtIn == BuiltIn::DrawIndex) {
        return scalarArgument(i32, builtIn == BuiltIn::DrawIndex ? "draw" : "view");
    }
    switch (stage_.model) {
    case ExecutionModel::Vertex: return vertexInput(varying);
    case ExecutionModel::Fragment:
        return builtIn ? fragmentBuiltIn(varying, where) : attribute(varying, *varying.decorations.location, where);
    default: return computeInput(varying);
    }
}

Value AmdgpuTarget::computeInput(const Varying& varying) {
    const std::uint32_t axis = std::min(varying.component, 2U);
    switch (stage_.exports() ? BuiltIn::Max : varying.decorations.builtIn.value_or(BuiltIn::Max)) {
    case BuiltIn::WorkgroupId: return scalarArgument(i32, withAxis("group", axis));
    case BuiltIn::NumWorkgroups: return scalarArgument(i32, withAxis("groups", axis));
    case BuiltIn::LocalInvocationId:
        if (stage_.workgroup[axis] == 1) {
            return writer.word(0);
        }
        if (generation() == Generation::Rdna2) {
            return writer.named(i32, withAxis("%local", axis));
        }
        return (writer.named(i32, "%local") >> (10 * axis)) & 0x3FF;
    default: throw NoLowering("the inputs of this stage have none");
    }
}

Value AmdgpuTarget::vertexInput(const Varying& varying) {
    const auto vertex = [&] { return writer.named(i32, "%vertex") + scalarArgument(i32, "first.vertex"); };
    if (varying.decorations.builtIn) {
        switch (*varying.decorations.builtIn) {
        case BuiltIn::VertexId:
        case BuiltIn::VertexIndex: return vertex();
        case BuiltIn::InstanceId: return writer.named(i32, "%instance");
        case BuiltIn::InstanceIndex: return writer.named(i32, "%instance") + scalarArgument(i32, "first.instance");
        case BuiltIn::BaseVertex: return scalarArgument(i32, "first.vertex");
        case BuiltIn::BaseInstance: return scalarArgument(i32, "first.instance");
        default: throw NoLowering("this built-in has none");
        }
    }
    const Value table = scalarArgument(tablePointer, "vertex.buffers");
    const Value buffer = descriptor(advance(table, writer.word(std::uint64_t{16} * *varying.decorations.location)), 4);
    const Value zero = writer.word(0);
    if (varying.type.bits == 64) {
        const Value offset = writer.word(std::uint64_t{4} * varying.component);
        return bitcast(writer.intrinsic(i32.times(2), "amdgcn.struct.buffer.load",
                                        {buffer, vertex(), offset, zero, zero}, {i32.times(2)}),
                       varying.type);
    }
    const Value all = writer.intrinsic(f32.times(4), "amdgcn.struct.buffer.load.format",
                                       {buffer, vertex(), zero, zero, zero}, {f32.times(4)});
    return narrowed(laneOf(all, varying.component), varying.type);
}

Value AmdgpuTarget::fragmentBuiltIn(const Varying& varying, const Interpolation& where) {
    const auto position = [&] { return writer.named(f32, withAxis("%position", varying.component)); };
    const Value ancillary = writer.named(i32, "%ancillary");
    switch (const BuiltIn builtIn = *varying.decorations.builtIn) {
    case BuiltIn::FragCoord: return varying.component == 3 ? writer.number(f32, 1) / position() : position();
    case BuiltIn::SamplePosition: return fract(position());
    case BuiltIn::FrontFacing: return compare("ne", writer.named(i32, "%face"), 0);
    case BuiltIn::SampleId: return (ancillary >> 8) & 0xF;
    case BuiltIn::Layer: return (ancillary >> 16) & 0x1FFF;
    case BuiltIn::SampleMask: return writer.named(i32, "%coverage");
    case BuiltIn::HelperInvocation: return isHelper();
    case BuiltIn::BaryCoordKHR:
    case BuiltIn::BaryCoordNoPerspKHR: {
        ir::Decorations decorations = varying.decorations;
        decorations.noPerspective = builtIn == BuiltIn::BaryCoordNoPerspKHR;
        const Values weights = barycentrics(decorations, where);
        return varying.component == 0 ? weights[0].like(1) - weights[0] - weights[1]
                                      : weights.at(varying.component - 1);
    }
    case BuiltIn::PrimitiveId:
    case BuiltIn::ViewportIndex:
    case BuiltIn::PointCoord:
    case BuiltIn::ClipDistance:
    case BuiltIn::CullDistance: {
        const auto next = static_cast<std::uint32_t>(attributeSlots - 1 - builtInSlots_.size() % attributeSlots);
        return attribute(varying, builtInSlots_.try_emplace({builtIn, varying.component / 4}, next).first->second,
                         where);
    }
    default: throw NoLowering("this built-in has none");
    }
}

Values AmdgpuTarget::barycentrics(const ir::Decorations& decorations, const Interpolation& where) {
    Values offset = where.offset;
    if (where.sample) {
        const Value place = advance(scalarArgument(tablePointer, "sample.places"), resize(*where.sample, i32) * 8);
        for (const Value& coordinate : lanesOf(loadAt(place, f32.times(2), 8))) {
            offset.push_back(coordinate - 0.5);
        }
    }
    std::string_view spot = "centre";
    if (offset.empty() && (where.atCentroid || decorations.centroid)) {
        spot = "centroid";
    } else if (offset.empty() && decorations.sample) {
        spot = "sample";
    }
    Values weights = lanesOf(
        writer.named(f32.times(2), fmt::format("%{}.{}", decorations.noPerspective ? "linear" : "perspective", spot)));
    for (Value& weight : weights) {
        const Value atCentre = weight;
        for (std::size_t axis = 0; axis < offset.size(); ++axis) {
            weight = weight + derivative(*this, atCentre, axis == 1, false) * resize(offset[axis], f32);
        }
    }
    return weights;
}

Value AmdgpuTarget::flatAttribute(std::uint32_t slot, std::uint32_t component, std::uint32_t vertex) {
    const Values place{writer.word(component), writer.word(slot), scalarArgument(i32, "primitives")};
    if (generation() == Generation::Rdna2) {
        // The instruction counts the second vertex first.
        return writer.intrinsic(f32, "amdgcn.interp.mov",
                                {writer.word((vertex + 2) % 3), place[0], place[1], place[2]});
    }
    const Value inQuad = asInteger(writer.intrinsic(f32, "amdgcn.lds.param.load", place));
    return inWholeQuads(bitcast(readQuad(inQuad, {vertex % 3, vertex % 3, vertex % 3, vertex % 3}), f32));
}

Value AmdgpuTarget::attribute(const Varying& varying, std::uint32_t slot, const Interpolation& where) {
    if (slot >= attributeSlots) {
        throw NoLowering(fmt::format("the chip has only {} locations", attributeSlots));
    }
    const ir::Decorations& decorations = varying.decorations;
    const std::uint32_t component = varying.component % 4;
    if (varying.type.bits == 64) {
        const Values words{asInteger(flatAttribute(slot, component, varying.vertex)),
                           asInteger(flatAttribute(slot, (component + 1) % 4, varying.vertex))};
        return fromWords(words, varying.type);
    }
    if (decorations.flat || decorations.perVertex || decorations.perPrimitive || !varying.type.isFloat()) {
        return narrowed(flatAttribute(slot, component, varying.vertex), varying.type);
    }
    const Values weights = barycentrics(decorations, where);
    const Values place{writer.word(component), writer.word(slot), scalarArgument(i32, "primitives")};
    if (generation() == Generation::Rdna2) {
        const Value half = writer.intrinsic(f32, "amdgcn.interp.p1", {weights[0], place[0], place[1], place[2]});
        return narrowed(writer.intrinsic(f32, "amdgcn.interp.p2", {half, weights[1], place[0], place[1], place[2]}),
                        varying.type);
    }
    const Value inQuad = writer.intrinsic(f32, "amdgcn.lds.param.load", place);
    const Value half = writer.intrinsic(f32, "amdgcn.interp.inreg.p10", {inQuad, weights[0], inQuad});
    return narrowed(writer.intrinsic(f32, "amdgcn.interp.inreg.p2", {inQuad, weights[1], half}), varying.type);
}

void AmdgpuTarget::discard(bool keepsHelping) {
    if (!isFragment()) {
        throw NoLowering("it is outside a fragment shader");
    }
    writer.intrinsic(none, keepsHelping ? "amdgcn.wqm.demote" : "amdgcn.kill", {writer.truth(false)});
}

Value AmdgpuTarget::isHelper() {
    if (!isFragment()) {
        throw NoLowering("it is outside a fragment shader");
    }
    return ~writer.intrinsic(i1, "amdgcn.live.mask", {});
}

void AmdgpuTarget::addToExport(std::map<unsigned, Export>& exports, unsigned target, unsigned lane,
                               const Output& output) {
    Export& what = exports[target];
    what.target = target;
    what.site = output.site;
    output.value.writer->site = output.site;
    for (const Value& word : wordsOf(output.value.type == f16 ? resize(output.value, f32) : output.value)) {
        what.lanes[lane++ % what.lanes.size()] = bitcast(word, f32);
    }
}

void AmdgpuTarget::writeExport(const Export& what, bool isLast) {
    writer.site = what.site;
    Values lanes;
    unsigned enabled = 0;
    for (const std::optional<Value>& lane : what.lanes) {
        enabled |= lane ? 1U << lanes.size() : 0;
        lanes.push_back(lane.value_or(writer.undefined(f32)));
    }
    if (what.target >= firstParameterTarget && generation() != Generation::Rdna2) {
        // From RDNA 3 on, parameters go through a ring in memory.
        const Value ring = descriptor(scalarArgument(tablePointer, "attribute.ring"), 4);
        const Value offset = writer.word(std::uint64_t{16} * (what.target - firstParameterTarget));
        writer.intrinsic(none, "amdgcn.struct.buffer.store",
                         {vectorOf(lanes), ring, laneIndex(), offset, scalarArgument(i32, "attribute.offset"),
                          cachePolicy(true, false, false)},
                         {f32.times(4)});
        return;
    }
    writer.intrinsic(none, "amdgcn.exp",
                     {writer.word(what.target), writer.word(enabled), lanes[0], lanes[1], lanes[2], lanes[3],
                      writer.truth(isLast), writer.truth(isLast && isFragment())},
                     {f32});
}

/// Vertices run on the hardware's geometry stage, which from RDNA 3 on is the only one for them. There a wave asks for
/// room for its group's outputs and passes its primitives through, and only some of its lanes have a vertex.
void AmdgpuTarget::beginPrimitiveShader() {
    constexpr std::uint32_t allocationRequest = 9;
    writer.inPrologue([&] { writer.intrinsic(none, "amdgcn.init.exec", {writer.constant(i64, UINT64_MAX)}); });
    const Value group = scalarArgument(i32, "group.counts");
    const Value wave = scalarArgument(i32, "wave.counts");
    const auto onlyIf = [&](const Value& condition, const std::string& name) {
        const Label inside = writer.label(name);
        Label after = writer.label("past." + name);
        writer.branch(condition, inside, after);
        writer.start(inside);
        return after;
    };
    const auto join = [&](const Label& after) {
        writer.branch(after);
        writer.start(after);
    };

    const Label pastRequest = onlyIf(compare("eq", (wave >> 24) & 0xF, 0), "request");
    const Value vertices = (group >> 12) & 0x1FF;
    const Value primitives = (group >> 22) & 0x1FF;
    writer.intrinsic(none, "amdgcn.s.sendmsg", {writer.word(allocationRequest), (primitives << 12) | vertices});
    join(pastRequest);

    const Value lane = laneIndex();
    const Label pastPrimitive = onlyIf(compare("ult", lane, (wave >> 8) & 0xFF), "primitive");
    writeExport({.target = primitiveTarget, .lanes = {bitcast(writer.named(i32, "%primitive"), f32)}}, true);
    join(pastPrimitive);

    pastVertex_ = onlyIf(compare("ult", lane, wave & 0xFF), "vertex");
}

void AmdgpuTarget::exportVertex(std::span<const Output> outputs) {
    // The chip waits for a position, so there always is one.
    std::map<unsigned, Export> positions{{0, Export()}};
    std::map<unsigned, Export> parameters;
    unsigned distances = 0;
    for (const Output& output : outputs) {
        const Varying& varying = output.varying;
        switch (varying.decorations.builtIn.value_or(BuiltIn::Max)) {
        case BuiltIn::Position: addToExport(positions, 0, varying.component, output); break;
        case BuiltIn::PointSize: addToExport(positions, 1, 0, output); break;
        case BuiltIn::Layer: addToExport(positions, 1, 2, output); break;
        case BuiltIn::ViewportIndex: addToExport(positions, 1, 3, output); break;
        case BuiltIn::ClipDistance:
        case BuiltIn::CullDistance:
            addToExport(positions, 2 + distances / 4 % 2, distances % 4, output);
            ++distances;
            break;
        case BuiltIn::Max:
            addToExport(parameters, firstParameterTarget + *varying.decorations.location % attributeSlots,
                        varying.component, output);
            break;
        default: addToExport(positions, 1, 1, output);
        }
    }
    unsigned sent = 0;
    for (auto& [kind, position] : positions) {
        position.target = firstPositionTarget + sent++;
        writeExport(position, sent == positions.size());
    }
    for (const auto& [target, parameter] : parameters) {
        writeExport(parameter, false);
    }
}

void AmdgpuTarget::exportFragment(std::span<const Output> outputs) {
    std::map<unsigned, Export> exports;
    for (const Output& output : outputs) {
        const ir::Decorations& decorations = output.varying.decorations;
        switch (decorations.builtIn.value_or(BuiltIn::Max)) {
        case BuiltIn::FragDepth: addToExport(exports, depthTarget, 0, output); break;
        case BuiltIn::SampleMask: addToExport(exports, depthTarget, 2, output); break;
        case BuiltIn::Max:
            addToExport(exports, (*decorations.location + decorations.index.value_or(0)) % colourTargets,
                        output.varying.component, output);
            break;
        default: addToExport(exports, depthTarget, 1, output);
        }
    }
    if (exports.empty()) {
        writeExport({.target = generation() == Generation::Rdna2 ? nullTarget : 0}, true);
    }
    std::size_t left = exports.size();
    for (const auto& [target, what] : exports) {
        writeExport(what, --left == 0);
    }
}

} // namespace phiscope::llvm
