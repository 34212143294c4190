#pragma once

#include "core/base/diagnostic.h"

#include <QFrame>

class QLabel;
class QToolButton;

namespace phiscope::app {

/// A message across the window, which stays until it is dismissed or no longer holds. What went wrong with a command
/// covers the shader's own diagnostic, which comes and goes with each translation.
class Banner : public QFrame {
    Q_OBJECT

public:
    explicit Banner(QWidget* parent = nullptr);

    /// Tells what went wrong with a command. An empty message takes that away.
    void say(const QString& message);
    /// With `hasPlace`, it offers to show where. An empty message takes it away.
    void showDiagnostic(const QString& message, Severity severity = Severity::Error, bool hasPlace = false);
    /// Takes away the message that is shown.
    void dismiss();
    const QString& message() const { return trouble_.isEmpty() ? diagnostic_ : trouble_; }

signals:
    void messageChanged();
    void placeWanted();

protected:
    bool eventFilter(QObject* label, QEvent* event) override;

private:
    void refresh();
    void fitMessage();

    QString trouble_;
    QString diagnostic_;
    Severity severity_ = Severity::Error;
    bool hasPlace_ = false;
    QLabel* label_;
    QToolButton* show_;
};

} // namespace phiscope::app
