#include "core/blame/interpreter.h"

#include "core/blame/raster.h"
#include "core/eval/recording.h"
#include "core/gpu/reflect/types.h"
#include "core/gpu/replay/interpreted.h"
#include "core/translation.h"

#include <bit>
#include <cstring>
#include <utility>

namespace phiscope::blame {
namespace {

/// The elements of a long array of descriptors repeat a few resources, and each is a copy here.
constexpr std::size_t mostBoundElements = 64;
constexpr std::size_t mostRecentPrograms = 24;
constexpr std::uint64_t wordsPerInstruction = 5;
constexpr std::uint64_t stepsBetweenQuestions = 50'000;

gpu::Bytes bytesWithAddresses(const gpu::Buffer& buffer) {
    gpu::Bytes bytes = buffer.bytes;
    for (const gpu::Address& address : buffer.addresses) {
        const std::uint64_t value = eval::Resources::addressOf(address.targetBuffer, address.targetOffset);
        std::memcpy(&bytes[address.offset], &value, sizeof(value));
    }
    return bytes;
}

bool holdsBuffers(gpu::DescriptorKind kind) {
    return kind == gpu::DescriptorKind::UniformBuffer || kind == gpu::DescriptorKind::StorageBuffer;
}

bool holdsTextures(gpu::DescriptorKind kind) {
    using enum gpu::DescriptorKind;
    return kind == SampledImage || kind == CombinedImageSampler || kind == StorageImage;
}

/// Calls `visit(binding, slot, index)` for each buffer and image that the interpreter is given.
template <typename Visit>
void forEachBound(const gpu::Job& job, Visit visit) {
    for (const gpu::Binding& binding : job.bindings) {
        for (std::uint32_t element = 0; element < std::min(binding.resources.size(), mostBoundElements); ++element) {
            visit(binding, eval::Slot{binding.slot.set, binding.slot.binding, element}, binding.resources[element]);
        }
    }
}

eval::Resources boundResources(const gpu::Job& job) {
    // The interpreter has one sampler for each texture.
    const bool samplersFilter = std::ranges::none_of(job.bindings, [](const gpu::Binding& binding) {
        return binding.kind == gpu::DescriptorKind::Sampler && !binding.sampling.linear;
    });
    eval::Resources resources;
    forEachBound(job, [&](const gpu::Binding& binding, eval::Slot slot, std::uint32_t index) {
        if (holdsBuffers(binding.kind)) {
            resources.buffers[slot] = bytesWithAddresses(job.buffers[index]);
        } else if (holdsTextures(binding.kind)) {
            const bool linear =
                binding.kind == gpu::DescriptorKind::SampledImage ? samplersFilter : binding.sampling.linear;
            resources.textures[slot] = gpu::textureOf(job.images[index], linear);
        }
    });
    if (job.pushConstantBuffer) {
        resources.pushConstants = bytesWithAddresses(job.buffers[*job.pushConstantBuffer]);
    }
    // Whatever an address can lead to is among the job's first buffers.
    for (const gpu::Buffer& buffer : job.buffers) {
        for (const gpu::Address& address : buffer.addresses) {
            while (resources.addressed.size() <= address.targetBuffer) {
                resources.addressed.push_back(bytesWithAddresses(job.buffers[resources.addressed.size()]));
            }
        }
    }
    return resources;
}

void writeBackTexels(const gpu::Image& image, const eval::Texture& after, gpu::Bytes& texels) {
    const eval::Texture before = gpu::textureOf(image, false);
    const gpu::Scalar channel =
        image.format.scalar.isInteger() ? gpu::Scalar{image.format.scalar.numeric, 32} : gpu::Scalar();
    for (std::size_t at = 0; at < after.texels.size(); ++at) {
        if (after.texels[at] != before.texels[at]) {
            gpu::Texel texel{};
            std::ranges::transform(after.texels[at], texel.begin(), [&](std::uint32_t bits) {
                return gpu::readScalar(channel, std::bit_cast<std::array<std::uint8_t, sizeof(bits)>>(bits));
            });
            gpu::Bytes stored;
            gpu::appendTexel(image.format, texel, stored);
            std::ranges::copy(stored, std::span(texels).subspan(at * stored.size()).begin());
        }
    }
}

gpu::Bytes startingTexels(const gpu::Image& image) {
    if (!image.texels.empty()) {
        return image.texels;
    }
    gpu::Bytes texels(image.extent.count() * image.format.size());
    for (std::size_t at = 0; at < texels.size(); at += sizeof(image.clearBits)) {
        std::memcpy(&texels[at], &image.clearBits, sizeof(image.clearBits));
    }
    return texels;
}

/// The locations of the inputs that are not interpolated.
std::set<std::uint32_t> flatLocations(const spirv::Module& module) {
    std::set<std::uint32_t> locations;
    for (const spirv::EntryPoint& entry : module.entryPoints()) {
        for (const spirv::Id variable : entry.interface) {
            const auto location = gpu::decorationValue(module, variable, spv::Decoration::Location);
            if (location && module.findDecoration(variable, spv::Decoration::Flat) != nullptr) {
                locations.insert(*location);
            }
        }
    }
    return locations;
}

/// What each input location of a vertex shader holds: an attribute may be wider than the shader reads it.
std::map<std::uint32_t, gpu::Scalar> attributeScalars(const spirv::Module& module) {
    std::map<std::uint32_t, gpu::Scalar> scalars;
    for (const spirv::Instruction& variable : module.instructions()) {
        if (variable.opcode() != spv::Op::OpVariable ||
            static_cast<spv::StorageClass>(variable.operand(0)) != spv::StorageClass::Input) {
            continue;
        }
        const auto location = gpu::decorationValue(module, variable.result(), spv::Decoration::Location);
        if (const auto type = gpu::vectorType(module, gpu::pointeeType(module, variable.result())); type && location) {
            scalars[*location] = type->scalar;
        }
    }
    return scalars;
}

bool readsVertexIndex(const spirv::Module& module) {
    return std::ranges::any_of(module.instructions(), [](const spirv::Instruction& instruction) {
        return instruction.opcode() == spv::Op::OpDecorate &&
               static_cast<spv::Decoration>(instruction.operand(1)) == spv::Decoration::BuiltIn &&
               static_cast<spv::BuiltIn>(instruction.operand(2)) == spv::BuiltIn::VertexIndex;
    });
}

} // namespace

class Interpreter::Run {
public:
    Run(Interpreter& interpreter, const gpu::Job& job, const InterpretOptions& options)
        : interpreter_(interpreter), job_(job), options_(options), resources_(boundResources(job)),
          outcome_{std::vector<gpu::Bytes>(job.buffers.size()), std::vector<gpu::Bytes>(job.images.size()),
                   "the interpreter"} {
        for (std::size_t index = 0; index < job.images.size(); ++index) {
            if (job.images[index].readBack) {
                outcome_.images[index] = startingTexels(job.images[index]);
            }
        }
    }

