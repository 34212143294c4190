#include "core/blame/interpreter.h"

#include "core/blame/raster.h"
#include "core/eval/recording.h"
#include "core/gpu/replay/interpreted.h"
#include "core/translation.h"

#include <cstring>
#include <set>

namespace phiscope::blame {
namespace {

constexpr std::size_t mostRecentPrograms = 24;
constexpr std::uint32_t lanesOfQuad = 4;
/// The number of a lane that only helps its quad.
constexpr std::uint32_t noInvocation = UINT32_MAX;

/// Calls `visit(decorations, type)` for each input variable.
template <typename Visit>
void forEachInput(const ir::Module& module, Visit visit) {
    for (const ir::ValueId global : module.globals()) {
        if (module[global].op == ir::Op::Variable && module.typeOf(global).storage == spv::StorageClass::Input) {
            visit(module.decorations(global), module.typeOf(global).element);
        }
    }
}

bool hasSubgroupOps(const ir::Module& module) {
    for (std::size_t index = 0; index < module.valueCount(); ++index) {
        if (ir::isSubgroupOp(module[ir::ValueId(index)].op)) {
            return true;
        }
    }
    return false;
}

/// By their indices among the job's images, as they are before anything is drawn.
std::map<std::uint32_t, gpu::Bytes> clearedAttachments(const gpu::Job& job) {
    std::map<std::uint32_t, gpu::Bytes> attachments;
    for (std::uint32_t index = 0; index < job.images.size(); ++index) {
        if (const gpu::Image& image = job.images[index]; image.readBack && image.texels.empty()) {
            gpu::Bytes& texels = attachments[index];
            texels.resize(image.extent.count() * image.layers * image.format.size());
            for (std::size_t at = 0; at < texels.size(); at += sizeof(image.clearBits)) {
                std::memcpy(&texels[at], &image.clearBits, sizeof(image.clearBits));
            }
        }
    }
    return attachments;
}

} // namespace

/// A unit is what must run together: a workgroup, or a quad or a vertex, or a wave of those if it has subgroup
/// operations.
class Interpreter::Run {
public:
    /// All units at once is far quicker, but does not tell which one stopped.
    enum class Pace : std::uint8_t { AllAtOnce, UnitByUnit };

    Run(Interpreter& interpreter, const gpu::Job& job, const InterpretOptions& options, Pace pace)
        : interpreter_(interpreter), job_(job), options_(options), pace_(pace), resources_(gpu::resourcesOf(job)),
          attachments_(clearedAttachments(job)) {}

    gpu::Outcome run() && {
        if (job_.draw) {
            draw(*job_.draw);
        } else {
            dispatch();
        }
        return finish();
    }

private:
    /// Fragments or vertices, with their numbers.
    struct Batch {
        std::vector<eval::Varyings> inputs;
        std::vector<std::uint32_t> numbers;

        void add(eval::Varyings varyings, std::uint32_t number) {
            inputs.push_back(std::move(varyings));
            numbers.push_back(number);
        }
    };

    using TakeOutcome = std::function<void(std::size_t at, eval::Outcome& outcome)>;

    const gpu::Program& programOf(gpu::Stage stage) const {
        return *std::ranges::find(job_.programs, stage, &gpu::Program::stage);
    }
    bool isUnderTest(gpu::Stage stage) const { return job_.programs.back().stage == stage; }

    const ir::Module& moduleOf(gpu::Stage stage) {
        if (isUnderTest(stage) && options_.recording != nullptr) {
            return options_.recording->module();
        }
        return *modules_.emplace_back(interpreter_.translated(programOf(stage).words));
    }

    gpu::Outcome finish() {
        gpu::Outcome outcome = gpu::outcomeOf(job_, resources_);
        for (auto& [index, texels] : attachments_) {
            outcome.images[index] = std::move(texels);
        }
        return outcome;
    }

