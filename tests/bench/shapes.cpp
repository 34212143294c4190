#include "tests/bench/shapes.h"

#include "core/emit/emit.h"
#include "core/passes/passes.h"
#include "core/translation.h"
#include "tests/bench/bench.h"
#include "tests/support/shaders.h"

#include <bit>
#include <fmt/format.h>

namespace phiscope::bench {
namespace {

using test::ModulePointer;

/// In `pattern`, {0} counts from `first` to just before `end`, {1} is the next number and {2} the one before.
std::string repeated(int first, int end, const char* pattern) {
    std::string text;
    for (int index = first; index < end; ++index) {
        text += fmt::format(fmt::runtime(pattern), index, index + 1, index - 1);
    }
    return text;
}

const char* const storeLocal = "%result = OpLoad %uint %local\nOpStore %out %result\nOpReturn";

ModulePointer nestedIfs(int depth) {
    return test::moduleWith(
        "OpStore %local %x\nOpBranch %in0\n" +
        repeated(0, depth,
                 "%in{0} = OpLabel\n%a{0} = OpLoad %uint %local\n%b{0} = OpIAdd %uint %a{0} %y\nOpStore %local %b{0}\n"
                 "%c{0} = OpULessThan %bool %b{0} %x\nOpSelectionMerge %after{0} None\n"
                 "OpBranchConditional %c{0} %in{1} %after{0}\n") +
        fmt::format("%in{} = OpLabel\nOpBranch %after{}\n", depth, depth - 1) +
        repeated(1, depth, "%after{0} = OpLabel\nOpBranch %after{2}\n") + "%after0 = OpLabel\n" + storeLocal);
}

ModulePointer nestedLoops(int depth) {
    return test::moduleWith(
        "OpStore %local %x\nOpBranch %in0\n" +
        repeated(0, depth,
                 "%in{0} = OpLabel\n%a{0} = OpLoad %uint %local\n%b{0} = OpIAdd %uint %a{0} %y\nOpStore %local %b{0}\n"
                 "%c{0} = OpULessThan %bool %b{0} %x\nOpLoopMerge %after{0} %next{0} None\n"
                 "OpBranchConditional %c{0} %in{1} %after{0}\n") +
        fmt::format("%in{} = OpLabel\nOpBranch %next{}\n", depth, depth - 1) +
        repeated(1, depth, "%after{0} = OpLabel\nOpBranch %next{2}\n") +
        repeated(0, depth, "%next{0} = OpLabel\nOpBranch %in{0}\n") + "%after0 = OpLabel\n" + storeLocal);
}

std::string switchOver(int cases) {
    return "OpStore %local %x\nOpSelectionMerge %end None\nOpSwitch %x %end" + repeated(0, cases, " {0} %case{0}") +
           "\n";
}

ModulePointer fallingCases(int cases) {
    return test::moduleWith(switchOver(cases) +
                            repeated(0, cases - 1,
                                     "%case{0} = OpLabel\n%a{0} = OpLoad %uint %local\n%b{0} = OpIAdd %uint %a{0} %y\n"
                                     "OpStore %local %b{0}\nOpBranch %case{1}\n") +
                            fmt::format("%case{} = OpLabel\nOpBranch %end\n%end = OpLabel\n{}", cases - 1, storeLocal));
}

ModulePointer fallingCasesWithPhis(int cases) {
    return test::moduleWith(
        switchOver(cases) + "%case0 = OpLabel\n%b0 = OpIAdd %uint %x %y\nOpBranch %case1\n" +
        repeated(1, cases - 1,
                 "%case{0} = OpLabel\n%a{0} = OpPhi %uint %x %entry %b{2} %case{2}\n%b{0} = OpIAdd %uint %a{0} %y\n"
                 "OpBranch %case{1}\n") +
        fmt::format("%case{0} = OpLabel\n%v = OpPhi %uint %x %entry %b{1} %case{1}\nOpStore %out %v\nOpBranch %end\n"
                    "%end = OpLabel\nOpReturn",
                    cases - 1, cases - 2));
}

ModulePointer widePhi(int sources) {
    return test::moduleWith(switchOver(sources) +
                            repeated(1, sources, "%case{0} = OpLabel\n%b{0} = OpIAdd %uint %x %y\nOpBranch %end\n") +
                            "%case0 = OpLabel\nOpBranch %end\n%end = OpLabel\n%v = OpPhi %uint %x %entry %y %case0" +
                            repeated(1, sources, " %b{0} %case{0}") + "\nOpStore %out %v\nOpReturn");
}

const char* const buffer = "layout(binding = 0) buffer Data { uint words[]; };\n";

ModulePointer manyLiveVariables(int count) {
    return test::compiled(buffer + ("void main() {\n" + repeated(0, count, "uint v{0} = words[{0}];\n")) +
                          repeated(0, count, "if (words[{1}] > 0u) v{0} += words[{0}];\n") +
                          repeated(0, count, "words[{0}] = v{0};\n") + "}");
}

ModulePointer hugeArray(int length) {
    return test::compiled(fmt::format("{0}shared uint table[{1}];\nvoid main() {{ uint copy[{1}] = table;\n"
                                      "if (words[0] > 0u) copy[3] = 1u;\ntable = copy; }}",
                                      buffer, length));
}

/// As many calls as `calls` when everything is inlined.
ModulePointer doublingCalls(int calls) {
    const int depth = static_cast<int>(std::bit_width(static_cast<unsigned>(calls))) - 1;
    return test::compiled(buffer +
                          ("uint f0(uint x) { return x * 3u + words[1]; }\n" +
                           repeated(1, depth + 1, "uint f{0}(uint x) {{ return f{2}(f{2}(x)); }}\n")) +
                          fmt::format("void main() {{ words[0] = f{}(words[0]); }}", depth));
}

constexpr Shape shapeTable[] = {
    {"nested ifs", 1023, nestedIfs},
    {"nested loops", 1023, nestedLoops},
    {"falling cases", 16000, fallingCases},
    {"falling cases with phis", 16000, fallingCasesWithPhis},
    {"sources of one phi", 16000, widePhi},
    {"variables across as many ifs", 4000, manyLiveVariables},
    {"words of a loaded array", 4'000'000, hugeArray},
    {"calls from a doubling chain", 1 << 30, doublingCalls},
};

std::string mainWith(const std::string& body) {
    return fmt::format("{}void main() {{ uint x = words[0], y = words[1], s = x;\n{}words[0] = s; }}", buffer, body);
}

ModulePointer countedLoops(int count) {
    return test::compiled(mainWith(repeated(0, count,
                                            "for (uint i = 0u; i < 3u; ++i) {{ if (s == {0}u) continue;\n"
                                            "if (s > y) break; s += x * y + words[1] / x; }}\n")));
}

ModulePointer loopsInFunctions(int count) {
    return test::compiled(buffer +
                          repeated(0, count, "void f{0}() {{ for (uint i = 0u; i < 3u; ++i) words[i] += {0}u; }}\n") +
                          "void main() {\n" + repeated(0, count, "f{0}();\n") + "}");
}

ModulePointer constantBranches(int count) {
    return test::compiled(
        mainWith("uint c = 0u;\n" + repeated(0, count, "if (c == {0}u) c += 1u; else c = x;\n") + "s += c;\n"));
}

/// News that one variable varies takes a trip round the loop to reach the next.
ModulePointer shiftingVariables(int count) {
    return test::compiled(mainWith(repeated(0, count + 1, "uint v{0} = 1u;\n") + "for (uint i = 0u; i < y; ++i) {\n" +
                                   repeated(0, count, "v{0} = v{1};\n") +
                                   fmt::format("v{} = x; }}\ns = v0;\n", count)));
}

ModulePointer invariantChain(int length) {
    return test::compiled(mainWith("for (uint i = 0u; i < 1000u; ++i) { uint t = x;\n" +
                                   repeated(0, length, "t = t * y + words[{0}];\n") + "s ^= t; }\n"));
}

/// Each makes one trip and holds a load and a division that can leave them all.
ModulePointer nestedCountedLoops(int depth) {
    return test::moduleWith(
        "OpBranch %next_in0\n" +
        repeated(0, depth,
                 "%next_in{0} = OpLabel\nOpBranch %in{0}\n%in{0} = OpLabel\n"
                 "%i{0} = OpPhi %uint %u0 %next_in{0} %u1 %next{0}\n%a{0} = OpLoad %uint %in\n"
                 "%b{0} = OpUDiv %uint %a{0} %y\n%c{0} = OpULessThan %bool %i{0} %u1\n"
                 "OpLoopMerge %after{0} %next{0} None\nOpBranchConditional %c{0} %next_in{1} %after{0}\n") +
        fmt::format("%next_in{} = OpLabel\nOpBranch %next{}\n", depth, depth - 1) +
        repeated(1, depth, "%after{0} = OpLabel\nOpBranch %next{2}\n") +
        repeated(0, depth, "%next{0} = OpLabel\nOpBranch %in{0}\n") + "%after0 = OpLabel\nOpReturn");
}

ModulePointer nestedFlatIfs(int depth) {
    return test::moduleWith(
        "OpStore %local %x\nOpBranch %in0\n" +
        repeated(0, depth,
                 "%in{0} = OpLabel\n%a{0} = OpLoad %uint %local\n%b{0} = OpIAdd %uint %a{0} %y\nOpStore %local %b{0}\n"
                 "OpSelectionMerge %after{0} Flatten\nOpBranchConditional %p %in{1} %after{0}\n") +
        fmt::format("%in{} = OpLabel\nOpBranch %after{}\n", depth, depth - 1) +
        repeated(1, depth, "%after{0} = OpLabel\nOpBranch %after{2}\n") + "%after0 = OpLabel\n" + storeLocal);
}

ModulePointer wideConstantPhi(int sources) {
    return test::moduleWith(switchOver(sources) +
                            repeated(0, sources, "%case{0} = OpLabel\n%b{0} = OpIAdd %uint %u1 %u2\nOpBranch %end\n") +
                            "%end = OpLabel\n%v = OpPhi %uint %u3 %entry" + repeated(0, sources, " %b{0} %case{0}") +
                            "\nOpStore %out %v\nOpReturn");
}

constexpr Shape optimiserShapeTable[] = {
    {"counted loops", 2000, countedLoops},
    {"constant branches", 8000, constantBranches},
    {"variables that shift", 8000, shiftingVariables},
    {"invariants in a chain", 8000, invariantChain},
    {"nested counted loops", 1020, nestedCountedLoops},
    {"nested ifs to flatten", 1023, nestedFlatIfs},
    {"equal sources of one phi", 16000, wideConstantPhi},
    {"functions with a loop", 4000, loopsInFunctions},
};

/// With history and all passes, so that the backend's analyses run too.
void shapes() {
    for (const Shape& shape : hardShapes()) {
        std::string refusal;
        const auto secondsAt = [&](int size) {
            const ModulePointer module = shape.make(size);
            return secondsOf(
                [&] {
                    const Translation translation =
                        translate(module, {.passes = passes::parsePassList("all"), .keepHistory = true});
                    try {
                        emitter::toSpirv(translation.ir);
                    } catch (const Error& error) {
                        refusal = fmt::format("; emit: {}", error.what());
                    }
                },
                3);
        };
        const double small = secondsAt(shape.size / 4);
        const double large = secondsAt(shape.size);
        // Linear time gives 4, and quadratic time 16.
        atMost(fmt::format("{} {}, against a quarter as many", shape.size, shape.name), large / small, 8,
               fmt::format("{} and {}{}", timeText(large), timeText(small), refusal));
    }
}
PHISCOPE_BENCHMARK(shapes)

} // namespace

std::span<const Shape> hardShapes() {
    return shapeTable;
}

std::span<const Shape> optimiserShapes() {
    return optimiserShapeTable;
}

} // namespace phiscope::bench