    gpu::Outcome run() {
        if (job_.draw) {
            draw(*job_.draw);
        } else {
            dispatch();
        }
        return finish();
    }

private:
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

    /// Runs one workgroup, quad or vertex. `recorded` is the place in it of the invocation to record, if it has that.
    template <typename Work>
    void runUnit(gpu::Stage stage, std::uint32_t firstInvocation, std::optional<std::uint32_t> recorded, Work work) {
        // The interpreter asks whether to go on at even intervals, which measures loops. The rest goes by size.
        const std::uint64_t invocations = stage == gpu::Stage::Compute ? job_.workgroup.count() : 4;
        std::uint64_t steps = invocations * programOf(stage).words.size() / wordsPerInstruction;
        bool hasAsked = false;
        eval::RunOptions options{.entryPoint = programOf(stage).entry, .stepLimit = options_.stepLimit};
        options.recording = recorded ? options_.recording : nullptr;
        options.recorded = recorded.value_or(0);
        options.isCancelled = [&] {
            steps += std::exchange(hasAsked, true) ? stepsBetweenQuestions : 0;
            return options_.isCancelled && options_.isCancelled();
        };
        const auto count = [&] {
            interpreter_.steps_ += steps;
            interpreter_.longestSteps_ = std::max(interpreter_.longestSteps_, steps);
        };
        try {
            work(options);
            count();
        } catch (const Error& error) {
            count();
            const std::string message = error.what();
            const auto says = [&](std::string_view words) { return message.find(words) != std::string::npos; };
            const bool hung = says("does a loop never end");
            if (!hung && !says("out of range") && !says("OpUnreachable")) {
                throw gpu::CannotRun(message);
            }
            throw RunStopped(message, hung, firstInvocation, finish());
        }
    }

