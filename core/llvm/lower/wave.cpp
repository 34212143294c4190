// What looks at other lanes: subgroup operations, derivatives and interpolation.

#include "core/ir/subgroup.h"
#include "core/llvm/lower/context.h"

#include <fmt/format.h>

#include <algorithm>

namespace phiscope::llvm {
namespace {

using ir::Op;
using LaneWork = std::function<Value(const Value&)>;

Values eachLane(Values lanes, const LaneWork& work) {
    std::ranges::transform(lanes, lanes.begin(), work);
    return lanes;
}

Values eachWord(const Values& lanes, const LaneWork& work) {
    return eachLane(lanes, [&](const Value& lane) { return mapWords(lane, work); });
}

std::optional<Values> lowerDerivative(Context& context, ir::ValueId value) {
    Target& target = context.target;
    const Op op = context.module[value].op;
    const bool isFine = op == Op::DPdxFine || op == Op::DPdyFine || op == Op::FwidthFine;
    LaneWork work;
    switch (op) {
    case Op::DPdx:
    case Op::DPdxFine:
    case Op::DPdxCoarse: work = [&](const Value& lane) { return derivative(target, lane, false, isFine); }; break;
    case Op::DPdy:
    case Op::DPdyFine:
    case Op::DPdyCoarse: work = [&](const Value& lane) { return derivative(target, lane, true, isFine); }; break;
    case Op::Fwidth:
    case Op::FwidthFine:
    case Op::FwidthCoarse:
        work = [&](const Value& lane) {
            const Value across = builtin("fabs", {derivative(target, lane, false, isFine)});
            return across + builtin("fabs", {derivative(target, lane, true, isFine)});
        };
        break;
    default: return std::nullopt;
    }
    Values lanes = eachLane(context.operand(value, 0), work);
    context.note(value, "becomes the difference between two lanes of the quad.");
    return lanes;
}

std::optional<Values> lowerFragmentOp(Context& context, ir::ValueId value) {
    switch (context.module[value].op) {
    case Op::Demote: context.target.discard(true); return Values();
    case Op::IsHelper: return Values{context.target.isHelper()};
    case Op::InterpolateAtCentroid: return loadInput(context, context.operandId(value, 0), {.atCentroid = true});
    case Op::InterpolateAtSample:
        return loadInput(context, context.operandId(value, 0), {.sample = context.operand(value, 1).at(0)});
    case Op::InterpolateAtOffset:
        return loadInput(context, context.operandId(value, 0), {.offset = context.operand(value, 1)});
    default: return lowerDerivative(context, value);
    }
}

/// The bits of a ballot that stand for lanes.
Value lanesOfBallot(Target& target, const Values& words) {
    const Value whole = target.waveSize() == 64 ? fromWords(Values{words.at(0), words.at(1)}, i64) : words.at(0);
    return whole & lowBits(target.waveSize());
}

Value countBallot(Context& context, ir::ValueId value) {
    Value bits = lanesOfBallot(context.target, context.operand(value, 0));
    const auto operation = ir::groupOperationOf(context.module, value).value_or(spv::GroupOperation::Reduce);
    if (operation != spv::GroupOperation::Reduce) {
        const Value past = bits.like(operation == spv::GroupOperation::InclusiveScan ? 2 : 1)
                           << context.target.laneIndex();
        bits = bits & (past - 1);
    }
    return builtin("ctpop", {bits});
}

Value allEqual(Target& target, const Values& lanes) {
    Value differs = target.writer.truth(false);
    for (const Value& lane : lanes) {
        const Value first = mapWords(lane, [&](const Value& word) { return target.readFirstLane(word); });
        differs = differs | compare(lane.type.isFloat() ? "une" : "ne", lane, first);
    }
    return compare("eq", target.ballot(differs), 0);
}

/// Whether a condition holds in some active lane of this lane's quad.
Value holdsInQuad(Target& target, const Value& condition) {
    const Value quad = target.laneIndex() & ~std::uint64_t{3};
    const Value holds = target.inWholeQuads(target.ballot(condition) >> quad);
    return compare("ne", holds & 0xF, 0);
}

std::optional<Values> lowerVote(Context& context, ir::ValueId value) {
    Target& target = context.target;
    Writer& writer = context.writer;
    const auto first = [&](std::size_t index) { return context.operand(value, index).at(0); };
    const auto ballot = [&] { return lanesOfBallot(target, context.operand(value, 0)); };
    const auto counted = [&](const Value& count) {
        return Values{resize(count, context.scalarType(context.module[value].type))};
    };
    switch (context.module[value].op) {
    case Op::SubgroupElect: {
        const Value lane = target.laneIndex();
        return Values{compare("eq", lane, target.readFirstLane(lane))};
    }
    case Op::SubgroupAll: return Values{compare("eq", target.ballot(~first(0)), 0)};
    case Op::SubgroupAny: return Values{compare("ne", target.ballot(first(0)), 0)};
    case Op::QuadAll: return Values{~holdsInQuad(target, ~first(0))};
    case Op::QuadAny: return Values{holdsInQuad(target, first(0))};
    case Op::SubgroupAllEqual: return Values{allEqual(target, context.operand(value, 0))};
    case Op::SubgroupBallot: {
        Values words = wordsOf(target.ballot(first(0)));
        words.resize(4, writer.word(0));
        return words;
    }
    case Op::SubgroupInverseBallot: {
        const Value bits = ballot();
        return Values{resize(bits >> target.laneIndex(), i1)};
    }
    case Op::SubgroupBallotBitExtract: return Values{resize(ballot() >> first(1), i1)};
    case Op::SubgroupBallotBitCount: return counted(countBallot(context, value));
    case Op::SubgroupBallotFindLsb: return counted(builtin("cttz", {ballot(), writer.truth(false)}));
    case Op::SubgroupBallotFindMsb: {
        const Value bits = ballot();
        return counted(bits.like(bits.type.bits - 1) - builtin("ctlz", {bits, writer.truth(false)}));
    }
    default: return std::nullopt;
    }
}

/// The lane that a shuffle reads. None for any other op.
std::optional<Value> sourceLane(Context& context, ir::ValueId value) {
    Target& target = context.target;
    const Op op = context.module[value].op;
    if (op != Op::SubgroupShuffle && op != Op::SubgroupShuffleXor && op != Op::SubgroupShuffleUp &&
        op != Op::SubgroupShuffleDown && op != Op::SubgroupRotate && op != Op::QuadBroadcast) {
        return std::nullopt;
    }
    const Value given = resize(context.operand(value, 1).at(0), i32);
    if (op == Op::SubgroupShuffle) {
        return given;
    }
    const Value own = target.laneIndex();
    switch (op) {
    case Op::SubgroupShuffleXor: return own ^ given;
    case Op::SubgroupShuffleUp: return own - given;
    case Op::SubgroupShuffleDown: return own + given;
    case Op::QuadBroadcast: return (own & ~std::uint64_t{3}) + given;
    default: {
        const bool isClustered = context.module.operands(value).size() > 2;
        const std::uint64_t within = (isClustered ? context.constantOperand(value, 2) : target.waveSize()) - 1;
        const Value cluster = own & ~within;
        return cluster | ((own + given) & within);
    }
    }
}

std::optional<Values> lowerExchange(Context& context, ir::ValueId value) {
    Target& target = context.target;
    const Op op = context.module[value].op;
    if (op == Op::SubgroupBroadcastFirst) {
        return eachWord(context.operand(value, 0), [&](const Value& word) { return target.readFirstLane(word); });
    }
    if (op == Op::SubgroupBroadcast) {
        const Value lane = resize(context.operand(value, 1).at(0), i32);
        return eachWord(context.operand(value, 0), [&](const Value& word) { return target.readLane(word, lane); });
    }
    if (op == Op::QuadSwap || (op == Op::QuadBroadcast && context.operand(value, 1).at(0).bits)) {
        const auto given = static_cast<unsigned>(context.constantOperand(value, 1));
        QuadPattern pattern{};
        for (unsigned lane = 0; lane < pattern.size(); ++lane) {
            pattern[lane] = (op == Op::QuadSwap ? lane ^ (given + 1) : given) % 4;
        }
        return eachWord(context.operand(value, 0),
                        [&](const Value& word) { return target.inWholeQuads(target.readQuad(word, pattern)); });
    }
    const std::optional<Value> lane = sourceLane(context, value);
    if (!lane) {
        return std::nullopt;
    }
    return eachWord(context.operand(value, 0), [&](const Value& word) { return target.shuffle(word, *lane); });
}

std::optional<Values> lowerCombination(Context& context, ir::ValueId value) {
    const Op op = context.module[value].op;
    const std::optional<Op> combiner = ir::combinerOf(op);
    if (!combiner) {
        return std::nullopt;
    }
    const Type type = context.scalarType(context.module[value].type);
    Combination combination{.operation =
                                ir::groupOperationOf(context.module, value).value_or(spv::GroupOperation::Reduce),
                            .clusterSize = context.target.waveSize(),
                            .identity = context.writer.constant(type, ir::identityOf(op, type.bits)),
                            .combine = [&](const Value& a, const Value& b) {
                                return lowerLane(context.target, *combiner, type, {a, b}).value();
                            }};
    if (combination.operation == spv::GroupOperation::ClusteredReduce) {
        combination.operation = spv::GroupOperation::Reduce;
        combination.clusterSize = static_cast<std::uint32_t>(
            std::min<std::uint64_t>(context.constantOperand(value, 1), combination.clusterSize));
    } else if (combination.operation != spv::GroupOperation::Reduce &&
               combination.operation != spv::GroupOperation::InclusiveScan &&
               combination.operation != spv::GroupOperation::ExclusiveScan) {
        throw NoLowering("it is partitioned");
    }
    context.note(value,
                 fmt::format("becomes a tree of exchanges between {} lanes, in which those that are off count as the "
                             "identity.",
                             combination.clusterSize),
                 true);
    return eachLane(context.operand(value, 0),
                    [&](const Value& lane) { return context.target.combine(lane, combination); });
}

} // namespace

std::optional<Values> lowerWave(Context& context, ir::ValueId value) {
    for (const auto family : {lowerFragmentOp, lowerVote, lowerExchange, lowerCombination}) {
        if (std::optional<Values> cells = family(context, value)) {
            return cells;
        }
    }
    return std::nullopt;
}

} // namespace phiscope::llvm
