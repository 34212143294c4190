// A lane's image instructions.

#include "core/eval/lane.h"

#include <algorithm>
#include <bit>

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
    ir::TypeId imageType = module_[operand(0)].type;
    Cell handle = cellsOf(operand(0))[0];
    if (op == Op::ImageTexelPointer) {
        const Pointer image = pointerOf(operand(0));
        imageType = module_.types[imageType].element;
        requirePlain2d(imageType);
        memory_.load(image, imageType, std::span(&handle, 1));
    }
    requirePlain2d(imageType);
    Texture& texture = memory_.texture(handle);

    switch (op) {
    case Op::ImageQueryLevels: return give(Cell{texture.levels});
    case Op::ImageQuerySize:
    case Op::ImageQuerySizeLod: {
        const Position size = texture.sizeAt(op == Op::ImageQuerySize ? 0 : numbersOf(operand(1)).asUnsigned());
        return give(Numbers::integers({size[0], size[1]}).bits);
    }
    case Op::ImageQueryLod: {
        const double level = lookupOf(quad, texture).level;
        return giveFloats({std::clamp<double>(level, 0, texture.levels - 1), level});
    }
    case Op::ImageTexelPointer: {
        const auto index = texture.indexOf(positionOf(operand(1)), 0);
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

void Lane::requirePlain2d(ir::TypeId type) const {
    const ir::Type& image = module_.types[type];
    if (image.kind != ir::TypeKind::Image && image.kind != ir::TypeKind::SampledImage) {
        refuse();
    }
    const ir::ImageInfo& info = (image.kind == ir::TypeKind::Image ? image : module_.types[image.element]).image;
    if (info.dim != spv::Dim::Dim2D || info.isArrayed || info.isMultisampled) {
        refuse("on an image that is not 2D with one layer and one sample");
    }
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

Position Lane::positionOf(ir::ValueId value) const {
    if (!value) {
        return {};
    }
    const Numbers numbers = numbersOf(value);
    return {static_cast<std::int32_t>(numbers.asSigned(0)), static_cast<std::int32_t>(numbers.asSigned(1))};
}

Position Lane::texelOffset() const {
    const ir::ValueId constant = imageOperand(Operand::ConstOffset);
    return positionOf(constant ? constant : imageOperand(Operand::Offset));
}

Lookup Lane::lookupOf(const Quad* quad, const Texture& texture) const {
    const Op op = module_[current_].op;
    const auto divisor = [&](const Lane& each) { return isProjective(op) ? each.floatsOf(operand(1))[2] : 1; };
    const auto coordinates = [&](const Lane& each) {
        const Floats given = each.floatsOf(operand(1));
        return Floats{given[0] / divisor(each), given[1] / divisor(each)};
    };
    const auto point = [](const Floats& lanes) { return Point{lanes[0], lanes[1]}; };

    Lookup lookup{
        .point = point(coordinates(*this)), .offset = texelOffset(), .integers = texelShape().kind == Kind::Int};
    if (comparesDepth(op)) {
        lookup.reference = floatsOf(operand(2))[0] / divisor(*this);
    }
    if (quad != nullptr) {
        lookup.level = levelOfDetail(texture, point(derivative(*quad, Axis::X, false, coordinates)),
                                     point(derivative(*quad, Axis::Y, false, coordinates)));
    } else if (imageOperand(Operand::Grad)) {
        lookup.level = levelOfDetail(texture, point(floatsOf(imageOperand(Operand::Grad))),
                                     point(floatsOf(imageOperand(Operand::Grad, 1))));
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
    const Position given = positionOf(operand(1));
    const Position offset = texelOffset();
    const ir::ValueId level = imageOperand(Operand::Lod);
    const auto index = texture.indexOf({given[0] + offset[0], given[1] + offset[1]}, level ? cellsOf(level)[0] : 0);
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
