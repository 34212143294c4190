// A lane's image instructions.

#include "core/eval/lane.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace phiscope::eval {
namespace {

using ir::Op;
using Operand = spv::ImageOperandsShift;

bool isAmong(Op op, std::initializer_list<Op> ops) {
    return std::ranges::find(ops, op) != ops.end();
}

bool isProjective(Op op) {
    return isAmong(op, {Op::ImageSampleProjImplicitLod, Op::ImageSampleProjExplicitLod,
                        Op::ImageSampleProjDrefImplicitLod, Op::ImageSampleProjDrefExplicitLod});
}

bool comparesDepth(Op op) {
    return isAmong(op,
                   {Op::ImageSampleDrefImplicitLod, Op::ImageSampleDrefExplicitLod, Op::ImageSampleProjDrefImplicitLod,
                    Op::ImageSampleProjDrefExplicitLod, Op::ImageDrefGather, Op::ImageSparseSampleDrefImplicitLod,
                    Op::ImageSparseSampleDrefExplicitLod, Op::ImageSparseDrefGather});
}

bool isGather(Op op) {
    return isAmong(op, {Op::ImageGather, Op::ImageDrefGather, Op::ImageSparseGather, Op::ImageSparseDrefGather});
}

/// How many coordinates a lookup has, before its layer.
std::size_t axesOf(spv::Dim dim) {
    if (dim == spv::Dim::Dim1D || dim == spv::Dim::Buffer) {
        return 1;
    }
    return dim == spv::Dim::Dim3D || dim == spv::Dim::Cube ? 3 : 2;
}

/// Texels hold 32 bits a channel, whatever width the shader reads or writes.
Numbers convertChannels(const Numbers& from, Shape shape) {
    Numbers to{shape};
    for (unsigned lane = 0; lane < std::min(from.shape.lanes, shape.lanes); ++lane) {
        if (shape.kind == Kind::Float) {
            to.setFloat(lane, from.asFloat(lane));
        } else {
            to.setInteger(lane, from.asUnsigned(lane));
        }
    }
    return to;
}

} // namespace

void Lane::executeImage(const Quad* quad) {
    const Op op = module_[current_].op;
    if (op == Op::ImageSparseTexelsResident) {
        return give(Cell{true});
    }
    const ir::ImageInfo& image = imageInfo();
    Cell handle = cellsOf(operand(0))[0];
    if (op == Op::ImageTexelPointer) {
        memory_.load(pointerOf(operand(0)), module_.typeOf(operand(0)).element, std::span(&handle, 1));
    }
    if (image.isMultisampled && (op == Op::ImageWrite || op == Op::ImageTexelPointer)) {
        refuse("on one sample of a texel");
    }
    Texture& texture = memory_.texture(handle);

    switch (op) {
    case Op::ImageQueryLevels: return give(Cell{texture.levels});
    case Op::ImageQuerySamples: return give(Cell{texture.samples});
    case Op::ImageQuerySize: return giveSize(texture, 0);
    case Op::ImageQuerySizeLod: return giveSize(texture, numbersOf(operand(1)).asUnsigned());
    case Op::ImageQueryLod: {
        const double level = lookupOf(quad, texture).level;
        return giveFloats({std::clamp<double>(level, 0, texture.levels - 1), level});
    }
    case Op::ImageTexelPointer: {
        const auto index = texelIndex(texture);
        const auto offset = index ? static_cast<std::uint32_t>(*index * sizeof(Texel)) : Pointer::outside;
        return give(Pointer{offset, static_cast<std::uint32_t>(handle)}.cells());
    }
    case Op::ImageFetch:
    case Op::ImageRead:
    case Op::ImageWrite:
    case Op::ImageSparseFetch:
    case Op::ImageSparseRead: return accessTexel(texture);
    default: return isGather(op) ? gatherTexels(texture) : giveTexel(sample(texture, lookupOf(quad, texture)));
    }
}

/// Of the first operand, which may be a sampled image or a pointer.
const ir::ImageInfo& Lane::imageInfo() const {
    const ir::Type* type = &module_.typeOf(operand(0));
    if (type->element && (type->kind == ir::TypeKind::SampledImage || module_[current_].op == Op::ImageTexelPointer)) {
        type = &module_.types[type->element];
    }
    if (type->kind != ir::TypeKind::Image) {
        refuse();
    }
    return type->image;
}

