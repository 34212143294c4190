#pragma once

#include "core/compare/declarations.h"
#include "core/ir/layout.h"

namespace phiscope::compare {

/// What makes an element of a matrix in a block the same on both sides.
enum class MatrixReading : std::uint8_t { ByBytes, ByIndices };

/// What a pointer points at, however many access chains led there.
struct Place {
    /// Stands in a name for each of `indices`.
    static constexpr char indexMark = '\x01';

    /// The variable or member that the pipeline knows. Without one, `base` is the pointer that the path starts at.
    std::uint32_t item = none;
    ir::ValueId base;
    /// The steps that are not counted in `offset`.
    Hash path = 0;
    /// Those that are not constants.
    std::vector<ir::ValueId> indices;
    bool inBytes = false;
    /// In bytes, or else in lanes.
    std::uint64_t offset = 0;
    std::uint32_t laneStride = 1;
    std::uint32_t matrixStride = 0;
    bool rowMajor = false;
    ir::TypeId type;
    /// Of the members on the way.
    Hash decorations = 0;

    /// With a base, what follows the base's name.
    std::string name;
    /// `, stride 32`, for each index.
    std::string strides;
    /// The item that it is, or is a lane of, and which lane.
    std::uint32_t field = none;
    std::optional<std::uint32_t> lane;
    /// Unlike `rowMajor`, however matrices are read.
    bool isDeclaredRowMajor = false;
};

/// Follows pointers to locations, bindings and offsets, and adds what they reach to the declarations' items.
class Places {
public:
    Places(const ir::Module& module, Declarations& declarations, MatrixReading matrices = MatrixReading::ByBytes)
        : module_(module), declarations_(declarations), matrices_(matrices), layout_(module) {}

    /// For a pointer that is not an access chain.
    Place start(ir::ValueId pointer);
    /// Goes to a member, an element, a column or a lane. Returns false if there is no such part.
    bool step(Place& place, std::uint32_t index);
    bool step(Place& place, ir::ValueId index);
    /// Of all but its base and its indices. With a lane, of that lane of it.
    Hash hashOfPlace(const Place& place, std::optional<std::uint32_t> lane = {}) const;

private:
    std::optional<Item> itemOfVariable(ir::ValueId variable) const;
    bool stepToMember(Place& place, std::uint32_t index);
    bool stepToVarying(Place& place, spirv::Id block, std::uint32_t index);
    std::uint32_t strideIn(const Place& place) const;
    std::uint32_t laneSize(ir::TypeId type) const;
    void enterElement(Place& place);
    void findField(Place& place, spirv::Id holder = 0, spirv::Word member = 0, std::uint32_t matrix = none);
    Hash detailOfField(const Place& place) const;
    /// Of a variable that is no block, or of a member of a block of built-ins.
    Hash detailOfType(ir::TypeId type, bool isBuiltIn) const;

    const ir::Module& module_;
    Declarations& declarations_;
    MatrixReading matrices_;
    ir::MemoryLayout layout_;
};

} // namespace phiscope::compare
