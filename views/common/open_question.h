#pragma once

#include "core/drawing/lighting.h"

#include <QObject>

#include <optional>

namespace phiscope::views {

/// The question that waits for the student's answer, which the views must not give away.
class OpenQuestion : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

    const std::optional<drawing::AskedEdge>& subject() const { return subject_; }
    void setSubject(const std::optional<drawing::AskedEdge>& subject) {
        if (subject_ != subject) {
            subject_ = subject;
            emit changed();
        }
    }

signals:
    void changed();

private:
    std::optional<drawing::AskedEdge> subject_;
};

} // namespace phiscope::views
