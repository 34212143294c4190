#include "core/gpu/replay/quad.h"

#include "core/gpu/patch/recorder.h"
#include "core/gpu/reflect/types.h"

namespace phiscope::gpu {
namespace {

using enum spv::Op;

// The buffer starts with the pixel, so that one pipeline serves every pixel, and with a count of its fragments.
enum QuadHeader : std::uint8_t { PixelX, PixelY, FragmentCount, QuadHeaderWords };
// A record follows for each of these, and then one that all other fragments write to, since added code cannot branch.
constexpr std::uint32_t mostFragments = 8;
// A record is the facing, and then for the position and each input: the value, and its derivatives by x, y and both.
constexpr std::uint32_t wordsPerVector = 16;

std::uint32_t recordWords(std::size_t inputs) {
    return 1 + wordsPerVector * static_cast<std::uint32_t>(inputs + 1);
}

class QuadWriter {
public:
    QuadWriter(Patch& patch, Slot slot) : patch_(patch), recorder_(patch, slot), uint_(patch.uintType()) {}

    void write(std::span<const Quad::Input> inputs) {
        patch_.requireCapability(spv::Capability::DerivativeControl);
        patch_.moveToEntry();
        const spirv::Id vec4 = patch_.type(OpTypeVector, {patch_.floatType(), 4});
        const spirv::Id position = patch_.loadBuiltIn(spv::BuiltIn::FragCoord, vec4);
        const spirv::Id base = claimRecord(position, recordWords(inputs.size()));
        const spirv::Id facing = patch_.loadBuiltIn(spv::BuiltIn::FrontFacing, patch_.type(OpTypeBool));
        recorder_.storeWord(base, 0, choose(facing, patch_.uintConstant(1), patch_.uintConstant(0)));
        std::uint32_t offset = 1;
        store(base, offset, position, vec4, {Scalar(), 4, patch_.floatType()});
        for (const Quad::Input& input : inputs) {
            const spirv::Id pointer = pointerTo(patch_, input.varying, spv::StorageClass::Input);
            store(base, offset += wordsPerVector, patch_.value(OpLoad, input.varying.type, {pointer}),
                  input.varying.type, vectorType(patch_.module(), input.varying.type).value());
        }
    }

private:
    spirv::Id choose(spirv::Id condition, spirv::Id ifTrue, spirv::Id ifFalse) {
        return patch_.value(OpSelect, uint_, {condition, ifTrue, ifFalse});
    }

    /// Returns where this fragment's record starts.
    spirv::Id claimRecord(spirv::Id position, std::uint32_t words) {
        const spirv::Id boolean = patch_.type(OpTypeBool);
        const auto isAt = [&](std::uint32_t axis) {
            const spirv::Id real = patch_.value(OpCompositeExtract, patch_.floatType(), {position, axis});
            const spirv::Id wanted = patch_.value(OpLoad, uint_, {recorder_.pointerTo(0, PixelX + axis)});
            return patch_.value(OpIEqual, boolean, {patch_.value(OpConvertFToU, uint_, {real}), wanted});
        };
        const spirv::Id isHere = patch_.value(OpLogicalAnd, boolean, {isAt(0), isAt(1)});
        // Under the Vulkan memory model, the device's scope takes a capability of its own.
        const bool modelled = patch_.module().declares(spv::Capability::VulkanMemoryModel);
        const auto scope = static_cast<std::uint32_t>(modelled ? spv::Scope::QueueFamily : spv::Scope::Device);
        const spirv::Id zero = patch_.uintConstant(0);
        const spirv::Id earlier = patch_.value(OpAtomicIAdd, uint_,
                                               {recorder_.pointerTo(0, FragmentCount), patch_.uintConstant(scope), zero,
                                                choose(isHere, patch_.uintConstant(1), zero)});
        const spirv::Id spare = patch_.uintConstant(mostFragments);
        const spirv::Id fits = patch_.value(OpULessThan, boolean, {earlier, spare});
        const spirv::Id record = choose(patch_.value(OpLogicalAnd, boolean, {isHere, fits}), earlier, spare);
        const spirv::Id start = patch_.value(OpIMul, uint_, {record, patch_.uintConstant(words)});
        return patch_.value(OpIAdd, uint_, {start, patch_.uintConstant(QuadHeaderWords)});
    }

