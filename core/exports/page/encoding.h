#pragma once

#include "core/base/ids.h"

#include <nlohmann/json.hpp>
#include <string>
#include <unordered_map>
#include <vector>

// The forms that keep a page's data small. resources/export/page/data.js reads them.

namespace phiscope::exports::page {

using Json = nlohmann::json;

/// Steps count from 1, and 0 is none.
inline std::uint32_t numberOf(trace::StepId step) {
    return step ? step.index + 1 : 0;
}

/// -1 for none.
inline std::int64_t indexOf(spirv::FunctionId function) {
    return function ? std::int64_t{function.index} : -1;
}

/// A module's names may be any bytes, and those that are not UTF-8 are replaced.
std::string spell(const Json& json);

/// Each different value once, under a number.
class Pool {
public:
    std::uint32_t add(const Json& value);
    /// As a JSON array.
    std::string spelled() const { return "[" + spelled_ + "]"; }

private:
    std::unordered_map<std::string, std::uint32_t> numbers_;
    std::string spelled_;
};

/// A number that changes with the steps, held as its changes.
class Timeline {
public:
    /// What it is before its first change.
    static constexpr std::int64_t absent = -1;

    /// Steps must come in order.
    void set(trace::StepId step, std::int64_t value);
    bool isEmpty() const { return changes_.empty(); }
    /// `[step, value, step, value, ...]`, or only the value if that holds from `first` on.
    Json json(trace::StepId first = trace::StepId(0)) const;

private:
    std::vector<std::pair<trace::StepId, std::int64_t>> changes_;
};

/// Records with the same fields, written a field at a time. A field of whole numbers is written as differences.
class Records {
public:
    Records(std::initializer_list<std::string_view> fields);

    /// A value for each field.
    void add(std::initializer_list<Json> values);
    Json json() const;

private:
    std::vector<std::pair<std::string_view, Json::array_t>> fields_;
};

} // namespace phiscope::exports::page
