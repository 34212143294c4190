#pragma once

#include "core/source/tac/syntax.h"

#include <map>

namespace phiscope::source::tac {

struct Variable {
    /// Of an array that is not declared.
    static constexpr std::uint32_t usualLength = 1024;

    std::string name;
    /// Of its elements, for an array.
    Type type = Type::Bool;
    /// Where it is first named.
    std::uint32_t line = 1;
    /// Zero unless it is an array.
    std::uint32_t length = 0;
    bool isDeclared = false;
    /// Some path reads it before it is set.
    bool isInput = false;
    /// It stands for a `...` or a `read`, and has no storage.
    bool isUnknown = false;
};

class Variables {
public:
    /// Finds the inputs, and gives each variable the widest type that is assigned to it. Gives each unknown in the
    /// program a name. Throws Error.
    explicit Variables(Program& program);

    /// In the order of their first mention, with the unknowns last.
    const std::vector<Variable>& all() const { return variables_; }
    std::size_t indexOf(const std::string& name) const { return indices_.at(name); }
    Type typeOf(const Expression& expression) const;

private:
    Variable& mention(const Expression& place, std::uint32_t line);
    void declare(const Statement& declaration);
    void findInputs(const Program& program);
    void nameUnknowns(Statement& statement);
    void inferTypes(const Program& program);

    std::vector<Variable> variables_;
    std::map<std::string, std::size_t> indices_;
    /// By stem, how many unknowns have been named after it.
    std::map<std::string, std::uint32_t> unknowns_;
};

/// The type that both convert to in arithmetic.
Type arithmeticType(Type left, Type right);

} // namespace phiscope::source::tac