    void dispatch() {
        const ir::Module& module = moduleOf(gpu::Stage::Compute);
        const gpu::Extent all = invocationsOf(job_);
        const gpu::Extent size = job_.workgroup;
        const auto placeOf = [&](std::uint32_t invocation) {
            return std::array{invocation % all.width, invocation / all.width % all.height,
                              invocation / all.width / all.height};
        };
        const auto runGroup = [&](std::array<std::uint32_t, 3> group, std::optional<std::uint32_t> recorded) {
            const std::uint32_t first =
                (group[2] * size.depth * all.height + group[1] * size.height) * all.width + group[0] * size.width;
            runUnit(gpu::Stage::Compute, first, recorded, [&](eval::RunOptions& options) {
                options.workgroup = group;
                options.workgroupCount = {job_.groups.width, job_.groups.height, job_.groups.depth};
                eval::runWorkgroup(module, resources_, options);
            });
        };
        std::set<std::array<std::uint32_t, 3>> done;
        for (const std::uint32_t invocation : options_.only) {
            const auto [x, y, z] = placeOf(invocation);
            const std::array group{x / size.width, y / size.height, z / size.depth};
            const std::uint32_t local = (z % size.depth * size.height + y % size.height) * size.width + x % size.width;
            if (done.insert(group).second) {
                runGroup(group, done.size() == 1 ? std::optional(local) : std::nullopt);
            }
        }
        const auto [width, height, depth] = job_.groups;
        for (std::uint32_t index = 0; options_.only.empty() && index < job_.groups.count(); ++index) {
            runGroup({index % width, index / width % height, index / width / height}, std::nullopt);
        }
    }

    eval::Varyings attributesOf(std::uint32_t vertex, const std::map<std::uint32_t, gpu::Scalar>& scalars) const {
        eval::Varyings inputs;
        for (const gpu::Attribute& attribute : job_.draw.value().attributes) {
            const std::span bytes(job_.buffers[attribute.buffer].bytes);
            const gpu::Texel texel = gpu::readTexel(attribute.format, bytes.subspan(vertex * attribute.format.size()));
            const auto declared = scalars.find(attribute.location);
            const gpu::Scalar scalar = declared != scalars.end() ? declared->second : attribute.format.scalar;
            for (std::size_t lane = 0; lane < texel.size(); ++lane) {
                std::array<std::uint8_t, sizeof(std::uint64_t)> number{};
                gpu::writeScalar(scalar, texel[lane], number);
                inputs.locations[attribute.location].bits[lane] = gpu::readBits(scalar, number);
            }
        }
        return inputs;
    }

    /// A mesh has each of its points about six times, so equal inputs are shaded once where that cannot be told.
    std::vector<const eval::Varyings*> shadeVertices(const gpu::Draw& draw) {
        const ir::Module& module = moduleOf(gpu::Stage::Vertex);
        const std::map<std::uint32_t, gpu::Scalar> scalars = attributeScalars(module.source());
        const bool isEachApart = isUnderTest(gpu::Stage::Vertex) || readsVertexIndex(module.source());
        const bool isChosen = isUnderTest(gpu::Stage::Vertex) && !options_.only.empty();
        std::vector<const eval::Varyings*> vertices;
        for (std::uint32_t vertex = 0; vertex < draw.vertexCount; ++vertex) {
            if (isChosen && !std::ranges::binary_search(options_.only, vertex)) {
                continue;
            }
            eval::Varyings inputs = attributesOf(vertex, scalars);
            inputs.builtIns[spv::BuiltIn::VertexIndex] = eval::Numbers::integers({vertex});
            std::vector<std::uint64_t> key{isEachApart ? vertex : 0};
            for (const auto& [location, numbers] : inputs.locations) {
                key.insert(key.end(), numbers.bits.begin(), numbers.bits.end());
            }
            const auto [shaded, isNew] = shadedVertices_.try_emplace(std::move(key));
            eval::Varyings& outputs = shaded->second;
            if (isNew) {
                const bool isRecorded = isChosen && vertex == options_.only.front();
                runUnit(gpu::Stage::Vertex, isUnderTest(gpu::Stage::Vertex) ? vertex : 0,
                        isRecorded ? std::optional(0U) : std::nullopt, [&](const eval::RunOptions& options) {
                            outputs = eval::runVertex(module, resources_, inputs, options).outputs;
                        });
            }
            vertices.push_back(&outputs);
        }
        return isChosen ? std::vector<const eval::Varyings*>() : vertices;
    }

