#pragma once

#include "app/document/lesson.h"

#include <QScrollArea>

class QBoxLayout;

namespace phiscope::views {
class Gradebook;
}

namespace phiscope::app {

class LessonProse;

/// One page of a lesson: its text, with each question where it was written.
class LessonPage : public QScrollArea {
    Q_OBJECT

public:
    LessonPage(const views::Workspace& workspace, views::Gradebook& gradebook, QWidget* parent = nullptr);

    void showPage(const Lesson& lesson, std::size_t page);
    /// Markdown that is no lesson's.
    void showText(const QString& markdown);
    bool hasOpenQuestion() const;

signals:
    void linkClicked(const QUrl& link);
    void questionSettled();

private:
    void clear();

    const views::Workspace& workspace_;
    views::Gradebook& gradebook_;
    QBoxLayout* column_;
    /// The text that a page starts with.
    LessonProse* opening_;
    /// The questions, and the text after each.
    std::vector<QWidget*> rest_;
};

} // namespace phiscope::app
