#pragma once

#include <QWidget>

class QLabel;
class QProgressBar;

namespace phiscope::views {

/// What a long job is doing, how far it has come, and a button that stops it. It starts hidden.
class ProgressRow : public QWidget {
    Q_OBJECT

public:
    explicit ProgressRow(QAction* stop, QWidget* parent = nullptr);

    /// `activity` is a clause, and `share` runs from 0 to 1.
    void report(const QString& activity, double share);

private:
    QLabel* activity_;
    QProgressBar* bar_;
};

} // namespace phiscope::views
