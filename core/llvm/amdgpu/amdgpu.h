#pragma once

#include "core/llvm/chip.h"
#include "core/llvm/lower/target.h"

#include <set>

namespace phiscope::llvm {

/// The part of the lowering that knows the chip, and our pipeline layout: a wave starts with a 32-bit pointer to a
/// table of descriptors for each set, one to the push constants, and one to its vertex buffers.
class AmdgpuTarget final : public Target {
public:
    explicit AmdgpuTarget(Hardware hardware) : hardware_(hardware) {}

    // function.cpp
    void begin(const ir::Module& module, const ir::EntryPoint& entry, const Stage& stage) override;
    std::string finish(std::span<const Output> outputs) override;
    std::string floatFlags(bool isExact) const override;
    Value anything(Type type) override { return writer.undefined(type); }
    Value divisor(const Value& /*dividend*/, const Value& divisor, bool /*isSigned*/) override { return divisor; }
    Value fract(const Value& value) override { return builtin("amdgcn.fract", {value}); }
    void neverReached() override {}
    Values placeholder(std::string_view name, const Values& operands, const std::vector<Type>& results) override;

    // resources.cpp
    Type baseType(Space space) const override;
    Value declare(const Variable& variable) override;
    Value descriptorAt(const Value& first, const Value& index, DescriptorKind kind) override;
    Value samplerOf(const Value& descriptor) override;
    Value load(const Address& address, Type type) override;
    void store(const Address& address, const Value& value) override;
    Value atomic(const Address& address, const Atomic& atomic) override;
    Value bufferBytes(const Value& base) override;
    void fence(spv::Scope scope, std::string_view ordering) override;
    void barrier(spv::Scope scope) override;

    // stages.cpp
    Value input(const Varying& varying, const Interpolation& where) override;
    void discard(bool keepsHelping) override;
    Value isHelper() override;

    // textures.cpp
    Values image(const ImageAccess& access) override;
    Value imageAtomic(const ImageAccess& texel, const Atomic& atomic) override;

    // lanes.cpp
    std::uint32_t waveSize() const override { return hardware_.waveSize; }
    Value laneIndex() override;
    Value ballot(const Value& condition) override;
    Value readFirstLane(const Value& word) override;
    Value readLane(const Value& word, const Value& lane) override;
    Value shuffle(const Value& word, const Value& lane) override;
    Value readQuad(const Value& word, const QuadPattern& pattern) override;
    Value inWholeQuads(const Value& value) override;
    Value combine(const Value& value, const Combination& combination) override;

private:
    /// Tables of descriptors lie in constant memory, under 32-bit pointers.
    static constexpr Type tablePointer = Type::pointer(6);

    struct Export {
        unsigned target = 0;
        std::array<std::optional<Value>, 4> lanes;
        std::uint32_t site = 0;
    };

    Generation generation() const { return hardware_.chip->generation; }
    bool isFragment() const { return stage_.model == spv::ExecutionModel::Fragment; }
    /// A scalar register that the wave starts with. It is added when it is first asked for.
    Value scalarArgument(Type type, const std::string& name);
    std::string vectorArguments() const;

    /// The words of the descriptor that a pointer leads to.
    Value descriptor(const Value& pointer, unsigned words);
    Value pointerTo(const Address& address);
    Value cachePolicy(bool isCoherent, bool isVolatile, bool isLoad);
    /// As the intrinsics of buffers and images name it.
    static std::string_view atomicName(std::string_view operation);

    Value computeInput(const Varying& varying);
    Value vertexInput(const Varying& varying);
    Value fragmentBuiltIn(const Varying& varying, const Interpolation& where);
    Value attribute(const Varying& varying, std::uint32_t slot, const Interpolation& where);
    Value flatAttribute(std::uint32_t slot, std::uint32_t component, std::uint32_t vertex);
    Values barycentrics(const ir::Decorations& decorations, const Interpolation& where);
    void beginPrimitiveShader();
    void exportVertex(std::span<const Output> outputs);
    void exportFragment(std::span<const Output> outputs);
    static void addToExport(std::map<unsigned, Export>& exports, unsigned target, unsigned lane, const Output& output);
    void writeExport(const Export& what, bool isLast);

    Values sample(const ImageAccess& access);
    Values accessTexel(const ImageAccess& access);
    Values accessTexelBuffer(const ImageAccess& access);
    Values query(const ImageAccess& access);

    Value shuffleByLoop(const Value& word, const Value& lane);

    Hardware hardware_;
    Stage stage_;
    /// Where the lanes go that have no vertex.
    Label pastVertex_;
    bool allowsNonUniform_ = false;
    bool keepsDenormals_ = false;
    bool keepsSignedZeros_ = false;
    Values scalarArguments_;
    /// By set: how many bytes of its table are taken.
    std::map<std::uint32_t, std::uint64_t> tableBytes_;
    /// By set, binding and kind.
    std::map<std::array<std::uint32_t, 3>, std::uint64_t> descriptorOffsets_;
    /// The names of pointers to descriptors that can differ between lanes.
    std::set<std::string> varyingDescriptors_;
    std::uint64_t sharedBlockBytes_ = 0;
    std::uint32_t globalsMade_ = 0;
    /// Built-ins that come as attributes take slots from the top down.
    std::map<std::pair<spv::BuiltIn, std::uint32_t>, std::uint32_t> builtInSlots_;
};

} // namespace phiscope::llvm
