#pragma once

#include "core/translate/formula.h"
#include "tests/core/ir/scratch_function.h"
#include "tests/core/translate/formulas/precision.h"

namespace phiscope::test {

/// An operand or a result, but for its width.
struct Form {
    enum Kind : std::uint8_t { Floats, Exponents };

    std::uint32_t lanes = 1;
    std::uint32_t columns = 1;
    Kind kind = Floats;
    bool isPointer = false;

    ir::expr::Shape leaf(unsigned width) const {
        return kind == Floats ? ir::expr::Shape::floats(width, lanes) : ir::expr::Shape::ints(32, lanes);
    }
};

/// Which numbers a formula is tried on.
enum class Domain : std::uint8_t {
    /// All floats.
    All,
    /// Those in [-1, 1]. A sum may cancel, so an error counts in ULP of the largest result or of 1.
    Unit,
    /// The same, with 4 added to a matrix's diagonal to keep it far from singular.
    Regular,
};

/// All lanes of one operand or of all results, column by column.
using Lanes = std::vector<vulkan::Number>;

/// One formula on one form of operands, and what it must give.
struct FormulaCase {
    std::string_view name;
    std::vector<Form> operands;
    /// Two make a struct.
    std::vector<Form> results;
    unsigned widest = 64;
    Domain domain = Domain::All;
    /// The results, then what is stored through a pointer.
    std::function<Lanes(std::span<const Lanes> operands)> expected;
};

const std::vector<FormulaCase>& formulaCases();
/// Those of GLSL.std.450, then those of core instructions.
std::vector<const translator::Formula*> allFormulas();
/// Throws if there is none.
const translator::Formula& formulaNamed(std::string_view name);

/// A case at one width, in a function of its own.
class Trial : public ScratchFunction {
public:
    Trial(const FormulaCase& subject, unsigned width);

    void build();
    /// Takes the lanes of the operands that are not pointers, and gives them as `FormulaCase::expected` does.
    std::vector<double> compute(std::span<const Lanes> inputs, const Hardware& hardware = {});

    ir::TypeId resultType;
    std::vector<translator::Leaves> operands;

private:
    const FormulaCase& subject_;
    translator::Leaves outputs_;
};

} // namespace phiscope::test
