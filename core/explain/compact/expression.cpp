#include "core/explain/compact/expression.h"

#include "core/ir/paths.h"
#include "core/ir/printer.h"
#include "core/spirv/module.h"

#include <algorithm>

namespace phiscope::compact {
namespace {

using ir::Op;
using ir::ValueId;
using text::Style;
using text::StyledText;

/// Deeper than any fold. Only a module that has moved on from its folding gets there.
constexpr int deepestExpression = 64;

/// `.x`, `.color` or `[2]`.
std::string stepInto(const ir::Module& module, ir::TypeId whole, std::uint32_t index) {
    return ir::partPath(module, "_", whole, index).substr(1);
}

/// None past the end of a struct.
ir::TypeId partOf(const ir::Type& whole, std::uint32_t index) {
    return whole.kind != ir::TypeKind::Struct || index < whole.members.size() ? whole.part(index) : ir::TypeId();
}

/// Makes one span of neighbours that are alike, so that a selected path has one outline.
StyledText joined(const StyledText& line) {
    const std::vector<text::Span>& spans = line.spans();
    StyledText result;
    std::string run;
    for (std::size_t at = 0; at < spans.size(); ++at) {
        run += line.textOf(spans[at]);
        if (at + 1 == spans.size() || spans[at + 1].ref != spans[at].ref || spans[at + 1].style != spans[at].style) {
            result.add(run, spans[at].style, spans[at].ref);
            run.clear();
        }
    }
    return result;
}

class Writer {
public:
    Writer(const ir::Module& module, const Folding& folding, int depth = 0)
        : module_(module), folding_(folding), depth_(depth) {}

    Expression use(ValueId value) const {
        if (isFolded(value)) {
            return deeper().operation(value);
        }
        const StyledText name = printName(module_, value);
        const bool hasSign = name.text().starts_with('-') || name.text().starts_with('&');
        return {name, hasSign ? Binding::Prefix : Binding::Postfix};
    }

    Expression operation(ValueId value) const {
        if (const Call* call = folding_.callOf(value)) {
            return bundled(*call);
        }
        const Op op = module_[value].op;
        const auto operands = module_.operands(value);
        if (const auto infix = infixOf(op)) {
            return binary(*infix, value, use(operands[0]), use(operands[1]));
        }
        if (!prefixOf(op).empty()) {
            return {sign(prefixOf(op), value).add(use(operands[0]).within(Binding::Postfix)), Binding::Prefix};
        }
        if (op == Op::Extract || isSwizzle(module_, value)) {
            return {use(operands[0]).within(Binding::Postfix).add(stepsOf(value, operands[0]), Style::Value, value)};
        }
        const bool isPlain = module_.literals(value).empty();
        if (op == Op::Load && isPlain) {
            return place(operands[0], value);
        }
        if (op == Op::Store && isPlain) {
            return {place(operands[0], operands[0]).text.add(sign(" := ", value)).add(use(operands[1]).text)};
        }
        switch (op) {
        case Op::Access: return {sign("&", value).add(chain(value, value)), Binding::Prefix};
        case Op::Select: return choice(value);
        case Op::ExtractLane: return {use(operands[0]).within(Binding::Postfix).add(subscript(operands[1], value))};
        case Op::Insert: return insertion(value);
        default: return called(value);
        }
    }

private:
    Writer deeper() const { return {module_, folding_, depth_ + 1}; }
    bool isFolded(ValueId value) const { return folding_.isFolded(value) && depth_ < deepestExpression; }

    static StyledText sign(std::string_view text, ValueId value) {
        return StyledText().add(text, Style::Opcode, value);
    }

    static Expression binary(const Infix& infix, ValueId value, const Expression& left, const Expression& right) {
        // The spaces belong to the sign, which is otherwise small to click on.
        const StyledText spaced = sign(" " + std::string(infix.sign) + " ", value);
        return {left.within(infix.left).add(spaced).add(right.within(infix.right)), infix.binding};
    }

