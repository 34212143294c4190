#pragma once

#include "core/text/styled_text.h"

#include <QWidget>

class QLabel;

namespace phiscope::views {

class Workspace;

/// Where the current step stands, and its sentence, whose names are links.
class StepSentence : public QWidget {
    Q_OBJECT

public:
    explicit StepSentence(Workspace& workspace, QWidget* parent = nullptr);

private:
    void showStep();
    QString toHtml(const text::StyledText& sentence);

    Workspace& workspace_;
    QLabel* position_;
    QLabel* sentence_;
    /// A link's address is its index here.
    std::vector<text::Ref> links_;
};

} // namespace phiscope::views