    void draw(const gpu::Draw& draw) {
        const std::vector<const eval::Varyings*> vertices = shadeVertices(draw);
        const ir::Module& module = moduleOf(gpu::Stage::Fragment);
        const gpu::Extent size = job_.images[draw.depthImage].extent;
        const Raster raster(vertices, size, draw.cullsBackFaces, flatLocations(module.source()));
        for (std::uint32_t top = 0; top < size.height; top += 2) {
            for (std::uint32_t left = 0; left < size.width; left += 2) {
                shadeQuad(module, raster, left, top);
            }
        }
    }

    void shadeQuad(const ir::Module& module, const Raster& raster, std::uint32_t left, std::uint32_t top) {
        const std::uint32_t width = job_.images[job_.draw.value().depthImage].extent.width;
        const auto pixelOf = [&](std::uint32_t lane) { return (top + lane / 2) * width + left + lane % 2; };
        const auto isCovered = [&](std::uint32_t lane) { return raster.covers(left + lane % 2, top + lane / 2); };
        bool isWanted = options_.only.empty();
        std::optional<std::uint32_t> recorded;
        for (std::uint32_t lane = 0; lane < 4; ++lane) {
            if (isCovered(lane) && std::ranges::binary_search(options_.only, pixelOf(lane))) {
                isWanted = true;
                recorded = pixelOf(lane) == options_.only.front() ? lane : recorded;
            }
        }
        const auto quad = isWanted ? raster.quadAt(left, top) : std::nullopt;
        if (!quad) {
            return;
        }
        runUnit(gpu::Stage::Fragment, pixelOf(0), recorded, [&](const eval::RunOptions& options) {
            const std::array<eval::Outcome, 4> outcomes = eval::runQuad(module, resources_, *quad, options);
            for (std::uint32_t lane = 0; lane < outcomes.size(); ++lane) {
                if (isCovered(lane) && !outcomes[lane].discarded) {
                    writePixel(pixelOf(lane), (*quad)[lane], outcomes[lane].outputs);
                }
            }
        });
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
                    gpu::writeScalar(format.scalar, number, std::span(outcome_.images[target.image]).subspan(offset));
                }
            }
        }
        if (job_.images[draw.depthImage].readBack) {
            const auto own = outputs.builtIns.find(spv::BuiltIn::FragDepth);
            const double depth = own != outputs.builtIns.end() ? std::clamp(own->second.asFloat(), 0.0, 1.0)
                                                               : inputs.builtIns.at(spv::BuiltIn::FragCoord).asFloat(2);
            gpu::writeScalar({}, depth, std::span(outcome_.images[draw.depthImage]).subspan(pixel * sizeof(float)));
        }
    }

    gpu::Outcome finish() {
        for (std::size_t index = 0; index < job_.buffers.size(); ++index) {
            if (job_.buffers[index].readBack) {
                const bool isAddressed = index < resources_.addressed.size();
                outcome_.buffers[index] = isAddressed ? resources_.addressed[index] : job_.buffers[index].bytes;
            }
        }
        forEachBound(job_, [&](const gpu::Binding& binding, eval::Slot slot, std::uint32_t index) {
            if (holdsBuffers(binding.kind) && job_.buffers[index].readBack) {
                // Elements that share a buffer have a copy each, and the one that was written counts.
                if (gpu::Bytes& bytes = resources_.buffers.at(slot); bytes != job_.buffers[index].bytes) {
                    outcome_.buffers[index] = std::move(bytes);
                }
            } else if (holdsTextures(binding.kind) && job_.images[index].readBack) {
                writeBackTexels(job_.images[index], resources_.textures.at(slot), outcome_.images[index]);
            }
        });
        return std::move(outcome_);
    }

    Interpreter& interpreter_;
    const gpu::Job& job_;
    const InterpretOptions& options_;
    eval::Resources resources_;
    gpu::Outcome outcome_;
    std::vector<std::shared_ptr<const ir::Module>> modules_;
    std::map<std::vector<std::uint64_t>, eval::Varyings> shadedVertices_;
};

gpu::Extent invocationsOf(const gpu::Job& job) {
    if (!job.draw) {
        return {job.groups.width * job.workgroup.width, job.groups.height * job.workgroup.height,
                job.groups.depth * job.workgroup.depth};
    }
    return job.programs.back().stage == gpu::Stage::Vertex ? gpu::Extent{job.draw->vertexCount}
                                                           : job.images[job.draw->depthImage].extent;
}

gpu::Outcome Interpreter::run(const gpu::Job& job, const InterpretOptions& options) {
    steps_ = longestSteps_ = 0;
    return Run(*this, job, options).run();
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
