#include "core/source/c/functions.h"

#include "core/source/c/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace phiscope::source::c {
namespace {

/// Of an array parameter whose length nothing tells.
constexpr std::string_view usualLength = "[64]";

std::string spelled(const Text& text, Text::Range range) {
    std::string spelling;
    for (std::size_t at = range.first; at < range.end; ++at) {
        spelling += text[at];
    }
    return spelling;
}

Parameter parameterIn(const Text& text, Text::Range range) {
    Parameter parameter{.tokens = range};
    for (std::size_t at = range.first; at < range.end; ++at) {
        if (text.is(at, {"out", "inout", "&"})) {
            parameter.isWritten = true;
            parameter.isRead = text[at] != "out";
        } else if (text[at] == "*") {
            if (std::exchange(parameter.isPointer, true)) {
                throw text.errorAt(at, "there are no pointers to pointers here: pass an array");
            }
        } else if (text[at] == "[") {
            parameter.lengths = spelled(text, {at, range.end});
            break;
        } else if (!text.is(at, {"const", "in"})) {
            (parameter.type.empty() ? parameter.type : parameter.name) = text[at];
        }
    }
    return parameter;
}

class FunctionRespeller {
public:
    FunctionRespeller(std::string_view text, std::vector<Diagnostic>& warnings)
        : text_(text), functions_(functionsOf(text_)), warnings_(warnings) {
        for (const Function& function : functions_) {
            if (function.isDefinition()) {
                definitions_.emplace(function.name, &function);
            }
        }
    }

    std::string run() {
        refuseRecursion();
        const std::string length = lengthOfArrays();
        for (const Function& function : functions_) {
            // A declaration has to agree with its definition, which alone shows how a pointer is used.
            const bool isUnique = definitions_.count(function.name) == 1;
            const Function& model = isUnique ? *definitions_.find(function.name)->second : function;
            std::string copies;
            for (std::size_t at = 0; at < std::min(function.parameters.size(), model.parameters.size()); ++at) {
                const Parameter& parameter = model.parameters[at];
                if (parameter.isPointer || parameter.isWritten || !parameter.lengths.empty()) {
                    respellParameter(function.parameters[at].tokens, parameter, model.body, length);
                } else {
                    copies += passByValue(function.parameters[at]);
                }
            }
            if (function.isDefinition()) {
                text_.replace(function.body.first, '{' + copies);
                endMain(function);
            }
        }
        for (std::size_t at = 0; at < text_.size(); ++at) {
            respellUse(at);
        }
        return withFreedNames(text_.changed());
    }

private:
    /// GLSL wants an array's length in the parameter. If the text has arrays of one length, those will be passed.
    std::string lengthOfArrays() const {
        std::set<std::string> lengths;
        for (std::size_t at = 2; at < text_.size(); ++at) {
            if (text_[at] != "[" || !startsType(text_[at - 2])) {
                continue;
            }
            if (text_[at + 1] != "]") {
                lengths.insert(spelled(text_, {at, text_.partnerOf(at) + 1}));
            } else if (text_[at + 2] == "=" && text_[at + 3] == "{") {
                lengths.insert(fmt::format("[{}]", text_.listIn(at + 3).size()));
            }
        }
        return lengths.size() == 1 ? *lengths.begin() : std::string(usualLength);
    }

    bool isUnary(std::size_t at) const {
        return !text_.endsOperand(at - 1) || (text_.is(at - 1, {"++", "--"}) && !text_.endsOperand(at - 2));
    }

    /// glslang passes all but a constant by pointer, and what lies behind a pointer gets no phi. So the parameter
    /// becomes a constant, and this returns the declaration of a variable that takes its name.
    std::string passByValue(const Parameter& parameter) {
        if (text_[parameter.tokens.first] == "const" || parameter.type.empty()) {
            return {};
        }
        const std::string given = parameter.name.empty() ? "" : freedName(parameter.name);
        text_.replace(parameter.tokens, fmt::format("const {} {}", parameter.type, given));
        return given.empty() ? "" : fmt::format(" {} {} = {};", parameter.type, parameter.name, given);
    }

    /// In C, `main` may leave out its `return 0`.
    void endMain(const Function& function) {
        bool returns = false;
        for (std::size_t at = function.body.first; at < function.body.end; ++at) {
            returns = returns || text_[at] == "return";
        }
        if (function.name == "main" && function.type == "int" && !returns) {
            text_.replace(function.body.end - 1, "return 0; }");
        }
    }

