#include "core/spirv/specialize.h"

#include "core/spirv/assemble.h"

#include <algorithm>
#include <fmt/format.h>

namespace phiscope::spirv {
namespace {

using spv::Op;

/// The assembler already reads a literal of any width, so it is asked.
std::vector<Word> encodeNumber(const Instruction& type, const std::string& value) {
    const std::string declaration = type.opcode() == Op::OpTypeInt
                                        ? fmt::format("OpTypeInt {} {}", type.operand(0), type.operand(1))
                                        : fmt::format("OpTypeFloat {}", type.operand(0));
    const Module parsed = assemble(fmt::format("; Version: 1.0\n%1 = {}\n%2 = OpConstant %1 {}", declaration, value));
    if (parsed.instructions().size() != 2) {
        throw Error("not one number");
    }
    const auto literal = parsed.instructions()[1].operands();
    return {literal.begin(), literal.end()};
}

void overwrite(const Module& module, const Instruction& constant, const std::string& value, std::span<Word> words) {
    if (constant.opcode() == Op::OpSpecConstant) {
        std::ranges::copy(encodeNumber(*module.find(constant.type()), value), words.begin() + 3);
        return;
    }
    const bool truth = value == "true" || value == "1";
    if (!truth && value != "false" && value != "0") {
        throw Error("not a boolean");
    }
    words[0] =
        (words[0] & ~spv::OpCodeMask) | static_cast<Word>(truth ? Op::OpSpecConstantTrue : Op::OpSpecConstantFalse);
}

} // namespace

Module specialize(const Module& module, const std::map<Word, std::string>& values) {
    std::vector<Word> words(module.words().begin(), module.words().end());
    auto unused = values;
    for (const Instruction& constant : module.instructions()) {
        const Op opcode = constant.opcode();
        if (opcode != Op::OpSpecConstant && opcode != Op::OpSpecConstantTrue && opcode != Op::OpSpecConstantFalse) {
            continue;
        }
        const Decoration* id = module.findDecoration(constant.result(), spv::Decoration::SpecId);
        const auto given = id != nullptr ? values.find(id->operands[0]) : values.end();
        if (given == values.end()) {
            continue;
        }
        try {
            const auto offset = static_cast<std::size_t>(constant.words().data() - module.words().data());
            overwrite(module, constant, given->second, std::span(words).subspan(offset));
        } catch (const Error&) {
            throw module.errorAt(
                module.definition(constant.result()),
                fmt::format("'{}' does not fit the type of specialization constant {}", given->second, given->first));
        }
        unused.erase(given->first);
    }
    if (!unused.empty()) {
        throw Error(fmt::format("no specialization constant has the id {}", unused.begin()->first));
    }
    return Module(std::move(words), module.assemblyText());
}

} // namespace phiscope::spirv