void Lane::giveSize(const Texture& texture, std::uint64_t level) {
    // As with any read of what is not there.
    if (level >= texture.levels) {
        return give(Numbers().bits);
    }
    const ir::ImageInfo& image = imageInfo();
    const auto [width, height] = texture.sizeAt(level);
    const std::int64_t slices = texture.slicesAt(level) / (image.dim == spv::Dim::Cube ? facesOfCube : 1);
    give(Numbers::integers({width, axesOf(image.dim) == 1 ? slices : height, slices}).bits);
}

/// None if the instruction's mask leaves it out. Those that the mask has follow the fixed operands, lowest bit first.
ir::ValueId Lane::imageOperand(Operand which, std::size_t part) const {
    const auto literals = module_.literals(current_);
    const spirv::Word mask = literals.empty() ? 0 : literals[0];
    const auto bit = [](Operand each) { return 1U << static_cast<unsigned>(each); };
    if ((mask & bit(which)) == 0) {
        return {};
    }
    const spirv::Word before = mask & (bit(which) - 1);
    const int gradientsSecond = (before & bit(Operand::Grad)) != 0 ? 1 : 0;
    return operand(ir::info(module_[current_].op).arity.operands + std::popcount(before) + gradientsSecond + part);
}

/// Zero past its last component, and for no value.
Lane::Integers Lane::integersOf(ir::ValueId value) const {
    Integers integers{};
    if (value) {
        const Numbers numbers = numbersOf(value);
        for (unsigned component = 0; component < numbers.shape.lanes; ++component) {
            integers[component] = static_cast<std::int32_t>(numbers.asSigned(component));
        }
    }
    return integers;
}

Lane::Integers Lane::texelOffset() const {
    const ir::ValueId constant = imageOperand(Operand::ConstOffset);
    return integersOf(constant ? constant : imageOperand(Operand::Offset));
}

/// None for a texel outside the image. The faces of a cube are counted as layers here.
std::optional<std::size_t> Lane::texelIndex(const Texture& texture) const {
    const ir::ImageInfo& image = imageInfo();
    const Integers given = integersOf(operand(1));
    const Integers offset = image.dim == spv::Dim::SubpassData ? Integers{pixel_[0], pixel_[1]} : texelOffset();
    const std::size_t axes = axesOf(image.dim);
    const Position position{given[0] + offset[0], axes > 1 ? given[1] + offset[1] : 0};
    std::int64_t slice = 0;
    if (axes == 3) {
        slice = given[2] + offset[2];
    } else if (image.isArrayed) {
        slice = given[axes];
    }
    const ir::ValueId level = imageOperand(Operand::Lod);
    return texture.indexOf(position, slice, level ? cellsOf(level)[0] : 0);
}

