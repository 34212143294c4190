#include "core/exports/page/encoding.h"

#include <algorithm>
#include <utility>

namespace phiscope::exports::page {

std::string spell(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::uint32_t Pool::add(const Json& value) {
    const auto [known, isNew] = numbers_.try_emplace(spell(value), numbers_.size());
    if (isNew) {
        spelled_.append(spelled_.empty() ? "" : ",").append(known->first);
    }
    return known->second;
}

void Timeline::set(trace::StepId step, std::int64_t value) {
    if (!changes_.empty() && changes_.back().first == step) {
        changes_.pop_back();
    }
    if (value != (changes_.empty() ? absent : changes_.back().second)) {
        changes_.emplace_back(step, value);
    }
}

Json Timeline::json(trace::StepId first) const {
    if (changes_.empty()) {
        return absent;
    }
    if (changes_.size() == 1 && changes_.front().first <= first) {
        return changes_.front().second;
    }
    Json changes = Json::array();
    for (const auto& [step, value] : changes_) {
        changes.push_back(numberOf(step));
        changes.push_back(value);
    }
    return changes;
}

Records::Records(std::initializer_list<std::string_view> fields) {
    for (const std::string_view field : fields) {
        fields_.emplace_back(field, Json::array_t());
    }
}

void Records::add(std::initializer_list<Json> values) {
    std::size_t field = 0;
    for (const Json& value : values) {
        fields_.at(field++).second.push_back(value);
    }
}

Json Records::json() const {
    Json all = Json::object();
    for (const auto& [name, values] : fields_) {
        if (!std::ranges::all_of(values, &Json::is_number_integer)) {
            all[std::string(name)] = values;
            continue;
        }
        Json differences = Json::array();
        std::int64_t last = 0;
        for (const Json& value : values) {
            const auto number = value.get<std::int64_t>();
            differences.push_back(number - std::exchange(last, number));
        }
        all[std::string(name)]["differences"] = std::move(differences);
    }
    return all;
}

} // namespace phiscope::exports::page
