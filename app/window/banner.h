#pragma once

#include <QFrame>

class QLabel;
class QToolButton;

namespace phiscope::app {

/// A message across the window, which stays until it is dismissed or no longer holds.
class Banner : public QFrame {
    Q_OBJECT

public:
    enum class Kind : std::uint8_t { Error, Warning };

    explicit Banner(QWidget* parent = nullptr);

    /// With `hasPlace`, it offers to show where. An empty message takes it away.
    void say(const QString& message, Kind kind = Kind::Error, bool hasPlace = false);
    const QString& message() const { return message_; }

signals:
    void messageChanged();
    void placeWanted();

protected:
    bool eventFilter(QObject* label, QEvent* event) override;

private:
    void fitMessage();

    QString message_;
    QLabel* label_;
    QToolButton* show_;
};

} // namespace phiscope::app
