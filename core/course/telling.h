#pragma once

#include "core/course/study.h"
#include "core/trace/state_writer.h"

namespace phiscope::course {

/// What an algorithm works with: the program to change, and the means to say what it does.
class Telling {
public:
    /// One that tells nothing, for work that only prepares another algorithm's.
    explicit Telling(Program& program) : program_(program) {}
    /// Tells of `study.program`. The recorder may be null.
    Telling(Study& study, trace::Recorder* recorder);

    Program& program() const { return program_; }
    bool isHeard() const { return study_ != nullptr; }
    Time now() const;

    /// Makes a step of all that was shown since the last. Throws Error past the limit on steps.
    void say(trace::Words sentence, const Focus& focus = {}, trace::Weight weight = trace::Weight::Decision);
    /// The last step, which is past any limit.
    void refuse(const std::string& reason);

    // Each takes effect with the next step.
    void show(StatementId changed);
    void noteAbove(BlockId block, std::string_view heading, const std::string& text);
    void noteBelow(BlockId block, std::string_view heading, const std::string& text);
    /// Has the picture laid out anew, with no room for what is gone.
    void newScene();
    /// Has the picture start from the program as it is now. Only before the first step.
    void startFromHere();
    /// Null if nobody hears.
    Web* beginWeb();

    /// Whether questions are wanted, which are dear to make.
    bool asks() const;
    /// For the next step to answer. One with too many options loses wrong ones, and one with no choice is dropped.
    void ask(Exercise exercise);

    trace::Word word(NameId name) const;
    trace::Word word(BlockId block) const;
    trace::Word word(StatementId statement) const;
    /// `{a, b}` or `∅`, cut short if it is long.
    std::string setText(std::span<const NameId> names) const;
    std::string setText(std::span<const BlockId> blocks) const;
    Exercise::Option optionFor(BlockId block, bool isRight, trace::Words why) const;

private:
    friend class Table;

    void note(Film& film, std::string_view heading, const std::string& text) const;
    void record(trace::Words sentence, const Focus& focus, trace::Weight weight);

    Program& program_;
    Study* study_ = nullptr;
    trace::Recorder* recorder_ = nullptr;
    bool startsScene_ = false;
};

/// State that the steps show for as long as it lives.
class Table {
public:
    Table(const Telling& telling, std::string title, std::vector<std::string> columns);

    void set(trace::StateWriter::Key key, std::initializer_list<trace::Word> cells);
    void erase(trace::StateWriter::Key key);

private:
    std::optional<trace::StateWriter> writer_;
};

/// `{a, b, +3}`, from the first of `count` members.
std::string setOf(const std::vector<std::string>& members, std::size_t count);
constexpr std::size_t mostMembersNamed = 12;

/// `1 phi`, `2 phis`.
std::string counted(std::size_t count, std::string_view noun, std::string_view plural = {});

} // namespace phiscope::course
