#include "core/compare/digest.h"

#include "core/compare/normal_form.h"
#include "core/ir/effects.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

namespace phiscope::compare {
namespace {

using ir::Op;
using ir::RowKind;
using ir::TypeKind;
using ir::ValueId;

// A longer chain of chains starts afresh, so that the work stays linear.
constexpr std::size_t mostIndices = 8;

/// `a > b` is `b < a`.
std::optional<Op> mirrorOf(Op op) {
    switch (op) {
    case Op::FOrdGreaterThan: return Op::FOrdLessThan;
    case Op::FOrdGreaterThanEqual: return Op::FOrdLessThanEqual;
    case Op::FUnordGreaterThan: return Op::FUnordLessThan;
    case Op::FUnordGreaterThanEqual: return Op::FUnordLessThanEqual;
    case Op::UGreaterThan: return Op::ULessThan;
    case Op::UGreaterThanEqual: return Op::ULessThanEqual;
    case Op::SGreaterThan: return Op::SLessThan;
    case Op::SGreaterThanEqual: return Op::SLessThanEqual;
    default: return std::nullopt;
    }
}

bool operandsCommute(Op op) {
    using enum Op;
    constexpr std::array ops = {IAdd,          IMul,
                                FAdd,          FMul,
                                Fma,           Dot,
                                UMin,          UMax,
                                SMin,          SMax,
                                BitwiseAnd,    BitwiseOr,
                                BitwiseXor,    IEqual,
                                INotEqual,     FOrdEqual,
                                FOrdNotEqual,  FUnordEqual,
                                LogicalAnd,    LogicalOr,
                                LogicalEqual,  LogicalNotEqual,
                                FUnordNotEqual};
    return std::ranges::find(ops, op) != ops.end();
}

class Digester {
public:
    Digester(const ir::Module& module, std::span<const std::uint32_t> functionKeys, MatrixReading matrices)
        : module_(module), functionKeys_(functionKeys), declarations_(module, functionKeys),
          places_(module, declarations_, matrices), blockOrder_(module.nodeCount()) {
        digest_.terms.resize(module.valueCount());
    }

    Digest run() {
        for (const ValueId global : module_.globals()) {
            if (ir::info(module_[global].op).effect != ir::Effect::Declares) {
                addExpression(global);
            }
        }
        std::vector<ir::NodeId> functions;
        for (const ir::NodeId function : module_.children(ir::Module::root())) {
            functions.push_back(function);
        }
        std::ranges::sort(functions, {}, [&](ir::NodeId node) { return functionKeys_[module_[node].number]; });
        for (const ir::NodeId function : functions) {
            addFunction(function);
        }
        listInterface();
        return std::move(digest_);
    }

private:
    struct OpenConstruct {
        std::uint32_t row;
        /// Of the list that is being read: pure rows of lists that are still open can be used again.
        std::uint32_t scope;
        /// The index in `open_` of the loop that a `continue` here goes to.
        std::uint32_t loop;
        bool isContinued = false;
    };

    void addFunction(ir::NodeId function) {
        const std::vector<ValueId>& parameters = module_.functionOf(function).parameters;
        for (std::size_t at = 0; at < parameters.size(); ++at) {
            setLeaves(parameters[at], [&](std::uint32_t lane) { return hashOf(Tag::Parameter, at, lane); });
        }
        const std::vector<ir::Row> outline = ir::outline(module_, function);
        for (std::uint32_t at = 0; at < outline.size(); ++at) {
            ir::Row shown = outline[at];
            shown.depth = depth();
            if (shown.kind == RowKind::BlockLabel) {
                blockOrder_[shown.node.index] = at;
            } else if (shown.kind == RowKind::Instruction) {
                addInstruction(shown);
            } else {
                addStructure(shown);
            }
        }
        while (!postponed_.empty()) {
            const std::uint32_t row = postponed_.back();
            postponed_.pop_back();
            Row filled = digest_.rows[row];
            fill(filled);
            digest_.rows[row] = filled;
        }
    }

    std::uint32_t depth() const { return static_cast<std::uint32_t>(open_.size()); }

