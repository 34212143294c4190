#pragma once

#include <QWidget>

namespace phiscope::app {

/// The ways into the program, which the first start offers under the picture.
class WelcomePane : public QWidget {
    Q_OBJECT

public:
    explicit WelcomePane(QWidget* parent = nullptr);

signals:
    /// By the name of one of the window's commands.
    void commandWanted(const QString& name);

private:
    QWidget* makeWayIn(const QString& command, const QString& title, const QString& help);
};

} // namespace phiscope::app
