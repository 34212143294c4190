#include "core/blame/examine.h"

#include <cmath>

namespace phiscope::blame {

void Suspects::add(const Judgement& judgement, const Finding& setting) {
    std::set<Deed> charged;
    for (const Charge& charge : judgement.charges) {
        Record& record = records_[charge.deed];
        record.weight += charge.weight;
        ++record.charged;
        charged.insert(charge.deed);
        if (charge.weight > record.heaviest.weight) {
            record.heaviest = charge;
            Finding& finding = record.heaviest.finding;
            finding.symptom = setting.symptom;
            finding.inputs = setting.inputs;
            finding.invocation = setting.invocation;
            finding.isFromDevice = setting.isFromDevice;
        }
    }
    for (const Deed& deed : judgement.cleared) {
        records_[deed].cleared += charged.contains(deed) ? 0 : 1;
    }
}

void Suspects::addUnlocated(const Finding& setting) {
    if (!unlocated_) {
        unlocated_ = setting;
    }
}

std::vector<std::pair<double, const Charge*>> Suspects::ranking() const {
    std::vector<std::pair<double, const Charge*>> ranked;
    for (const auto& [deed, record] : records_) {
        if (record.charged == 0) {
            continue;
        }
        // A faulty instruction is right whenever the fault makes no difference, so being cleared only counts for part.
        const double share = static_cast<double>(record.charged) / static_cast<double>(record.charged + record.cleared);
        const double score = record.weight * std::sqrt(share);
        if (ranked.empty() || ranked.back().second->deed.first != deed.first) {
            ranked.emplace_back(0, &record.heaviest);
        }
        ranked.back().first += score;
        if (record.heaviest.weight > ranked.back().second->weight) {
            ranked.back().second = &record.heaviest;
        }
    }
    std::ranges::stable_sort(ranked, std::greater(), &decltype(ranked)::value_type::first);
    return ranked;
}

bool Suspects::isSettled() const {
    const auto ranked = ranking();
    return !ranked.empty() && ranked[0].second->weight >= 1 &&
           (ranked.size() == 1 || ranked[0].first >= 2 * ranked[1].first);
}

Finding Suspects::conclude(const spirv::Module& reference, const spirv::Module& guilty) const {
    constexpr std::size_t mostSuspects = 3;
    const auto ranked = ranking();
    if (ranked.empty()) {
        return unlocated_.value();
    }
    const Charge& first = *ranked.front().second;
    Finding finding = first.finding;
    for (const auto& [score, charge] : std::span(ranked).first(std::min(ranked.size(), mostSuspects))) {
        finding.suspects.push_back(siteOf(guilty, charge->deed.first));
    }
    if (first.counterpart) {
        finding.counterpart = siteOf(reference, first.counterpart);
    }
    return finding;
}

} // namespace phiscope::blame