    void addStructure(ir::Row shown) {
        const ir::Node node = module_[shown.node];
        const bool isLoop = node.kind == ir::NodeKind::Loop;
        // Where nothing jumps to it, the continue list is just the rest of the body.
        if (shown.kind == RowKind::SecondArm && isLoop && !open_.back().isContinued) {
            return;
        }
        shown.depth -= shown.kind == RowKind::Open ? 0 : 1;
        Row row{.shown = shown, .bond = Bond::Control, .kind = hashOf(Tag::Structure, shown.kind, node.kind)};
        row.label = row.kind;
        if (node.kind == ir::NodeKind::Function && shown.kind == RowKind::Open) {
            const ir::Function& function = module_.functionOf(shown.node);
            row.kind = hashOf(row.kind, functionKeys_[node.number]);
            row.label = hashOf(row.kind, declarations_.hashOfType(function.returnType));
            for (const ValueId parameter : function.parameters) {
                row.label = hashOf(row.label, declarations_.hashOfType(module_[parameter].type));
            }
        } else if (node.condition && shown.kind == (isLoop ? RowKind::Close : RowKind::Open)) {
            row.operands = termOf(module_.condition(shown.node));
            row.label = hashOf(row.label, isLoop && node.exitsWhen);
        }
        const std::uint32_t index = append(row);
        const auto scope = static_cast<std::uint32_t>(scopeIsOpen_.size());
        scopeIsOpen_.push_back(true);
        if (shown.kind == RowKind::Open) {
            open_.push_back({index, scope, isLoop || open_.empty() ? depth() : open_.back().loop});
            return;
        }
        scopeIsOpen_[std::exchange(open_.back().scope, scope)] = false;
        Row& opening = digest_.rows[open_.back().row];
        (shown.kind == RowKind::Close ? opening.close : opening.secondArm) = index;
        if (shown.kind == RowKind::Close) {
            open_.pop_back();
        }
    }

    void addInstruction(const ir::Row& shown) {
        const ValueId value = shown.value;
        const Op op = module_[value].op;
        if (isIdleJump(value) || looksThrough(value)) {
            return;
        }
        if (op == Op::Continue) {
            open_[open_.back().loop].isContinued = true;
        }
        Row row{.shown = shown, .bond = bondOf(value)};
        if (op == Op::Phi) {
            postponed_.push_back(addResult(row));
            return;
        }
        fill(row);
        if (row.bond == Bond::Region && ir::info(op).effect != ir::Effect::Convergent) {
            // What the passes could not see to be a repeat, since it is spelled otherwise, is one here.
            auto& [earlier, scope] = known_[computationOf(row)];
            if (earlier && scopeIsOpen_[scope]) {
                digest_.terms[value.index] = digest_.terms[earlier.index];
                return;
            }
            earlier = value;
            scope = open_.back().scope;
        }
        addResult(row);
    }

    /// One that goes where the code would go without it.
    bool isIdleJump(ValueId value) const {
        const ir::Node block = module_[module_[value].block];
        const ir::NodeKind parent = module_[block.parent].kind;
        return (module_[value].op == Op::Continue && parent == ir::NodeKind::Loop) ||
               (module_[value].op == Op::Return && parent == ir::NodeKind::Function && module_.operands(value).empty());
    }

    Bond bondOf(ValueId value) {
        const Op op = module_[value].op;
        const bool accesses = op == Op::Load || op == Op::Store;
        if (accesses && ir::isVolatile(module_, value)) {
            return Bond::Effect;
        }
        if (accesses && module_.typeOf(module_.operands(value)[0]).storage == spv::StorageClass::Output) {
            const Place place = placeOf(module_.operands(value)[0]);
            const bool isAlone = op == Op::Store && !place.base && declarations_.items()[place.item].isListed &&
                                 storedOutputs_.insert(place.item).second;
            return isAlone ? Bond::Output : Bond::Effect;
        }
        switch (ir::info(op).effect) {
        case ir::Effect::Declares: return op == Op::Phi ? Bond::Region : Bond::Free;
        case ir::Effect::Reads:
            return (op == Op::Load && !ir::readsConstantMemory(module_, value)) || op == Op::ImageRead ||
                           op == Op::ImageSparseRead || op == Op::IsHelper
                       ? Bond::Memory
                       : Bond::Region;
        case ir::Effect::Writes: return op == Op::Demote || op == Op::Call ? Bond::Control : Bond::Effect;
        case ir::Effect::Jumps: return Bond::Control;
        default: return Bond::Region;
        }
    }

    std::uint32_t append(const Row& row) {
        if (row.isFixed()) {
            storedOutputs_.clear();
        }
        digest_.rows.push_back(row);
        return static_cast<std::uint32_t>(digest_.rows.size() - 1);
    }

