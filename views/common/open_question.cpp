#include "views/common/open_question.h"

#include "views/common/workspace.h"

#include <utility>

namespace phiscope::views {

OpenQuestion& OpenQuestion::of(Workspace& workspace) {
    auto* question = workspace.findChild<OpenQuestion*>();
    return question != nullptr ? *question : *new OpenQuestion(&workspace);
}

void OpenQuestion::setPredicted(report::Question::Kind kind, const drawing::AskedEdge& subject) {
    if (kind_ != kind || subject_ != subject) {
        kind_ = kind;
        subject_ = subject;
        emit changed();
    }
}

void OpenQuestion::clearPredicted() {
    kind_.reset();
    if (std::exchange(subject_, std::nullopt)) {
        emit changed();
    }
}

void OpenQuestion::setOpenInLesson(bool isOpen) {
    if (std::exchange(isOpenInLesson_, isOpen) != isOpen) {
        emit changed();
    }
}

} // namespace phiscope::views
