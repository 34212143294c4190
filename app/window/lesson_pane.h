#pragma once

#include "app/document/file_watch.h"
#include "app/document/lesson.h"

#include <QWidget>

class QLabel;
class QPushButton;
class QTextBrowser;

namespace phiscope::app {

class Document;
class Pane;
class Panes;

/// Shows a lesson a page at a time, and sets the other panes as each page directs. With none, it lists the course.
class LessonPane : public QWidget {
    Q_OBJECT

public:
    LessonPane(Document& document, const Panes& panes, QWidget* parent = nullptr);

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

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void reload();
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
    QLabel* title_;
    QTextBrowser* text_;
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
