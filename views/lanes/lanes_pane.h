#pragma once

#include <QWidget>

class QComboBox;
class QLabel;

namespace phiscope::views {

class Execution;
class LanesView;

/// The lanes view, with the size of the wave and a sentence on the lane that the cursor is at.
class LanesPane : public QWidget {
    Q_OBJECT

public:
    explicit LanesPane(Execution& execution, QWidget* parent = nullptr);

private:
    void showSize();
    void showCursor();

    Execution& execution_;
    LanesView* view_;
    QComboBox* size_;
    QLabel* sentence_;
    QLabel* share_;
};

} // namespace phiscope::views
