#include "core/source/tac/lower.h"

#include "core/base/diagnostic.h"
#include "core/source/tac/lower_expression.h"
#include "core/spirv/program_kind.h"

#include <fmt/format.h>
#include <spirv/unified1/GLSL.std.450.h>

#include <optional>
#include <set>

namespace phiscope::source::tac {
namespace {

namespace layout = spirv::program_layout;

/// Every device takes a uniform block of this many numbers.
constexpr std::size_t mostInputs = 4096;
constexpr std::size_t mostArrays = 64;
constexpr std::size_t mostResults = 256;

class ProgramLowering {
public:
    using Id = spirv::Id;
    using Op = spv::Op;

    ProgramLowering(const Program& program, const Variables& variables)
        : program_(program), variables_(variables), storage_(variables.all().size()),
          expressions_(writer_, variables, storage_) {}

    std::vector<spirv::Word> run(const std::string& fileName, std::string_view text) {
        const Id main = writer_.freshId();
        for (const Block& block : program_.blocks) {
            writer_.name(labels_.emplace_back(writer_.freshId()), block.name);
        }
        declareInputs();
        declareOutputs();
        writer_.setLine(program_.blocks.front().line);
        writer_.beginFunction(main, "main");
        for (std::size_t index = 0; index < labels_.size(); ++index) {
            const Block& block = program_.blocks[index];
            writer_.beginBlock(labels_[index], block.line);
            if (index == 0) {
                writeVariables(block.line);
            }
            for (const Statement& statement : block.body) {
                write(statement);
            }
            writeExit(block);
        }
        writer_.statement(Op::OpFunctionEnd, {});
        if (printedType_) {
            writePrintFunction();
        }
        return writer_.finish(main, fileName, text);
    }

private:
    void declareInputs() {
        std::vector<Writer::Member> inputs;
        std::vector<Writer::Member> arrays;
        for (std::size_t index = 0; index < storage_.size(); ++index) {
            const Variable& variable = variables_.all()[index];
            if (variable.isInput || variable.length != 0) {
                std::vector<Writer::Member>& members = variable.isInput ? inputs : arrays;
                storage_[index].member = static_cast<std::uint32_t>(members.size());
                members.push_back({variable.name, variable.type, variable.length});
            }
            if (inputs.size() > mostInputs || arrays.size() > mostArrays) {
                throw Error(
                    fmt::format("the code is past the limit of {} inputs and {} arrays", mostInputs, mostArrays),
                    variable.line);
            }
        }
        const Id inputBlock = inputs.empty() ? 0
                                             : writer_.block(spv::StorageClass::Uniform, layout::inputsBinding,
                                                             "Inputs", "inputs", inputs);
        const Id arrayBlock = arrays.empty() ? 0
                                             : writer_.block(spv::StorageClass::StorageBuffer, layout::arraysBinding,
                                                             "Arrays", "", arrays);
        for (std::size_t index = 0; index < storage_.size(); ++index) {
            storage_[index].block = variables_.all()[index].isInput ? inputBlock : arrayBlock;
        }
    }

    /// The results come first, so that the index of a returned value is that of its member.
    void declareOutputs() {
        std::set<std::size_t> resultCounts;
        for (const Block& block : program_.blocks) {
            for (const Statement& statement : block.body) {
                if (statement.kind == Statement::Kind::Print) {
                    notePrinted(statement);
                }
            }
            if (block.exit.kind == Statement::Kind::Return) {
                noteResults(block.exit);
                if (block.isReachable) {
                    resultCounts.insert(block.exit.values.size());
                }
            }
        }
        resultCounts.insert(outputs_.size());
        if (resultCounts.size() > 1) {
            resultCountMember_ = addOutput({std::string(layout::resultCount)});
        }
        if (printedType_) {
            printCountMember_ = addOutput({std::string(layout::printCount)});
            printedMember_ = addOutput({std::string(layout::printed), *printedType_, layout::mostPrinted + 1});
            printFunction_ = writer_.freshId();
        }
        if (!outputs_.empty()) {
            outputBlock_ =
                writer_.block(spv::StorageClass::StorageBuffer, layout::outputsBinding, "Outputs", "outputs", outputs_);
        }
    }

    void notePrinted(const Statement& print) {
        for (const Expression& value : print.values) {
            printedType_ = arithmeticType(printedType_.value_or(Type::Int), variables_.typeOf(value));
        }
    }

    void noteResults(const Statement& exit) {
        if (exit.values.size() > mostResults) {
            throw Error(fmt::format("this returns more values than the limit of {}", mostResults), exit.line);
        }
        for (std::size_t at = 0; at < exit.values.size(); ++at) {
            if (at == outputs_.size()) {
                addOutput({at == 0 ? std::string(layout::result) : fmt::format("{}{}", layout::result, at + 1)});
            }
            outputs_[at].type = arithmeticType(outputs_[at].type, variables_.typeOf(exit.values[at]));
        }
    }

    std::size_t addOutput(Writer::Member member) {
        outputs_.push_back(std::move(member));
        return outputs_.size() - 1;
    }