    /// Calls `work` with the options for some units. `numbers` are their invocations, in the interpreter's order, or
    /// empty for a whole dispatch.
    void runUnits(gpu::Stage stage, std::size_t units, std::span<const std::uint32_t> numbers,
                  const std::function<void(eval::RunOptions&)>& work) {
        // Only the sum of their steps is known. The longest is taken to have a large share of it.
        constexpr std::size_t fewestShares = 8;
        std::uint64_t steps = 0;
        eval::RunOptions options{.entryPoint = programOf(stage).entry, .stepLimit = options_.stepLimit};
        options.isCancelled = options_.isCancelled;
        options.subgroupSize = options_.subgroupSize;
        options.stepsTaken = &steps;
        options.stepBudget = options_.patience - interpreter_.steps_;
        if (options_.recording != nullptr && isUnderTest(stage)) {
            const auto recorded = std::ranges::find(numbers, options_.only.at(0));
            options.recording = recorded != numbers.end() ? options_.recording : nullptr;
            options.recorded = static_cast<std::uint32_t>(recorded - numbers.begin());
        }
        std::optional<std::string> failure;
        try {
            work(options);
        } catch (const Error& error) {
            failure = error.what();
        }
        interpreter_.steps_ += steps;
        if (isUnderTest(stage)) {
            interpreter_.longestSteps_ = std::max(interpreter_.longestSteps_, steps / std::min(units, fewestShares));
        }
        if (failure) {
            stop(*failure, isUnderTest(stage) && units == 1 ? numbers : std::span<const std::uint32_t>());
        }
        if (interpreter_.steps_ > options_.patience) {
            throw TooSlow();
        }
    }

    [[noreturn]] void stop(const std::string& message, std::span<const std::uint32_t> numbers) {
        const auto says = [&](std::string_view words) { return message.find(words) != std::string::npos; };
        const bool hung = says("does a loop never end");
        if (!hung && !says("out of range") && !says("OpUnreachable")) {
            throw gpu::CannotRun(message);
        }
        std::vector<std::uint32_t> running(numbers.begin(), numbers.end());
        std::erase(running, noInvocation);
        std::ranges::sort(running);
        throw RunStopped(message, hung, std::move(running), finish());
    }

    void dispatch() {
        const ir::Module& module = moduleOf(gpu::Stage::Compute);
        const Place count{job_.groups.width, job_.groups.height, job_.groups.depth};
        if (options_.only.empty() && pace_ == Pace::AllAtOnce && job_.groups.count() > 1) {
            runUnits(gpu::Stage::Compute, job_.groups.count(), {}, [&](eval::RunOptions& options) {
                options.workgroupCount = count;
                eval::runDispatch(module, resources_, options);
            });
            return;
        }
        std::set<std::uint32_t> wanted;
        for (const std::uint32_t invocation : options_.only) {
            wanted.insert(workgroupOf(job_, invocation));
        }
        for (std::uint32_t group = 0; group < job_.groups.count(); ++group) {
            if (wanted.empty() || wanted.contains(group)) {
                runUnits(gpu::Stage::Compute, 1, invocationsOfWorkgroup(job_, group), [&](eval::RunOptions& options) {
                    options.workgroup = placeOfInvocation(job_.groups, group);
                    options.workgroupCount = count;
                    eval::runWorkgroup(module, resources_, options);
                });
            }
        }
    }

    std::size_t unitSizeOf(gpu::Stage stage, const ir::Module& module) const {
        const std::uint32_t alone = stage == gpu::Stage::Fragment ? lanesOfQuad : 1;
        const std::uint32_t wave = options_.subgroupSize != 0 ? options_.subgroupSize : eval::usualSubgroupSize;
        return hasSubgroupOps(module) ? std::max(wave, alone) : alone;
    }

    /// Drops the units that hold none of the invocations that were asked for.
    Batch wantedOf(Batch all, std::size_t unitSize) const {
        const auto isAskedFor = [&](std::uint32_t number) { return std::ranges::binary_search(options_.only, number); };
        Batch wanted;
        for (std::size_t first = 0; first < all.numbers.size(); first += unitSize) {
            const std::size_t count = std::min(unitSize, all.numbers.size() - first);
            if (std::ranges::any_of(std::span(all.numbers).subspan(first, count), isAskedFor)) {
                for (std::size_t at = first; at < first + count; ++at) {
                    wanted.add(std::move(all.inputs[at]), all.numbers[at]);
                }
            }
        }
        return wanted;
    }

