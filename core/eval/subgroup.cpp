#include "core/eval/subgroup.h"

#include "core/eval/evaluate.h"
#include "core/ir/subgroup.h"

#include <algorithm>
#include <cmath>

namespace phiscope::eval {
namespace {

using ir::Op;
using spv::GroupOperation;

constexpr std::uint32_t quadSize = 4;

/// One instruction, in all lanes of one wave.
class SubgroupStep {
public:
    SubgroupStep(const Program& program, ir::ValueId instruction, const Step& step, std::span<Lane> lanes,
                 const Mask& active, std::uint32_t size)
        : program_(program), module_(program.module), instruction_(instruction), step_(step), lanes_(lanes),
          active_(active), size_(size) {}

    void run() {
        switch (ir::info(step_.op).typing) {
        case ir::Typing::Vote: return vote();
        case ir::Typing::Ballot: return ballot();
        case ir::Typing::Exchange: return exchange();
        default: return combine();
        }
    }

private:
    template <typename Work>
    void forEachActive(Work work) const {
        forEachActive(0, size_, work);
    }

    template <typename Work>
    void forEachActive(std::uint32_t first, std::uint32_t count, Work work) const {
        for (std::uint32_t lane = first; lane < std::min<std::size_t>(first + count, lanes_.size()); ++lane) {
            if (active_[lane]) {
                work(lane);
            }
        }
    }

    Shape shapeOf(ir::ValueId value) const {
        const std::optional<Shape>& shape = program_.layouts[module_[value].type].shape;
        if (!shape) {
            refuse(module_, instruction_);
        }
        return *shape;
    }

    Cell scalar(std::size_t operand, std::uint32_t lane) const {
        return lanes_[lane].cellsOf(step_.operands[operand])[0];
    }

    Numbers firstOperand(std::uint32_t lane) const {
        Numbers numbers{shapeOf(module_.operands(instruction_)[0])};
        std::ranges::copy(lanes_[lane].cellsOf(step_.operands[0]), numbers.bits.begin());
        return numbers;
    }

    void give(std::uint32_t lane, std::span<const Cell> cells) const {
        const std::span<Cell> result = lanes_[lane].cellsOf(step_.result);
        for (std::size_t at = 0; at < result.size(); ++at) {
            result[at] = at < cells.size() ? cells[at] : 0;
        }
    }

    void giveInteger(std::uint32_t lane, std::uint64_t number) const {
        give(lane, std::array{number & lowBits(step_.result.width)});
    }

    Mask lanesWhereTrue() const {
        Mask holds;
        forEachActive([&](std::uint32_t lane) { holds[lane] = scalar(0, lane) != 0; });
        return holds;
    }

    /// Floats are compared as numbers, so the two zeros are equal and a NaN is not.
    bool areAllEqual() const {
        const Numbers first = firstOperand(firstLaneOf(active_));
        bool equal = true;
        forEachActive([&](std::uint32_t lane) {
            const Numbers own = firstOperand(lane);
            for (unsigned at = 0; at < first.shape.lanes; ++at) {
                equal &= first.shape.kind == Kind::Float ? own.asFloat(at) == first.asFloat(at)
                                                         : own.bits[at] == first.bits[at];
            }
        });
        return equal;
    }

    void vote() const {
        const Op op = step_.op;
        if (op == Op::SubgroupElect) {
            const std::uint32_t elected = firstLaneOf(active_);
            return forEachActive([&](std::uint32_t lane) { giveInteger(lane, lane == elected ? 1 : 0); });
        }
        if (op == Op::SubgroupAllEqual) {
            const bool equal = areAllEqual();
            return forEachActive([&](std::uint32_t lane) { giveInteger(lane, equal ? 1 : 0); });
        }
        const Mask holds = lanesWhereTrue();
        const bool isOfQuad = op == Op::QuadAll || op == Op::QuadAny;
        const bool needsAll = op == Op::SubgroupAll || op == Op::QuadAll;
        forEachActive([&](std::uint32_t lane) {
            const Mask voters = isOfQuad ? active_ & lanesBelow(quadSize) << (lane - lane % quadSize) : active_;
            const bool passes = needsAll ? (holds & voters) == voters : (holds & voters).any();
            giveInteger(lane, passes ? 1 : 0);
        });
    }

    /// Bits past the subgroup's size are ignored.
    Mask ballotIn(std::uint32_t lane) const {
        const Numbers words = firstOperand(lane);
        Mask mask;
        for (unsigned at = 0; at < words.shape.lanes; ++at) {
            mask |= Mask(words.bits[at]) << (std::size_t{at} * words.shape.width);
        }
        return mask & lanesBelow(size_);
    }

    std::uint64_t readBallot(std::uint32_t lane) const {
        const Mask mask = ballotIn(lane);
        switch (step_.op) {
        case Op::SubgroupInverseBallot: return mask[lane] ? 1 : 0;
        case Op::SubgroupBallotBitExtract: return scalar(1, lane) < size_ && mask[scalar(1, lane)] ? 1 : 0;
        case Op::SubgroupBallotFindLsb: return mask.any() ? firstLaneOf(mask) : UINT64_MAX;
        case Op::SubgroupBallotFindMsb: {
            std::uint64_t above = size_;
            while (above > 0 && !mask[above - 1]) {
                --above;
            }
            return above - 1;
        }
        default: break;
        }
        switch (operation()) {
        case GroupOperation::InclusiveScan: return (mask & lanesBelow(lane + 1)).count();
        case GroupOperation::ExclusiveScan: return (mask & lanesBelow(lane)).count();
        default: return mask.count();
        }
    }

