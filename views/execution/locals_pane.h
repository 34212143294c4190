#pragma once

#include "views/execution/line_stepper.h"

#include <QWidget>

class QLabel;
class QLineEdit;

namespace phiscope::views {

/// Steps through the picked invocation as its programmer would: by line, with calls, variables and breakpoints.
class LocalsPane : public QWidget {
    Q_OBJECT

public:
    explicit LocalsPane(Execution& execution, QWidget* parent = nullptr);

    LineStepper& stepper() const { return *stepper_; }

private:
    void showState();

    LineStepper* stepper_;
    QLabel* position_;
    QLabel* problem_;
    QLineEdit* breakpoint_;
};

} // namespace phiscope::views