    Expression choice(ValueId select) const {
        const auto operands = module_.operands(select);
        StyledText line = use(operands[0]).within(Binding::Or);
        line.add(sign(" ? ", select)).add(use(operands[1]).within(Binding::Or));
        return {line.add(sign(" : ", select)).add(use(operands[2]).within(Binding::Choice)), Binding::Choice};
    }

    /// `color{.w = 1.0}`
    Expression insertion(ValueId insert) const {
        const auto operands = module_.operands(insert);
        StyledText line = use(operands[1]).within(Binding::Postfix);
        line.add(sign("{" + stepsOf(insert, operands[1]) + " = ", insert)).add(use(operands[0]).text);
        return {line.add(sign("}", insert))};
    }

    StyledText subscript(ValueId index, ValueId owner) const {
        return StyledText().add("[", Style::Plain, owner).add(use(index).text).add("]", Style::Plain, owner);
    }

    /// What the literals of an extract, an insert or a swizzle pick from a whole.
    std::string stepsOf(ValueId value, ValueId whole) const {
        std::string steps = module_[value].op == Op::Shuffle ? "." : "";
        ir::TypeId type = module_[whole].type;
        for (const spirv::Word index : module_.literals(value)) {
            if (module_[value].op == Op::Shuffle) {
                steps += "xyzw"[index];
            } else if (type) {
                steps += stepInto(module_, type, index);
                type = partOf(module_.types[type], index);
            }
        }
        return steps;
    }

    /// What a pointer points at. Its names refer to `owner`.
    Expression place(ValueId pointer, ValueId owner) const {
        if (isFolded(pointer) && module_[pointer].op == Op::Access) {
            return {deeper().chain(pointer, owner)};
        }
        const Op op = module_[pointer].op;
        const std::string name = ir::valueName(module_, pointer);
        if ((op == Op::Variable || op == Op::Parameter) && name.starts_with('&')) {
            return {StyledText().add(name.substr(1), Style::Value, owner)};
        }
        return {sign("*", owner).add(use(pointer).within(Binding::Prefix)), Binding::Prefix};
    }

    /// A block with no name of its own lends its members' names to the shader.
    bool isNamelessBlock(ValueId pointer) const {
        const ir::Instruction variable = module_[pointer];
        const spirv::Id id = variable.op == Op::Variable && variable.flags.global ? module_.spirvIdOf(pointer) : 0;
        return id != 0 && module_.hasSource() && module_.source().name(id).empty();
    }

    StyledText chain(ValueId access, ValueId owner) const {
        const auto operands = module_.operands(access);
        StyledText path = place(operands[0], owner).within(Binding::Postfix);
        ir::TypeId type = module_.typeOf(operands[0]).element;
        for (std::uint32_t at = 1; at < operands.size(); ++at) {
            const bool isConstant = module_[operands[at]].op == Op::Constant;
            const auto index = static_cast<std::uint32_t>(isConstant ? module_.constantBits(operands[at]) : 0);
            const ir::Type* whole = type ? &module_.types[type] : nullptr;
            const bool isNamed = whole != nullptr && isConstant && index < whole->count &&
                                 (whole->kind == ir::TypeKind::Struct || whole->kind == ir::TypeKind::Vector);
            const std::string_view member =
                isNamed && index < whole->memberInfo.size() ? std::string_view(whole->memberInfo[index].name) : "";
            if (at == 1 && !member.empty() && isNamelessBlock(operands[0])) {
                path = StyledText().add(member, Style::Value, owner);
            } else if (isNamed) {
                path.add(stepInto(module_, type, index), Style::Value, owner);
            } else {
                path.add(subscript(operands[at], access));
            }
            type = whole != nullptr ? partOf(*whole, index) : ir::TypeId();
        }
        return joined(path);
    }

