#include "core/course/walk.h"

#include "core/course/construction.h"
#include "core/course/read.h"
#include "core/ir/module.h"

#include <set>

namespace phiscope::course {
namespace {

using trace::StepKind;

class WalkTiming {
public:
    WalkTiming(const trace::History& history, const ir::Module& finished, Program& program)
        : program_(program), end_(history.lastStep().index), born_(program.names.size(), 0) {
        const spirv::Function& function = (*program.module)[program.function];
        for (Time time = 0; time < history.steps.size(); ++time) {
            const trace::Step& step = history.steps[time];
            if (step.kind == StepKind::ReplaceLoad || step.kind == StepKind::RemoveStore) {
                if (function.first <= step.instruction && step.instruction <= function.last) {
                    accesses_.try_emplace(step.instruction, time);
                }
            } else if (step.kind == StepKind::WalkPlacePhi || step.kind == StepKind::WalkPlaceholder) {
                const Site site{finished[step.value].origin, finished[step.node].from.ends};
                phis_.try_emplace(site, Placing{time}).first->second.filled = time;
            }
        }
    }

    std::vector<Film> films() {
        timeDefinitions();
        timePhis();
        std::vector<Film> all;
        for (StatementId id(0); id.index < program_.statements.size(); ++id.index) {
            all.push_back(filmOf(id));
        }
        return all;
    }

private:
    /// A variable's declaration, and a block.
    using Site = std::pair<spirv::InstructionId, spirv::BlockId>;

    /// The two differ for a placeholder.
    struct Placing {
        Time made = 0;
        Time filled = 0;
    };

    std::optional<Placing> placingOf(const Statement& phi) const {
        const spirv::InstructionId declaration = program_[program_[phi.target].variable].origin;
        const auto found = phis_.find({declaration, program_[phi.block].covers.front()});
        return found == phis_.end() ? std::nullopt : std::optional(found->second);
    }

    bool isVersion(NameId name) const { return name && program_[name].kind == NameKind::Version; }

    Time timeOf(spirv::InstructionId access) const {
        const auto found = accesses_.find(access);
        return found == accesses_.end() ? end_ : found->second;
    }

    /// When the load is replaced that a use stands for. The part of a store that reads has no load.
    Time timeOfRead(const Statement& statement, std::size_t use) const {
        const spirv::Module& module = *program_.module;
        const Recipe& recipe = program_[statement.recipe];
        for (const spirv::InstructionId part : recipe.parts) {
            spirv::Id pointer = module[part].opcode() == spv::Op::OpLoad ? module[part].operand(0) : 0;
            for (const spirv::InstructionId chain : std::vector(recipe.parts.rbegin(), recipe.parts.rend())) {
                pointer = pointer != 0 && module[chain].result() == pointer ? module[chain].operand(0) : pointer;
            }
            if (pointer == recipe.inputs[use].id) {
                return timeOf(part);
            }
        }
        return timeOf(statement.origin);
    }

    /// The variable that stands in a use's place until it is renamed. None if there is nothing to rename.
    NameId variableOf(const Statement& statement, std::size_t use) const {
        if (statement.kind == StatementKind::Phi) {
            return program_[statement.target].variable;
        }
        if (!statement.recipe || !program_[statement.recipe].inputs[use].isPointer) {
            return {};
        }
        const spirv::InstructionId declaration = program_.module->definition(program_[statement.recipe].inputs[use].id);
        return variables_.at(declaration);
    }

    void timeDefinitions() {
        for (const NameId variable : program_.variables()) {
            variables_[program_[variable].origin] = variable;
        }
        for (const Statement& statement : program_.statements) {
            if (!isVersion(statement.target)) {
                continue;
            }
            born_[statement.target.index] = timeOf(statement.origin);
            if (statement.kind == StatementKind::Phi) {
                born_[statement.target.index] = placingOf(statement).value_or(Placing{end_}).made;
            }
        }
    }

    /// The IR has its phis in its own blocks, so one of ours may have no step. It comes with the first to read it.
    void timePhis() {
        std::map<NameId, StatementId> phiOf;
        std::vector<std::pair<NameId, Time>> needs;
        for (StatementId id(0); id.index < program_.statements.size(); ++id.index) {
            const Statement& statement = program_[id];
            if (statement.kind == StatementKind::Phi && isVersion(statement.target)) {
                phiOf[statement.target] = id;
            }
            for (std::size_t at = 0; at < statement.uses.size() && statement.kind != StatementKind::Phi; ++at) {
                if (isVersion(statement.uses[at])) {
                    needs.emplace_back(statement.uses[at], timeOfRead(statement, at));
                }
            }
        }
        while (!needs.empty()) {
            const auto [name, time] = needs.back();
            needs.pop_back();
            const auto phi = phiOf.find(name);
            if (phi != phiOf.end() && time < born_[name.index]) {
                born_[name.index] = time;
                for (const NameId source : program_[phi->second].uses) {
                    needs.emplace_back(source, time);
                }
            }
        }
    }

    Film filmOf(StatementId id) {
        const Statement finished = program_[id];
        const bool isNewPhi = finished.kind == StatementKind::Phi && isVersion(finished.target);
        const Time named = isVersion(finished.target) ? born_[finished.target.index] : 0;
        std::vector<Time> reads;
        for (std::size_t at = 0; at < finished.uses.size(); ++at) {
            if (isNewPhi) {
                reads.push_back(
                    std::max({named, placingOf(finished).value_or(Placing()).filled, born_[finished.uses[at].index]}));
            } else {
                reads.push_back(variableOf(finished, at) ? timeOfRead(finished, at) : 0);
            }
        }
        std::set<Time> times(reads.begin(), reads.end());
        times.insert({named, isNewPhi ? named : 0});
        Film film;
        for (const Time time : times) {
            Statement& shown = program_[id] = finished;
            shown.target = time < named ? program_[finished.target].variable : finished.target;
            for (std::size_t at = 0; at < reads.size(); ++at) {
                shown.uses[at] = time < reads[at] ? variableOf(finished, at) : finished.uses[at];
            }
            film.push_back({.from = time, .text = printStatement(program_, id)});
        }
        return film;
    }

    Program& program_;
    const Time end_;
    std::map<spirv::InstructionId, Time> accesses_;
    std::map<Site, Placing> phis_;
    std::map<spirv::InstructionId, NameId> variables_;
    /// By name.
    std::vector<Time> born_;
};

} // namespace

Study walkOf(const trace::History& history, const ir::Module& finished, spirv::FunctionId function) {
    Study walk{.program = readProgram(finished.source(), function, Numbering(finished))};
    Telling quiet(walk.program);
    constructByFrontiers(quiet, Pruning::Pruned);
    walk.statements = WalkTiming(history, finished, walk.program).films();
    walk.blocks.resize(walk.program.blocks.size());
    return walk;
}

} // namespace phiscope::course