    /// Leaves in the batch only what ran.
    void shade(gpu::Stage stage, const ir::Module& module, Batch& batch, const TakeOutcome& take) {
        const std::size_t unitSize = unitSizeOf(stage, module);
        if (isUnderTest(stage) && !options_.only.empty()) {
            batch = wantedOf(std::move(batch), unitSize);
        }
        const std::size_t atOnce = isUnderTest(stage) && pace_ == Pace::UnitByUnit ? unitSize : batch.inputs.size();
        const auto runAll = stage == gpu::Stage::Vertex ? eval::runVertices : eval::runFragments;
        for (std::size_t first = 0; first < batch.inputs.size(); first += atOnce) {
            const std::size_t count = std::min(atOnce, batch.inputs.size() - first);
            std::vector<eval::Outcome> outcomes;
            runUnits(stage, (count + unitSize - 1) / unitSize, std::span(batch.numbers).subspan(first, count),
                     [&](const eval::RunOptions& options) {
                         outcomes = runAll(module, resources_, std::span(batch.inputs).subspan(first, count), options);
                     });
            for (std::size_t at = 0; at < outcomes.size(); ++at) {
                take(first + at, outcomes[at]);
            }
        }
    }

    /// `widths` are those of the inputs by location, since an attribute may be wider than the shader reads it.
    eval::Varyings attributesOf(std::uint32_t vertex, const std::map<std::uint32_t, std::uint8_t>& widths) const {
        eval::Varyings inputs{.builtIns = {{spv::BuiltIn::VertexIndex, eval::Numbers::integers({vertex})}}};
        for (const gpu::Attribute& attribute : job_.draw.value().attributes) {
            const std::span bytes(job_.buffers[attribute.buffer].bytes);
            const gpu::Texel texel = gpu::readTexel(attribute.format, bytes.subspan(vertex * attribute.format.size()));
            gpu::Scalar scalar = attribute.format.scalar;
            if (const auto width = widths.find(attribute.location); width != widths.end()) {
                scalar.bits = width->second;
            }
            for (std::size_t lane = 0; lane < texel.size(); ++lane) {
                std::array<std::uint8_t, sizeof(std::uint64_t)> number{};
                gpu::writeScalar(scalar, texel[lane], number);
                inputs.locations[attribute.location].bits[lane] = gpu::readBits(scalar, number);
            }
        }
        return inputs;
    }

    gpu::Bytes attributeBytesOf(std::uint32_t vertex) const {
        gpu::Bytes bytes;
        for (const gpu::Attribute& attribute : job_.draw.value().attributes) {
            const std::size_t size = attribute.format.size();
            const auto own = std::span(job_.buffers[attribute.buffer].bytes).subspan(vertex * size, size);
            bytes.insert(bytes.end(), own.begin(), own.end());
        }
        return bytes;
    }

    /// A mesh has each of its points about six times, so equal inputs are shaded once where that cannot be told.
    std::vector<const eval::Varyings*> shadeVertices(const gpu::Draw& draw) {
        const ir::Module& module = moduleOf(gpu::Stage::Vertex);
        bool isEachApart = isUnderTest(gpu::Stage::Vertex);
        std::map<std::uint32_t, std::uint8_t> widths;
        forEachInput(module, [&](const ir::Decorations& decorations, ir::TypeId type) {
            isEachApart = isEachApart || decorations.builtIn == spv::BuiltIn::VertexIndex;
            if (const auto shape = eval::shapeOf(module.types, type); shape && decorations.location) {
                widths[*decorations.location] = shape->width;
            }
        });
        shadedVertices_.resize(draw.vertexCount);
        std::vector<const eval::Varyings*> vertices;
        std::map<gpu::Bytes, std::uint32_t> firstAlike;
        Batch batch;
        for (std::uint32_t vertex = 0; vertex < draw.vertexCount; ++vertex) {
            const std::uint32_t first =
                isEachApart ? vertex : firstAlike.try_emplace(attributeBytesOf(vertex), vertex).first->second;
            if (first == vertex) {
                batch.add(attributesOf(vertex, widths), vertex);
            }
            vertices.push_back(&shadedVertices_[first]);
        }
        shade(gpu::Stage::Vertex, module, batch, [&](std::size_t at, eval::Outcome& outcome) {
            shadedVertices_[batch.numbers[at]] = std::move(outcome.outputs);
        });
        return vertices;
    }

