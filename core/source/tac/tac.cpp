#include "core/source/tac/tac.h"

#include "core/source/tac/blocks.h"
#include "core/source/tac/lower.h"
#include "core/source/tac/parse.h"
#include "core/source/tokens.h"

#include <fmt/format.h>

#include <algorithm>

namespace phiscope::source {
namespace {

constexpr std::size_t longestTacText = std::size_t{1} << 20U;
/// Enough of a text to tell what it is.
constexpr std::size_t tellingLength = 16'384;

} // namespace

Compiled compileTac(std::string_view text, const std::string& fileName) {
    Compiled result;
    try {
        if (text.size() > longestTacText) {
            throw Error(fmt::format("three-address code is limited to {} MiB", longestTacText >> 20U), 1);
        }
        if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos) {
            throw Error("there is a zero byte in the text", lineNumberOf(text.substr(zero), text));
        }
        tac::Parsed parsed = tac::parse(text);
        if (!parsed.errors.empty()) {
            return {{}, std::move(parsed.errors)};
        }
        tac::Program program = tac::formBlocks(std::move(parsed.statements), result.diagnostics);
        const tac::Variables variables(program);
        result.words = tac::lower(program, variables, fileName, text);
    } catch (const Error& error) {
        result.diagnostics.push_back(error.diagnostic());
    }
    return result;
}

bool isTacName(std::string_view fileName) {
    return lowerCase(fileName).ends_with(".tac");
}

bool looksLikeTac(std::string_view text) {
    const tac::Parsed parsed = tac::parse(text.substr(0, tellingLength));
    // Prose can have the look of a label, and a shader that of a declaration. One mistake does not hide the form.
    const auto statements = std::ranges::count_if(parsed.statements, [](const tac::Statement& statement) {
        using enum tac::Statement::Kind;
        return statement.kind != Label && statement.kind != Number && statement.kind != Declare;
    });
    return statements > std::ssize(parsed.errors);
}

} // namespace phiscope::source
