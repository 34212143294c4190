#pragma once

#include <QStatusBar>
#include <QTimer>

class QLabel;
class QMenu;
class QProgressBar;
class QToolButton;

namespace phiscope::app {

class Document;

/// The step's sentence, the progress of long work, the module's validity and the device.
class StatusBar : public QStatusBar {
    Q_OBJECT

public:
    explicit StatusBar(Document& document, QWidget* parent = nullptr);

    /// The environments that a module can be judged in.
    QMenu* environmentMenu() const { return environments_; }
    void showDevice(const QString& name);
    /// Says for a few seconds why a command did nothing.
    void remark(const QString& text);

private:
    void listEnvironments();
    void showProgress(const QString& activity, int done, int total);
    void showValidity();

    Document& document_;
    QWidget* progress_;
    QLabel* activity_;
    QProgressBar* bar_;
    QToolButton* validity_;
    QMenu* environments_;
    QLabel* device_;
    QLabel* remark_;
    QTimer remarkTimer_;
};

} // namespace phiscope::app
