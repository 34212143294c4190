#include "core/quiz/lattice_questions.h"

#include "core/explain/phrase.h"
#include "core/ir/printer.h"

#include <algorithm>
#include <set>

namespace phiscope::report {
namespace {

constexpr std::size_t mostConstantsOffered = 4;
constexpr std::size_t mostOperandsTold = 8;

ir::ValueId constantIn(const trace::Word& state) {
    const auto* constant = std::get_if<ir::ValueId>(&state);
    return constant != nullptr ? *constant : ir::ValueId();
}

/// Of a row of a lattice.
ir::ValueId valueOfVersion(const trace::StateTable& table, std::size_t version) {
    return constantIn(table.cells[2 * version]);
}

/// That what is read from memory or comes from one varying operand is ⊥ takes no thought.
bool isWorthAsking(const ir::Module& module, ir::ValueId value, const trace::Word& state) {
    const ir::Effects effects = ir::info(module[value].op).effects;
    return constantIn(state) || module[value].op == ir::Op::Phi ||
           (module.operands(value).size() > 1 && !effects.reads && !effects.writes);
}

/// One drop of one value, seen from the step before it.
class Drop {
public:
    Drop(const Translation& translation, const spirv::Listing& listing, const Question& question)
        : translation_(translation), listing_(listing), module_(translation.ir), subject_(question.subject),
          value_(translation.history[subject_].value) {
        for (const trace::StateTable& table : translation.history.states) {
            if (table.isShownAt(subject_) && table.title == "Lattice") {
                states_ = latticeAt(table, question.askAt);
                result_ = constantIn(latticeAt(table, subject_).at(value_));
            } else if (table.isShownAt(subject_) && table.title == "Executable edges") {
                for (const trace::StateRow& row : trace::rowsAt(table, subject_)) {
                    if (std::get<ir::NodeId>(row.cells[1]) == module_[value_].block) {
                        arrivals_.insert(std::get<ir::NodeId>(row.cells[0]));
                    }
                }
            }
        }
    }

    Prompt prompt() const {
        Prompt prompt{.text = question(), .from = value_};
        const auto offer = [&](const text::StyledText& text, bool isRight, const text::StyledText& objection) {
            prompt.choices.push_back({.text = text,
                                      .provedAt = isRight ? subject_ : trace::StepId(),
                                      .why = isRight ? text::StyledText() : objection});
        };
        offer(phrase() << "⊤", false, againstTop());
        const std::vector<ir::ValueId> constants = constantsOnOffer();
        for (const ir::ValueId constant : constants) {
            offer(phrase() << constant, constant == result_, against(constant));
        }
        // Or a right constant would be the only one, and a missing one would speak for ⊥.
        offer(phrase() << (constants.empty() ? "a constant" : "another constant"), false, against({}));
        offer(phrase() << "⊥", !result_, againstBottom());
        return prompt;
    }

private:
    Phrase phrase() const { return {translation_, listing_}; }
    bool isPhi() const { return module_[value_].op == ir::Op::Phi; }
    ir::NodeId sourceOf(std::size_t index) const { return module_.phiPredecessor(value_, index); }

    trace::Word stateOf(ir::ValueId value) const {
        if (module_[value].op == ir::Op::Constant) {
            return value;
        }
        const auto tracked = states_.find(value);
        return tracked != states_.end() ? tracked->second : "⊥";
    }

    text::StyledText stateText(ir::ValueId value) const {
        Phrase say = phrase();
        say.addWord(stateOf(value));
        return say;
    }

    /// The first operand that is no constant, or none.
    ir::ValueId varyingOperand() const {
        for (const ir::ValueId operand : module_.operands(value_)) {
            if (!constantIn(stateOf(operand))) {
                return operand;
            }
        }
        return {};
    }

    /// `a is 1 and b is ⊥`, or for a phi `b0 brings 1 and b3 brings ⊥`. Empty if all operands are literal.
    text::StyledText evidence() const {
        std::vector<text::StyledText> clauses;
        const auto operands = module_.operands(value_);
        for (std::size_t at = 0; at < operands.size(); ++at) {
            if (isPhi() && arrivals_.contains(sourceOf(at))) {
                clauses.push_back(phrase() << sourceOf(at) << " brings " << stateText(operands[at]));
            } else if (!isPhi() && module_[operands[at]].op != ir::Op::Constant) {
                clauses.push_back(phrase() << operands[at] << " is " << stateText(operands[at]));
            }
        }
        Phrase say = phrase();
        for (std::size_t at = 0; at < std::min(clauses.size(), mostOperandsTold); ++at) {
            if (at > 0) {
                say << (at + 1 == clauses.size() ? " and " : ", ");
            }
            say << clauses[at];
        }
        return say << (clauses.size() > mostOperandsTold ? " and so on" : "");
    }

    text::StyledText question() const {
        Phrase say = phrase();
        say << ir::printInstruction(module_, value_, false) << " is " << stateText(value_) << " so far. ";
        if (isPhi()) {
            say << "Of the edges into " << module_[value_].block << ", ";
            say << Count{arrivals_.size(), "is executable", "are executable"} << ": " << evidence() << ". ";
        } else if (const text::StyledText known = evidence(); !known.empty()) {
            say << "Now " << known << ". ";
        }
        return say << "What does it become?";
    }

