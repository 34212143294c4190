#pragma once

#include "app/document/exports.h"
#include "app/window/view_pictures.h"
#include "core/exports/worksheet.h"
#include "views/common/latest_job.h"

#include <QMenu>

#include <list>

namespace phiscope::app {

class Document;
class Panes;

class ExportMenu : public QMenu {
    Q_OBJECT

public:
    ExportMenu(Document& document, Panes& panes, QWidget* window);

    // What the commands do once they have a path. Each needs a translation, and ends with `exported`.
    void exportDump(DumpFormat format, const QString& path, report::DumpViews views = {});
    /// Of the lesson that is open.
    void exportLesson(exports::Sheet sheet, const QString& path);
    void exportSpirv(const QString& path);
    void exportPictures(const PictureOrder& order, const QString& path);

signals:
    /// `error` is why it failed, or nothing.
    void exported(const QString& path, const QString& error);
    void remarked(const QString& message);

private:
    QAction* addDump(QMenu& menu, const QString& name, const QString& text, const QKeySequence& key, DumpFormat format,
                     report::DumpViews views = {});
    void addLessonSheets();
    void choosePictures(bool ofRun);
    void copyPicture(QWidget* view);
    void start(const QString& path, Content content);

    Document& document_;
    Panes& panes_;
    QWidget* window_;
    /// One for each export under way, since none may cancel another.
    std::list<views::LatestJob> exporting_;
};

} // namespace phiscope::app
