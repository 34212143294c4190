#include "core/llvm/host/host.h"

#include "core/base/process.h"
#include "core/llvm/host/runtime.h"
#include "core/llvm/lines.h"
#include "core/llvm/lower/lowering.h"
#include "core/llvm/lower/target.h"
#include "core/spirv/module.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace phiscope::llvm {
namespace {

constexpr Type hostPointer = Type::pointer(0);
constexpr std::uint64_t mostInvocations = 1024;
constexpr std::uint64_t mostPrivateBytes = std::uint64_t{2} << 20U;
constexpr std::uint64_t spareStackBytes = std::uint64_t{1} << 20U;
constexpr std::uint64_t mostHostDescriptors = 65'536;

/// The memory that a run can change, in the order in which it is printed.
std::vector<eval::Bytes*> changeableIn(eval::Resources& resources) {
    std::vector<eval::Bytes*> all;
    for (auto& [slot, bytes] : resources.buffers) {
        all.push_back(&bytes);
    }
    for (eval::Bytes& bytes : resources.addressed) {
        all.push_back(&bytes);
    }
    return all;
}

/// Every base points at a region of the runtime, so that every access is checked.
class HostTarget final : public Target {
public:
    HostTarget(const eval::Resources& resources, std::array<std::uint32_t, 3> groups)
        : resources_(resources), groups_(groups) {}

    void begin(const ir::Module& /*module*/, const ir::EntryPoint& entry, const Stage& stage) override {
        if (stage.model != spv::ExecutionModel::GLCompute) {
            throw Error(fmt::format("{} is no compute shader, and only those run on the host", entry.name));
        }
        if (stage.invocations() > mostInvocations) {
            throw Error(fmt::format("the workgroup has {} invocations, and the limit is {}", stage.invocations(),
                                    mostInvocations));
        }
        stage_ = stage;
        for (const auto& [slot, bytes] : resources_.buffers) {
            buffers_[slot] = printed(define(bytes));
        }
        std::vector<Memory> addressed;
        addressed.reserve(resources_.addressed.size());
        for (const eval::Bytes& bytes : resources_.addressed) {
            addressed.push_back(printed(define(bytes)));
        }
        defineRegions("@addressed", addressed);
    }

    std::string finish(std::span<const Output> /*outputs*/) override {
        writer.site = 0;
        writer.add(none, "ret void");
        writer.declare(fmt::format("@invocations = constant i32 {}", stage_.invocations()));
        writer.declare(fmt::format("@groups = constant [3 x i32] [i32 {}]", fmt::join(groups_, ", i32 ")));
        writer.declare(
            fmt::format("@stack = constant i64 {}", (privateBytes_ / spareStackBytes + 2) * spareStackBytes));
        writer.declare(fmt::format("@meets = constant i1 {}", meets_));
        if (!sharedBlocks_.name.empty()) {
            defineRegions("@shared", {cleared(defineZeros(sharedBlocks_.bytes))});
        }
        writer.declare(fmt::format("define internal void @clear() {{\n{}  ret void\n}}", clearing_));
        writer.declare(fmt::format("define internal void @report() {{\n{}  ret void\n}}", printing_));
        return writer.finish(hostRuntime(), "define void @shader(i32 %invocation) noinline");
    }

    std::string floatFlags(bool /*isExact*/) const override { return {}; }
    Value anything(Type type) override { return writer.constant(type, 0); }
    /// The processor would trap where a GPU gives some number.
    Value divisor(const Value& dividend, const Value& divisor, bool isSigned) override {
        Value traps = compare("eq", divisor, 0);
        if (isSigned) {
            const Value lowest = writer.constant(dividend.type, std::uint64_t{1} << (dividend.type.bits - 1U));
            traps = traps | (compare("eq", dividend, lowest) & compare("eq", divisor, -1));
        }
        return select(traps, divisor.like(1), divisor);
    }
    Value fract(const Value& value) override { return value - builtin("floor", {value}); }
    void neverReached() override { stop(Stop::Unreachable); }
    Values placeholder(std::string_view /*name*/, const Values& /*operands*/,
                       const std::vector<Type>& results) override {
        stop(Stop::Placeholder);
        Values cells;
        for (const Type type : results) {
            cells.push_back(anything(type));
        }
        return cells;
    }