Lookup Lane::lookupOf(const Quad* quad, const Texture& texture) const {
    const Op op = module_[current_].op;
    const ir::ImageInfo& image = imageInfo();
    const std::size_t axes = axesOf(image.dim);
    const auto divisor = [&](const Lane& each) { return isProjective(op) ? each.floatsOf(operand(1))[axes] : 1; };
    const auto coordinates = [&](const Lane& each) {
        Floats floats = each.floatsOf(operand(1));
        for (std::size_t axis = 0; axis < floats.size(); ++axis) {
            floats[axis] = axis < axes ? floats[axis] / divisor(each) : 0;
        }
        return floats;
    };
    const auto point3 = [](const Floats& floats) { return Point3{floats[0], floats[1], floats[2]}; };

    const Point3 own = point3(coordinates(*this));
    const Integers offset = texelOffset();
    Lookup lookup{.point = {own[0], axes > 1 ? own[1] : 0.5},
                  .offset = {offset[0], offset[1]},
                  .integers = texelShape().kind == Kind::Int,
                  .isOfCube = image.dim == spv::Dim::Cube};
    if (image.isArrayed) {
        const std::uint32_t count = std::max(texture.layers / (lookup.isOfCube ? facesOfCube : 1), 1U);
        const double layer = std::nearbyint(floatsOf(operand(1))[axes]);
        lookup.slice = static_cast<std::int64_t>(std::fmin(std::fmax(layer, 0), count - 1));
    }
    if (lookup.isOfCube) {
        const CubePoint onCube = cubePointOf(own);
        lookup.point = onCube.point;
        lookup.slice = lookup.slice * facesOfCube + onCube.face;
    } else if (axes == 3) {
        lookup.depth = own[2];
        lookup.depthOffset = offset[2];
    }
    if (comparesDepth(op)) {
        lookup.reference = floatsOf(operand(2))[0] / divisor(*this);
    }

    const auto levelFor = [&](const Floats& alongX, const Floats& alongY) {
        if (lookup.isOfCube) {
            return levelOfDetail(texture, cubeStepOf(own, point3(alongX)), cubeStepOf(own, point3(alongY)));
        }
        return levelOfDetailInVolume(texture, point3(alongX), point3(alongY));
    };
    if (quad != nullptr) {
        lookup.level =
            levelFor(derivative(*quad, Axis::X, false, coordinates), derivative(*quad, Axis::Y, false, coordinates));
    } else if (imageOperand(Operand::Grad)) {
        lookup.level = levelFor(floatsOf(imageOperand(Operand::Grad)), floatsOf(imageOperand(Operand::Grad, 1)));
    }
    for (const Operand added : {Operand::Lod, Operand::Bias}) {
        lookup.level += imageOperand(added) ? floatsOf(imageOperand(added))[0] : 0;
    }
    if (const ir::ValueId lowest = imageOperand(Operand::MinLod)) {
        lookup.level = std::max(lookup.level, floatsOf(lowest)[0]);
    }
    return lookup;
}

void Lane::gatherTexels(const Texture& texture) {
    Lookup lookup = lookupOf(nullptr, texture);
    const auto channel = static_cast<unsigned>(lookup.reference ? 0 : numbersOf(operand(2)).asUnsigned() % 4);
    Texel texel = gather(texture, lookup, channel);
    if (const ir::ValueId offsets = imageOperand(Operand::ConstOffsets)) {
        // Each offset has a footprint of its own, and gives the texel that the footprint starts at.
        const auto cells = cellsOf(offsets);
        for (std::size_t index = 0; index < std::min(texel.size(), cells.size() / 2); ++index) {
            lookup.offset = {signExtend(cells[2 * index], 32), signExtend(cells[2 * index + 1], 32)};
            texel[index] = gather(texture, lookup, channel).back();
        }
    }
    giveTexel(texel);
}

/// Outside the image, a read gives zero and a write does nothing, as with Vulkan's robust image access.
void Lane::accessTexel(Texture& texture) {
    const auto index = texelIndex(texture);
    const Texel before = index ? texture.texels[*index] : Texel{};
    const bool writes = module_[current_].op == Op::ImageWrite;
    if (!writes) {
        giveTexel(before);
    }
    if (!index || (writes && isHelper_)) {
        return;
    }
    if (writes) {
        const Numbers value = numbersOf(operand(2));
        std::ranges::transform(convertChannels(value, {value.shape.kind, 32, maxLanes}).bits,
                               texture.texels[*index].begin(),
                               [](Cell bits) { return static_cast<std::uint32_t>(bits); });
    }
    const Pointer texel{static_cast<std::uint32_t>(*index * sizeof(Texel)),
                        static_cast<std::uint32_t>(cellsOf(operand(0))[0])};
    texelAccess_ = TexelAccess{texel, texture.texels[*index] != before};
}

/// A sparse instruction gives a struct of its residency and then the texel.
Shape Lane::texelShape() const {
    const ir::Type& result = module_.typeOf(current_);
    const auto shape = program_.layouts[result.members.empty() ? module_[current_].type : result.members.back()].shape;
    if (!shape) {
        refuse();
    }
    return *shape;
}

void Lane::giveTexel(const Texel& texel) {
    const Shape shape = texelShape();
    const Numbers channels =
        convertChannels({{shape.kind, 32, maxLanes}, {texel[0], texel[1], texel[2], texel[3]}}, shape);
    std::ranges::copy(std::span(channels.bits).first(shape.lanes), cellsOf(current_).last(shape.lanes).begin());
}

} // namespace phiscope::eval