    void draw(const gpu::Draw& draw) {
        const std::vector<const eval::Varyings*> vertices = shadeVertices(draw);
        const ir::Module& module = moduleOf(gpu::Stage::Fragment);
        std::set<std::uint32_t> flat;
        forEachInput(module, [&](const ir::Decorations& decorations, ir::TypeId) {
            if (decorations.flat && decorations.location) {
                flat.insert(*decorations.location);
            }
        });
        const gpu::Extent size = job_.images[draw.depthImage].extent;
        const Raster raster(vertices, size, draw.cullsBackFaces, std::move(flat));
        // A large picture goes in bands, since the inputs of each fragment take far more room than its pixel.
        constexpr std::size_t fragmentsOfBand = 1U << 14U;
        Batch batch;
        for (std::uint32_t top = 0; top < size.height; top += 2) {
            for (std::uint32_t left = 0; left < size.width; left += 2) {
                addQuad(raster, left, top, batch);
            }
            if (batch.inputs.size() >= fragmentsOfBand || top + 2 >= size.height) {
                shade(gpu::Stage::Fragment, module, batch, [&](std::size_t at, const eval::Outcome& outcome) {
                    if (batch.numbers[at] != noInvocation && !outcome.discarded) {
                        writePixel(batch.numbers[at], batch.inputs[at], outcome.outputs);
                    }
                });
                batch = {};
            }
        }
    }

    void addQuad(const Raster& raster, std::uint32_t left, std::uint32_t top, Batch& batch) const {
        const std::uint32_t width = job_.images[job_.draw.value().depthImage].extent.width;
        if (auto quad = raster.quadAt(left, top)) {
            for (std::uint32_t lane = 0; lane < lanesOfQuad; ++lane) {
                const std::uint32_t x = left + lane % 2;
                const std::uint32_t y = top + lane / 2;
                batch.add(std::move((*quad)[lane]), raster.covers(x, y) ? y * width + x : noInvocation);
            }
        }
    }

    void writePixel(std::size_t pixel, const eval::Varyings& inputs, const eval::Varyings& outputs) {
        const gpu::Draw& draw = job_.draw.value();
        for (const gpu::Target& target : draw.targets) {
            const auto written = outputs.locations.find(target.location);
            const gpu::Format format = job_.images[target.image].format;
            for (unsigned lane = 0; written != outputs.locations.end() && lane < written->second.shape.lanes; ++lane) {
                const eval::Numbers& numbers = written->second;
                double number = numbers.shape.kind == eval::Kind::Float ? numbers.asFloat(lane)
                                                                        : static_cast<double>(numbers.asUnsigned(lane));
                if (format.scalar.numeric == gpu::Numeric::Int) {
                    number = static_cast<double>(numbers.asSigned(lane));
                }
                if ((target.channels >> lane & 1U) != 0) {
                    const std::size_t offset = pixel * format.size() + lane * format.scalar.size();
                    gpu::writeScalar(format.scalar, number, std::span(attachments_.at(target.image)).subspan(offset));
                }
            }
        }
        if (job_.images[draw.depthImage].readBack) {
            const auto own = outputs.builtIns.find(spv::BuiltIn::FragDepth);
            const double depth = own != outputs.builtIns.end() ? std::clamp(own->second.asFloat(), 0.0, 1.0)
                                                               : inputs.builtIns.at(spv::BuiltIn::FragCoord).asFloat(2);
            gpu::writeScalar({}, depth, std::span(attachments_.at(draw.depthImage)).subspan(pixel * sizeof(float)));
        }
    }

    Interpreter& interpreter_;
    const gpu::Job& job_;
    const InterpretOptions& options_;
    Pace pace_;
    eval::Resources resources_;
    std::map<std::uint32_t, gpu::Bytes> attachments_;
    std::vector<std::shared_ptr<const ir::Module>> modules_;
    std::vector<eval::Varyings> shadedVertices_;
};

gpu::Outcome Interpreter::run(const gpu::Job& job, const InterpretOptions& options) {
    steps_ = longestSteps_ = 0;
    try {
        return Run(*this, job, options, Run::Pace::AllAtOnce).run();
    } catch (const RunStopped& stopped) {
        if (!options.locatesStop || options.recording != nullptr || !stopped.invocations().empty()) {
            throw;
        }
    }
    steps_ = 0;
    return Run(*this, job, options, Run::Pace::UnitByUnit).run();
}

std::shared_ptr<const ir::Module> Interpreter::translated(const gpu::Words& words) {
    for (const auto& [known, module] : recent_) {
        if (known == words) {
            return module;
        }
    }
    Translation translation = translate(std::make_shared<spirv::Module>(words));
    for (const Diagnostic& diagnostic : translation.diagnostics) {
        if (diagnostic.severity == Severity::Error) {
            throw gpu::CannotRun(diagnostic.message);
        }
    }
    if (recent_.size() == mostRecentPrograms) {
        recent_.pop_back();
    }
    return recent_.emplace_front(words, std::make_shared<ir::Module>(std::move(translation.ir))).second;
}

} // namespace phiscope::blame