    void ballot() const {
        if (step_.op == Op::SubgroupBallot) {
            const Numbers words = ballotOf(lanesWhereTrue(), shapeOf(instruction_));
            forEachActive([&](std::uint32_t lane) { give(lane, words.bits); });
        } else {
            forEachActive([&](std::uint32_t lane) { giveInteger(lane, readBallot(lane)); });
        }
    }

    GroupOperation operation() const {
        return ir::groupOperationOf(module_, instruction_).value_or(GroupOperation::Reduce);
    }

    /// The subgroup's size for an instruction that has no clusters, or larger ones.
    std::uint32_t clusterSize() const {
        if (!ir::clusterSizeOf(module_, instruction_)) {
            return size_;
        }
        const Cell stated = scalar(step_.operands.size() - 1, firstLaneOf(active_));
        return static_cast<std::uint32_t>(std::clamp<Cell>(stated, 1, size_));
    }

    /// It may lie outside the wave.
    std::uint64_t sourceFor(std::uint32_t lane, std::uint32_t cluster) const {
        const std::uint64_t given = scalar(1, lane);
        switch (step_.op) {
        case Op::SubgroupShuffleXor: return lane ^ given;
        case Op::SubgroupShuffleUp: return lane - given;
        case Op::SubgroupShuffleDown: return lane + given;
        case Op::SubgroupRotate: return lane - lane % cluster + (lane + given) % cluster;
        case Op::QuadBroadcast: return lane - lane % quadSize + given % quadSize;
        // The directions are horizontal, vertical and diagonal.
        case Op::QuadSwap: return lane ^ (given + 1) % quadSize;
        default: return given;
        }
    }

    void exchange() const {
        const std::uint32_t cluster = clusterSize();
        const std::uint32_t first = firstLaneOf(active_);
        forEachActive([&](std::uint32_t lane) {
            const std::uint64_t source = step_.op == Op::SubgroupBroadcastFirst ? first : sourceFor(lane, cluster);
            const bool isThere = source < lanes_.size() && active_[source];
            give(lane, isThere ? lanes_[source].cellsOf(step_.operands[0]) : std::span<Cell>());
        });
    }

    /// The least and the greatest of floats pass over a NaN.
    Numbers combined(Op combiner, Numbers total, Numbers next) const {
        if (combiner == Op::FMin || combiner == Op::FMax) {
            for (unsigned at = 0; at < total.shape.lanes; ++at) {
                if (std::isnan(total.asFloat(at))) {
                    total.bits[at] = next.bits[at];
                } else if (std::isnan(next.asFloat(at))) {
                    next.bits[at] = total.bits[at];
                }
            }
        }
        return evaluate(combiner, total.shape, std::array{total, next}).value().value;
    }

    void combine() const {
        const GroupOperation kind = operation();
        const bool isScan = kind == GroupOperation::InclusiveScan || kind == GroupOperation::ExclusiveScan;
        if (!isScan && kind != GroupOperation::Reduce && kind != GroupOperation::ClusteredReduce) {
            refuse(module_, instruction_, "over partitions");
        }
        const Op combiner = ir::combinerOf(step_.op).value();
        Numbers identity{shapeOf(instruction_)};
        for (unsigned at = 0; at < identity.shape.lanes; ++at) {
            identity.setInteger(at, ir::identityOf(step_.op, identity.shape.width));
        }
        const std::uint32_t cluster = clusterSize();
        for (std::uint32_t first = 0; first < size_; first += cluster) {
            std::optional<Numbers> total;
            forEachActive(first, cluster, [&](std::uint32_t lane) {
                const Numbers before = total.value_or(identity);
                total = total ? combined(combiner, *total, firstOperand(lane)) : firstOperand(lane);
                give(lane, kind == GroupOperation::ExclusiveScan ? before.bits : total->bits);
            });
            if (!isScan && total) {
                forEachActive(first, cluster, [&](std::uint32_t lane) { give(lane, total->bits); });
            }
        }
    }

    const Program& program_;
    const ir::Module& module_;
    ir::ValueId instruction_;
    const Step& step_;
    std::span<Lane> lanes_;
    const Mask& active_;
    std::uint32_t size_;
};

} // namespace

void executeInSubgroup(const Program& program, ir::ValueId instruction, const Step& step, std::span<Lane> lanes,
                       const Mask& active, std::uint32_t size) {
    SubgroupStep(program, instruction, step, lanes, active, size).run();
}

Numbers ballotOf(const Mask& mask, Shape shape) {
    Numbers words{shape};
    for (unsigned at = 0; at < shape.lanes; ++at) {
        words.bits[at] = (mask >> (std::size_t{at} * shape.width) & lanesBelow(shape.width)).to_ullong();
    }
    return words;
}

} // namespace phiscope::eval
