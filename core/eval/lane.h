#pragma once

#include "core/eval/code.h"
#include "core/eval/invocation.h"

namespace phiscope::eval {

/// The values of one invocation, and what an instruction does to them. Its wave says which instruction that is.
class Lane {
public:
    using Quad = std::array<const Lane*, 4>;

    /// The texel of a storage image that an instruction has read or written.
    struct TexelAccess {
        Pointer texel;
        bool changedIt = false;
    };

    explicit Lane(Machine& machine);

    Cell* cells() { return cells_.data(); }
    std::span<Cell> cellsOf(Cells value) { return {&cells_[value.first], value.count}; }
    std::span<const Cell> cellsOf(Cells value) const { return {&cells_[value.first], value.count}; }
    Pointer pointerOf(Cells value) const { return Pointer::fromCells(cells_[value.first], cells_[value.first + 1]); }

    /// `pixel` is where it reads input attachments.
    void restart(bool isHelper, Position pixel);
    /// It runs on only for the sake of its quad.
    bool isHelper() const { return isHelper_; }
    bool isDiscarded() const { return isDiscarded_; }
    void discard();
    Outcome outcome() const;

    // lane_values.cpp
    /// For a step that is Arithmetic or Alone.
    void execute(ir::ValueId instruction);
    /// None unless the last instruction that it executed was such an access.
    const std::optional<TexelAccess>& texelAccess() const { return texelAccess_; }

    // lane_memory.cpp
    void declareVariable(ir::ValueId variable, const Step& step);
    void access(ir::ValueId instruction, const Step& step);
    void load(const Step& step);
    void store(const Step& step);
    void atomic(ir::ValueId instruction, const Step& step);
    /// A helper changes nothing that outlives it.
    bool mayWriteThrough(Pointer pointer) const;

    // lane_quad.cpp
    void executeInQuad(ir::ValueId instruction, const Quad& quad);

private:
    enum class Axis : std::uint8_t { X = 1, Y = 2 };
    using Floats = std::array<double, maxLanes>;
    using Integers = std::array<std::int64_t, maxLanes>;

    // lane_values.cpp
    std::span<Cell> cellsOf(ir::ValueId value);
    std::span<const Cell> cellsOf(ir::ValueId value) const;
    ir::ValueId operand(std::size_t index) const;
    Shape shapeOfValue(ir::ValueId value) const;
    Numbers numbersOf(ir::ValueId value) const;
    Pointer pointerOf(ir::ValueId value) const;
    /// Fills the rest of the value with zeros.
    void give(std::span<const Cell> cells);
    void give(Cell cell) { give(std::span(&cell, 1)); }
    void giveFloats(const Floats& floats);
    bool evaluateNumbers();
    void castPointer();
    [[noreturn]] void refuse(std::string_view why = "on these types") const;

    // lane_memory.cpp
    std::uint64_t strideOf(ir::ValueId pointer) const;
    void arrayLength();

    // lane_quad.cpp: derivatives and interpolation.
    Floats derivative(const Quad& quad, Axis axis, bool fine, const std::function<Floats(const Lane&)>& read) const;
    Floats floatsOf(ir::ValueId value) const;
    void interpolateAtOffset(const Quad& quad);

    // lane_image.cpp. There is a quad only for an instruction that needs one.
    void executeImage(const Quad* quad);
    const ir::ImageInfo& imageInfo() const;
    void giveSize(const Texture& texture, std::uint64_t level);
    ir::ValueId imageOperand(spv::ImageOperandsShift which, std::size_t part = 0) const;
    Integers integersOf(ir::ValueId value) const;
    Integers texelOffset() const;
    std::optional<std::size_t> texelIndex(const Texture& texture) const;
    Lookup lookupOf(const Quad* quad, const Texture& texture) const;
    void gatherTexels(const Texture& texture);
    void accessTexel(Texture& texture);
    Shape texelShape() const;
    void giveTexel(const Texel& texel);

    Memory& memory_;
    const Program& program_;
    const ir::Module& module_;
    std::vector<Cell> cells_;
    ir::ValueId current_;
    std::optional<TexelAccess> texelAccess_;
    Position pixel_{};
    bool isHelper_ = false;
    bool isDiscarded_ = false;
};

} // namespace phiscope::eval