    Id intConstant(std::size_t number) { return writer_.constant(Type::Int, static_cast<double>(number)); }

    Id outputPointer(std::size_t member, Id element = 0) {
        Writer::Words operands{outputBlock_, intConstant(member)};
        if (element != 0) {
            operands.push_back(element);
        }
        return writer_.value(Op::OpAccessChain,
                             writer_.pointerType(spv::StorageClass::StorageBuffer, outputs_[member].type), operands);
    }

    void writeVariables(std::uint32_t line) {
        constexpr auto function = spv::StorageClass::Function;
        for (std::size_t index = 0; index < storage_.size(); ++index) {
            if (const Variable& variable = variables_.all()[index]; variable.length == 0 && !variable.isUnknown) {
                writer_.setLine(variable.line);
                storage_[index].local = writer_.value(Op::OpVariable, writer_.pointerType(function, variable.type),
                                                      {static_cast<spirv::Word>(function)});
                writer_.name(storage_[index].local, variable.name);
            }
        }
        for (std::size_t index = 0; index < storage_.size(); ++index) {
            if (variables_.all()[index].isInput && storage_[index].local != 0) {
                writer_.setLine(line);
                writer_.statement(Op::OpStore, {storage_[index].local, expressions_.loadInput(index)});
            }
        }
    }

    void write(const Statement& statement) {
        expressions_.setLine(statement.line);
        if (statement.kind == Statement::Kind::Assign) {
            const Expression& place = statement.values.front();
            const Id value = expressions_.valueAs(variables_.typeOf(place), statement.values.back());
            writer_.statement(Op::OpStore, {expressions_.pointerTo(place), value});
            return;
        }
        for (const Expression& value : statement.values) {
            writer_.value(Op::OpFunctionCall, writer_.voidType(),
                          {printFunction_, expressions_.valueAs(printedType_.value_or(Type::Int), value)});
        }
    }

    void writeExit(const Block& block) {
        const Statement& exit = block.exit;
        const auto target = [&](std::size_t index) { return labels_[block.successors[index]]; };
        expressions_.setLine(exit.line);
        if (exit.kind == Statement::Kind::Jump) {
            writer_.statement(Op::OpBranch, {target(0)});
        } else if (exit.kind == Statement::Kind::Branch) {
            writer_.statement(Op::OpBranchConditional,
                              {expressions_.valueAs(Type::Bool, exit.values[0]), target(0), target(1)});
        } else if (exit.kind == Statement::Kind::Switch) {
            Writer::Words operands{expressions_.integer(exit.values[0], "the value of a switch"), target(0)};
            for (std::size_t at = 0; at < exit.cases.size(); ++at) {
                operands.insert(operands.end(), {static_cast<spirv::Word>(exit.cases[at]), target(at + 1)});
            }
            writer_.statement(Op::OpSwitch, operands);
        } else {
            writeReturn(exit.values);
        }
    }

    void writeReturn(const std::vector<Expression>& values) {
        for (std::size_t at = 0; at < values.size(); ++at) {
            const Id value = expressions_.valueAs(outputs_[at].type, values[at]);
            writer_.statement(Op::OpStore, {outputPointer(at), value});
        }
        if (resultCountMember_ && !values.empty()) {
            writer_.statement(Op::OpStore, {outputPointer(*resultCountMember_), intConstant(values.size())});
        }
        writer_.statement(Op::OpReturn, {});
    }

    /// What is printed past the limit is counted, and lands in a spare last element.
    void writePrintFunction() {
        const Id integer = writer_.type(Type::Int);
        const Id value = writer_.beginFunction(printFunction_, "print", writer_.type(outputs_[printedMember_].type));
        writer_.name(value, "value");
        writer_.beginBlock(writer_.freshId(), 0);
        const Id counter = outputPointer(printCountMember_);
        const Id count = writer_.value(Op::OpLoad, integer, {counter});
        const Id place = writer_.extended(GLSLstd450UMin, integer, {count, intConstant(layout::mostPrinted)});
        writer_.statement(Op::OpStore, {outputPointer(printedMember_, place), value});
        writer_.statement(Op::OpStore, {counter, writer_.value(Op::OpIAdd, integer, {count, intConstant(1)})});
        writer_.statement(Op::OpReturn, {});
        writer_.statement(Op::OpFunctionEnd, {});
    }

    const Program& program_;
    const Variables& variables_;
    Writer writer_;
    std::vector<Storage> storage_;
    ExpressionLowering expressions_;
    std::vector<Id> labels_;

    std::vector<Writer::Member> outputs_;
    Id outputBlock_ = 0;
    std::optional<std::size_t> resultCountMember_;
    /// None if nothing is printed.
    std::optional<Type> printedType_;
    std::size_t printCountMember_ = 0;
    std::size_t printedMember_ = 0;
    Id printFunction_ = 0;
};

} // namespace

std::vector<spirv::Word> lower(const Program& program, const Variables& variables, const std::string& fileName,
                               std::string_view text) {
    return ProgramLowering(program, variables).run(fileName, text);
}

} // namespace phiscope::source::tac
