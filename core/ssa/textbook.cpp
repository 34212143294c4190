#include "core/ssa/textbook.h"

#include "core/analysis/live_in.h"
#include "core/cf/input_graph.h"
#include "core/ssa/walk.h"

#include <algorithm>

namespace phiscope::ssa {
namespace {

using ir::ValueId;
using spirv::VariableAccess;

class TextbookWalk final : WalkSubject {
public:
    TextbookWalk(const spirv::Module& module, const spirv::LocalVariable& variable)
        : input_(cf::reducibleGraph(module, module.functionOf(variable.declaration))),
          firstBlock_(module[module.functionOf(variable.declaration)].firstBlock), accesses_(variable.accesses) {
        if (std::ranges::count(input_.blocks, spirv::BlockId()) > 0) {
            throw module.errorAt(variable.declaration, "a variable cannot be followed through a cycle with several "
                                                       "entries; the Blocks graph shows the phis that it gets");
        }
        std::erase_if(accesses_, [&](const VariableAccess& each) { return numberOf(each) == cf::FlowGraph::noBlock; });
        std::ranges::stable_sort(accesses_, {}, [&](const VariableAccess& each) { return numberOf(each); });
        for (const VariableAccess& access : accesses_) {
            if (access.writes && (definers_.empty() || definers_.back() != numberOf(access))) {
                definers_.push_back(numberOf(access));
            }
        }
    }

    Textbook run() {
        walk();
        removeTrivialPhis();
        for (auto& [instruction, version] : result_.read) {
            version = current(ValueId(version)).index;
        }
        for (ValueId id(0); id.index < values_.size(); ++id.index) {
            const Value& value = values_[id.index];
            for (std::size_t at = 0; at < value.sources.size() && !value.replacement; ++at) {
                Textbook::Phi& phi = result_.phis[input_.blocks[value.home]];
                phi.version = id.index;
                phi.sources[input_.blocks[input_.graph.predecessors(value.home)[at]]] =
                    current(value.sources[at]).index;
            }
        }
        findFrontier();
        return std::move(result_);
    }

private:
    struct Value {
        Block home = 0;
        /// Only a phi has any.
        std::vector<ValueId> sources;
        ValueId replacement;
    };

    Block numberOf(const VariableAccess& access) const {
        return input_.numbers[access.block.index - firstBlock_.index];
    }

    void walk() {
        Walk walk(input_.graph, *this);
        walk.begin(definers_);
        spirv::BlockId block;
        ValueId held;
        for (const VariableAccess& access : accesses_) {
            held = std::exchange(block, access.block) == access.block ? held : ValueId();
            if (access.reads) {
                held = held ? held : walk.valueAtStart(numberOf(access));
                result_.read[access.instruction] = held.index;
            }
            if (access.writes) {
                held = makePhi(numberOf(access));
                result_.written[access.instruction] = held.index;
                walk.define(numberOf(access), held);
            }
        }
        walk.finish();
    }

    void removeTrivialPhis() {
        for (bool hasChanged = true; std::exchange(hasChanged, false);) {
            for (ValueId id(0); id.index < values_.size(); ++id.index) {
                Value& value = values_[id.index];
                if (!value.sources.empty() && !value.replacement) {
                    std::ranges::transform(value.sources, value.sources.begin(),
                                           [&](ValueId source) { return current(source); });
                    value.replacement = Walk::agreement(*this, value.home, value.sources, id);
                    hasChanged = hasChanged || value.replacement;
                }
            }
        }
    }

    void findFrontier() {
        std::vector<cf::FlowGraph::Edge> edges;
        for (Block block = 0; block < input_.blocks.size(); ++block) {
            for (const Block predecessor : input_.graph.predecessors(block)) {
                edges.push_back({predecessor, block});
            }
        }
        analysis::LiveRange range;
        for (const VariableAccess& access : accesses_) {
            range.add(numberOf(access), access.reads, access.writes);
        }
        const cf::Dominance dominance(input_.blocks.size(), edges);
        const std::vector<Block> live = analysis::liveIn(dominance, range);
        for (const Block join : dominance.iteratedFrontier(definers_)) {
            result_.frontier[input_.blocks[join]] = std::ranges::binary_search(live, join);
        }
    }

    ValueId undefined() override { return ValueId(Textbook::undefined); }
    ValueId current(ValueId value) const override {
        while (value && values_[value.index].replacement) {
            value = values_[value.index].replacement;
        }
        return value;
    }
    bool dominates(ValueId value, Block block) const override {
        return values_[value.index].home != block && input_.graph.dominates(values_[value.index].home, block);
    }
    ValueId makePhi(Block block) override {
        values_.push_back({block});
        return ValueId(values_.size() - 1);
    }
    void fillPhi(ValueId phi, Block /*block*/, std::span<const ValueId> sources) override {
        values_[phi.index].sources.assign(sources.begin(), sources.end());
    }
    void dropPhi(ValueId phi, ValueId replacement) override { values_[phi.index].replacement = replacement; }
    void report(const Visit& /*visit*/) override {}
    void open(const Visit& /*visit*/) override {}
    void close() override {}

    const cf::ReducibleGraph input_;
    const spirv::BlockId firstBlock_;
    std::vector<VariableAccess> accesses_;
    std::vector<Block> definers_;
    std::vector<Value> values_{1};
    Textbook result_;
};

} // namespace

Textbook textbookOf(const spirv::Module& module, const spirv::LocalVariable& variable) {
    return TextbookWalk(module, variable).run();
}

} // namespace phiscope::ssa
