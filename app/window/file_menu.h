#pragma once

#include <QMenu>

namespace phiscope::app {

class Document;

/// New files, opening, the recent files and the examples.
class FileMenu : public QMenu {
    Q_OBJECT

public:
    FileMenu(Document& document, QMenu* exports, QWidget* window);

    /// Puts a file first among the recent ones.
    void remember(const QString& path);
    /// Asks where, writes assembly there and opens it.
    void saveRepaired(const QByteArray& assembly);

private:
    void openStarter(const QString& name);
    void chooseFile();
    void openClipboard();
    void chooseCompileOptions();

    void listRecentFiles();

    Document& document_;
    QMenu* recent_;
    QMenu* examples_;
    QMenu* export_;
};

} // namespace phiscope::app
