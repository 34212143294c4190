#pragma once

#include "core/trace/history.h"

#include <QObject>

#include <optional>

class QMenu;

namespace phiscope::app {

class Banner;
class Document;
class Panes;

/// Tells of the shader's diagnostics in the banner, and leads to the place of each.
class MessageGuide : public QObject {
    Q_OBJECT

public:
    MessageGuide(Document& document, const Panes& panes, Banner& banner, QObject* parent);

    void addCommandsTo(QMenu& menu);

private:
    void showDiagnostics();
    void showFirstError();
    void goToMessage(std::size_t number);
    void goToNextMessage(trace::Direction direction);

    Document& document_;
    const Panes& panes_;
    Banner& banner_;
    /// The message that was last gone to, if any of the current ones was.
    std::optional<std::size_t> message_;
    /// Whether the first error of this file has yet to be shown.
    bool awaitsFirstError_ = false;
};

} // namespace phiscope::app
