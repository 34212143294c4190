#include "core/quiz/results.h"

#include <algorithm>
#include <fmt/format.h>

namespace phiscope::quiz {
namespace {

std::string outcomeOf(const Record& record) {
    if (record.isRightAtFirstTry()) {
        return "right at the first try";
    }
    if (record.isSolved()) {
        return fmt::format("right at try {}", record.tries.size());
    }
    if (record.wasShown) {
        return "asked for the answer";
    }
    return record.tries.empty() ? "not answered" : "not solved";
}

std::string entryFor(const Record& record) {
    std::string entry = fmt::format("\n{}: {}\n", record.heading.place, record.heading.prompt);
    std::size_t number = 0;
    for (const Record::Try& attempt : record.tries) {
        entry += fmt::format("  try {}: {} ({})\n", ++number, attempt.spelt, attempt.isRight ? "right" : "wrong");
    }
    return entry + fmt::format("  result: {}\n", outcomeOf(record));
}

} // namespace

Record& Results::recordOf(const Heading& heading) {
    const auto known = std::ranges::find(records_, heading, &Record::heading);
    return known != records_.end() ? *known : records_.emplace_back(Record{heading});
}

void Results::addTry(const Heading& heading, Record::Try attempt) {
    if (Record& record = recordOf(heading); !record.isSettled()) {
        record.tries.push_back(std::move(attempt));
    }
}

void Results::showAnswer(const Heading& heading) {
    Record& record = recordOf(heading);
    record.wasShown = !record.isSolved();
}

void Results::forgetUntried(std::string_view topic) {
    std::erase_if(records_,
                  [&](const Record& record) { return record.heading.topic == topic && record.tries.empty(); });
}

Score Results::score(std::string_view topic) const {
    Score score;
    for (const Record& record : records_) {
        if (record.heading.topic == topic && !record.tries.empty()) {
            ++score.tried;
            score.rightAtFirstTry += record.isRightAtFirstTry() ? 1 : 0;
        }
    }
    return score;
}

bool Results::hasTries() const {
    return std::ranges::any_of(records_, [](const Record& record) { return !record.tries.empty(); });
}

std::string Results::report(std::string_view student, std::string_view date) const {
    std::string text = "phiscope results\n";
    text += student.empty() ? "" : fmt::format("Name: {}\n", student);
    text += fmt::format("Date: {}\n", date);
    std::vector<std::string_view> topics;
    for (const Record& record : records_) {
        if (!record.tries.empty() && std::ranges::count(topics, record.heading.topic) == 0) {
            topics.emplace_back(record.heading.topic);
        }
    }
    for (const std::string_view topic : topics) {
        std::string entries;
        std::size_t count = 0;
        std::size_t solved = 0;
        for (const Record& record : records_) {
            if (record.heading.topic == topic) {
                entries += entryFor(record);
                ++count;
                solved += record.isSolved() ? 1 : 0;
            }
        }
        text += fmt::format("\n== {} ==\nRight at the first try: {} of {}\nRight in the end: {} of {}\n{}", topic,
                            score(topic).rightAtFirstTry, count, solved, count, entries);
    }
    return text;
}

} // namespace phiscope::quiz
