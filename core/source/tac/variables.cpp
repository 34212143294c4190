#include "core/source/tac/variables.h"

#include "core/base/diagnostic.h"

#include <fmt/format.h>

#include <algorithm>

namespace phiscope::source::tac {
namespace {

constexpr std::size_t mostVariables = 50'000;
constexpr std::uint32_t longestArray = 65'536;

template <typename SomeBlock, typename Visit>
void forEachStatement(SomeBlock& block, Visit visit) {
    std::ranges::for_each(block.body, visit);
    visit(block.exit);
}

template <typename SomeExpression, typename Visit>
void forEachPart(SomeExpression& expression, const Visit& visit) {
    visit(expression);
    for (auto& operand : expression.operands) {
        forEachPart(operand, visit);
    }
}

/// Calls `visit(name)` for each variable and array that a statement reads.
template <typename Visit>
void forEachRead(const Statement& statement, Visit visit) {
    const Expression* target = statement.kind == Statement::Kind::Assign ? statement.values.data() : nullptr;
    for (const Expression& value : statement.values) {
        forEachPart(value, [&](const Expression& part) {
            if (&part != target && !part.name.empty()) {
                visit(part.name);
            }
        });
    }
}

Type widerType(Type left, Type right) {
    return left == Type::Bool && right == Type::Bool ? Type::Bool : arithmeticType(left, right);
}

} // namespace

Type arithmeticType(Type left, Type right) {
    return left == Type::Float || right == Type::Float ? Type::Float : Type::Int;
}

Variables::Variables(Program& program) {
    for (const Statement& declaration : program.declarations) {
        declare(declaration);
    }
    for (const Block& block : program.blocks) {
        forEachStatement(block, [&](const Statement& statement) {
            for (const Expression& value : statement.values) {
                forEachPart(value, [&](const Expression& part) {
                    if (!part.name.empty()) {
                        mention(part, statement.line);
                    }
                });
            }
        });
    }
    findInputs(program);
    for (Block& block : program.blocks) {
        forEachStatement(block, [&](Statement& statement) { nameUnknowns(statement); });
    }
    inferTypes(program);
}

Variable& Variables::mention(const Expression& place, std::uint32_t line) {
    const bool isArray = place.kind == Expression::Kind::Element;
    const auto [known, isNew] = indices_.try_emplace(place.name, variables_.size());
    if (isNew) {
        if (variables_.size() == mostVariables) {
            throw Error(fmt::format("the code has more variables than the limit of {}", mostVariables), line);
        }
        variables_.push_back({.name = place.name,
                              .type = isArray ? Type::Int : Type::Bool,
                              .line = line,
                              .length = isArray ? Variable::usualLength : 0});
    }
    Variable& variable = variables_[known->second];
    if (isArray && variable.length == 0) {
        throw Error(fmt::format("{} has an index here, but is a plain variable on line {}", place.name, variable.line),
                    line);
    }
    if (!isArray && variable.length != 0) {
        throw Error(fmt::format("{} needs an index here, since it is an array on line {}", place.name, variable.line),
                    line);
    }
    return variable;
}

void Variables::declare(const Statement& declaration) {
    const Expression& place = declaration.values.front();
    Variable& variable = mention(place, declaration.line);
    if (variable.isDeclared && (variable.type != declaration.type || variable.length != 0)) {
        throw Error(fmt::format("{} is already declared on line {}", place.name, variable.line), declaration.line);
    }
    variable.isDeclared = true;
    variable.type = declaration.type;
    if (variable.length == 0) {
        return;
    }
    const Expression& length = place.operands.front();
    if (length.kind != Expression::Kind::Number || length.type != Type::Int || length.number < 1 ||
        length.number > longestArray) {
        throw Error(fmt::format("an array's length is a number from 1 to {}", longestArray), declaration.line);
    }
    variable.length = static_cast<std::uint32_t>(length.number);
}

/// An input is live at the start: a walk back from a read gets there without meeting an assignment.
void Variables::findInputs(const Program& program) {
    using BlockList = std::vector<std::uint32_t>;
    std::vector<BlockList> predecessors(program.blocks.size());
    std::vector<BlockList> setters(variables_.size());
    std::vector<BlockList> earlyReaders(variables_.size());
    for (std::uint32_t index = 0; index < program.blocks.size(); ++index) {
        for (const std::uint32_t successor : program.blocks[index].successors) {
            predecessors[successor].push_back(index);
        }
        forEachStatement(program.blocks[index], [&](const Statement& statement) {
            forEachRead(statement, [&](const std::string& name) {
                const BlockList& sets = setters[indexOf(name)];
                if (sets.empty() || sets.back() != index) {
                    earlyReaders[indexOf(name)].push_back(index);
                }
            });
            if (statement.kind == Statement::Kind::Assign) {
                setters[indexOf(statement.values.front().name)].push_back(index);
            }
        });
    }
    std::vector<std::size_t> lastStopped(program.blocks.size(), SIZE_MAX);
    for (std::size_t at = 0; at < variables_.size(); ++at) {
        Variable& variable = variables_[at];
        for (const std::uint32_t setter : setters[at]) {
            lastStopped[setter] = at;
        }
        for (BlockList& live = earlyReaders[at]; !live.empty() && !variable.isInput && variable.length == 0;) {
            const std::uint32_t block = live.back();
            live.pop_back();
            variable.isInput = block == 0;
            for (const std::uint32_t predecessor : predecessors[block]) {
                if (lastStopped[predecessor] != at) {
                    lastStopped[predecessor] = at;
                    live.push_back(predecessor);
                }
            }
        }
        if (variable.isInput) {
            variable.type = arithmeticType(variable.type, Type::Int);
        }
    }
}

/// An unknown is named after the variable that it is assigned to: `x`, unless that is an input itself, then `x_2`.
/// Its key among the variables has a `?` in front, which no name has.
void Variables::nameUnknowns(Statement& statement) {
    const bool isAssigned =
        statement.kind == Statement::Kind::Assign && statement.values.back().kind == Expression::Kind::Unknown;
    const std::string stem = isAssigned ? statement.values.front().name : "unknown";
    const auto isTaken = [&](const std::string& name) {
        const auto known = indices_.find(name);
        const bool isGiven =
            known != indices_.end() && (variables_[known->second].isInput || variables_[known->second].length != 0);
        return isGiven || indices_.contains('?' + name);
    };
    for (Expression& value : statement.values) {
        forEachPart(value, [&](Expression& part) {
            if (part.kind != Expression::Kind::Unknown) {
                return;
            }
            std::string name;
            do {
                name = ++unknowns_[stem] == 1 ? stem : fmt::format("{}_{}", stem, unknowns_[stem]);
            } while (isTaken(name));
            part.name = '?' + name;
            indices_[part.name] = variables_.size();
            variables_.push_back(
                {.name = name, .type = Type::Int, .line = statement.line, .isInput = true, .isUnknown = true});
        });
    }
}

void Variables::inferTypes(const Program& program) {
    std::vector<const Statement*> pending;
    std::vector<std::vector<const Statement*>> readers(variables_.size());
    for (const Block& block : program.blocks) {
        for (const Statement& statement : block.body) {
            if (statement.kind == Statement::Kind::Assign) {
                pending.push_back(&statement);
                forEachRead(statement, [&](const std::string& name) {
                    std::vector<const Statement*>& list = readers[indexOf(name)];
                    if (list.empty() || list.back() != &statement) {
                        list.push_back(&statement);
                    }
                });
            }
        }
    }
    const std::vector<const Statement*> assignments = pending;
    while (!pending.empty()) {
        const Statement& assignment = *pending.back();
        pending.pop_back();
        const std::size_t index = indexOf(assignment.values.front().name);
        const Type type = widerType(variables_[index].type, typeOf(assignment.values.back()));
        if (!variables_[index].isDeclared && type != variables_[index].type) {
            variables_[index].type = type;
            pending.insert(pending.end(), readers[index].begin(), readers[index].end());
        }
    }
    for (const Statement* assignment : assignments) {
        if (const Expression& value = assignment->values.back(); value.kind == Expression::Kind::Unknown) {
            variables_[indexOf(value.name)].type = typeOf(assignment->values.front());
        }
    }
}

Type Variables::typeOf(const Expression& expression) const {
    if (expression.kind == Expression::Kind::Number) {
        return expression.type;
    }
    if (expression.kind != Expression::Kind::Operation) {
        return variables_[indexOf(expression.name)].type;
    }
    using enum Operator;
    const std::vector<Expression>& operands = expression.operands;
    switch (expression.op) {
    case Add:
    case Subtract:
    case Multiply:
    case Divide:
    case Remainder:
    case Min:
    case Max: return arithmeticType(typeOf(operands[0]), typeOf(operands[1]));
    case Negate:
    case Abs: return arithmeticType(typeOf(operands[0]), Type::Int);
    case Choose: return widerType(typeOf(operands[1]), typeOf(operands[2]));
    case BitAnd:
    case BitOr:
    case BitXor:
    case BitNot:
    case ShiftLeft:
    case ShiftRight:
    case ToInt: return Type::Int;
    case Sqrt:
    case ToFloat: return Type::Float;
    default: return Type::Bool;
    }
}

} // namespace phiscope::source::tac
