#include "tests/core/passes/random_loops.h"

#include "tests/support/random_flow.h"

#include <array>
#include <fmt/format.h>

namespace phiscope::test {
namespace {

class LoopWriter {
public:
    explicit LoopWriter(std::uint32_t seed) : dice_(seed) {}

    std::string shader() {
        std::string body;
        for (int count = 0; count < 4; ++count) {
            body += loop(deepest) + statement(deepest);
        }
        return fmt::format("layout(binding = 0) buffer Data {{ uint w[{}]; }};\n"
                           "uint g = 1u;\n"
                           "void main() {{ uint x = w[0], y = w[1], k = 3u, a = 0u, b = 1u, c = w[2];\n"
                           "uvec2 v = uvec2(x, 2u);\n{}"
                           "w[0] = a; w[1] = b; w[2] = c; w[3] ^= v.x + v.y * g; }}",
                           randomLoopsWords, body);
    }

private:
    static constexpr int deepest = 3;

    std::string operand() {
        if (!counters_.empty() && dice_.oneIn(3)) {
            return dice_.pick(counters_);
        }
        return dice_.pick(std::array{"x", "y", "k", "a", "b", "c", "g", "v.y", "0u", "1u", "5u", "w[4]", "w[5]"});
    }

    std::string joined(const char* pattern) {
        const std::string left = operand();
        const std::string right = operand();
        return fmt::format(fmt::runtime(pattern), left, right);
    }

    std::string expression() {
        return joined(dice_.pick(std::array{"({0} + {1})", "({0} * {1})", "({0} ^ {1})", "({0} & {1})",
                                            "({0} / 3u + {1})", "(x * y + {0})", "(y != 0u ? {0} / y : {1})",
                                            "(x < 8u ? w[x] : {1})", "({0} < {1} ? k : 3u)"}));
    }

    std::string condition() {
        return joined(dice_.pick(std::array{"{0} < {1}", "{0} == {1}", "(({0} + {1}) & 1u) == 0u", "k == 3u"}));
    }

    std::string block(int depth) {
        std::string text = "{ ";
        for (std::size_t count = 1 + dice_.below(3); count > 0; --count) {
            text += statement(depth - 1);
        }
        return text + "}\n";
    }

    std::string assignment() {
        const std::string start = dice_.pick(std::array{"a += ", "a = a * 3u + ", "b ^= ", "b = ", "c = c * 5u + ",
                                                        "g += ", "v += ", "w[4] += ", "w[c & 7u] ^= "});
        return start + expression() + ";\n";
    }

    std::string jump() {
        const std::string test = condition();
        if (counters_.empty() || dice_.oneIn(8)) {
            return fmt::format("if ({} && a == 2u) {{ w[7] = b; return; }}\n", test);
        }
        const std::string last = assignment();
        return fmt::format("if ({}) {{ {} {}; }}\n", test, last, dice_.oneIn(2) ? "break" : "continue");
    }

    std::string statement(int depth) {
        std::string text;
        switch (dice_.below(depth > 0 ? 9 : 4)) {
        case 0: return jump();
        case 4:
        case 5: return loop(depth);
        case 6:
        case 7:
            text = "if (" + condition() + ") ";
            text += block(depth - 1);
            return dice_.oneIn(2) ? text : text + "else " + block(depth - 1);
        case 8:
            text = "switch (" + operand() + " & 3u) { case 0u: ";
            text += block(depth - 1) + "case 1u: ";
            return text + block(depth - 1) + "break; default: a += 1u; }\n";
        default: return assignment();
        }
    }

    std::string loop(int depth) {
        constexpr std::array forms = {
            "for (; {0} < {1}; ++{0}) {2}",
            "for (; {0} < {1} && a != 5u; ++{0}) {2}",
            "do {2} while (++{0} < {1});",
            "do {2} while (++{0} < {1} && b != 1u);",
            "while (true) {{ c += b; if ({0}++ >= {1}) {{ b += c; break; }} {2} }}",
            "for (;; ++{0}) {{ if (a == b) {{ c += 7u; break; }} if ({0} >= {1}) break; {2} }}",
            "for (; {0} < {1}; ++{0}) {{ uint t = a; a = b; b = t; {2} }}",
        };
        const char* const form = dice_.pick(forms);
        std::string bound = dice_.pick(std::array{"0u", "1u", "2u", "3u", "k", "(y & 3u)"});
        if (!counters_.empty() && dice_.oneIn(4)) {
            bound = counters_.back();
        }
        const std::string counter = fmt::format("i{}", loopsMade_++);
        counters_.push_back(counter);
        const std::string body = block(depth);
        counters_.pop_back();
        return fmt::format("{{ uint {0} = 0u; {1} c += {0}; }}\n", counter,
                           fmt::format(fmt::runtime(form), counter, bound, body));
    }

    Dice dice_;
    /// Of the loops around what is being written.
    std::vector<std::string> counters_;
    int loopsMade_ = 0;
};

} // namespace

std::string randomLoops(std::uint32_t seed) {
    return LoopWriter(seed).shader();
}

} // namespace phiscope::test
