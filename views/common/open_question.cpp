#include "views/common/open_question.h"

#include "views/common/workspace.h"

#include <utility>

namespace phiscope::views {

OpenQuestion& OpenQuestion::of(Workspace& workspace) {
    auto* question = workspace.findChild<OpenQuestion*>();
    return question != nullptr ? *question : *new OpenQuestion(&workspace);
}

void OpenQuestion::setSubject(const std::optional<drawing::AskedEdge>& subject) {
    if (std::exchange(subject_, subject) != subject) {
        emit changed();
    }
}

void OpenQuestion::setOpenInLesson(bool isOpen) {
    if (std::exchange(isOpenInLesson_, isOpen) != isOpen) {
        emit changed();
    }
}

} // namespace phiscope::views
