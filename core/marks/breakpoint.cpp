#include "core/marks/breakpoint.h"

#include "core/explain/links.h"
#include "core/ir/printer.h"
#include "core/spirv/glsl_names.h"
#include "core/trace/step_table.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <fmt/format.h>
#include <set>

namespace phiscope::report {
namespace {

using spirv::InstructionId;
using trace::Step;
using trace::StepId;
using trace::StepKind;

bool isSameWord(std::string_view left, std::string_view right) {
    return std::ranges::equal(left, right,
                              [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); });
}

std::optional<std::uint32_t> numberAfter(std::string_view prefix, std::string_view text) {
    std::uint32_t number = 0;
    if (!text.starts_with(prefix)) {
        return std::nullopt;
    }
    const auto [end, fault] = std::from_chars(text.data() + prefix.size(), text.data() + text.size(), number);
    return fault == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

/// The first instruction with each opcode, and with each operation of GLSL.std.450, by its name.
std::map<std::string, InstructionId> opcodesOf(const spirv::Module& module) {
    std::map<std::string, InstructionId> named;
    std::set<spv::Op> opcodes;
    std::set<spirv::Word> operations;
    for (InstructionId id(0); id.index < module.instructions().size(); ++id.index) {
        const spirv::Instruction& instruction = module[id];
        if (opcodes.insert(instruction.opcode()).second) {
            named.emplace(spirv::opcodeName(instruction.opcode()), id);
        }
        if (isGlslInstruction(module, instruction) && operations.insert(instruction.operand(1)).second) {
            named.emplace(spirv::operationName(module, instruction), id);
        }
    }
    return named;
}

class StepFinder {
public:
    explicit StepFinder(const Translation& translation)
        : spirv_(*translation.spirv), ir_(translation.ir), history_(translation.history) {}

    template <typename Test>
    std::vector<StepId> where(Test test) const {
        return stepsWhere(history_,
                          [&](const Step& step) { return test(StepId(&step - history_.steps.data()), step); });
    }

    /// The steps about some instructions or what they became, and those about their `users` themselves.
    std::vector<StepId> ofInstructions(std::span<const text::Ref> subjects,
                                       std::span<const text::Ref> users = {}) const {
        const std::vector<bool> isSubject = flagsOf<InstructionId>(subjects, spirv_.instructions().size());
        const std::vector<bool> isUser = flagsOf<InstructionId>(users, spirv_.instructions().size());
        const auto comesFromOne = [&](ir::ValueId value) { return value && has(isSubject, ir_[value].origin); };
        return where([&](StepId /*id*/, const Step& step) {
            const spirv::BlockId visited = step.isWalk() && step.node ? ir_[step.node].from.ends : spirv::BlockId();
            return has(isSubject, step.instruction) || has(isUser, step.instruction) || comesFromOne(step.value) ||
                   comesFromOne(step.other) || (visited && has(isSubject, spirv_[visited].first));
        });
    }

    std::vector<StepId> ofValues(std::span<const text::Ref> subjects) const {
        const std::vector<bool> isSubject = flagsOf<ir::ValueId>(subjects, ir_.valueCount());
        const auto editsOne = [&](const ir::Edit& edit) { return !isOfNode(edit) && isSubject[edit.target]; };
        return where([&](StepId id, const Step& step) {
            return has(isSubject, step.value) || has(isSubject, step.other) ||
                   std::ranges::any_of(history_.editsOf(id), editsOne);
        });
    }

    std::vector<StepId> ofNode(ir::NodeId node) const {
        const auto editsIt = [&](const ir::Edit& edit) { return isOfNode(edit) && edit.target == node.index; };
        return where([&](StepId id, const Step& step) {
            return step.node == node || step.asker == node || std::ranges::any_of(history_.editsOf(id), editsIt);
        });
    }

private:
    static bool isOfNode(const ir::Edit& edit) {
        using enum ir::EditKind;
        return edit.kind == InsertNode || edit.kind == RemoveNode || edit.kind == SetCondition;
    }

    template <typename Id>
    static std::vector<bool> flagsOf(std::span<const text::Ref> refs, std::size_t count) {
        std::vector<bool> flags(count);
        for (const text::Ref& ref : refs) {
            flags[std::get<Id>(ref).index] = true;
        }
        return flags;
    }

    template <typename Id>
    static bool has(const std::vector<bool>& flags, Id id) {
        return id.index < flags.size() && flags[id.index];
    }

    const spirv::Module& spirv_;
    const ir::Module& ir_;
    const trace::History& history_;
};

template <typename Id, typename Test>
std::vector<text::Ref> allWhere(std::size_t count, Test test) {
    std::vector<text::Ref> found;
    for (Id id(0); id.index < count; ++id.index) {
        if (test(id)) {
            found.emplace_back(id);
        }
    }
    return found;
}

/// Each way to read a breakpoint's text. It gives none if the text is not of its form.
class BreakpointReader {
public:
    BreakpointReader(const Translation& translation, const ir::Module& finishedIr, const spirv::Listing& listing)
        : spirv_(*translation.spirv), finished_(finishedIr), listing_(listing), steps_(translation) {}

    std::optional<Breakpoint> asPlace(std::string_view text) const {
        const auto number = numberAfter("#", text);
        const auto line = numberAfter("line ", text);
        if (!number && !line) {
            return std::nullopt;
        }
        const bool isByListing = number || !spirv_.assemblyText().lineOfInstruction.empty();
        const std::uint32_t wanted = number ? *number : *line;
        const auto there = instructionsWhere([&](InstructionId id) {
            return isByListing ? spirv_.lineOf(id) == wanted : wanted > 0 && spirv_.sourcePosition(id).line == wanted;
        });
        if (there.empty()) {
            throw Error(fmt::format("there is no instruction at {}", text));
        }
        return Breakpoint{number ? "an instruction" : "a source line", there, steps_.ofInstructions(there)};
    }

    std::optional<Breakpoint> asId(std::string_view text) const {
        const std::string name = text.starts_with('%') ? std::string(text) : "%" + std::string(text);
        InstructionId definition = spirv_.definition(numberAfter("%", name).value_or(0));
        for (spirv::Id id = 1; !definition && id < spirv_.idBound(); ++id) {
            definition = listing_.idName(id) == name ? spirv_.definition(id) : InstructionId();
        }
        if (!definition) {
            return std::nullopt;
        }
        const std::vector<text::Ref> marks = {definition};
        return Breakpoint{"an id and its uses", marks, steps_.ofInstructions(marks, usesOf(spirv_, definition))};
    }

    std::optional<Breakpoint> asKind(std::string_view text) const {
        for (const trace::StepInfo& row : trace::stepTable()) {
            if (isSameWord(row.name, text)) {
                return Breakpoint{"a kind of step", {}, steps_.where([&](StepId /*id*/, const Step& step) {
                                      return step.kind == row.kind;
                                  })};
            }
        }
        return std::nullopt;
    }

    std::optional<Breakpoint> asOpcode(std::string_view text) const {
        for (const auto& [name, first] : opcodesOf(spirv_)) {
            if (name != text && !(name.starts_with("Op") && isSameWord(name, text))) {
                continue;
            }
            const spirv::Instruction& like = spirv_[first];
            const bool isOperation = !name.starts_with("Op");
            const auto alike = instructionsWhere([&](InstructionId id) {
                const spirv::Instruction& each = spirv_[id];
                return each.opcode() == like.opcode() &&
                       (!isOperation || std::ranges::equal(each.operands().first(2), like.operands().first(2)));
            });
            return Breakpoint{"an opcode", {}, steps_.ofInstructions(alike)};
        }
        return std::nullopt;
    }

    std::optional<Breakpoint> asOp(std::string_view text) const {
        if (std::ranges::find(ir::opTable(), text, &ir::OpInfo::name) == ir::opTable().end()) {
            return std::nullopt;
        }
        const auto alike = valuesWhere([&](ir::ValueId id) { return ir::info(finished_[id].op).name == text; });
        return Breakpoint{"an op of the IR", {}, steps_.ofValues(alike)};
    }

    std::optional<Breakpoint> asValue(std::string_view text) const {
        const auto named = valuesWhere([&](ir::ValueId id) {
            return finished_[id].op != ir::Op::Constant && ir::valueName(finished_, id) == text;
        });
        return named.empty() ? std::nullopt : std::optional(Breakpoint{"a value", named, steps_.ofValues(named)});
    }

private:
    template <typename Test>
    std::vector<text::Ref> instructionsWhere(Test test) const {
        return allWhere<InstructionId>(spirv_.instructions().size(), test);
    }

    template <typename Test>
    std::vector<text::Ref> valuesWhere(Test test) const {
        return allWhere<ir::ValueId>(finished_.valueCount(), test);
    }

    const spirv::Module& spirv_;
    const ir::Module& finished_;
    const spirv::Listing& listing_;
    StepFinder steps_;
};

} // namespace

Breakpoint makeBreakpoint(std::string_view text, const Translation& translation, const ir::Module& finishedIr,
                          const spirv::Listing& listing) {
    using Reader = BreakpointReader;
    const Reader reader(translation, finishedIr, listing);
    for (const auto read :
         {&Reader::asPlace, &Reader::asKind, &Reader::asOpcode, &Reader::asOp, &Reader::asId, &Reader::asValue}) {
        if (std::optional<Breakpoint> found = (reader.*read)(text)) {
            return std::move(*found);
        }
    }
    throw Error(fmt::format("this module has no id, value, opcode or kind of step called '{}'", text));
}

std::vector<StepId> stepsTouching(const Translation& translation, const text::Ref& ref) {
    const StepFinder steps(translation);
    if (std::holds_alternative<InstructionId>(ref)) {
        return steps.ofInstructions({&ref, 1});
    }
    if (std::holds_alternative<ir::ValueId>(ref)) {
        return steps.ofValues({&ref, 1});
    }
    if (const auto* node = std::get_if<ir::NodeId>(&ref)) {
        return steps.ofNode(*node);
    }
    const auto* node = std::get_if<cf::NodeId>(&ref);
    const auto* branch = std::get_if<cf::BranchId>(&ref);
    return steps.where([&](StepId id, const Step& step) {
        if (node != nullptr) {
            return step.construct == *node || id == translation.tree[*node].step;
        }
        return branch != nullptr && step.branch() == *branch;
    });
}

std::string_view nameOf(StepKind kind) {
    return trace::info(kind).name;
}

std::vector<std::string> breakpointWords(const Translation& translation) {
    std::set<StepKind> kinds;
    for (const Step& step : translation.history.steps) {
        kinds.insert(step.kind);
    }
    std::vector<std::string> words;
    for (const StepKind kind : kinds) {
        words.emplace_back(nameOf(kind));
    }
    for (const auto& [name, first] : opcodesOf(*translation.spirv)) {
        words.push_back(name);
    }
    return words;
}

} // namespace phiscope::report
