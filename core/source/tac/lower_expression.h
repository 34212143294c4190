#pragma once

#include "core/source/tac/variables.h"
#include "core/source/tac/writer.h"

namespace phiscope::source::tac {

/// Where a variable lies.
struct Storage {
    /// Its OpVariable in the function. Zero for an array and an unknown.
    spirv::Id local = 0;
    /// The block that holds an array or an input, and its place there.
    spirv::Id block = 0;
    std::uint32_t member = 0;
};

/// Writes expressions as straight-line code, with C's conversions. These throw Error.
class ExpressionLowering {
public:
    /// `storage` goes by a variable's index.
    ExpressionLowering(Writer& writer, const Variables& variables, const std::vector<Storage>& storage)
        : writer_(writer), variables_(variables), storage_(storage) {}

    /// Of the instructions and the errors that follow.
    void setLine(std::uint32_t line);
    spirv::Id valueAs(Type type, const Expression& expression);
    /// The same for what may not be a float, which `role` names.
    spirv::Id integer(const Expression& expression, std::string_view role);
    spirv::Id pointerTo(const Expression& place);
    spirv::Id loadInput(std::size_t variable);

private:
    /// The code that is being written counts only if `condition` is `holds`.
    struct Guard {
        spirv::Id condition = 0;
        bool holds = true;
    };

    spirv::Id valueOf(const Expression& expression);
    spirv::Id operationValue(const Expression& operation);
    spirv::Id guardedValue(Guard guard, Type type, const Expression& expression);
    spirv::Id harmless(spirv::Id operand, std::int32_t substitute);

    Writer& writer_;
    const Variables& variables_;
    const std::vector<Storage>& storage_;
    std::vector<Guard> guards_;
    std::uint32_t line_ = 1;
};

} // namespace phiscope::source::tac
