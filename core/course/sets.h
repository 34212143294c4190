#pragma once

#include <algorithm>
#include <iterator>
#include <vector>

// Sets as sorted vectors.

namespace phiscope::course {

template <typename Member>
bool has(const std::vector<Member>& set, Member member) {
    return std::ranges::binary_search(set, member);
}

/// Whether it was new.
template <typename Member>
bool addTo(std::vector<Member>& set, Member member) {
    const auto place = std::ranges::lower_bound(set, member);
    if (place != set.end() && *place == member) {
        return false;
    }
    set.insert(place, member);
    return true;
}

template <typename Member>
void removeFrom(std::vector<Member>& set, Member member) {
    const auto place = std::ranges::lower_bound(set, member);
    if (place != set.end() && *place == member) {
        set.erase(place);
    }
}

template <typename Member>
std::vector<Member> unionOf(const std::vector<Member>& first, const std::vector<Member>& second) {
    std::vector<Member> both;
    std::ranges::set_union(first, second, std::back_inserter(both));
    return both;
}

template <typename Member>
std::vector<Member> without(const std::vector<Member>& set, const std::vector<Member>& others) {
    std::vector<Member> rest;
    std::ranges::set_difference(set, others, std::back_inserter(rest));
    return rest;
}

} // namespace phiscope::course