    /// The operands are taken from the full form, which knows how each op spells its masks and enumerants.
    Expression called(ValueId value) const {
        const Op op = module_[value].op;
        const StyledText full = ir::printInstruction(module_, value, false);
        const auto name = std::find_if(full.spans().rbegin(), full.spans().rend(),
                                       [&](const text::Span& span) { return span.ref == text::Ref(value); });
        // A call's first operand is its name, with a space before it and a comma behind it.
        const std::ptrdiff_t skipped = op == Op::Call ? 3 : 1;
        StyledText operands;
        for (auto span = name.base() + std::min(skipped, full.spans().end() - name.base()); span != full.spans().end();
             ++span) {
            const auto* operand = std::get_if<ValueId>(&span->ref);
            if (operand != nullptr && span->style != Style::Enumerant) {
                operands.add(use(*operand).text);
            } else if (span->style != Style::Comment) {
                operands.add(full.textOf(*span), span->style, span->ref);
            }
        }
        StyledText line = StyledText().add(callNameOf(module_, value), name->style, value);
        if (ir::isJump(op)) {
            return {line.add(operands.empty() ? "" : " ").add(operands)};
        }
        return {line.add("(").add(operands).add(")")};
    }

    static StyledText listed(StyledText name, const std::vector<Expression>& arguments) {
        name.add("(");
        for (const Expression& each : arguments) {
            name.add(&each == arguments.data() ? "" : ", ").add(each.text);
        }
        return name.add(")");
    }

    bool takesAllInOrder(const Argument& argument) const {
        std::uint32_t next = 0;
        const auto isNext = [&](ValueId extract) { return module_.literals(extract)[0] == next++; };
        return std::ranges::all_of(argument.extracts, isNext) && next == module_.types[argument.type].count;
    }

    Expression passed(const Argument& argument) const {
        const ValueId last = argument.values.back();
        const Call* maker = folding_.callOf(last);
        if (argument.values.size() > 1 && !(isFolded(last) && maker != nullptr && maker->results.size() > 1)) {
            std::vector<Expression> columns;
            std::ranges::transform(argument.values, std::back_inserter(columns),
                                   [&](ValueId each) { return use(each); });
            return {listed(StyledText().add(module_.types[argument.type].name, Style::Type), columns)};
        }
        if (argument.extracts.empty() || takesAllInOrder(argument)) {
            return use(last);
        }
        StyledText line = use(last).within(Binding::Postfix).add(".");
        for (const ValueId extract : argument.extracts) {
            line.add(std::string_view("xyzw").substr(module_.literals(extract)[0], 1), Style::Value, extract);
        }
        return {line};
    }

    Expression bundled(const Call& call) const {
        const ValueId value = call.parts.back();
        std::vector<Expression> arguments;
        for (const Argument& argument : call.arguments) {
            arguments.push_back(passed(argument));
        }
        if (isProduct(call.formula)) {
            return binary(infixOf(Op::FMul).value(), value, arguments[0], arguments[1]);
        }
        const std::string name = call.formula.empty() ? module_.typeOf(value).name : glslNameOf(call.formula);
        return {listed(sign(name, value), arguments)};
    }

    const ir::Module& module_;
    const Folding& folding_;
    int depth_;
};

} // namespace

StyledText Expression::within(Binding loosest) const {
    return binding < loosest ? StyledText().add("(").add(text).add(")") : text;
}

StyledText printName(const ir::Module& module, ValueId value) {
    const ir::Instruction instruction = value ? module[value] : ir::Instruction();
    const bool isNamedByPath = (instruction.op == Op::Load || instruction.op == Op::Extract) && instruction.name &&
                               module.names[instruction.name].kind == ir::NameKind::Path;
    return isNamedByPath ? StyledText().add(ir::valueName(module, value) + "'", Style::Value, value)
                         : ir::printOperand(module, value);
}

Expression printUse(const ir::Module& module, const Folding& folding, ValueId value) {
    return Writer(module, folding).use(value);
}

Expression printOperation(const ir::Module& module, const Folding& folding, ValueId value) {
    return Writer(module, folding).operation(value);
}

} // namespace phiscope::compact
