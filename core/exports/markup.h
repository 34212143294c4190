#pragma once

#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace phiscope::exports {

/// Writes XML or HTML. Whatever it is given as text or as a value stays text.
class Markup {
public:
    struct Attribute {
        Attribute(std::string_view key, std::string_view text) : name(key), value(text) {}
        Attribute(std::string_view key, double number);
        Attribute(std::string_view key, int number) : name(key), value(std::to_string(number)) {}

        std::string_view name;
        /// An empty one leaves the attribute out.
        std::string value;
    };
    using Attributes = std::initializer_list<Attribute>;

    Markup& open(std::string_view tag, Attributes attributes = {});
    Markup& close();
    Markup& text(std::string_view content);
    Markup& element(std::string_view tag, Attributes attributes, std::string_view content = {});
    Markup& add(const Markup& other);

    const std::string& written() const { return written_; }

private:
    std::string written_;
    std::vector<std::string_view> open_;
};

/// Puts each part where the template has its `{{name}}`. What a part holds is not looked at.
std::string fillTemplate(std::string_view pattern, const std::map<std::string_view, std::string_view>& parts);

} // namespace phiscope::exports
