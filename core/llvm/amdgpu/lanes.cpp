// Exchanges between the lanes of a wave. The chip moves values freely within a row of 16 lanes, and less so beyond.

#include "core/llvm/amdgpu/amdgpu.h"

namespace phiscope::llvm {
namespace {

constexpr std::uint32_t rowSize = 16;

// The controls of a move within rows.
constexpr unsigned quadControl(const QuadPattern& pattern) {
    return pattern[0] | pattern[1] << 2U | pattern[2] << 4U | pattern[3] << 6U;
}
constexpr unsigned stayControl = quadControl({0, 1, 2, 3});
constexpr unsigned shiftUpControl = 0x110;
constexpr unsigned mirrorRowControl = 0x140;
constexpr unsigned mirrorHalfRowControl = 0x141;

// Masks of the four rows.
constexpr unsigned allRows = 0xF;
constexpr unsigned oddRows = 0xA;
constexpr unsigned upperRows = 0xC;

using PairWork = std::function<Value(const Value&, const Value&)>;

Value mapWordPairs(const Value& a, const Value& b, const PairWork& work) {
    Values words = wordsOf(a);
    const Values others = wordsOf(b);
    for (std::size_t at = 0; at < words.size(); ++at) {
        words[at] = work(words[at], others[at]);
    }
    return fromWords(words, a.type);
}

/// Lanes that have no source, and those of other rows, get `otherwise`.
Value moveInRows(const Value& value, const Value& otherwise, unsigned control, unsigned rows = allRows) {
    Writer& writer = *value.writer;
    return mapWordPairs(value, otherwise, [&](const Value& word, const Value& old) {
        return builtin("amdgcn.update.dpp",
                       {old, word, writer.word(control), writer.word(rows), writer.word(0xF), writer.truth(false)});
    });
}

/// Each lane gets the last of the other row in its 32.
Value lastOfOtherRow(const Value& value) {
    Writer& writer = *value.writer;
    return mapWords(value, [&](const Value& word) {
        const Value last = writer.word(UINT32_MAX);
        return builtin("amdgcn.permlanex16", {word, word, last, last, writer.truth(false), writer.truth(false)});
    });
}

Value valueOfLane(const Value& value, unsigned lane) {
    return mapWords(value,
                    [&](const Value& word) { return builtin("amdgcn.readlane", {word, word.writer->word(lane)}); });
}

Value reduceLanes(Value value, const Combination& how, std::uint32_t waveSize) {
    constexpr std::array controls = {quadControl({1, 0, 3, 2}), quadControl({2, 3, 0, 1}), mirrorHalfRowControl,
                                     mirrorRowControl};
    for (unsigned round = 0; round < controls.size() && (2U << round) <= how.clusterSize; ++round) {
        value = how.combine(value, moveInRows(value, how.identity, controls[round]));
    }
    if (how.clusterSize > rowSize) {
        value = how.combine(value, lastOfOtherRow(value));
    }
    if (how.clusterSize < waveSize) {
        return value;
    }
    const Value lower = valueOfLane(value, 0);
    return waveSize == 64 ? how.combine(lower, valueOfLane(value, 32)) : lower;
}

Value scanLanes(Value value, const Combination& how, std::uint32_t waveSize) {
    for (unsigned distance = 1; distance < rowSize; distance *= 2) {
        value = how.combine(value, moveInRows(value, how.identity, shiftUpControl + distance));
    }
    value = how.combine(value, moveInRows(lastOfOtherRow(value), how.identity, stayControl, oddRows));
    if (waveSize == 64) {
        value = how.combine(value, moveInRows(valueOfLane(value, 31), how.identity, stayControl, upperRows));
    }
    if (how.operation == spv::GroupOperation::InclusiveScan) {
        return value;
    }
    Value shifted = moveInRows(value, how.identity, shiftUpControl + 1);
    for (unsigned first = rowSize; first < waveSize; first += rowSize) {
        shifted = mapWordPairs(valueOfLane(value, first - 1), shifted, [&](const Value& word, const Value& into) {
            return builtin("amdgcn.writelane", {word, word.writer->word(first), into});
        });
    }
    return shifted;
}

} // namespace

Value AmdgpuTarget::laneIndex() {
    const Value all = writer.word(UINT32_MAX);
    const Value lower = writer.intrinsic(i32, "amdgcn.mbcnt.lo", {all, writer.word(0)});
    return waveSize() == 64 ? writer.intrinsic(i32, "amdgcn.mbcnt.hi", {all, lower}) : lower;
}

Value AmdgpuTarget::ballot(const Value& condition) {
    const Type mask = Type::integer(waveSize());
    return resize(writer.intrinsic(mask, "amdgcn.ballot", {condition}, {mask}), i64);
}

Value AmdgpuTarget::readFirstLane(const Value& word) {
    return builtin("amdgcn.readfirstlane", {word});
}

Value AmdgpuTarget::readLane(const Value& word, const Value& lane) {
    return builtin("amdgcn.readlane", {word, lane});
}

Value AmdgpuTarget::shuffle(const Value& word, const Value& lane) {
    if (waveSize() == 64 && generation() == Generation::Rdna2) {
        return shuffleByLoop(word, lane);
    }
    const Value address = lane << 2;
    Value near = writer.intrinsic(i32, "amdgcn.ds.bpermute", {address, word});
    if (waveSize() == 32) {
        return near;
    }
    // The permutation stays within each half, so it is done again with the halves swapped, in all lanes.
    const Value everywhere = builtin("amdgcn.set.inactive", {word, writer.word(0)});
    const Value asked = builtin("amdgcn.set.inactive", {address, writer.word(0)});
    const Value swapped = builtin("amdgcn.permlane64", {everywhere});
    const Value far = builtin("amdgcn.strict.wwm", {writer.intrinsic(i32, "amdgcn.ds.bpermute", {asked, swapped})});
    return select(compare("eq", (lane ^ laneIndex()) & 32, 0), near, far);
}

/// RDNA 2 cannot cross between the halves of a wave of 64, so each lane that is asked for is read in turn.
Value AmdgpuTarget::shuffleByLoop(const Value& word, const Value& lane) {
    const Value everyone = ballot(writer.truth(true));
    const Label before = writer.block();
    const Label loop = writer.label("shuffle");
    const Label after = writer.label("shuffled");
    writer.branch(loop);
    writer.start(loop);
    const Phi waiting = writer.phi(i64);
    const Phi gathered = writer.phi(i32);
    const Value source = readLane(lane, resize(builtin("cttz", {waiting.value, writer.truth(true)}), i32));
    const Value isServed = compare("eq", lane, source);
    Value result = select(isServed, readLane(word, source), gathered.value);
    const Value left = waiting.value & ~ballot(isServed);
    writer.addSource(waiting, everyone, before);
    writer.addSource(waiting, left, loop);
    writer.addSource(gathered, word, before);
    writer.addSource(gathered, result, loop);
    writer.branch(compare("ne", left, 0), loop, after);
    writer.start(after);
    return result;
}

Value AmdgpuTarget::readQuad(const Value& word, const QuadPattern& pattern) {
    const Value all = writer.word(0xF);
    return builtin("amdgcn.update.dpp",
                   {writer.undefined(i32), word, writer.word(quadControl(pattern)), all, all, writer.truth(true)});
}

Value AmdgpuTarget::inWholeQuads(const Value& value) {
    return isFragment() ? mapWords(value, [](const Value& word) { return builtin("amdgcn.wqm", {word}); }) : value;
}

Value AmdgpuTarget::combine(const Value& value, const Combination& combination) {
    const Value everywhere = mapWordPairs(value, combination.identity, [](const Value& word, const Value& identity) {
        return builtin("amdgcn.set.inactive", {word, identity});
    });
    const Value combined = combination.operation == spv::GroupOperation::Reduce
                               ? reduceLanes(everywhere, combination, waveSize())
                               : scanLanes(everywhere, combination, waveSize());
    return mapWords(combined, [](const Value& word) { return builtin("amdgcn.strict.wwm", {word}); });
}

} // namespace phiscope::llvm
