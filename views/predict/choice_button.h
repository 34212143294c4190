#pragma once

#include "core/text/styled_text.h"

#include <QPushButton>

class QLabel;

namespace phiscope::views {

/// A question's text for a label, with its names in the font of code. None of it is taken for markup.
QString questionHtml(const text::StyledText& text);

/// One choice of a question. Unlike a plain button's, its text wraps.
class ChoiceButton : public QPushButton {
    Q_OBJECT

public:
    enum class Mark : std::uint8_t { None, Right, Wrong };

    /// One that `isTicked` has a box, and stays down.
    ChoiceButton(const text::StyledText& text, bool isTicked, QWidget* parent = nullptr);

    void setMark(Mark mark);

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

private:
    void showMark();

    QLabel* sign_;
    Mark mark_ = Mark::None;
};

} // namespace phiscope::views
