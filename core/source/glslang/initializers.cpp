#include "core/source/glslang/initializers.h"

#include "core/source/glslang/own_words.h"
#include "core/source/tokens.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>
#include <sstream>
#include <utility>

namespace phiscope::source {
namespace {

constexpr std::string_view ignoredInitializer = "' : Ignoring initializer for uniform";

/// With each uniform that has an initializer made a plain global, which glslang does initialize.
std::string withPlainGlobals(std::string_view text) {
    std::vector<Replacement> replacements;
    std::string_view uniform;
    int depth = 0;
    for (const std::string_view token : tokensOf(text)) {
        if (token == "uniform") {
            uniform = token;
        } else if (token == ";" || token == "{") {
            uniform = {};
        } else if (token == "(" || token == ")") {
            depth += token == "(" ? 1 : -1;
        } else if (token == "=" && depth == 0 && !uniform.empty()) {
            replacements.push_back({std::exchange(uniform, {}), ""});
        }
    }
    return withReplacements(text, std::move(replacements));
}

/// NaN for what is no constant number.
double numberOf(const spirv::Module& module, const spirv::Instruction& constant) {
    if (constant.opcode() == spv::Op::OpConstantTrue || constant.opcode() == spv::Op::OpConstantFalse) {
        return constant.opcode() == spv::Op::OpConstantTrue ? 1 : 0;
    }
    const spirv::Instruction& type = *module.find(constant.type());
    if (constant.opcode() != spv::Op::OpConstant || type.operand(0) != 32) {
        return NAN;
    }
    const spirv::Word bits = constant.operand(0);
    if (type.opcode() == spv::Op::OpTypeFloat) {
        return std::bit_cast<float>(bits);
    }
    const bool isSigned = type.operand(1) != 0;
    return isSigned ? static_cast<double>(std::bit_cast<std::int32_t>(bits)) : bits;
}

void addNumbers(const spirv::Module& module, spirv::Id value, const std::string& path, spirv::InitialValues& values) {
    const spirv::Instruction& constant = *module.find(value);
    if (constant.opcode() != spv::Op::OpConstantComposite) {
        values[path].push_back(numberOf(module, constant));
        return;
    }
    const spv::Op type = module.find(constant.type())->opcode();
    for (spirv::Word index = 0; index < constant.operands().size(); ++index) {
        std::string part = path;
        if (type == spv::Op::OpTypeArray) {
            part += fmt::format("[{}]", index);
        } else if (type == spv::Op::OpTypeStruct) {
            part += '.' + withOwnNames(module.memberName(constant.type(), index));
        }
        addNumbers(module, constant.operand(index), part, values);
    }
}

/// `tint` for `WARNING: a.frag:2: 'tint' : Ignoring initializer for uniform`. Empty for any other line.
std::string_view ignoredIn(std::string_view line) {
    const std::size_t end = line.find(ignoredInitializer);
    return end == std::string_view::npos ? "" : line.substr(0, end).substr(line.rfind('\'', end - 1) + 1);
}

} // namespace

spirv::InitialValues recoverInitializers(const Attempt& attempt, std::string& log) {
    std::vector<std::string> lines;
    std::set<std::string, std::less<>> lost;
    std::istringstream stream(log);
    for (std::string line; std::getline(stream, line);) {
        lost.emplace(ignoredIn(line));
        lines.push_back(line);
    }
    lost.erase("");
    if (lost.empty()) {
        return {};
    }
    const std::string text = withPlainGlobals(attempt.text);
    Outcome outcome = runGlslang({.job = attempt.job, .text = text, .dialect = attempt.dialect});
    if (outcome.words.empty()) {
        return {};
    }

    // Each global gets its value from a store at the start of `main`.
    const spirv::Module module(std::move(outcome.words));
    spirv::InitialValues values;
    for (const spirv::Instruction& store : module.instructions()) {
        if (store.opcode() != spv::Op::OpStore) {
            continue;
        }
        const auto name = lost.find(module.name(store.operand(0)));
        const auto storage = static_cast<spv::StorageClass>(module.find(store.operand(0))->operand(0));
        if (name == lost.end() || storage != spv::StorageClass::Private) {
            continue;
        }
        spirv::InitialValues parts;
        addNumbers(module, store.operand(1), withOwnNames(*name), parts);
        const auto isFinite = [](double number) { return std::isfinite(number); };
        if (std::ranges::all_of(parts, [&](const auto& part) { return std::ranges::all_of(part.second, isFinite); })) {
            values.merge(parts);
            lost.erase(name);
        }
    }
    log.clear();
    for (const std::string& line : lines) {
        if (ignoredIn(line).empty() || lost.contains(ignoredIn(line))) {
            log += line + '\n';
        }
    }
    return values;
}

} // namespace phiscope::source
