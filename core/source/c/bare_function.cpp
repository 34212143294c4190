#include "core/source/c/bare_function.h"

#include "core/emit/section.h"
#include "core/source/c/conversions.h"
#include "core/source/c/functions.h"
#include "core/source/c/words.h"
#include "core/source/dialect.h"
#include "core/spirv/program_kind.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <utility>

namespace phiscope::source {
namespace {

namespace layout = spirv::program_layout;

constexpr std::size_t longestBareText = std::size_t{256} << 10U;

std::string_view ownName(std::string_view name) {
    while (name.starts_with(freeingPrefix)) {
        name.remove_prefix(freeingPrefix.size());
    }
    return name;
}

/// The one that is asked for, or `main`, or else the last that no other calls.
c::Function functionToRun(const c::Text& text, std::string_view wanted) {
    std::vector<c::Function> functions = c::functionsOf(text);
    std::erase_if(functions, [](const c::Function& function) { return !function.isDefinition(); });
    if (functions.empty()) {
        throw Error("there is no function here yet: write one, such as int twice(int n) { return 2 * n; }", 1);
    }
    std::vector<std::string_view> names;
    std::set<std::string_view> called;
    for (const c::Function& function : functions) {
        if (ownName(function.name) == (wanted.empty() ? "main" : wanted)) {
            return function;
        }
        names.push_back(ownName(function.name));
        for (std::size_t at = function.body.first; at < function.body.end; ++at) {
            called.insert(text[at + 1] == "(" ? text[at] : "");
        }
    }
    if (!wanted.empty()) {
        throw Error(fmt::format("there is no function called '{}'; the file has {}", wanted, fmt::join(names, ", ")));
    }
    const auto uncalled = std::find_if(functions.rbegin(), functions.rend(),
                                       [&](const c::Function& function) { return !called.contains(function.name); });
    return uncalled != functions.rend() ? *uncalled : functions.back();
}

/// One that holds whatever the text computes with. Empty if it prints nothing.
std::string_view printedTypeOf(std::string_view text) {
    const Tokens tokens = tokensOf(text);
    if (!hasAny(tokens, {c::printName()})) {
        return {};
    }
    if (hasAny(tokens, {"double"}) || (hasAny(tokens, {"float"}) && hasAny(tokens, {"int64_t", "uint64_t"}))) {
        return "double";
    }
    if (hasAny(tokens, {"float"})) {
        return "float";
    }
    if (hasAny(tokens, {"uint64_t"})) {
        return "uint64_t";
    }
    return hasAny(tokens, {"int64_t", "uint"}) ? "int64_t" : "int";
}

std::string blockOf(std::string_view kind, std::uint32_t binding, std::string_view typeName, std::string_view name,
                    const std::string& members) {
    if (members.empty()) {
        return {};
    }
    return fmt::format("layout({}, binding = {}) {} {} {{{} }} {}; ", kind == "buffer" ? "std430" : "std140", binding,
                       kind, c::freedName(typeName), members, name);
}

/// On one line, so that all of it can count as the line of the function that it calls.
std::string callerOf(const c::Function& function, std::string_view printedType) {
    const std::string inputsName = c::freedName(c::freedName("inputs"));
    const std::string arraysName = c::freedName(c::freedName("arrays"));
    const std::string outputsName = c::freedName(c::freedName("outputs"));
    std::string inputs;
    std::string arrays;
    std::string outputs = function.type != "void" ? fmt::format(" {} {};", function.type, layout::result) : "";
    std::vector<std::string> arguments;
    for (const c::Parameter& parameter : function.parameters) {
        const std::string name(parameter.name.empty() ? fmt::format("unnamed{}", arguments.size() + 1)
                                                      : parameter.name);
        const std::string member = fmt::format(" {} {}{};", parameter.type, name, parameter.lengths);
        const bool isShared = parameter.isWritten || !parameter.lengths.empty();
        (isShared ? arrays : inputs) += member;
        arguments.push_back(fmt::format("{}.{}", isShared ? arraysName : inputsName, name));
    }
    std::string print;
    if (!printedType.empty()) {
        outputs += fmt::format(" int {}; {} {}[{}];", layout::printCount, printedType, layout::printed,
                               layout::mostPrinted + 1);
        print = fmt::format("void {0}({1} value) {{ {2}.{3}[min({2}.{4}++, {5})] = value; }} ", c::printName(),
                            printedType, outputsName, layout::printed, layout::printCount, layout::mostPrinted);
    }
    return fmt::format("{}{}{}{}layout(local_size_x = 1) in; void main() {{ {}{}({}); }}",
                       blockOf("buffer", layout::outputsBinding, "Outputs", outputsName, outputs),
                       blockOf("uniform", layout::inputsBinding, "Inputs", inputsName, inputs),
                       blockOf("buffer", layout::arraysBinding, "Arrays", arraysName, arrays), print,
                       function.type != "void" ? fmt::format("{}.{} = ", outputsName, layout::result) : "",
                       function.name, fmt::join(arguments, ", "));
}

/// Marks the module, names its entry point, and gives `%` the meaning that it has in C.
std::vector<spirv::Word> finished(const spirv::Module& module, const std::string& entryName) {
    using spv::Op;
    const spirv::EntryPoint& entry = module.entryPoints().front();
    emitter::Section whole;
    whole.append(module.words().first(spirv::headerWords));
    bool isMarked = false;
    for (const spirv::Instruction& instruction : module.instructions()) {
        const Op opcode = instruction.opcode();
        if (opcode == Op::OpName && !std::exchange(isMarked, true)) {
            whole.begin(Op::OpSourceExtension);
            whole.append(spirv::markOf(spirv::ProgramKind::BareFunction));
            whole.end();
        }
        whole.begin(opcode == Op::OpSMod ? Op::OpSRem : opcode);
        if (opcode == Op::OpEntryPoint) {
            whole.append(instruction.operands().first(2));
            whole.append(entryName.empty() ? entry.name : entryName);
            whole.append(entry.interface);
        } else if (opcode == Op::OpName && instruction.operand(0) == entry.function) {
            // The user may have a `main` too.
            whole.append(entry.function);
            whole.append("start");
        } else {
            whole.append(instruction.words().subspan(1));
        }
        whole.end();
    }
    return std::move(whole.words());
}

} // namespace

std::string glslOfBareFunction(const Job& job, std::vector<Diagnostic>& warnings) {
    const std::string respelled = c::respellFunctions(c::respellWords(job.text, warnings), warnings);
    const c::Text text(respelled);
    const c::Function function = functionToRun(text, job.options.entryPoint);
    const std::string_view printedType = printedTypeOf(respelled);
    return fmt::format("#version 450\n{}{}\n#line 1\n{}\n#line {}\n{}\n",
                       "#extension GL_EXT_shader_explicit_arithmetic_types_int64 : enable\n",
                       printedType.empty() ? "" : fmt::format("void {}({} value);", c::printName(), printedType),
                       c::spellConversions(respelled), text.lineOf(function.at), callerOf(function, printedType));
}

Compiled compileBareFunction(std::string_view text, const std::string& fileName, const CompileOptions& options,
                             const Compiler& compiler) {
    if (text.size() > longestBareText) {
        return {{},
                {Error(fmt::format("a file of bare functions is limited to {} KiB", longestBareText >> 10U), 1)
                     .diagnostic()}};
    }
    Job job{Language::C, fileName, std::string(text), options};
    job.options.stage = "compute";
    Compiled compiled = compiler(job);
    if (!compiled.words.empty()) {
        compiled.words = finished(spirv::Module(std::move(compiled.words)), options.entryPoint);
    }
    return compiled;
}

bool isBareFunctionFile(std::string_view text, std::string_view fileName) {
    return lowerCase(fileName).ends_with(".c") && text.find("#version") == std::string_view::npos;
}

bool looksLikeBareFunction(std::string_view text) {
    const Tokens tokens = tokensOf(text);
    const std::vector<std::string_view> names = functionsIn(tokens);
    for (std::size_t at = 1; at < tokens.size() && !names.empty(); ++at) {
        if (tokens[at].data() == names.front().data()) {
            return c::startsType(tokens[at - 1]) || hasAny(std::span(tokens).first(at), {"struct"});
        }
    }
    return false;
}

} // namespace phiscope::source