    std::uint32_t addResult(const Row& row) {
        const std::uint32_t index = append(row);
        const ValueId value = row.shown.value;
        const Term term = digest_.terms[value.index] = {nextLane(), laneCount(value)};
        for (std::uint32_t lane = 0; lane < term.count; ++lane) {
            digest_.lanes.push_back({.row = index, .index = lane});
        }
        return index;
    }

    /// Gives an instruction's row its label and its operands.
    void fill(Row& row) {
        const ValueId value = row.shown.value;
        const ir::Instruction instruction = module_[value];
        Op op = instruction.op;
        std::vector<Term> operands;
        std::vector<spirv::Word> literals = tellingLiterals(module_, value);
        for (const ValueId operand : module_.operands(value)) {
            operands.push_back(termOf(operand));
        }
        if (const auto mirror = mirrorOf(op)) {
            op = *mirror;
            std::swap(operands[0], operands[1]);
        } else if (op == Op::Scale || (op == Op::Select && operands[0].count == 1)) {
            Term& scalar = operands[op == Op::Scale ? 1 : 0];
            scalar = store(std::vector(laneCount(value), digest_.lanes[scalar.first]));
            op = op == Op::Scale ? Op::FMul : op;
        } else if (op == Op::Phi) {
            sortByPredecessor(operands, std::exchange(literals, {}));
        } else if (const auto place = op == Op::Extract ? partOfConstant(value) : std::nullopt) {
            op = Op::Load;
            operands = {termOfPlace(*place, Tag::Pointer)};
            literals.clear();
        }
        row.kind = hashOf(op);
        row.label = hashOf(op, declarations_.hashOfType(instruction.type), instruction.flags.exact,
                           instruction.flags.relaxed, instruction.flags.nonUniform,
                           instruction.flags.decorated && instruction.origin
                               ? declarations_.hashOfDecorations(module_.source()[instruction.origin].result())
                               : 0);
        if (op == Op::Variable) {
            row.label = hashOf(row.label, declarations_.hashOfType(module_.typeOf(value).element));
        } else if (ir::isCarried(op)) {
            row.label = hashOf(row.label, declarations_.hashOfDeclaration(module_.typeOf(value).spirvId));
        } else if (op == Op::Store && operands[0].place != none) {
            // So that a store is paired with one to the same place before any other.
            row.label = hashOf(row.label, digest_.lanes[operands[0].first].leaf);
        }
        for (const spirv::Word literal : literals) {
            row.label = hashOf(row.label, literal);
        }
        std::vector<Lane> lanes;
        for (const Term operand : operands) {
            row.label = hashOf(row.label, operand.count);
            std::ranges::copy(digest_.lanesOf(operand), std::back_inserter(lanes));
        }
        row.operands = store(lanes);
        row.commuting = operandsCommute(op) && operands[0].count == operands[1].count ? operands[0].count : 0;
    }

