#pragma once

#include "core/base/diagnostic.h"

#include <nlohmann/json.hpp>

#include <functional>

namespace phiscope::app {

using Json = nlohmann::ordered_json;

/// Throws Error with the line, and with a few words of what is wrong there.
Json parseJson(std::string_view text);

/// A value of a JSON file that knows where it lies, so that each Error which it throws names its key and its line.
/// The value and the file's text must outlive it.
class JsonField {
public:
    JsonField(const Json& root, std::string_view text) : value_(&root), text_(text) {}

    bool isNull() const { return value_->is_null(); }
    bool has(const std::string& key) const { return value_->contains(key); }
    JsonField operator[](const std::string& key) const;
    std::vector<JsonField> items() const;

    /// As JSON again, for a reader of its own.
    std::string written() const { return value_->dump(); }
    std::string text() const;
    bool flag() const;
    double number() const;
    std::uint32_t count() const;

    /// As an array of `read` of each item.
    template <typename Read>
    auto each(const Read& read) const {
        std::vector<std::invoke_result_t<Read, const JsonField&>> all;
        for (const JsonField& item : items()) {
            all.push_back(std::invoke(read, item));
        }
        return all;
    }

    /// Returns what `work` does. What it throws becomes a fault of this value.
    template <typename Work>
    auto blaming(const Work& work) const {
        try {
            return work();
        } catch (const std::runtime_error& error) {
            throw fault(std::string("cannot be used: ") + error.what());
        }
    }

    /// `'notes[2].text' CLAUSE`
    Error fault(std::string_view clause) const;

private:
    JsonField(const Json& value, const JsonField& parent, std::string key, std::size_t index);

    /// A key of an object, or with none an index of an array.
    struct Link {
        std::string key;
        std::size_t index = 0;
    };

    std::uint32_t line() const;

    const Json* value_;
    std::string_view text_;
    std::vector<Link> path_;
};

} // namespace phiscope::app
