#include "core/gpu/probe/probe.h"

#include "core/gpu/patch/recorder.h"
#include "core/gpu/reflect/types.h"

#include <fmt/format.h>

namespace phiscope::gpu {
namespace {

using enum spv::Op;

// A pixel's state, and four components.
constexpr std::uint32_t wordsPerPixel = 5;

class ProbeWriter {
public:
    ProbeWriter(Patch& patch, Job& job, const ir::Module& module, const Build& build, Samples& samples)
        : patch_(patch), spirv_(patch.module()), ir_(module), build_(build), samples_(samples),
          recorder_(patch, addRecordBuffer(job, samples.size.count() * wordsPerPixel)), uint_(patch.uintType()),
          pixel_(patch.variable(spv::StorageClass::Private, uint_)) {}

    void write(const Probe& probe) {
        findPixel();
        switch (probe.kind) {
        case Probe::Kind::Value: recordValue(probe.value); break;
        case Probe::Kind::Edge: recordEdge(probe.value); break;
        case Probe::Kind::Trips: recordTrips(probe.loop); break;
        }
    }

private:
    void findPixel() {
        patch_.moveToEntry();
        const spirv::Id position =
            patch_.loadBuiltIn(spv::BuiltIn::FragCoord, patch_.type(OpTypeVector, {patch_.floatType(), 4}));
        const auto axis = [&](std::uint32_t index, std::uint32_t stride) {
            const spirv::Id real = patch_.value(OpCompositeExtract, patch_.floatType(), {position, index});
            return patch_.value(OpIMul, uint_,
                                {patch_.value(OpConvertFToU, uint_, {real}), patch_.uintConstant(stride)});
        };
        const spirv::Id base =
            patch_.value(OpIAdd, uint_, {axis(0, wordsPerPixel), axis(1, wordsPerPixel * samples_.size.width)});
        patch_.statement(OpStore, {pixel_, base});
        mark(Sample::State::NotReached);
    }

    /// Returns where the pixel's record starts.
    spirv::Id mark(Sample::State state) {
        const spirv::Id base = patch_.value(OpLoad, uint_, {pixel_});
        recorder_.storeWord(base, 0, patch_.uintConstant(static_cast<std::uint32_t>(state)));
        return base;
    }

    static spirv::Id emitted(const std::vector<spirv::Id>& ids, std::uint32_t index) {
        if (index >= ids.size() || ids[index] == 0) {
            throw CannotRun("it is not part of the shader at this point of the translation");
        }
        return ids[index];
    }

    void moveInto(ir::NodeId block) {
        patch_.moveToCodeFrom(spirv_.definition(emitted(build_.labelOfBlock, block.index)));
    }

    void moveAfter(spirv::Id id) {
        const spirv::InstructionId definition = spirv_.definition(id);
        if (definition < spirv_.functions().front().first) {
            patch_.moveToEntry();
        } else if (spirv_[definition].opcode() == OpFunctionParameter) {
            patch_.moveToCodeFrom(spirv_[spirv_[spirv_.functionOf(definition)].firstBlock].first);
        } else {
            patch_.moveToCodeFrom(spirv::InstructionId(definition.index + 1));
        }
    }

    void recordValue(ir::ValueId value) {
        const spirv::Id id = emitted(build_.idOfValue, value.index);
        const spirv::Instruction* definition = spirv_.find(id);
        const auto vector = definition != nullptr && definition->type() != 0 && definition->opcode() != OpFunction
                                ? vectorType(spirv_, definition->type())
                                : std::nullopt;
        if (!vector || vector->count > 4) {
            throw CannotRun("only a scalar or a vector has a picture");
        }
        samples_.scalar = recorded(vector->scalar);
        samples_.components = vector->count;
        if (vector->scalar.numeric == Numeric::Bool && vector->count == 1) {
            samples_.categories = {"false", "true"};
        }
        moveAfter(id);
        recorder_.storeVector(mark(Sample::State::Reached), 1, id, *vector);
    }

    // Each predecessor leaves its number, and the last of them to run is the one that was come from.
    void recordEdge(ir::ValueId phi) {
        const spirv::Id id = emitted(build_.idOfValue, phi.index);
        if (ir_[phi].op != ir::Op::Phi) {
            throw CannotRun("only a phi has edges");
        }
        const spirv::Id cameFrom = patch_.variable(spv::StorageClass::Private, uint_);
        // First, because a loop's header can be its own predecessor.
        moveAfter(id);
        recorder_.storeWord(mark(Sample::State::Reached), 1, patch_.value(OpLoad, uint_, {cameFrom}));
        for (std::uint32_t source = 0; source < ir_.operands(phi).size(); ++source) {
            const ir::NodeId block = ir_.phiPredecessor(phi, source);
            moveInto(block);
            patch_.statement(OpStore, {cameFrom, patch_.uintConstant(source)});
            samples_.categories.push_back(fmt::format("b{}", ir_[block].number));
        }
    }

    void recordTrips(ir::NodeId loop) {
        if (!ir_.isPresent(loop)) {
            throw CannotRun("it is not part of the shader at this point of the translation");
        }
        const spirv::Id counter = patch_.variable(spv::StorageClass::Private, uint_);
        moveInto(ir_[loop].previous);
        patch_.statement(OpStore, {counter, patch_.uintConstant(0)});
        moveInto(ir_[loop].firstIn(ir::Arm::Body));
        const spirv::Id before = patch_.value(OpLoad, uint_, {counter});
        const spirv::Id after = patch_.value(OpIAdd, uint_, {before, patch_.uintConstant(1)});
        patch_.statement(OpStore, {counter, after});
        // A loop that tests at the top enters its body once more than it goes round.
        recorder_.storeWord(mark(Sample::State::Reached), 1, ir_.condition(loop) ? after : before);
    }

    Patch& patch_;
    const spirv::Module& spirv_;
    const ir::Module& ir_;
    const Build& build_;
    Samples& samples_;
    Recorder recorder_;
    spirv::Id uint_;
    spirv::Id pixel_;
};

} // namespace

bool hasPicture(const ir::Module& module, ir::ValueId value) {
    using enum ir::TypeKind;
    const ir::TypeKind kind = module[value].type ? module.typeOf(value).kind : Void;
    return kind == Bool || kind == Int || kind == Float || kind == Vector;
}

ir::NodeId realLoopAround(const ir::Module& module, ir::NodeId node) {
    while (node && (module[node].kind != ir::NodeKind::Loop || module[node].isOneTripLoop())) {
        node = module[node].parent;
    }
    return node;
}

Samples runProbe(const Runner& runner, const Plan& plan, const ir::Module& module, const Build& build,
                 const Probe& probe) {
    if (build.shader.stage() != Stage::Fragment) {
        throw CannotRun("only the values of a fragment shader have pictures");
    }
    Samples samples{.size = plan.job.images.at(plan.job.draw.value().depthImage).extent, .scalar = {Numeric::Uint, 32}};
    const Outcome outcome = runner(jobFor(plan, build.shader, [&](Patch& patch, Job& job) {
        ProbeWriter(patch, job, module, build, samples).write(probe);
    }));
    const Format format{samples.scalar, static_cast<std::uint8_t>(samples.components)};
    for (std::size_t pixel = 0; pixel < samples.size.count(); ++pixel) {
        const auto record = std::span(outcome.buffers.back()).subspan(pixel * wordsPerPixel * 4);
        samples.pixels.push_back({static_cast<Sample::State>(record[0]), readTexel(format, record.subspan(4))});
    }
    return samples;
}

} // namespace phiscope::gpu
