#include "app/files/json_field.h"

#include <fmt/format.h>

#include <algorithm>

namespace phiscope::app {
namespace {

std::uint32_t lineAtOffset(std::string_view text, std::size_t offset) {
    return static_cast<std::uint32_t>(std::ranges::count(text.substr(0, offset), '\n') + 1);
}

/// Where a member starts, in the object or array of well-formed text that opens at or after `from`.
std::size_t offsetOfMember(std::string_view text, std::size_t from, const std::string& key, std::size_t index) {
    const std::string quoted = '"' + key + '"';
    int depth = 0;
    bool startsMember = false;
    for (std::size_t at = from; at < text.size(); ++at) {
        const char character = text[at];
        if (std::string_view(" \t\r\n").find(character) != std::string_view::npos) {
            continue;
        }
        if (startsMember && (key.empty() ? index-- == 0 : text.substr(at).starts_with(quoted))) {
            return at;
        }
        if (character == '"') {
            for (++at; at < text.size() && text[at] != '"'; ++at) {
                at += text[at] == '\\' ? 1 : 0;
            }
        }
        const bool opens = character == '{' || character == '[';
        depth += opens ? 1 : 0;
        if ((character == '}' || character == ']') && --depth == 0) {
            break;
        }
        startsMember = depth == 1 && (opens || character == ',');
    }
    return from;
}

} // namespace

Json parseJson(std::string_view text) {
    // Copying and printing a value recurse.
    static constexpr int deepest = 64;
    const auto limitDepth = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
        if (depth > deepest) {
            throw Error(fmt::format("it nests deeper than {} levels", deepest), 1);
        }
        return true;
    };
    try {
        return Json::parse(text, limitDepth);
    } catch (const Json::parse_error& error) {
        if (error.byte > text.size()) {
            throw Error("it breaks off before its end, as after a copy or a download that did not finish",
                        lineAtOffset(text, text.find_last_not_of(" \t\r\n")));
        }
        // The library goes on to quote all of the token, which may be a whole module.
        std::string_view reason = error.what();
        reason = reason.substr(0, reason.find("; last read"));
        throw Error(std::string(reason.substr(reason.find(": ") + 2)), lineAtOffset(text, error.byte - 1));
    } catch (const Json::out_of_range&) {
        throw Error("one of its numbers is too large", 1);
    }
}

JsonField::JsonField(const Json& value, const JsonField& parent, std::string key, std::size_t index)
    : value_(&value), text_(parent.text_), path_(parent.path_) {
    path_.push_back({std::move(key), index});
}

JsonField JsonField::operator[](const std::string& key) const {
    if (!value_->is_object()) {
        throw fault("should be an object");
    }
    const auto found = value_->find(key);
    if (found == value_->end()) {
        throw JsonField(*value_, *this, key, 0).fault("is missing");
    }
    return {*found, *this, key, 0};
}

std::vector<JsonField> JsonField::items() const {
    if (!value_->is_array()) {
        throw fault("should be an array");
    }
    std::vector<JsonField> all;
    for (const Json& item : *value_) {
        all.push_back({item, *this, {}, all.size()});
    }
    return all;
}

std::string JsonField::text() const {
    return value_->is_string() ? value_->get<std::string>() : throw fault("should be a string");
}

bool JsonField::flag() const {
    return value_->is_boolean() ? value_->get<bool>() : throw fault("should be true or false");
}

double JsonField::number() const {
    return value_->is_number() ? value_->get<double>() : throw fault("should be a number");
}

std::uint32_t JsonField::count() const {
    if (!value_->is_number_unsigned() || value_->get<std::uint64_t>() > UINT32_MAX) {
        throw fault(fmt::format("should be a whole number from 0 to {}", UINT32_MAX));
    }
    return value_->get<std::uint32_t>();
}

std::uint32_t JsonField::line() const {
    std::size_t offset = 0;
    for (const Link& link : path_) {
        offset = offsetOfMember(text_, offset, link.key, link.index);
    }
    return lineAtOffset(text_, offset);
}

Error JsonField::fault(std::string_view clause) const {
    constexpr std::size_t longestClause = 300;
    std::string name;
    for (const Link& link : path_) {
        if (link.key.empty()) {
            name += fmt::format("[{}]", link.index);
        } else {
            name += (name.empty() ? "" : ".") + link.key;
        }
    }
    return Error(fmt::format("{} {}", name.empty() ? "it" : '\'' + name + '\'', clause.substr(0, longestClause)),
                 line());
}

} // namespace phiscope::app
