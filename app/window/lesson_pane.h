#pragma once

#include "app/document/file_watch.h"
#include "app/document/lesson.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace phiscope::views {
class Gradebook;
class ScoreBar;
} // namespace phiscope::views

namespace phiscope::app {

class Document;
class LessonPage;
class Pane;
class Panes;

/// Shows a lesson a page at a time, and sets the other panes as each page directs. With none, it lists the course.
class LessonPane : public QWidget {
    Q_OBJECT

public:
    LessonPane(Document& document, const Panes& panes, views::Gradebook& gradebook, QWidget* parent = nullptr);

    void open(const QString& path);
    void turn(int pages);

    const Lesson& lesson() const { return lesson_; }
    std::size_t page() const { return page_; }
    /// Whether the page waits for its shader's translation.
    bool isWaiting() const { return isWaiting_; }
    /// Those that the page names.
    const std::vector<Pane*>& panesOfPage() const { return panesOfPage_; }

signals:
    /// A lesson cannot be read, or its directions cannot be followed.
    void troubled(const QString& message);
    void attentionWanted();
    /// Another is open, or none, or this one was read again.
    void lessonChanged();
    /// The views are as the page directs.
    void sceneSet();

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void take(Lesson lesson);
    void reload();
    void tellOfQuestions();
    /// The lesson of the course that follows this one, if any does.
    QString sequel() const;
    bool hasShaderOf(const Scene& scene) const;
    void followDocument();
    void showCourse();
    void showPage();
    void setScene();
    void follow(const Scene& scene);
    void report(const QString& path, const Error& error);

    Document& document_;
    const Panes& panes_;
    views::Gradebook& gradebook_;
    QLabel* title_;
    LessonPage* text_;
    views::ScoreBar* score_;
    QLabel* position_;
    QPushButton* back_;
    QPushButton* next_;
    Lesson lesson_;
    FileWatch watch_;
    std::vector<Pane*> panesOfPage_;
    std::size_t page_ = 0;
    bool isWaiting_ = false;
};

} // namespace phiscope::app