    Type baseType(Space space) const override { return space == Space::Physical ? i64 : hostPointer; }

    Value declare(const Variable& variable) override {
        const std::string name = fmt::format("@{}_{}", variable.name, ++globalsMade_);
        switch (variable.space) {
        case Space::Private: return allocate(variable.bytes);
        case Space::Workgroup:
            if (variable.isBlock) {
                sharedBlocks_ = {"@shared", std::max(sharedBlocks_.bytes, variable.bytes)};
                return writer.named(hostPointer, sharedBlocks_.name);
            }
            return defineRegions(name, {cleared(defineZeros(variable.bytes))});
        case Space::Table: return defineRegions(name, {define(variable.content)});
        case Space::PushConstant:
            return defineRegions(name, {resources_.pushConstants.empty() ? defineZeros(variable.bytes)
                                                                         : define(resources_.pushConstants)});
        case Space::Buffer: return defineRegions(name, buffersOf(variable));
        default: return anything(hostPointer);
        }
    }

    Value descriptorAt(const Value& first, const Value& index, DescriptorKind kind) override {
        return kind == DescriptorKind::Buffer ? writer.call(hostPointer, "element", {first, index, site()}) : first;
    }
    Value load(const Address& address, Type type) override { return loadAt(place(address, type), type, 1); }
    void store(const Address& address, const Value& value) override { storeAt(place(address, value.type), value, 1); }
    Value atomic(const Address& address, const Atomic& atomic) override {
        return atomicAt(place(address, atomic.value.type), atomic, "");
    }
    Value bufferBytes(const Value& base) override { return writer.call(i32, "size", {base, site()}); }
    // Invocations take turns, so every write is seen at once.
    void fence(spv::Scope /*scope*/, std::string_view /*ordering*/) override {}
    void barrier(spv::Scope scope) override {
        if (scope != spv::Scope::Subgroup) {
            meets_ = true;
            writer.call(none, "barrier", {invocation()});
        }
    }

    Value input(const Varying& varying, const Interpolation& /*where*/) override {
        const std::uint32_t axis = std::min(varying.component, 2U);
        switch (varying.decorations.builtIn.value_or(spv::BuiltIn::Max)) {
        case spv::BuiltIn::NumWorkgroups: return writer.word(groups_[axis]);
        case spv::BuiltIn::WorkgroupId:
            return loadAt(advance(writer.named(hostPointer, "@group"), writer.word(std::uint64_t{4} * axis)), i32, 4);
        case spv::BuiltIn::LocalInvocationId: {
            Value index = invocation();
            for (std::uint32_t lower = 0; lower < axis; ++lower) {
                index = binary("udiv", index, writer.word(stage_.workgroup[lower]));
            }
            return binary("urem", index, writer.word(stage_.workgroup[axis]));
        }
        default: throw NoLowering("this input has none");
        }
    }
    void discard(bool /*keepsHelping*/) override { throw NoLowering("it is outside a fragment shader"); }
    Value isHelper() override { return writer.truth(false); }

    Value samplerOf(const Value& descriptor) override { return descriptor; }
    Values image(const ImageAccess& /*access*/) override { throw NoLowering("the host has no images"); }
    Value imageAtomic(const ImageAccess& /*texel*/, const Atomic& /*atomic*/) override {
        throw NoLowering("the host has no images");
    }

