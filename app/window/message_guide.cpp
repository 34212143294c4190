#include "app/window/message_guide.h"

#include "app/document/document.h"
#include "app/window/banner.h"
#include "app/window/commands.h"
#include "app/window/panes.h"
#include "views/common/styled_painter.h"
#include "views/listing/listing_model.h"
#include "views/messages/messages_model.h"
#include "views/source/source_pane.h"

#include <QFileInfo>
#include <QMenu>

#include <algorithm>

namespace phiscope::app {
namespace {

/// The first error, or else the first warning.
std::size_t gravest(std::span<const Diagnostic> diagnostics) {
    return std::ranges::max_element(diagnostics, {}, &Diagnostic::severity) - diagnostics.begin();
}

} // namespace

MessageGuide::MessageGuide(Document& document, const Panes& panes, Banner& banner, QObject* parent)
    : QObject(parent), document_(document), panes_(panes), banner_(banner) {
    connect(&document, &Document::opened, this, [this] { awaitsFirstError_ = true; });
    connect(&document, &Document::validityChanged, this, &MessageGuide::showFirstError);
    connect(&document.workspace(), &views::Workspace::diagnosticsChanged, this, &MessageGuide::showDiagnostics);
    connect(&panes.view<views::MessagesModel>(), &views::MessagesModel::messageChosen, this,
            &MessageGuide::goToMessage);
    connect(&banner, &Banner::placeWanted, this, [this] {
        panes_.of<views::MessagesModel>().bringForward();
        goToMessage(gravest(document_.workspace().diagnostics()));
    });
}

void MessageGuide::addCommandsTo(QMenu& menu) {
    for (QAction* action : {addCommand(menu, "nextMessage", tr("Next &message"), Qt::Key_F4,
                                       [this] { goToNextMessage(trace::Direction::Forward); }),
                            addCommand(menu, "previousMessage", tr("Previous m&essage"), Qt::SHIFT | Qt::Key_F4,
                                       [this] { goToNextMessage(trace::Direction::Backward); })}) {
        action->setEnabled(false);
        connect(&document_.workspace(), &views::Workspace::diagnosticsChanged, this,
                [this, action] { action->setEnabled(!document_.workspace().diagnostics().empty()); });
    }
}

void MessageGuide::showDiagnostics() {
    const std::span<const Diagnostic> all = document_.workspace().diagnostics();
    message_ = message_ < all.size() ? message_ : std::nullopt;
    if (all.empty()) {
        banner_.showDiagnostic({});
        return;
    }
    const Diagnostic& first = all[gravest(all)];
    const std::string name = QFileInfo(document_.file().path).fileName().toStdString();
    const QString more = all.size() > 1 ? tr(" (and %1 more)").arg(all.size() - 1) : QString();
    banner_.showDiagnostic(views::toQString(formatDiagnostic(name, first)) + more, first.severity, first.line > 0);
}

/// Once for each file, and only if the user has not gone anywhere while it was being validated.
void MessageGuide::showFirstError() {
    if (document_.validity() == Validity::Checking || !std::exchange(awaitsFirstError_, false)) {
        return;
    }
    const views::Workspace& workspace = document_.workspace();
    if (!hasError(workspace.diagnostics())) {
        panes_.of<views::MessagesModel>().close();
    } else if (workspace.selection() == text::Ref()) {
        panes_.of<views::MessagesModel>().bringForward();
        goToMessage(gravest(workspace.diagnostics()));
    }
}

void MessageGuide::goToNextMessage(trace::Direction direction) {
    const std::size_t count = document_.workspace().diagnostics().size();
    const bool isForward = direction == trace::Direction::Forward;
    panes_.of<views::MessagesModel>().bringForward();
    const std::size_t before = message_.value_or(isForward ? count - 1 : 0);
    const std::size_t next = (before + (isForward ? 1 : count - 1)) % count;
    goToMessage(next);
    panes_.view<views::MessagesModel>().showMessage(next);
}

void MessageGuide::goToMessage(std::size_t number) {
    views::Workspace& workspace = document_.workspace();
    const Diagnostic message = workspace.diagnostics()[number];
    message_ = number;
    if (workspace.module() && message.instruction.index < workspace.module()->instructions().size()) {
        panes_.of<views::ListingModel>().bringForward();
        workspace.select(message.instruction);
        panes_.view<views::ListingModel>().showMessagesOf(message.instruction);
    } else if (!document_.file().text.empty()) {
        panes_.of<views::SourcePane>().bringForward();
        panes_.view<views::SourcePane>().showLine(static_cast<int>(message.line));
    } else {
        // What a binary has no instruction for lies where its parse stopped.
        panes_.of<views::ListingModel>().bringForward();
        panes_.view<views::ListingModel>().showEndOfParse();
    }
}

} // namespace phiscope::app
