#pragma once

#include "core/blame/trace.h"

namespace phiscope::blame {

/// The log, or the room for data, is used up.
class TraceEnds : public std::exception {};

/// Adds events and data to a trace, reads the log as it goes, and knows what each id stands for at that point.
/// Whatever adds or reads throws TraceEnds.
class TraceWriter {
public:
    TraceWriter(const LogScript& script, std::span<const std::uint32_t> log)
        : script_(script), module_(script.module()), log_(log), values_(module_.idBound()), trace_{.script = &script} {}

    [[nodiscard]] const LogScript& script() const { return script_; }
    Trace& trace() { return trace_; }
    Datum& operator[](DatumId datum) { return trace_.data[datum]; }

    [[nodiscard]] DatumId now() const { return static_cast<DatumId>(trace_.data.size()); }
    [[nodiscard]] Value since(DatumId first) const { return {first, now() - first}; }

    void begin(spirv::InstructionId id);
    Event& event() { return trace_.events.back(); }
    /// Makes a value an input of the event.
    Value take(spirv::Id id);
    void takeOperands(const spirv::Instruction& instruction);

    /// Constants get their data when they are first used.
    Value valueOf(spirv::Id id);
    void define(spirv::Id id, Value value) { values_[id] = value; }

    DatumId add(Datum datum, std::span<const DatumId> operands = {});
    DatumId move(DatumId from, bool isOpen = false);
    Value move(Value from);
    DatumId test(Datum::Origin origin, DatumId deciding);
    /// The number that an id stands for, noted as a test unless it is a constant.
    std::uint64_t index(spirv::Id id);
    Value filled(spirv::Id type, Datum::Origin origin);
    /// A value whose leaf number `at` is the datum `from(at)`, or is undefined if that is none.
    Value gather(spirv::Id type, const std::function<DatumId(std::uint32_t)>& from);

    [[nodiscard]] std::vector<Leaf> leavesOf(spirv::Id type) const;
    std::uint64_t read(Leaf leaf);
    /// What was really seen takes the place of what should have arrived.
    void checkAgainstLog(Value value);

private:
    Value constant(const spirv::Instruction& declared);

    const LogScript& script_;
    const spirv::Module& module_;
    std::span<const std::uint32_t> log_;
    /// By id.
    std::vector<std::optional<Value>> values_;
    Trace trace_;
};

} // namespace phiscope::blame
