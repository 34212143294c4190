#pragma once

#include "core/eval/numbers.h"
#include "core/ir/layout.h"
#include "core/llvm/lower/lowering.h"
#include "core/llvm/lower/target.h"

#include <set>
#include <unordered_map>

namespace phiscope::llvm {

/// What is known of a pointer while lowering.
struct PointerFacts {
    /// None if it can lead into several.
    ir::ValueId variable;
    /// A table keeps the type of a pointer to a variable.
    std::optional<Space> space;
    ir::MatrixStrides strides;
    std::uint32_t alignment = 4;
    bool isReadOnly = false;
    bool isCoherent = false;
    std::shared_ptr<const ImageAccess> texel;
};

/// A value as scalars. A pointer is its base and its offset, an image or a sampler the place of its descriptor, and a
/// sampled image both.
struct Held {
    Values cells;
    PointerFacts pointer;
};

/// How a private array is used, to tell whether it is a lookup table.
struct ArrayUse {
    /// The constants that are stored, by their offsets.
    std::map<std::uint64_t, std::uint8_t> bytes;
    bool isIndexed = false;
    /// Something else is stored, or a pointer to it goes out of sight.
    bool varies = false;
    /// The most scalars that one store puts there, leaving out constants.
    std::size_t widestCopy = 0;
};

/// The state of one lowering.
class Context {
public:
    using Tables = std::map<ir::ValueId, ArrayUse>;
    using Frame = std::unordered_map<std::uint32_t, Held>;

    Context(const ir::Module& lowered, Target& to, const std::map<std::uint32_t, double>& specValues, Tables known);

    const ir::Module& module;
    Target& target;
    Writer& writer;
    const std::map<ir::ValueId, eval::Numbers> constants;
    const ir::MemoryLayout layout;
    /// What an earlier attempt found to be tables.
    const Tables tables;
    Stage stage;
    Lowered result{.sites = {Site()}};
    Tables arrayUses;
    /// For each output variable, the site of the last store by offset. `anyOffset` stands for an unknown one.
    std::map<ir::ValueId, std::map<std::uint64_t, std::uint32_t>> outputStores;
    static constexpr std::uint64_t anyOffset = UINT64_MAX;
    /// The values of the call that is being inlined, and its site.
    Frame* frame = nullptr;
    std::uint32_t caller = 0;

    /// Lowers a global when it is first asked for.
    const Held& operator[](ir::ValueId value);
    ir::ValueId operandId(ir::ValueId user, std::size_t index) const;
    const Values& operand(ir::ValueId user, std::size_t index) { return (*this)[operandId(user, index)].cells; }
    /// An operand that has to be a constant.
    std::uint64_t constantOperand(ir::ValueId user, std::size_t index);
    /// Lowers an instruction that is no phi, call or jump, if need be to a placeholder.
    Held lowerValue(ir::ValueId value);
    Held placeholder(ir::ValueId value, const std::string& reason);

    /// Makes what is written next belong to a value, or to a construct.
    void enter(ir::ValueId value);
    void enter(ir::NodeId construct, spirv::InstructionId origin);
    /// Only the first about a subject is kept.
    void note(ir::ValueId subject, std::string predicate, bool isRemarkable = false);
    /// Throws Error once the work has outgrown its limit.
    void spend(std::size_t cells);
    /// A pointer can no longer be followed to its variable.
    void escape(const Held& held);
    [[noreturn]] void fail(const std::string& message) const;

    /// Of a number, or of each lane of a vector.
    Type scalarType(ir::TypeId type) const;
    /// Throws Error for more than `maxScalars`.
    std::uint64_t cellCount(ir::TypeId type) const;
    std::vector<Type> cellTypes(ir::TypeId type) const;
    Space spaceOf(ir::TypeId pointer) const;
    Space spaceOf(ir::ValueId pointer);

private:
    void addCellTypes(ir::TypeId type, std::vector<Type>& types) const;
    Held lowerByFamily(ir::ValueId value);

    Frame globals_;
    std::vector<std::uint64_t> cellCounts_;
    std::set<ir::ValueId> noted_;
    std::size_t cellsMade_ = 0;
    std::uint32_t globalDepth_ = 0;
};

// Each gives none for an op of another family.
std::optional<Values> lowerArithmetic(Context& context, ir::ValueId value);
std::optional<Values> lowerConversion(Context& context, ir::ValueId value);
std::optional<Held> lowerComposite(Context& context, ir::ValueId value);
std::optional<Held> lowerMemory(Context& context, ir::ValueId value);
std::optional<Values> lowerAtomic(Context& context, ir::ValueId value);
std::optional<Held> lowerImage(Context& context, ir::ValueId value);
std::optional<Values> lowerWave(Context& context, ir::ValueId value);

/// One lane of an op that works lane by lane. None for any other op.
std::optional<Value> lowerLane(Target& target, ir::Op op, Type result, const Values& operands);

Address addressOf(Context& context, ir::ValueId pointer);
/// Of a physical pointer's two cells, and back.
Value physicalAddress(std::span<const Value> cells);
Values physicalPointer(const Value& address);
/// Makes the workgroup variables that ask for it zero.
void clearWorkgroupMemory(Context& context);

/// What a pointer into an input points at.
Values loadInput(Context& context, ir::ValueId pointer, const Interpolation& where);
Value localInvocationIndex(Context& context);
/// Those that were stored to.
std::vector<Output> loadOutputs(Context& context);
/// Where a variable of the interface is, for a sentence: `location 2`.
std::string describeVarying(const Context& context, ir::ValueId variable);

} // namespace phiscope::llvm
