// Sampling, and reading, writing and measuring images.

#include "core/llvm/amdgpu/amdgpu.h"

#include <fmt/format.h>

#include <algorithm>

namespace phiscope::llvm {
namespace {

using Kind = ImageAccess::Kind;
using spv::Dim;

constexpr Type texelType = f32.times(4);

std::string_view dimensionOf(const ImageAccess& access) {
    const ir::ImageInfo& info = access.info;
    if (info.isMultisampled) {
        return info.isArrayed ? "2darraymsaa" : "2dmsaa";
    }
    switch (info.dim) {
    case Dim::Dim1D: return info.isArrayed ? "1darray" : "1d";
    case Dim::Dim3D: return "3d";
    case Dim::Cube: return access.kind == Kind::Read || access.kind == Kind::Write ? "2darray" : "cube";
    default: return info.isArrayed ? "2darray" : "2d";
    }
}

void append(Values& to, const Values& more) {
    to.insert(to.end(), more.begin(), more.end());
}

/// Turns a direction and its gradients into a place on a face, in the range from 1 to 2 that the chip takes.
void projectOnCube(ImageAccess& access) {
    const Values direction(access.coordinates.begin(), access.coordinates.begin() + 3);
    const auto part = [&](std::string_view name) { return direction[0].writer->intrinsic(f32, name, direction); };
    const Value face = part("amdgcn.cubeid");
    const Value major = part("amdgcn.cubema");
    const Value scale = major.like(1) / builtin("fabs", {major});
    const Value s = part("amdgcn.cubesc") * scale;
    const Value t = part("amdgcn.cubetc") * scale;
    for (Values* gradient : {&access.dx, &access.dy}) {
        if (gradient->empty()) {
            continue;
        }
        const Value x = gradient->at(0);
        const Value y = gradient->at(1);
        const Value z = gradient->at(2);
        const Value facesX = compare("olt", face, 2);
        const Value facesZ = compare("oge", face, 4);
        const Value facesY = ~(facesX | facesZ);
        const Value sign = builtin("copysign", {major.like(1), major});
        const Value alongS = select(facesX, -z * sign, select(facesY, x, x * sign));
        const Value alongT = select(facesY, z * sign, -y);
        const Value alongMajor = select(facesX, x, select(facesY, y, z)) * sign * 2;
        *gradient = {(alongS - s * alongMajor) * scale, (alongT - t * alongMajor) * scale};
    }
    const Value layer = access.coordinates.size() > 3 ? access.coordinates[3] * 8 + face : face;
    access.coordinates = {s + 1.5, t + 1.5, layer};
}

/// Six bits for each axis, a byte apart.
Value packedOffset(const Values& offset) {
    Value packed = offset.at(0) & 0x3F;
    for (unsigned axis = 1; axis < offset.size(); ++axis) {
        packed = packed + (offset[axis] & 0x3F) * (1U << (8 * axis));
    }
    return packed;
}

/// With its residency last, if it has one.
Values lanesOfTexel(const Value& texel) {
    if (texel.type.statusBits == 0) {
        return lanesOf(texel);
    }
    Values lanes = lanesOf(payloadOf(texel));
    lanes.push_back(bitcast(statusOf(texel), f32));
    return lanes;
}

Values texelAddress(const ImageAccess& access) {
    Values address = access.coordinates;
    for (std::size_t axis = 0; axis < access.offset.size(); ++axis) {
        address.at(axis) = address.at(axis) + access.offset[axis];
    }
    if (access.info.dim == Dim::SubpassData) {
        const Value pixel = address.at(0).writer->named(i32, "%pixel");
        address.at(0) = address[0] + (pixel & 0xFFFF);
        address.at(1) = address[1] + (pixel >> 16);
    }
    if (access.info.isMultisampled) {
        address.push_back(access.sample.value_or(address.at(0).like(0)));
    }
    return address;
}

Value wholeTexel(Values texel) {
    texel.resize(4, texel.at(0).writer->undefined(f32));
    return vectorOf(texel);
}

} // namespace

Values AmdgpuTarget::image(const ImageAccess& access) {
    if (access.info.dim == Dim::SubpassData && !isFragment()) {
        throw NoLowering("it is outside a fragment shader");
    }
    switch (access.kind) {
    case Kind::Sample:
    case Kind::Gather:
    case Kind::Lod: return sample(access);
    case Kind::Read:
    case Kind::Write: return access.info.dim == Dim::Buffer ? accessTexelBuffer(access) : accessTexel(access);
    default: return query(access);
    }
}

Values AmdgpuTarget::sample(const ImageAccess& given) {
    ImageAccess access = given;
    if (access.info.isArrayed && access.kind != Kind::Lod) {
        access.coordinates.back() = builtin("roundeven", {access.coordinates.back()});
    }
    if (access.info.dim == Dim::Cube) {
        projectOnCube(access);
    }
    if (access.kind == Kind::Lod && access.info.dim != Dim::Cube) {
        access.info.isArrayed = false;
    }
    const bool gathers = access.kind == Kind::Gather;
    const bool takesLevelZero = access.level ? access.level->bits == 0 : gathers && !access.bias;
    const Type result = texelType.withStatus(access.isSparse ? 32 : 0);
    std::string name = gathers ? "gather4" : "sample";
    std::vector<Type> overloads{result, f32};
    Values arguments{writer.word(gathers ? 1U << access.component : 0xF)};
    if (!access.offset.empty()) {
        arguments.push_back(packedOffset(access.offset));
    }
    name += access.reference ? ".c" : "";
    if (access.bias || !access.dx.empty()) {
        name += access.bias ? ".b" : ".d";
        overloads.push_back(f32);
    }
    for (const std::optional<Value>& extra : {access.bias, access.reference}) {
        if (extra) {
            arguments.push_back(*extra);
        }
    }
    append(arguments, access.dx);
    append(arguments, access.dy);
    append(arguments, access.coordinates);
    if (takesLevelZero) {
        name += ".lz";
    } else if (access.level || access.leastLevel) {
        name += access.level ? ".l" : ".cl";
        arguments.push_back(access.level ? *access.level : *access.leastLevel);
    }
    name += access.offset.empty() ? "" : ".o";
    append(arguments, {descriptor(access.image, 8), descriptor(access.sampler, 4), writer.truth(false),
                       writer.word(access.isSparse ? 1 : 0), writer.word(0)});
    const std::string whole =
        fmt::format("amdgcn.image.{}.{}", access.kind == Kind::Lod ? "getlod" : name, dimensionOf(access));
    return lanesOfTexel(writer.intrinsic(result, whole, arguments, overloads));
}

Values AmdgpuTarget::accessTexel(const ImageAccess& access) {
    const bool writes = access.kind == Kind::Write;
    const bool hasLevel = access.level && access.level->bits != 0 && !access.info.isMultisampled;
    const Type texel = texelType.withStatus(access.isSparse ? 32 : 0);
    Values arguments = writes ? Values{wholeTexel(access.texel)} : Values();
    arguments.push_back(writer.word(0xF));
    append(arguments, texelAddress(access));
    if (hasLevel) {
        arguments.push_back(*access.level);
    }
    append(arguments, {descriptor(access.image, 8), writer.word(access.isSparse ? 1 : 0),
                       cachePolicy(access.isCoherent, false, !writes)});
    const std::string name =
        fmt::format("amdgcn.image.{}{}.{}", writes ? "store" : "load", hasLevel ? ".mip" : "", dimensionOf(access));
    const Value result = writer.intrinsic(writes ? none : texel, name, arguments, {texel, i32});
    return writes ? Values() : lanesOfTexel(result);
}

Values AmdgpuTarget::accessTexelBuffer(const ImageAccess& access) {
    const bool writes = access.kind == Kind::Write;
    const Type texel = texelType.withStatus(access.isSparse ? 32 : 0);
    Values arguments = writes ? Values{wholeTexel(access.texel)} : Values();
    append(arguments, {descriptor(access.image, 4), access.coordinates.at(0), writer.word(0), writer.word(0),
                       cachePolicy(access.isCoherent, false, !writes)});
    const std::string name = fmt::format("amdgcn.struct.buffer.{}.format", writes ? "store" : "load");
    const Value result = writer.intrinsic(writes ? none : texel, name, arguments, {texel});
    return writes ? Values() : lanesOfTexel(result);
}

Values AmdgpuTarget::query(const ImageAccess& access) {
    if (access.info.dim == Dim::Buffer) {
        return {bitcast(bufferBytes(access.image), f32)};
    }
    if (access.kind == Kind::Samples) {
        // A multisampled image's descriptor has their logarithm in place of its last level.
        const Value logarithm =
            (laneOf(descriptor(access.image, 8), 3) >> (generation() == Generation::Rdna4 ? 15 : 16)) & 0xF;
        return {bitcast(writer.word(1) << logarithm, f32)};
    }
    Values sizes = lanesOf(writer.intrinsic(texelType, fmt::format("amdgcn.image.getresinfo.{}", dimensionOf(access)),
                                            {writer.word(0xF), access.level.value_or(writer.word(0)),
                                             descriptor(access.image, 8), writer.word(0), writer.word(0)},
                                            {texelType, i32}));
    if (access.info.dim == Dim::Cube && access.info.isArrayed) {
        sizes[2] = bitcast(binary("udiv", asInteger(sizes[2]), writer.word(6)), f32);
    }
    return access.kind == Kind::Levels ? Values{sizes[3]} : sizes;
}

Value AmdgpuTarget::imageAtomic(const ImageAccess& texel, const Atomic& atomic) {
    const bool isFloatMath = atomic.operation.starts_with('f');
    const bool isBuffer = texel.info.dim == Dim::Buffer;
    const bool chipHasIt = atomic.value.type == f32 && atomic.operation != "fadd" && generation() == Generation::Rdna2;
    if ((isFloatMath && !chipHasIt) || atomic.value.type.bits < 32) {
        throw NoLowering("this atomic on a texel has none for this chip");
    }
    Values arguments{isFloatMath ? atomic.value : asInteger(atomic.value)};
    const Type type = arguments[0].type;
    if (atomic.expected) {
        arguments.push_back(*atomic.expected);
    }
    const Value zero = writer.word(0);
    if (isBuffer) {
        append(arguments, {descriptor(texel.image, 4), texel.coordinates.at(0), zero, zero, zero});
        return writer.intrinsic(type, fmt::format("amdgcn.struct.buffer.atomic.{}", atomicName(atomic.operation)),
                                arguments, {type});
    }
    append(arguments, texelAddress(texel));
    append(arguments, {descriptor(texel.image, 8), zero, zero});
    return writer.intrinsic(type,
                            fmt::format("amdgcn.image.atomic.{}.{}", atomicName(atomic.operation), dimensionOf(texel)),
                            arguments, {type, i32});
}

} // namespace phiscope::llvm
