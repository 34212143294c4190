#include "core/course/telling.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <utility>

namespace phiscope::course {
namespace {

constexpr std::size_t mostOptions = 8;

/// A later frame of the same time takes the earlier one's place.
void addFrame(Film& film, Frame frame) {
    if (!film.empty() && film.back().from == frame.from) {
        film.pop_back();
    }
    film.push_back(std::move(frame));
}

} // namespace

std::string setOf(const std::vector<std::string>& members, std::size_t count) {
    if (count == 0) {
        return "∅";
    }
    const std::string more = count > members.size() ? fmt::format(", +{}", count - members.size()) : "";
    return fmt::format("{{{}{}}}", fmt::join(members, ", "), more);
}

std::string counted(std::size_t count, std::string_view noun, std::string_view plural) {
    if (count == 1) {
        return fmt::format("1 {}", noun);
    }
    return plural.empty() ? fmt::format("{} {}s", count, noun) : fmt::format("{} {}", count, plural);
}

Telling::Telling(Study& study, trace::Recorder* recorder)
    : program_(study.program), study_(&study), recorder_(recorder) {
    startFromHere();
}

Time Telling::now() const {
    return isHeard() ? static_cast<Time>(study_->foci.size()) : 0;
}

void Telling::startFromHere() {
    if (!isHeard()) {
        return;
    }
    study_->blocks.assign(program_.blocks.size(), {});
    study_->statements.assign(program_.statements.size(), {});
    for (StatementId id(0); id.index < program_.statements.size(); ++id.index) {
        if (!program_[id].isRemoved) {
            study_->statements[id.index].push_back({.text = printStatement(program_, id)});
        }
    }
}

void Telling::say(trace::Words sentence, const Focus& focus, trace::Weight weight) {
    if (now() >= mostSteps) {
        throw Error(fmt::format("it has taken {} steps, which is the limit for one function", mostSteps));
    }
    record(std::move(sentence), focus, weight);
}

void Telling::refuse(const std::string& reason) {
    study_->refusal = reason;
    record({fmt::format("The algorithm stops here: {}.", reason)}, {}, trace::Weight::Decision);
}

void Telling::record(trace::Words sentence, const Focus& focus, trace::Weight weight) {
    if (!isHeard()) {
        return;
    }
    study_->foci.push_back(focus);
    study_->blocks.resize(program_.blocks.size(), {.madeAt = now()});
    study_->statements.resize(program_.statements.size());
    if (recorder_ == nullptr) {
        return;
    }
    trace::Step about{.reason = static_cast<std::uint8_t>(std::exchange(startsScene_, false))};
    const BlockId block = focus.statement ? program_[focus.statement].block : focus.block;
    if (focus.statement && program_[focus.statement].origin) {
        about.instruction = program_[focus.statement].origin;
    } else if (block && !program_[block].covers.empty()) {
        about.instruction = (*program_.module)[program_[block].covers.front()].first;
    }
    recorder_->narrate(std::move(sentence), weight, about);
}

void Telling::show(StatementId changed) {
    if (isHeard()) {
        const Statement& statement = program_[changed];
        study_->statements.resize(program_.statements.size());
        addFrame(study_->statements[changed.index],
                 {now() + 1, printStatement(program_, changed), statement.isRemoved, statement.isWrong});
    }
}

void Telling::note(Film& film, std::string_view heading, const std::string& text) const {
    Frame frame{.from = now() + 1};
    if (!text.empty()) {
        frame.text.add(heading, text::Style::Enumerant).add(" " + text, text::Style::Comment);
    }
    addFrame(film, std::move(frame));
}

void Telling::noteAbove(BlockId block, std::string_view heading, const std::string& text) {
    if (isHeard()) {
        note(study_->blocks[block.index].above, heading, text);
    }
}

void Telling::noteBelow(BlockId block, std::string_view heading, const std::string& text) {
    if (isHeard()) {
        note(study_->blocks[block.index].below, heading, text);
    }
}

void Telling::newScene() {
    startsScene_ = true;
}

Web* Telling::beginWeb() {
    return isHeard() ? &study_->webs.emplace_back(Web{.from = now() + 1}) : nullptr;
}

bool Telling::asks() const {
    return isHeard() && recorder_ == nullptr && program_.blocks.size() <= mostBlocksAsked;
}

void Telling::ask(Exercise exercise) {
    std::vector<Exercise::Option>& options = exercise.options;
    const auto right = static_cast<std::size_t>(std::ranges::count(options, true, &Exercise::Option::isRight));
    if (!asks() || right == 0 || right == options.size() || right >= mostOptions) {
        return;
    }
    std::size_t roomForWrong = mostOptions - right;
    std::vector<Exercise::Option> kept;
    for (Exercise::Option& option : options) {
        if (option.isRight || roomForWrong > 0) {
            roomForWrong -= option.isRight ? 0 : 1;
            kept.push_back(std::move(option));
        }
    }
    options = std::move(kept);
    exercise.askedAt = now();
    study_->exercises.push_back(std::move(exercise));
}

trace::Word Telling::word(NameId name) const {
    return trace::Code{program_[name].text};
}

trace::Word Telling::word(BlockId block) const {
    return trace::Code{program_[block].name};
}

trace::Word Telling::word(StatementId statement) const {
    return trace::Code{isHeard() ? printStatement(program_, statement).text() : std::string()};
}

std::string Telling::setText(std::span<const NameId> names) const {
    std::vector<std::string> members;
    for (const NameId name : names.first(std::min(names.size(), mostMembersNamed))) {
        members.push_back(program_[name].text);
    }
    return setOf(members, names.size());
}

std::string Telling::setText(std::span<const BlockId> blocks) const {
    std::vector<std::string> members;
    for (const BlockId block : blocks.first(std::min(blocks.size(), mostMembersNamed))) {
        members.push_back(program_[block].name);
    }
    return setOf(members, blocks.size());
}

Exercise::Option Telling::optionFor(BlockId block, bool isRight, trace::Words why) const {
    return {program_[block].name, isRight, std::move(why), (*program_.module)[program_[block].covers.front()].first};
}

Table::Table(const Telling& telling, std::string title, std::vector<std::string> columns) {
    if (telling.recorder_ != nullptr) {
        writer_.emplace(*telling.recorder_, std::move(title), std::move(columns));
    }
}

void Table::set(trace::StateWriter::Key key, std::initializer_list<trace::Word> cells) {
    if (writer_) {
        writer_->set(key, cells);
    }
}

void Table::erase(trace::StateWriter::Key key) {
    if (writer_) {
        writer_->erase(key);
    }
}

} // namespace phiscope::course
