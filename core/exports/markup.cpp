#include "core/exports/markup.h"

#include <fmt/format.h>

namespace phiscope::exports {

Markup::Attribute::Attribute(std::string_view key, double number) : name(key), value(fmt::format("{:.8g}", number)) {}

Markup& Markup::open(std::string_view tag, Attributes attributes) {
    written_ += fmt::format("<{}", tag);
    for (const Attribute& attribute : attributes) {
        if (!attribute.value.empty()) {
            written_ += fmt::format(" {}=\"", attribute.name);
            text(attribute.value).written_ += '"';
        }
    }
    written_ += '>';
    open_.push_back(tag);
    return *this;
}

Markup& Markup::close() {
    // A line for each group, so that two exports can be compared.
    written_ += fmt::format("</{}>{}", open_.back(), open_.back() == "g" ? "\n" : "");
    open_.pop_back();
    return *this;
}

Markup& Markup::text(std::string_view content) {
    for (const char character : content) {
        const bool isControl = static_cast<unsigned char>(character) < ' ' && character != '\n' && character != '\t';
        if (character == '<' || character == '>' || character == '&' || character == '"') {
            written_ += fmt::format("&#{};", static_cast<int>(character));
        } else if (isControl) {
            // XML has no way to write one.
            written_ += "\uFFFD";
        } else {
            written_ += character;
        }
    }
    return *this;
}

Markup& Markup::element(std::string_view tag, Attributes attributes, std::string_view content) {
    return open(tag, attributes).text(content).close();
}

Markup& Markup::add(const Markup& other) {
    written_ += other.written_;
    return *this;
}

std::string fillTemplate(std::string_view pattern, const std::map<std::string_view, std::string_view>& parts) {
    std::string filled;
    for (std::size_t start = pattern.find("{{"); start != std::string_view::npos; start = pattern.find("{{")) {
        const std::size_t end = pattern.find("}}", start);
        filled.append(pattern.substr(0, start)).append(parts.at(pattern.substr(start + 2, end - start - 2)));
        pattern.remove_prefix(end + 2);
    }
    return filled.append(pattern);
}

} // namespace phiscope::exports
