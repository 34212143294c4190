#pragma once

#include "core/ir/module.h"
#include "core/llvm/lower/writer.h"

#include <array>
#include <stdexcept>

// All that the lowering needs of the machine. AMDGPU and the host each give it, and share the rest.

namespace phiscope::llvm {

/// Thrown for one instruction, which then becomes a placeholder. The message says why, and may be empty.
class NoLowering : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

enum class Space : std::uint8_t {
    /// The invocation's own. Outputs wait there until the shader ends.
    Private,
    Workgroup,
    /// A uniform or storage buffer. The base points at its descriptor.
    Buffer,
    PushConstant,
    /// The base is a 64-bit address.
    Physical,
    /// A lookup table: an array that only ever holds the same constants.
    Table,
    /// Images and samplers. The base points at their descriptors.
    Descriptors,
    Input,
    Texel,
    /// Payloads, the inputs and outputs of patches and meshes, and whatever else has no lowering.
    Unknown,
};

enum class DescriptorKind : std::uint8_t { Buffer, Image, Sampler, ImageAndSampler };

struct Variable {
    ir::ValueId id;
    /// Fit to stand in LLVM IR.
    std::string name;
    Space space = Space::Private;
    /// For an array of descriptors, those of one element.
    std::uint64_t bytes = 0;
    /// Blocks in workgroup memory all lie at the same place.
    bool isBlock = false;
    std::uint32_t set = 0;
    std::uint32_t binding = 0;
    DescriptorKind kind = DescriptorKind::Buffer;
    /// Zero for an array of no stated length.
    std::uint64_t descriptors = 1;
    /// The bytes of a table.
    std::vector<std::uint8_t> content;
};

struct Address {
    Space space = Space::Private;
    Value base;
    /// In bytes, as an `i32`.
    Value offset;
    std::uint32_t alignment = 1;
    bool isReadOnly = false;
    bool isCoherent = false;
    bool isVolatile = false;
};

/// One scalar that goes into or out of a stage.
struct Varying {
    /// Its variable's and its members', with the location of this scalar.
    ir::Decorations decorations;
    /// In 32-bit words within its location. For a built-in, which of its scalars this is.
    std::uint32_t component = 0;
    /// For an input that is not interpolated but given for each vertex.
    std::uint32_t vertex = 0;
    Type type;
};

/// Where in the pixel an input is wanted, if not where its decorations say.
struct Interpolation {
    bool atCentroid = false;
    std::optional<Value> sample;
    Values offset;
};

struct Output {
    Varying varying;
    Value value;
    /// Of the last store to it.
    std::uint32_t site = 0;
};

struct Atomic {
    /// As `atomicrmw` names it, or `cmpxchg`.
    std::string_view operation;
    Value value;
    std::optional<Value> expected;
    spv::Scope scope = spv::Scope::Device;
};

struct ImageAccess {
    enum class Kind : std::uint8_t { Sample, Gather, Read, Write, Size, Levels, Samples, Lod };

    Kind kind = Kind::Sample;
    ir::ImageInfo info;
    /// These point at descriptors.
    Value image;
    Value sampler;
    /// With the layer last, and already divided by the projective one.
    Values coordinates;
    std::optional<Value> reference;
    std::optional<Value> bias;
    std::optional<Value> level;
    std::optional<Value> leastLevel;
    std::optional<Value> sample;
    Values dx;
    Values dy;
    Values offset;
    /// The one that is gathered.
    std::uint32_t component = 0;
    /// What is written, as 32-bit floats or their bits.
    Values texel;
    bool isSparse = false;
    bool isCoherent = false;
};

/// How the lanes' values become one, or a running one.
struct Combination {
    spv::GroupOperation operation = spv::GroupOperation::Reduce;
    std::uint32_t clusterSize = 0;
    Value identity;
    std::function<Value(const Value&, const Value&)> combine;
};

/// For each lane of a quad, the lane that it reads.
using QuadPattern = std::array<unsigned, 4>;

/// What a target is told of the shader before anything is lowered.
struct Stage {
    spv::ExecutionModel model = spv::ExecutionModel::GLCompute;
    std::array<std::uint32_t, 3> workgroup{1, 1, 1};

