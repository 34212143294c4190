#include "core/spirv/message_names.h"

#include <cctype>
#include <charconv>
#include <fmt/format.h>
#include <optional>

namespace phiscope::spirv {
namespace {

/// A number in a message, with the words that introduce it.
struct Mention {
    Word number = 0;
    std::size_t length = 0;
};

std::optional<Mention> mentionAt(std::string_view text, std::string_view before, std::string_view after = {}) {
    if (!text.starts_with(before)) {
        return std::nullopt;
    }
    Mention mention;
    const auto [end, problem] = std::from_chars(text.data() + before.size(), text.data() + text.size(), mention.number);
    mention.length = static_cast<std::size_t>(end - text.data()) + after.size();
    const bool isWhole = problem == std::errc() && std::string_view(end, text.end()).starts_with(after);
    return isWhole ? std::optional(mention) : std::nullopt;
}

std::optional<Mention> idAt(std::string_view text) {
    constexpr std::pair<std::string_view, std::string_view> forms[] = {
        {"id <", ">"}, {"ID <", ">"}, {"<id> '", "'"}, {"<id> ", ""}, {"<ID> ", ""}, {"id '", "'"},
        {"ID '", "'"}, {"id ", ""},   {"ID ", ""},     {"Id ", ""},   {"<", ">"}};
    for (const auto& [before, after] : forms) {
        if (const auto mention = mentionAt(text, before, after)) {
            return mention;
        }
    }
    return std::nullopt;
}

/// The name of the member that lies last before another in memory. Empty if it has none.
std::string_view nameOfMemberBefore(const Module& module, Id structure, Word member) {
    const Decoration* own = module.findDecoration(structure, spv::Decoration::Offset, member);
    const Decoration* before = nullptr;
    for (const Decoration& other : module.decorations(structure)) {
        if (own != nullptr && other.kind == spv::Decoration::Offset && other.member != member &&
            other.operands[0] <= own->operands[0] && (before == nullptr || other.operands[0] >= before->operands[0])) {
            before = &other;
        }
    }
    return before != nullptr ? module.memberName(structure, before->member) : "";
}

/// The rule's number says nothing to a reader, but is what to search for.
std::string withRuleLast(std::string message) {
    if (const std::size_t end = message.find("] "); message.starts_with("[VUID-") && end != std::string::npos) {
        const std::string rule = message.substr(1, end - 1);
        message.erase(0, end + 2);
        message.erase(message.find_last_not_of(". ") + 1);
        message += fmt::format(" ({})", rule);
    }
    return message;
}

} // namespace

std::string withBracketedIdsNamed(const Listing& listing, std::string_view message) {
    std::string result;
    for (std::size_t open = message.find("[%"); open != std::string_view::npos; open = message.find("[%")) {
        const std::size_t digits = message.find_last_not_of("0123456789", open - 1) + 1;
        const std::size_t close = message.find(']', open);
        Id id = 0;
        if (open == 0 || close == std::string_view::npos ||
            std::from_chars(message.data() + digits, message.data() + open, id).ec != std::errc()) {
            break;
        }
        const bool isQuoted = digits > 0 && message[digits - 1] == '\'' && message.substr(close + 1).starts_with('\'');
        std::string_view before = message.substr(0, digits - (isQuoted ? 1 : 0));
        for (const std::string_view filler : {"<id> ", "<ID> "}) {
            before.remove_suffix(before.ends_with(filler) ? filler.size() : 0);
        }
        result.append(before).append(listing.idName(id));
        // The closing quote may double as an apostrophe.
        message.remove_prefix(close + (isQuoted && !message.substr(close + 1).starts_with("'s ") ? 2 : 1));
    }
    return result.append(message);
}

std::string withFileNames(const Module& module, const Listing& listing, std::string_view message) {
    // It names the switches of spirv-val, which is not what the user ran.
    const std::string named =
        withBracketedIdsNamed(listing, message.substr(0, message.find(" This is may be allowed")));
    std::string result;
    Id structure = 0;
    std::string_view memberBefore;
    for (std::string_view rest = named; !rest.empty();) {
        const bool startsWord = result.empty() || std::isalnum(static_cast<unsigned char>(result.back())) == 0;
        std::optional<Mention> mention = startsWord ? idAt(rest) : std::nullopt;
        if (!mention && result.ends_with("OpEntryPoint ")) {
            mention = mentionAt(rest, "operand ", " with Input");
            mention = mention ? mentionAt(rest, "operand ") : std::nullopt;
        }
        if (mention && module.find(mention->number) != nullptr) {
            structure = module.find(mention->number)->opcode() == spv::Op::OpTypeStruct ? mention->number : structure;
            result += listing.idName(mention->number);
        } else if (mention = mentionAt(rest, "member ");
                   mention && !module.memberName(structure, mention->number).empty()) {
            result += fmt::format("member {} ({})", mention->number, module.memberName(structure, mention->number));
            memberBefore = nameOfMemberBefore(module, structure, mention->number);
        } else if (!memberBefore.empty() && result.ends_with("previous member ")) {
            mention = Mention{};
            result += fmt::format("({}) ", memberBefore);
        } else {
            mention = Mention{.length = 1};
            result += rest.front();
        }
        rest.remove_prefix(mention->length);
    }
    return withRuleLast(std::move(result));
}

} // namespace phiscope::spirv