    std::uint32_t waveSize() const override { return 1; }
    Value laneIndex() override { return writer.word(0); }
    Value ballot(const Value& condition) override { return resize(condition, i64); }
    Value readFirstLane(const Value& word) override { return word; }
    Value readLane(const Value& word, const Value& /*lane*/) override { return word; }
    Value shuffle(const Value& word, const Value& /*lane*/) override { return word; }
    Value readQuad(const Value& /*word*/, const QuadPattern& /*pattern*/) override {
        throw NoLowering("the host has no quads");
    }
    Value inWholeQuads(const Value& value) override { return value; }
    Value combine(const Value& value, const Combination& combination) override {
        return combination.operation == spv::GroupOperation::ExclusiveScan ? combination.identity : value;
    }

private:
    struct Memory {
        std::string name;
        std::uint64_t bytes = 0;
    };

    Value site() { return writer.word(writer.site); }
    Value invocation() { return writer.named(i32, "%invocation"); }
    void stop(Stop why) { writer.call(none, "stop", {writer.word(static_cast<std::uint64_t>(why)), site()}); }

    Memory defineAs(std::uint64_t bytes, std::string_view initializer) {
        definedBytes_ += bytes;
        if (definedBytes_ > eval::maxRunBytes) {
            throw Error(fmt::format("the run needs more than the limit of {} MiB", eval::maxRunBytes >> 20U));
        }
        Memory memory{fmt::format("@memory.{}", ++globalsMade_), bytes};
        writer.declare(fmt::format("{} = global {}, align 16", memory.name, initializer));
        return memory;
    }
    Memory define(std::span<const std::uint8_t> bytes) { return defineAs(bytes.size(), byteArray(bytes)); }
    Memory defineZeros(std::uint64_t bytes) { return defineAs(bytes, fmt::format("[{} x i8] zeroinitializer", bytes)); }

    Memory printed(Memory memory) {
        printing_ += fmt::format("  call void @print(ptr {}, i64 {})\n", memory.name, memory.bytes);
        return memory;
    }
    Memory cleared(Memory memory) {
        clearing_ += fmt::format("  call ptr @memset(ptr {}, i32 0, i64 {})\n", memory.name, memory.bytes);
        return memory;
    }

    /// The list ends with an empty one, so that even an empty list can be asked for its length.
    Value defineRegions(const std::string& name, const std::vector<Memory>& memories) {
        std::string list;
        for (std::size_t at = 0; at < memories.size(); ++at) {
            list += fmt::format("%region {{ ptr {}, i32 {}, i32 {} }}, ", memories[at].name, memories[at].bytes,
                                memories.size() - at);
        }
        writer.declare(
            fmt::format("{} = constant [{} x %region] [{}%region zeroinitializer]", name, memories.size() + 1, list));
        return writer.named(hostPointer, name);
    }

    std::vector<Memory> buffersOf(const Variable& variable) {
        std::uint64_t count = std::max<std::uint64_t>(variable.descriptors, 1);
        for (const auto& [slot, memory] : buffers_) {
            if (variable.descriptors == 0 && slot.set == variable.set && slot.binding == variable.binding) {
                count = std::uint64_t{slot.element} + 1;
            }
        }
        std::vector<Memory> memories;
        for (std::uint32_t element = 0; element < std::min(count, mostHostDescriptors); ++element) {
            Memory& memory = buffers_[{variable.set, variable.binding, element}];
            if (memory.name.empty()) {
                memory = defineZeros(variable.bytes);
            }
            memories.push_back(memory);
        }
        return memories;
    }

    Value allocate(std::uint64_t bytes) {
        privateBytes_ += bytes;
        if (privateBytes_ > mostPrivateBytes) {
            throw Error(
                fmt::format("an invocation's variables take more than the limit of {} MiB", mostPrivateBytes >> 20U));
        }
        const Value data = writer.add(hostPointer, fmt::format("alloca [{} x i8], align 16", bytes));
        writer.intrinsic(none, "memset",
                         {data, writer.constant(i8, 0), writer.constant(i64, bytes), writer.truth(false)},
                         {hostPointer, i64});
        Value region = writer.add(hostPointer, "alloca %region");
        writer.add(none, fmt::format("store %region {{ ptr null, i32 {}, i32 1 }}, {}", bytes, region.typed()));
        storeAt(region, data, 8);
        return region;
    }