    std::uint64_t invocations() const { return std::uint64_t{workgroup[0]} * workgroup[1] * workgroup[2]; }
    /// Whether its outputs are exported once, when it ends.
    bool exports() const {
        return model == spv::ExecutionModel::Vertex || model == spv::ExecutionModel::Fragment ||
               model == spv::ExecutionModel::TessellationEvaluation;
    }
};

/// Any function here may throw NoLowering.
class Target {
public:
    virtual ~Target() = default;

    Writer writer;

    virtual void begin(const ir::Module& module, const ir::EntryPoint& entry, const Stage& stage) = 0;
    /// Ends the function, and gives the whole module.
    virtual std::string finish(std::span<const Output> outputs) = 0;

    /// The fast-math flags of an instruction that must, or need not, be computed as written.
    virtual std::string floatFlags(bool isExact) const = 0;
    /// A value that no run may depend on.
    virtual Value anything(Type type) = 0;
    /// The divisor to use in an integer division.
    virtual Value divisor(const Value& dividend, const Value& divisor, bool isSigned) = 0;
    virtual Value fract(const Value& value) = 0;
    /// Comes before `unreachable`.
    virtual void neverReached() = 0;
    /// Stands for an instruction, and gives its results.
    virtual Values placeholder(std::string_view name, const Values& operands, const std::vector<Type>& results) = 0;

    virtual Type baseType(Space space) const = 0;
    /// Gives its base. It is called in the prologue.
    virtual Value declare(const Variable& variable) = 0;
    /// A descriptor further on in an array of them.
    virtual Value descriptorAt(const Value& first, const Value& index, DescriptorKind kind) = 0;
    /// Of a scalar, or of a vector of at most 16 bytes.
    virtual Value load(const Address& address, Type type) = 0;
    virtual void store(const Address& address, const Value& value) = 0;
    virtual Value atomic(const Address& address, const Atomic& atomic) = 0;
    virtual Value bufferBytes(const Value& base) = 0;
    /// `ordering` is as LLVM spells it.
    virtual void fence(spv::Scope scope, std::string_view ordering) = 0;
    virtual void barrier(spv::Scope scope) = 0;

    virtual Value input(const Varying& varying, const Interpolation& where) = 0;
    virtual void discard(bool keepsHelping) = 0;
    virtual Value isHelper() = 0;

    /// Where a sampled image keeps its sampler.
    virtual Value samplerOf(const Value& descriptor) = 0;
    /// Gives 32-bit words as floats: those of a texel with its residency last, or those of a query.
    virtual Values image(const ImageAccess& access) = 0;
    virtual Value imageAtomic(const ImageAccess& texel, const Atomic& atomic) = 0;

    // The wave. Values cross between lanes as `i32`.
    virtual std::uint32_t waveSize() const = 0;
    virtual Value laneIndex() = 0;
    /// As an `i64`.
    virtual Value ballot(const Value& condition) = 0;
    virtual Value readFirstLane(const Value& word) = 0;
    /// All lanes name the same one.
    virtual Value readLane(const Value& word, const Value& lane) = 0;
    virtual Value shuffle(const Value& word, const Value& lane) = 0;
    virtual Value readQuad(const Value& word, const QuadPattern& pattern) = 0;
    /// The same value, which helper lanes have to compute too.
    virtual Value inWholeQuads(const Value& value) = 0;
    virtual Value combine(const Value& value, const Combination& combination) = 0;
};

// For the memory that a target reaches by a plain pointer.
Value loadAt(const Value& pointer, Type type, std::uint32_t alignment, bool isVolatile = false);
void storeAt(const Value& pointer, const Value& value, std::uint32_t alignment, bool isVolatile = false);
/// `scope` is empty, or such as `syncscope("agent") `.
Value atomicAt(const Value& pointer, const Atomic& atomic, std::string_view scope);
/// `[4 x i8] c"\01\00\00\00"`
std::string byteArray(std::span<const std::uint8_t> bytes);

/// Does something to each word of a scalar.
Value mapWords(const Value& scalar, const std::function<Value(const Value&)>& work);
/// The change of a float from one pixel of a quad to the next.
Value derivative(Target& target, const Value& value, bool isVertical, bool isFine);

} // namespace phiscope::llvm
