#pragma once

#include "core/text/styled_text.h"

#include <QWidget>

class QLabel;
class QLineEdit;

namespace phiscope::views {

class LineView;
class MachineBuilds;
class WhyModel;
class Workspace;

/// "Why is this here?", under a box that names what is asked about and takes another name.
class WhyView : public QWidget {
    Q_OBJECT

public:
    explicit WhyView(Workspace& workspace, QWidget* parent = nullptr);

    /// With nothing to ask about, it waits for a name.
    void ask(const text::Ref& subject);
    /// Lets the chain go on to the chip's instructions.
    void reachTo(MachineBuilds& builds);

private:
    void askTyped();

    Workspace& workspace_;
    WhyModel* model_;
    LineView* lines_;
    QLineEdit* name_;
    QLabel* fault_;
};

} // namespace phiscope::views