    Value place(const Address& address, Type type) {
        Value base = address.base;
        Value offset = address.offset;
        if (address.space == Space::Physical) {
            // As `Resources::addressOf` makes them.
            const Values words = wordsOf(base + resize(offset, i64));
            base = writer.call(hostPointer, "element", {writer.named(hostPointer, "@addressed"), words[1] - 1, site()});
            offset = words[0];
        }
        const std::uint64_t bytes = type == hostPointer ? 8 : std::uint64_t{type.bits} / 8 * type.lanes;
        return writer.call(hostPointer, "place", {base, offset, writer.constant(i64, bytes), site()});
    }

    const eval::Resources& resources_;
    std::array<std::uint32_t, 3> groups_;
    Stage stage_;
    std::map<eval::Slot, Memory> buffers_;
    Memory sharedBlocks_;
    std::string clearing_;
    std::string printing_;
    std::uint64_t privateBytes_ = 0;
    std::uint64_t definedBytes_ = 0;
    std::uint32_t globalsMade_ = 0;
    bool meets_ = false;
};

Error stopOf(std::string_view report, const Lowered& lowered, const ir::Module& module) {
    const std::uint32_t site = leadingNumber(textAfter(report, " "));
    std::string message = "the host could not start a thread for each invocation";
    switch (static_cast<Stop>(leadingNumber(report))) {
    case Stop::OutOfRange: message = "the access is out of range, or goes through a null pointer"; break;
    case Stop::Unreachable: message = "the run reached an OpUnreachable"; break;
    case Stop::Placeholder:
        for (const Placeholder& each : lowered.placeholders) {
            if (each.site == site) {
                message = fmt::format("the run reached {}, which has no lowering{}{}", each.name,
                                      each.reason.empty() ? "" : ": ", each.reason);
            }
        }
        break;
    case Stop::NoThread: break;
    }
    const spirv::InstructionId origin =
        site < lowered.sites.size() ? lowered.sites[site].origin : spirv::InstructionId();
    return origin ? module.source().errorAt(origin, message) : Error(message);
}

const ir::EntryPoint& computeEntryPoint(const ir::Module& module, const std::string& name) {
    const auto compute = std::ranges::find_if(module.entryPoints, [&](const ir::EntryPoint& entry) {
        return entry.model == spv::ExecutionModel::GLCompute && (name.empty() || entry.name == name) &&
               hasBody(module, entry);
    });
    return compute != module.entryPoints.end() ? *compute : findEntryPoint(module, name);
}

} // namespace

void runOnHost(const Tools& tools, const ir::Module& module, eval::Resources& resources,
               const eval::RunOptions& options, const Patience& patience) {
    const Lowered lowered = lower(
        module, computeEntryPoint(module, options.entryPoint),
        [&] { return std::make_unique<HostTarget>(resources, options.workgroupCount); }, options.specValues);
    // The optimiser takes part in the proof: it would make use of any undefined behaviour that the lowering brought in.
    const std::string optimised = tools.run("opt", {"-O2", "--strip-debug"}, lowered.text, patience);
    const ProcessResult run = tools.attempt("lli", {"-O1", "--jit-kind=mcjit"}, optimised, patience);
    if (const std::string_view report = textAfter(run.errors, stopMark); !report.empty()) {
        throw stopOf(report, lowered, module);
    }
    if (!run.succeeded()) {
        const bool isEndless = run.ending == ProcessResult::Ending::TimedOut;
        throw Error(Tools::complaint("lli", run, patience) + (isEndless ? ": does a loop never end?" : ""));
    }
    std::string_view printed = run.output;
    for (eval::Bytes* bytes : changeableIn(resources)) {
        if (printed.size() < bytes->size()) {
            throw Error("the run ended without giving its buffers back");
        }
        std::copy_n(printed.begin(), bytes->size(), bytes->begin());
        printed.remove_prefix(bytes->size());
    }
}

} // namespace phiscope::llvm