    /// The right one, and those of its type that the operands, the value itself and the other values hold.
    std::vector<ir::ValueId> constantsOnOffer() const {
        std::vector<ir::ValueId> constants;
        const auto offer = [&](ir::ValueId constant) {
            if (constant && module_[constant].type == module_[value_].type && constants.size() < mostConstantsOffered &&
                std::ranges::count(constants, constant) == 0) {
                constants.push_back(constant);
            }
        };
        offer(result_);
        offer(constantIn(stateOf(value_)));
        for (const ir::ValueId operand : module_.operands(value_)) {
            offer(constantIn(stateOf(operand)));
        }
        for (const auto& [value, state] : states_) {
            offer(constantIn(state));
        }
        // Their order in the module would put one that was just worked out last.
        std::ranges::sort(constants, {}, [&](ir::ValueId constant) { return module_.constantBits(constant); });
        return constants;
    }

    text::StyledText againstTop() const {
        if (constantIn(stateOf(value_))) {
            return phrase() << "A value only ever goes down, and " << value_ << " has left ⊤ already.";
        }
        return phrase() << "⊤ is for a value of which there is no evidence yet. But "
                        << (isPhi() ? "an edge into its block is executable."
                                    : "its block runs, and none of its operands is ⊤.");
    }

    text::StyledText againstBottom() const {
        if (isPhi()) {
            return phrase() << "A phi is ⊥ only if an executable edge brings ⊥, or two bring different constants. "
                            << "Edges that are not executable do not count.";
        }
        if (const ir::ValueId varying = varyingOperand()) {
            return phrase() << varying << " is ⊥, but see whether the result depends on it, given the other operands.";
        }
        return phrase() << "None of its operands is ⊥, and the pass can work this operation out.";
    }

    /// With no constant, against one that is not on offer.
    text::StyledText against(ir::ValueId constant) const {
        if (isPhi()) {
            return againstForPhi(constant);
        }
        const ir::ValueId varying = varyingOperand();
        if (!result_ && varying) {
            return phrase() << varying << " is ⊥, and no other operand settles the result without it.";
        }
        if (!result_) {
            return phrase() << "Its operands are constants, but the pass cannot know this result before the run.";
        }
        Phrase say = phrase();
        if (const text::StyledText known = evidence(); !known.empty()) {
            say << "Where " << known << ", ";
        } else {
            say << "With these operands, ";
        }
        say << ir::opName(module_, value_);
        return constant ? say << " does not give " << constant << "."
                        : say << " gives no constant that is not listed here.";
    }

    text::StyledText againstForPhi(ir::ValueId constant) const {
        const auto operands = module_.operands(value_);
        const auto bringing = [&](bool isExecutable, bool bringsIt) -> std::optional<std::size_t> {
            for (std::size_t at = 0; at < operands.size(); ++at) {
                if (arrivals_.contains(sourceOf(at)) == isExecutable &&
                    (constantIn(stateOf(operands[at])) == constant) == bringsIt) {
                    return at;
                }
            }
            return std::nullopt;
        };
        if (!constant) {
            return phrase() << "A phi computes nothing. It can only be a constant that every executable edge brings.";
        }
        if (const auto other = bringing(true, false); other && bringing(true, true)) {
            return phrase() << "Every executable edge would have to bring " << constant << ", but the one from "
                            << sourceOf(*other) << " brings " << stateText(operands[*other]) << ".";
        }
        if (const auto idle = bringing(false, true)) {
            return phrase() << constant << " would come from " << sourceOf(*idle)
                            << ", but that edge is not executable so far.";
        }
        return phrase() << "No executable edge brings " << constant << " now.";
    }

    const Translation& translation_;
    const spirv::Listing& listing_;
    const ir::Module& module_;
    const trace::StepId subject_;
    const ir::ValueId value_;
    LatticeStates states_;
    /// The blocks whose edges into the value's block are executable.
    std::set<ir::NodeId> arrivals_;
    /// None for ⊥.
    ir::ValueId result_;
};

} // namespace

std::vector<const trace::StateTable*> latticeTablesOf(const trace::History& history) {
    std::vector<const trace::StateTable*> tables;
    for (const trace::StateTable& table : history.states) {
        // A user's pass may have a table of the same title.
        if (table.title == "Lattice" && table.from < table.until && history.phaseOf(table.from).name == "sccp") {
            tables.push_back(&table);
        }
    }
    return tables;
}

LatticeStates latticeAt(const trace::StateTable& table, trace::StepId step) {
    LatticeStates states;
    for (const trace::StateRow& row : trace::rowsAt(table, step)) {
        states.emplace(constantIn(row.cells[0]), row.cells[1]);
    }
    return states;
}

std::optional<Question> nextLatticeQuestion(const Translation& translation, trace::StepId after) {
    for (const trace::StateTable* table : latticeTablesOf(translation.history)) {
        for (std::size_t at = 0; at < table->versions.size(); ++at) {
            const trace::StepId step = table->versions[at].from;
            if (step > table->from && (!after || step > after) &&
                isWorthAsking(translation.ir, valueOfVersion(*table, at), table->cells[2 * at + 1])) {
                return Question{Question::Kind::Lattice, step, trace::StepId(step.index - 1)};
            }
        }
    }
    return std::nullopt;
}

Prompt latticePrompt(const Translation& translation, const spirv::Listing& listing, const Question& question) {
    return Drop(translation, listing, question).prompt();
}

} // namespace phiscope::report
