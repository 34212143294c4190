#pragma once

#include "core/quiz/problem.h"

#include <deque>

namespace phiscope::quiz {

/// Which question a student has met. The same three name the same question whenever it comes up again.
struct Heading {
    /// The lesson, or the shader that is predicted.
    std::string topic;
    /// Where it stands there.
    std::string place;
    std::string prompt;

    bool operator==(const Heading&) const = default;
};

/// What a student did about one question.
struct Record {
    struct Try {
        Answer answer;
        std::string spelt;
        bool isRight = false;
    };

    Heading heading;
    std::vector<Try> tries;
    /// The student asked to see the answer.
    bool wasShown = false;

    bool isSolved() const { return !tries.empty() && tries.back().isRight; }
    bool isSettled() const { return wasShown || isSolved(); }
    bool isRightAtFirstTry() const { return !tries.empty() && tries.front().isRight; }
};

struct Score {
    std::size_t rightAtFirstTry = 0;
    std::size_t tried = 0;
};

/// A student's answers, to hand in.
class Results {
public:
    /// Lists a question, so that it shows even if it is never answered.
    const Record& meet(const Heading& heading) { return recordOf(heading); }
    /// A question that is settled stays as it was, so doing it again cannot better the result.
    void addTry(const Heading& heading, Record::Try attempt);
    void showAnswer(const Heading& heading);
    /// For a lesson that is read anew, and may have lost questions.
    void forgetUntried(std::string_view topic);

    Score score(std::string_view topic) const;
    bool hasTries() const;
    /// Plain text. It leaves out the topics of which nothing was tried, and a name that is empty.
    std::string report(std::string_view student, std::string_view date) const;

private:
    Record& recordOf(const Heading& heading);

    std::deque<Record> records_;
};

} // namespace phiscope::quiz
