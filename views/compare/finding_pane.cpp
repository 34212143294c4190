#include "views/compare/finding_pane.h"

#include "views/common/gpu_pane.h"
#include "views/common/styled_painter.h"
#include "views/compare/chain_session.h"
#include "views/compare/finding_model.h"
#include "views/compare/link_words.h"
#include "views/compare/pane_actions.h"
#include "views/compare/plain_label.h"
#include "views/compare/progress_row.h"
#include "views/lines/line_view.h"

#include <QBoxLayout>
#include <QPushButton>

namespace phiscope::views {
namespace {

QString headlineOf(const ChainSession& session) {
    if (!session.result()) {
        return session.isSearching() ? FindingPane::tr("Looking for the first wrong value") : session.failure();
    }
    const bool isAlone = session.linkCount() == 1;
    if (const blame::Finding* finding = session.finding()) {
        QString what = asSentence(toQString(blame::headline(*finding)));
        // The other kinds also name ids of the reference.
        if (finding->kind != blame::Finding::Kind::MissingStore && !finding->suspects.empty() &&
            finding->suspects.front().id != 0) {
            what = LinkNames(session, finding->link).in(what);
        }
        const QString name = toQString(session.link(finding->link).name);
        if (finding->kind == blame::Finding::Kind::Invalid) {
            return FindingPane::tr("✗ The first invalid module is %1.\n%2").arg(name, toQString(finding->symptom));
        }
        return isAlone ? FindingPane::tr("≠ The device disagrees with the interpreter.\n%1").arg(what)
                       : FindingPane::tr("≠ The first wrong module is %1.\n%2").arg(name, what);
    }
    if (session.result()->verdict == blame::Verdict::Inconclusive) {
        return FindingPane::tr("Inconclusive.");
    }
    if (session.result()->restsOnStructure) {
        return FindingPane::tr("✓ No difference was found, but not all of it could be run.");
    }
    return isAlone ? FindingPane::tr("✓ The device agrees with the interpreter.")
                   : FindingPane::tr("✓ Every module is valid, and behaves like the first.");
}

} // namespace

FindingPane::FindingPane(Workspace& workspace, ChainSession& session, QWidget* parent)
    : QWidget(parent), session_(session), headline_(makeHeadline()),
      stop_(addPaneAction(*this, "stopSearch", tr("Stop the search"), tr("Stop"), "", [this] { session_.stop(); })),
      retry_(addPaneAction(*this, "searchAgain", tr("Make the chain and search it again"), tr("Again"), "",
                           [this] { session_.retry(); })),
      progress_(new ProgressRow(stop_)), buttons_(new QHBoxLayout) {
    auto* particulars = new LineView(new FindingModel(workspace, session));
    particulars->setAccessibleName(tr("Finding"));
    buttons_->setContentsMargins(8, 4, 8, 8);
    buttons_->setSpacing(6);
    buttons_->addStretch();
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(2);
    column->addWidget(headline_);
    column->addWidget(progress_);
    column->addWidget(particulars, 1);
    column->addLayout(buttons_);
    setFocusProxy(particulars);
    addButton(retry_);
    for (const auto signal : {&ChainSession::chainChanged, &ChainSession::resultChanged}) {
        connect(&session, signal, this, &FindingPane::showResult);
    }
    connect(&session, &ChainSession::progressed, this, &FindingPane::showProgress);
    showResult();
}

void FindingPane::addButton(QAction* action) {
    auto* button = new QPushButton(action->iconText(), this);
    button->setObjectName(action->objectName() + "Button");
    button->setToolTip(action->toolTip());
    button->setVisible(action->isEnabled());
    connect(action, &QAction::enabledChanged, button, &QWidget::setVisible);
    connect(button, &QPushButton::clicked, action, &QAction::trigger);
    // The newest comes first, and the stretch stays last.
    buttons_->insertWidget(0, button);
}

QString FindingPane::headline() const {
    return headline_->text();
}

void FindingPane::showResult() {
    constexpr qsizetype longestHeadline = 400;
    const QString text = headlineOf(session_);
    headline_->setText(text.size() > longestHeadline ? text.left(longestHeadline) + "…" : text);
    headline_->setToolTip(text.size() > longestHeadline ? plainToolTip(text) : QString());
    stop_->setEnabled(session_.isSearching());
    retry_->setEnabled(session_.isActive() && !session_.isSearching());
    progress_->setVisible(session_.isSearching());
    showProgress();
}

void FindingPane::showProgress() {
    progress_->report(toQString(session_.progress().activity), session_.progress().share);
}

} // namespace phiscope::views
