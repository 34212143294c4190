#pragma once

#include "app/document/exports.h"
#include "views/common/latest_job.h"

#include <QMenu>

#include <list>

class QToolBar;

namespace phiscope::app {

class Document;

/// Opening, the recent files, the examples and exporting.
class FileMenu : public QMenu {
    Q_OBJECT

public:
    FileMenu(Document& document, QWidget* window);

    void addButtonsTo(QToolBar& bar) const;
    /// What the Export commands do once they have a path. It ends with `exported`.
    void exportAs(ExportKind kind, const QString& path);
    /// Asks where, writes assembly there and opens it.
    void saveRepaired(const QByteArray& assembly);

signals:
    /// With why it failed, or with nothing.
    void exported(const QString& error);

private:
    void chooseFile();
    void openClipboard();
    void chooseCompileOptions();
    void chooseExport(ExportKind kind);
    void remember();
    void listRecentFiles();

    Document& document_;
    QMenu* recent_;
    QMenu* examples_;
    QMenu* export_;
    /// One for each export under way, since none may cancel another.
    std::list<views::LatestJob> exporting_;
};

} // namespace phiscope::app