    void store(spirv::Id base, std::uint32_t offset, spirv::Id value, spirv::Id type, VectorType vector) {
        recorder_.storeVector(base, offset, value, vector);
        // A helper writes no memory, so its numbers can only be had as differences.
        if (vector.scalar == Scalar()) {
            const spirv::Id alongX = patch_.value(OpDPdxFine, type, {value});
            recorder_.storeVector(base, offset + 4, alongX, vector);
            recorder_.storeVector(base, offset + 8, patch_.value(OpDPdyFine, type, {value}), vector);
            recorder_.storeVector(base, offset + 12, patch_.value(OpDPdyFine, type, {alongX}), vector);
        }
    }

    Patch& patch_;
    Recorder recorder_;
    spirv::Id uint_;
};

Quad::Lanes readLanes(Format format, std::span<const std::uint8_t> vector, Pick pixel) {
    const auto part = [&](std::size_t index) { return readTexel(format, vector.subspan(index * 16)); };
    const std::array parts{part(0), part(1), part(2), part(3)};
    Quad::Lanes lanes{};
    for (std::uint32_t lane = 0; lane < lanes.size(); ++lane) {
        const int right = static_cast<int>(lane % 2) - static_cast<int>(pixel.x % 2);
        const int down = static_cast<int>(lane / 2) - static_cast<int>(pixel.y % 2);
        const std::array<int, 4> weights{1, right, down, right * down};
        for (std::size_t term = 0; term < parts.size(); ++term) {
            for (std::size_t channel = 0; channel < format.channels && weights[term] != 0; ++channel) {
                lanes[lane][channel] += weights[term] * parts[term][channel];
            }
        }
    }
    return lanes;
}

} // namespace

std::optional<Quad> recordQuad(const Runner& runner, const Plan& plan, const Shader& shader, Pick pixel) {
    if (shader.stage() != Stage::Fragment) {
        throw CannotRun("only a fragment shader has pixels");
    }
    Quad quad{.lane = pixel.y % 2 * 2 + pixel.x % 2};
    for (const Varying& varying : shader.interface().inputs) {
        if (!varying.isBuiltIn()) {
            quad.inputs.push_back({varying});
        }
    }
    const std::size_t words = recordWords(quad.inputs.size());
    const Scalar word{Numeric::Uint, 32};
    const Outcome outcome = runner(jobFor(plan, shader, [&](Patch& patch, Job& job) {
        QuadWriter(patch, addRecordBuffer(job, QuadHeaderWords + words * (mostFragments + 1))).write(quad.inputs);
        const std::span header(job.buffers.back().bytes);
        writeScalar(word, pixel.x, header.subspan(std::size_t{PixelX} * 4));
        writeScalar(word, pixel.y, header.subspan(std::size_t{PixelY} * 4));
    }));

    const std::span bytes(outcome.buffers.back());
    const auto count =
        std::min<std::size_t>(readBits(word, bytes.subspan(std::size_t{FragmentCount} * 4)), mostFragments);
    std::optional<Quad> nearest;
    for (std::size_t fragment = 0; fragment < count; ++fragment) {
        const auto record = bytes.subspan((QuadHeaderWords + fragment * words) * 4);
        quad.frontFacing = readBits(word, record) != 0;
        quad.fragCoord = readLanes({}, record.subspan(4), pixel);
        for (std::size_t at = 0; at < quad.inputs.size(); ++at) {
            const Varying& varying = quad.inputs[at].varying;
            quad.inputs[at].lanes = readLanes({recorded(varying.scalar), static_cast<std::uint8_t>(varying.count)},
                                              record.subspan(std::size_t{recordWords(at)} * 4), pixel);
        }
        if (!nearest || quad.fragCoord[quad.lane][2] < nearest->fragCoord[quad.lane][2]) {
            nearest = quad;
        }
    }
    return nearest;
}

} // namespace phiscope::gpu
