#pragma once

#include "core/drawing/lighting.h"
#include "core/quiz/question.h"

#include <QObject>

#include <optional>

namespace phiscope::views {

class Workspace;

/// The questions that wait for the student's answer, which the views must not give away.
class OpenQuestion : public QObject {
    Q_OBJECT

public:
    /// It belongs to the workspace, since the panes tell it of their hiding as they go.
    static OpenQuestion& of(Workspace& workspace);

    /// Of Predict's question, if one is open.
    const std::optional<drawing::AskedEdge>& subject() const { return subject_; }
    std::optional<report::Question::Kind> kind() const { return kind_; }
    void setPredicted(report::Question::Kind kind, const drawing::AskedEdge& subject);
    void clearPredicted();
    /// Whether the page of a lesson has a question that is not settled.
    void setOpenInLesson(bool isOpen);

    /// While any is open, no view tells of a step after the current one.
    bool isOpen() const { return subject_ || isOpenInLesson_; }

signals:
    void changed();

private:
    explicit OpenQuestion(QObject* parent) : QObject(parent) {}

    std::optional<drawing::AskedEdge> subject_;
    std::optional<report::Question::Kind> kind_;
    bool isOpenInLesson_ = false;
};

} // namespace phiscope::views
