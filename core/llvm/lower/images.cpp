// Image instructions: their operands are sorted out here, and the target does the rest.

#include "core/llvm/lower/context.h"

#include <algorithm>

namespace phiscope::llvm {
namespace {

using ir::Op;
using Kind = ImageAccess::Kind;

struct ImageOp {
    Op op;
    Kind kind;
    bool compares = false;
    bool isProjective = false;
};

// clang-format off
constexpr auto imageOps = std::to_array<ImageOp>({
    {Op::ImageSampleImplicitLod, Kind::Sample}, {Op::ImageSampleExplicitLod, Kind::Sample},
    {Op::ImageSparseSampleImplicitLod, Kind::Sample}, {Op::ImageSparseSampleExplicitLod, Kind::Sample},
    {Op::ImageSampleDrefImplicitLod, Kind::Sample, true}, {Op::ImageSampleDrefExplicitLod, Kind::Sample, true},
    {Op::ImageSparseSampleDrefImplicitLod, Kind::Sample, true}, {Op::ImageSparseSampleDrefExplicitLod, Kind::Sample, true},
    {Op::ImageSampleProjImplicitLod, Kind::Sample, false, true}, {Op::ImageSampleProjExplicitLod, Kind::Sample, false, true},
    {Op::ImageSampleProjDrefImplicitLod, Kind::Sample, true, true},
    {Op::ImageSampleProjDrefExplicitLod, Kind::Sample, true, true},
    {Op::ImageGather, Kind::Gather}, {Op::ImageSparseGather, Kind::Gather},
    {Op::ImageDrefGather, Kind::Gather, true}, {Op::ImageSparseDrefGather, Kind::Gather, true},
    {Op::ImageFetch, Kind::Read}, {Op::ImageSparseFetch, Kind::Read},
    {Op::ImageRead, Kind::Read}, {Op::ImageSparseRead, Kind::Read}, {Op::ImageWrite, Kind::Write},
    {Op::ImageQuerySize, Kind::Size}, {Op::ImageQuerySizeLod, Kind::Size}, {Op::ImageQueryLevels, Kind::Levels},
    {Op::ImageQuerySamples, Kind::Samples}, {Op::ImageQueryLod, Kind::Lod},
});
// clang-format on

ir::ImageInfo imageInfoOf(const ir::Module& module, ir::TypeId type) {
    if (module.types[type].kind == ir::TypeKind::SampledImage) {
        type = module.types[type].element;
    }
    if (module.types[type].kind != ir::TypeKind::Image) {
        throw NoLowering("its operand is no image");
    }
    return module.types[type].image;
}

std::size_t coordinateCount(const ir::ImageInfo& info, Kind kind) {
    const std::size_t layer = info.isArrayed && kind != Kind::Lod ? 1 : 0;
    switch (info.dim) {
    case spv::Dim::Dim1D:
    case spv::Dim::Buffer: return 1 + layer;
    case spv::Dim::Dim3D: return 3;
    // A texel of a cube has its face and its layer in one number.
    case spv::Dim::Cube: return kind == Kind::Read || kind == Kind::Write ? 3 : 3 + layer;
    default: return 2 + layer;
    }
}

Value widened(const Value& value) {
    return resize(value, value.type.isFloat() ? f32 : i32, true);
}

Values widened(Values values) {
    std::ranges::transform(values, values.begin(), [](const Value& value) { return widened(value); });
    return values;
}

void setCoordinates(ImageAccess& access, const Values& given, bool isProjective) {
    const std::size_t count = coordinateCount(access.info, access.kind);
    for (std::size_t axis = 0; axis < count; ++axis) {
        access.coordinates.push_back(widened(given.at(axis)));
    }
    if (!isProjective) {
        return;
    }
    const Value divisor = widened(given.at(count));
    for (Value& coordinate : access.coordinates) {
        coordinate = coordinate / divisor;
    }
    if (access.reference) {
        access.reference = *access.reference / divisor;
    }
}

/// Gives the four offsets of a gather that has them.
Values readImageOperands(Context& context, ir::ValueId value, std::size_t at, ImageAccess& access) {
    using Mask = spv::ImageOperandsMask;
    // Newer than the oldest headers that we build with.
    constexpr auto offsets = static_cast<Mask>(0x10000);
    const auto literals = context.module.literals(value);
    const auto has = [&](Mask mask) {
        return !literals.empty() && (literals[0] & static_cast<spirv::Word>(mask)) != 0;
    };
    const auto next = [&] { return widened(context.operand(value, at++)); };
    const auto nextIf = [&](Mask mask) { return has(mask) ? std::optional(next().at(0)) : std::nullopt; };
    access.bias = nextIf(Mask::Bias);
    access.level = nextIf(Mask::Lod);
    if (has(Mask::Grad)) {
        access.dx = next();
        access.dy = next();
    }
    if (has(Mask::ConstOffset) || has(Mask::Offset)) {
        access.offset = next();
    }
    Values fourOffsets = has(Mask::ConstOffsets) ? next() : Values();
    access.sample = nextIf(Mask::Sample);
    access.leastLevel = nextIf(Mask::MinLod);
    for (const Mask scoped : {Mask::MakeTexelAvailable, Mask::MakeTexelVisible}) {
        access.isCoherent = nextIf(scoped).has_value() || access.isCoherent;
    }
    return has(offsets) ? next() : fourOffsets;
}

/// The chip has no gather with an offset for each texel, so each is the last of a gather of its own.
Values gatherEach(Context& context, ImageAccess access, const Values& offsets) {
    Values texels;
    Value residency = context.writer.word(0);
    for (std::size_t texel = 0; texel < 4; ++texel) {
        access.offset = {offsets.at(2 * texel), offsets.at(2 * texel + 1)};
        const Values gathered = context.target.image(access);
        texels.push_back(gathered.at(3));
        residency = access.isSparse ? residency | asInteger(gathered.back()) : residency;
    }
    if (access.isSparse) {
        texels.push_back(bitcast(residency, f32));
    }
    return texels;
}

Values wordsOfTexel(const Values& texel) {
    Values words;
    for (const Value& lane : texel) {
        for (const Value& word : lane.type == i64 ? wordsOf(lane) : Values{widened(lane)}) {
            words.push_back(bitcast(word, f32));
        }
    }
    words.resize(std::min<std::size_t>(words.size(), 4));
    return words;
}

Value laneOfTexel(const Values& words, std::size_t lane, Type type) {
    if (type == i64) {
        return lane == 0 ? fromWords(words, i64) : words.at(0).writer->constant(i64, lane == 3 ? 1 : 0);
    }
    return resize(type.isFloat() ? words.at(lane) : asInteger(words.at(lane)), type);
}

Values accessImage(Context& context, ir::ValueId value, const ImageOp& what) {
    const ir::Module& module = context.module;
    const ir::ValueId image = context.operandId(value, 0);
    ImageAccess access{.kind = what.kind,
                       .info = imageInfoOf(module, module[image].type),
                       .image = context[image].cells.at(0),
                       .sampler = context[image].cells.back(),
                       .isSparse = module.typeOf(value).kind == ir::TypeKind::Struct,
                       .isCoherent = context[image].pointer.isCoherent};
    Values fourOffsets;
    if (what.op == Op::ImageQuerySizeLod) {
        access.level = widened(context.operand(value, 1).at(0));
    } else if (module.operands(value).size() > 1) {
        if (what.compares) {
            access.reference = widened(context.operand(value, 2).at(0));
        } else if (what.kind == Kind::Gather) {
            access.component = static_cast<std::uint32_t>(context.constantOperand(value, 2)) % 4;
        } else if (what.kind == Kind::Write) {
            access.texel = wordsOfTexel(context.operand(value, 2));
        }
        setCoordinates(access, context.operand(value, 1), what.isProjective);
        fourOffsets = readImageOperands(context, value, ir::info(what.op).arity.operands, access);
    }
    const Values words = fourOffsets.empty() ? context.target.image(access) : gatherEach(context, access, fourOffsets);
    const std::vector<Type> types = context.cellTypes(module[value].type);
    Values cells;
    if (access.isSparse) {
        cells.push_back(asInteger(words.at(words.size() - 1)));
    }
    for (std::size_t lane = 0; cells.size() < types.size(); ++lane) {
        const Type type = types[cells.size()];
        const bool isTexel = what.kind != Kind::Size && what.kind != Kind::Levels && what.kind != Kind::Samples;
        cells.push_back(isTexel ? laneOfTexel(words, lane, type) : resize(asInteger(words.at(lane)), type));
    }
    if (what.kind == Kind::Sample && !access.level && access.dx.empty()) {
        context.note(value, "takes its level from the quad, so helper lanes have to compute its coordinates too.");
    }
    return cells;
}

Held texelPointer(Context& context, ir::ValueId value) {
    const ir::ValueId image = context.operandId(value, 0);
    if (context.spaceOf(image) != Space::Descriptors || !context.module.typeOf(image).element) {
        throw NoLowering("the image has no descriptor of its own");
    }
    ImageAccess access{.kind = Kind::Write,
                       .info = imageInfoOf(context.module, context.module.typeOf(image).element),
                       .image = context[image].cells.at(0)};
    setCoordinates(access, context.operand(value, 1), false);
    if (access.info.isMultisampled) {
        access.sample = widened(context.operand(value, 2).at(0));
    }
    return {{context.writer.constant(context.target.baseType(Space::Texel), 0), context.writer.word(0)},
            {.texel = std::make_shared<const ImageAccess>(std::move(access))}};
}

} // namespace

std::optional<Held> lowerImage(Context& context, ir::ValueId value) {
    const Op op = context.module[value].op;
    const auto first = [&](std::size_t index) { return context.operand(value, index).at(0); };
    switch (op) {
    case Op::SampledImage: return Held{{first(0), first(1)}};
    case Op::Image: return Held{{first(0)}};
    case Op::ImageTexelPointer: return texelPointer(context, value);
    case Op::ImageSparseTexelsResident: return Held{{compare("eq", first(0), 0)}};
    default: break;
    }
    const auto* const what = std::ranges::find(imageOps, op, &ImageOp::op);
    if (what == imageOps.end()) {
        return std::nullopt;
    }
    return Held{accessImage(context, value, *what)};
}

} // namespace phiscope::llvm