    void sortByPredecessor(std::vector<Term>& sources, std::span<const spirv::Word> blocks) const {
        std::vector<std::size_t> order(sources.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::sort(order, {}, [&](std::size_t source) { return blockOrder_[blocks[source]]; });
        const std::vector<Term> unsorted = sources;
        std::ranges::transform(order, sources.begin(), [&](std::size_t source) { return unsorted[source]; });
    }

    Hash computationOf(const Row& row) const {
        return foldLanes(row, digest_.lanesOf(row.operands),
                         [](const Lane& lane) { return lane.row == none ? lane.leaf : hashOf(lane.row, lane.index); });
    }

    /// Gives a term to what only moves numbers about. Returns false for anything else.
    bool looksThrough(ValueId value) {
        const ir::Instruction instruction = module_[value];
        if (instruction.flags.nonUniform || instruction.flags.decorated) {
            return false;
        }
        const auto operands = module_.operands(value);
        Term term;
        if (instruction.op == Op::Copy || (instruction.op == Op::Bitcast && changesOnlySignedness(value))) {
            term = termOf(operands[0]);
        } else if (instruction.op == Op::Access) {
            Place place = placeOf(operands[0]);
            bool steps = place.indices.size() <= mostIndices;
            for (std::uint32_t at = 1; steps && at < operands.size(); ++at) {
                steps = places_.step(place, operands[at]);
            }
            term = steps ? termOfPlace(place, Tag::Pointer) : Term();
        } else if (instruction.op == Op::Load) {
            const bool isPlain = tellingLiterals(module_, value).empty() && ir::readsConstantMemory(module_, value);
            term = isPlain ? contentsOf(placeOf(operands[0])) : Term();
        } else if (const auto place = instruction.op == Op::Extract ? partOfConstant(value) : std::nullopt) {
            term = contentsOf(*place);
        } else if (const std::vector<Lane> lanes = rearranged(value); lanes.size() == laneCount(value)) {
            term = store(lanes);
        }
        digest_.terms[value.index] = term;
        return term.count > 0;
    }

    bool changesOnlySignedness(ValueId cast) const {
        return module_.types.scalarKind(module_[cast].type) == TypeKind::Int &&
               declarations_.hashOfType(module_[cast].type) ==
                   declarations_.hashOfType(module_[module_.operands(cast)[0]].type);
    }

    /// The lanes of an instruction that takes vectors apart or puts one together, and else none.
    std::vector<Lane> rearranged(ValueId value) {
        const Op op = module_[value].op;
        const auto operands = module_.operands(value);
        const bool rearranges = op == Op::Extract || op == Op::Insert || op == Op::Construct || op == Op::Shuffle;
        if (!rearranges || module_.typeOf(op == Op::Extract ? operands[0] : value).kind != TypeKind::Vector) {
            return {};
        }
        std::vector<Lane> all;
        for (const ValueId operand : operands) {
            const Term term = termOf(operand);
            std::ranges::copy(digest_.lanesOf(term), std::back_inserter(all));
        }
        std::vector<Lane> chosen;
        for (const spirv::Word index : module_.literals(value)) {
            if (op == Op::Insert && index < all.size() - 1) {
                chosen.assign(all.begin() + 1, all.end());
                chosen[index] = all.front();
            } else if (op != Op::Insert) {
                chosen.push_back(index < all.size() ? all[index] : Lane{.leaf = hashOf(Op::Undef)});
            }
        }
        return op == Op::Construct ? all : chosen;
    }

    /// Where an extract reads, if its aggregate lies in constant memory.
    std::optional<Place> partOfConstant(ValueId extract) {
        const std::uint32_t whole = termOf(module_.operands(extract)[0]).place;
        if (whole == none) {
            return std::nullopt;
        }
        Place place = digest_.places[whole];
        const auto steps = [&](spirv::Word index) { return places_.step(place, index); };
        return std::ranges::all_of(module_.literals(extract).toVector(), steps) ? std::optional(place) : std::nullopt;
    }

    Place placeOf(ValueId pointer) {
        const std::uint32_t place = termOf(pointer).place;
        return place != none ? digest_.places[place] : places_.start(pointer);
    }

    Term termOfPlace(const Place& place, Tag tag) {
        std::vector<Lane> lanes{{.leaf = hashOf(tag, places_.hashOfPlace(place)), .item = place.field}};
        if (place.base) {
            lanes.push_back(firstLaneOf(place.base));
        }
        for (const ValueId index : place.indices) {
            lanes.push_back(firstLaneOf(index));
        }
        Term term = store(lanes);
        term.place = static_cast<std::uint32_t>(digest_.places.size());
        digest_.places.push_back(place);
        return term;
    }

    /// Of constant memory. It is empty for numbers that take an index to find, since their load is a row.
    Term contentsOf(const Place& place) {
        if (!place.type || module_.types[place.type].isAggregate()) {
            return place.type ? termOfPlace(place, Tag::Contents) : Term();
        }
        std::vector<Lane> lanes;
        for (std::uint32_t lane = 0; !place.base && place.indices.empty() && lane < module_.types.lanes(place.type);
             ++lane) {
            lanes.push_back({.leaf = hashOf(Tag::Contents, places_.hashOfPlace(place, lane)),
                             .index = place.lane.value_or(lane),
                             .item = place.field});
        }
        return store(lanes);
    }

    /// A constant aggregate, or what is worked out from specialization constants.
    void addExpression(ValueId global) {
        if (!looksThrough(global)) {
            Row row{.shown = {.value = global}};
            fill(row);
            const Hash computation = computationOf(row);
            setLeaves(global, [&](std::uint32_t lane) { return hashOf(computation, lane); });
        }
    }

    Lane firstLaneOf(ValueId value) {
        const Term term = termOf(value);
        return digest_.lanes[term.first];
    }

    /// What a module declares gets its term when it is first used. The term is never empty.
    Term termOf(ValueId value) {
        if (!value) {
            return store({{.leaf = hashOf(Tag::Unknown)}});
        }
        if (digest_.terms[value.index].count > 0) {
            return digest_.terms[value.index];
        }
        const ir::Instruction instruction = module_[value];
        const spirv::Id id = instruction.flags.global ? module_.spirvIdOf(value) : 0;
        const Hash scalar = declarations_.hashOfType(module_.types.scalarOf(instruction.type));
        if (instruction.op == Op::Variable && instruction.flags.global) {
            addGlobalVariable(value);
            return digest_.terms[value.index];
        }
        setLeaves(value, [&](std::uint32_t lane) {
            switch (instruction.op) {
            case Op::Constant: return hashOf(Tag::Constant, scalar, module_.constantBits(value, lane));
            case Op::Null: return hashOf(Tag::Constant, scalar, 0);
            case Op::Undef: return hashOf(Op::Undef);
            case Op::Function: return hashOf(Tag::Function, functionKeys_[module_.literals(value)[0]]);
            case Op::Declared: return hashOf(declarations_.hashOfDeclaration(id), lane);
            case Op::SpecConstant: {
                // Its default belongs to the interface.
                const auto specId = declarations_.decoration(id, spv::Decoration::SpecId);
                return specId ? hashOf(Tag::SpecConstant, *specId)
                              : hashOf(Tag::Constant, scalar, module_.constantBits(value));
            }
            default: return hashOf(Tag::Unknown);
            }
        });
        return digest_.terms[value.index];
    }

    /// One that the pipeline does not know is a row, so that it is paired by how it is used.
    void addGlobalVariable(ValueId variable) {
        if (const Place place = places_.start(variable); !place.base) {
            digest_.terms[variable.index] = termOfPlace(place, Tag::Pointer);
        } else {
            postponed_.push_back(addResult({.shown = {RowKind::Global, depth(), {}, variable}, .bond = Bond::Free}));
        }
    }

    template <typename LeafOf>
    void setLeaves(ValueId value, LeafOf leafOf) {
        const Term term = digest_.terms[value.index] = {nextLane(), laneCount(value)};
        for (std::uint32_t lane = 0; lane < term.count; ++lane) {
            digest_.lanes.push_back({.leaf = leafOf(lane), .index = lane, .source = value});
        }
    }

    Term store(const std::vector<Lane>& lanes) {
        const Term term{nextLane(), static_cast<std::uint32_t>(lanes.size())};
        digest_.lanes.insert(digest_.lanes.end(), lanes.begin(), lanes.end());
        return term;
    }

    std::uint32_t nextLane() const { return static_cast<std::uint32_t>(digest_.lanes.size()); }
    std::uint32_t laneCount(ValueId value) const { return module_.types.lanes(module_[value].type); }

    void listInterface() {
        digest_.items = declarations_.items();
        std::vector<bool> isUsed(declarations_.standingItems(), true);
        isUsed.resize(digest_.items.size());
        std::set<std::uint32_t> takenWhole;
        for (const Row& row : digest_.rows) {
            for (const Lane& lane : digest_.lanesOf(row.operands)) {
                if (lane.item != none && digest_.items[lane.item].bytes > 0) {
                    takenWhole.insert(lane.item);
                }
                for (std::uint32_t item = lane.item; item != none; item = digest_.items[item].parent) {
                    isUsed[item] = true;
                }
            }
        }
        digest_.takenWhole.assign(takenWhole.begin(), takenWhole.end());
        for (std::uint32_t item = 0; item < isUsed.size(); ++item) {
            if (isUsed[item] && digest_.items[item].isListed) {
                digest_.interface.push_back(item);
            }
        }
        std::ranges::sort(digest_.interface, {}, [&](std::uint32_t item) {
            return std::pair(digest_.items[item].position(), digest_.items[item].detail);
        });
    }

    const ir::Module& module_;
    std::span<const std::uint32_t> functionKeys_;
    Declarations declarations_;
    Places places_;
    Digest digest_;
    std::vector<std::uint32_t> blockOrder_;
    std::vector<OpenConstruct> open_;
    std::vector<bool> scopeIsOpen_;
    /// The latest value of each pure computation, and its scope.
    std::unordered_map<Hash, std::pair<ValueId, std::uint32_t>> known_;
    /// The items that were stored to since the last fixed row.
    std::set<std::uint32_t> storedOutputs_;
    /// Rows whose operands may come after them.
    std::vector<std::uint32_t> postponed_;
};

} // namespace

Digest digest(const ir::Module& module, std::span<const std::uint32_t> functionKeys, MatrixReading matrices) {
    return Digester(module, functionKeys, matrices).run();
}

} // namespace phiscope::compare