    /// A pointer that is followed with `*` stands for one variable, and any other for an array.
    void respellParameter(Text::Range tokens, const Parameter& parameter, Text::Range body, const std::string& length) {
        bool isFollowed = false;
        for (std::size_t at = body.first; at < body.end && parameter.isPointer; ++at) {
            if (text_[at] == "*" && text_[at + 1] == parameter.name && isUnary(at) && !startsType(text_[at - 1])) {
                if (text_.is(at + 2, {"++", "--"})) {
                    throw text_.errorAt(at, fmt::format("a pointer cannot be moved here: write {}[i]", parameter.name));
                }
                isFollowed = true;
                text_.replace(at, " ");
                understood_.insert(at);
            }
        }
        std::string lengths = parameter.lengths;
        if (lengths.starts_with("[]")) {
            lengths.replace(0, 2, length);
        } else if (parameter.isPointer && !isFollowed) {
            lengths = length;
        }
        const bool isConstant = text_[parameter.tokens.first] == "const";
        const std::string_view direction = parameter.isRead ? "inout" : "out";
        text_.replace(
            tokens, fmt::format("{} {} {}{}", isConstant ? "in" : direction, parameter.type, parameter.name, lengths));
        for (std::size_t at = tokens.first; at < tokens.end; ++at) {
            understood_.insert(at);
        }
    }

    void respellUse(std::size_t at) {
        if (understood_.contains(at)) {
            return;
        }
        if (text_[at] == "&" && text_.is(at - 1, {"(", ","})) {
            text_.replace(at, "");
        } else if (text_.is(at, {"*", "&"}) && (isUnary(at) || startsType(text_[at - 1]))) {
            throw text_.errorAt(at, "a pointer can only be a parameter here, which is used as *p or as p[i]");
        } else if (text_.is(at, {"printf", "puts"}) && text_[at + 1] == "(" && !definitions_.contains(text_[at])) {
            respellPrintf(at);
        } else if (text_[at].starts_with('"')) {
            throw text_.errorAt(at, "there are no strings here, only numbers");
        }
    }

    /// `printf("%d %d", a, b)` becomes `(print(a), print(b))`.
    void respellPrintf(std::size_t at) {
        const std::vector<Text::Range> arguments = text_.listIn(at + 1);
        if (!std::exchange(hasPrintf_, true)) {
            warnings_.push_back(
                {Severity::Warning, text_.lineOf(at), "only the values are printed, a line each, and not the text"});
        }
        if (arguments.empty()) {
            return;
        }
        text_.replace(at, "");
        const Text::Range format{arguments[0].first, arguments.size() > 1 ? arguments[1].first : arguments[0].end};
        text_.replace(format, arguments.size() > 1 ? "" : "0");
        for (std::size_t token = format.first; token < format.end; ++token) {
            understood_.insert(token);
        }
        for (const Text::Range value : std::span(arguments).subspan(1)) {
            text_.wrap(value, printName());
        }
    }

    void refuseRecursion() const {
        for (const auto& [name, start] : definitions_) {
            std::set<const Function*> reached;
            for (std::vector<const Function*> pending{start}; !pending.empty();) {
                const Text::Range body = pending.back()->body;
                pending.pop_back();
                for (std::size_t at = body.first; at < body.end; ++at) {
                    // Which of several with one name is called is for the compiler to say.
                    if (text_[at + 1] != "(" || definitions_.count(text_[at]) != 1) {
                        continue;
                    }
                    const Function* callee = definitions_.find(text_[at])->second;
                    if (callee == start) {
                        throw text_.errorAt(
                            at, fmt::format("this call makes {} recursive, and SPIR-V has no stack: write it as a loop",
                                            name));
                    }
                    if (reached.insert(callee).second) {
                        pending.push_back(callee);
                    }
                }
            }
        }
    }

    std::string withFreedNames(const std::string& respelled) const {
        Text text(respelled, Text::Scope::CodeAndMacros);
        for (std::size_t at = 0; at < text.size(); ++at) {
            if (text[at + 1] == "(" && text[at - 1] != "." && definitions_.contains(text[at])) {
                text.replace(at, freedName(text[at]));
            }
        }
        return text.changed();
    }

    Text text_;
    std::vector<Function> functions_;
    std::multimap<std::string_view, const Function*> definitions_;
    std::vector<Diagnostic>& warnings_;
    /// Tokens that are respelled already.
    std::set<std::size_t> understood_;
    bool hasPrintf_ = false;
};

} // namespace

std::vector<Function> functionsOf(const Text& text) {
    std::vector<Function> functions;
    for (std::size_t at = 0; at < text.size(); at = std::max(at, text.partnerOf(at)) + 1) {
        const std::size_t after = text.partnerOf(at + 1) + 1;
        const bool hasType = text.isName(at - 1) || (text[at - 1] == "*" && text[after] == "{");
        if (!hasType || !text.isName(at) || text[at + 1] != "(" || !text.is(after, {"{", ";"})) {
            continue;
        }
        Function& function = functions.emplace_back(Function{.at = at, .name = text[at], .type = text[at - 1]});
        for (const Text::Range range : text.listIn(at + 1)) {
            if (spelled(text, range) != "void") {
                function.parameters.push_back(parameterIn(text, range));
            }
        }
        if (text[after] == "{") {
            function.body = {after, text.partnerOf(after) + 1};
        }
    }
    return functions;
}

std::string respellFunctions(std::string_view text, std::vector<Diagnostic>& warnings) {
    return FunctionRespeller(text, warnings).run();
}

std::string printName() {
    // Twice, since the user may have a `print` too.
    return freedName(freedName("print"));
}

} // namespace phiscope::source::c
