// The part of the pane for its actions and its tool bar.

#include "views/graph/graph_pane.h"

#include "views/common/workspace.h"
#include "views/graph/canvas.h"
#include "views/graph/minimap.h"

#include <QAction>
#include <QActionGroup>
#include <QBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QToolButton>

#include <algorithm>
#include <span>

namespace phiscope::views {
namespace {

using graph::Mode;

constexpr qreal zoomStep = 1.25;

QToolButton* addButton(QBoxLayout& bar, QAction* action) {
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setAccessibleName(action->text().remove(u'&'));
    button->setAutoRaise(true);
    button->setFocusPolicy(Qt::NoFocus);
    bar.addWidget(button);
    return button;
}

void describe(QAction* action, const QString& label, const QString& help) {
    action->setIconText(label);
    action->setToolTip(QStringLiteral("%1 (%2)").arg(help, action->shortcut().toString(QKeySequence::NativeText)));
}

} // namespace

QAction* GraphPane::addTool(const char* name, const QString& text, const QKeySequence& shortcut,
                            const std::function<void()>& run) {
    auto* action = new QAction(text, this);
    action->setObjectName(name);
    action->setShortcut(shortcut);
    // A plain key belongs to whichever view has the focus.
    const bool isPlainKey = shortcut[0].keyboardModifiers() == Qt::NoModifier;
    action->setShortcutContext(isPlainKey ? Qt::WidgetWithChildrenShortcut : Qt::WindowShortcut);
    connect(action, &QAction::triggered, this, run);
    addAction(action);
    return action;
}

void GraphPane::showMode(Mode mode) {
    setMode(mode);
    emit attentionWanted();
}

void GraphPane::addActions() {
    const auto separate = [this] {
        addAction(new QAction(this));
        actions().back()->setSeparator(true);
    };
    modeActions_ = {addTool("graphInput", tr("&Input"), Qt::CTRL | Qt::Key_1, [this] { showMode(Mode::Input); }),
                    addTool("graphBlocks", tr("&Blocks"), Qt::CTRL | Qt::Key_2, [this] { showMode(Mode::Blocks); }),
                    addTool("graphValues", tr("&Values"), Qt::CTRL | Qt::Key_3, [this] { showMode(Mode::Values); }),
                    addTool("graphTextbook", tr("&Textbook"), {}, [this] { showMode(Mode::Textbook); })};
    describe(modeActions_[0], tr("Input"), tr("SPIR-V's own blocks and branches"));
    describe(modeActions_[1], tr("Blocks"), tr("The IR's blocks in their ifs and loops"));
    describe(modeActions_[2], tr("Values"), tr("Each value below those that it uses"));
    modeActions_[3]->setToolTip(tr("Your own blocks and variables, as a textbook draws them (Ctrl+4)"));
    auto* modes = new QActionGroup(this);
    modes->setExclusionPolicy(QActionGroup::ExclusionPolicy::ExclusiveOptional);
    for (QAction* action : modeActions_) {
        modes->addAction(action)->setCheckable(true);
    }
    structureAction_ = addTool("mergeEdges", tr("&Merge and continue edges"), Qt::CTRL | Qt::SHIFT | Qt::Key_M,
                               [this] { scheduleRefresh(); });
    structureAction_->setCheckable(true);
    describe(structureAction_, tr("Merge edges"), tr("Dotted edges to the blocks that merge instructions name"));

    addStudyActions();

    separate();
    addTool("graphFold", tr("F&old or unfold"), Qt::Key_Return, [this] { canvas_->toggleSelection(); });
    addTool("graphFoldAll", tr("Fold a&ll constructs"), Qt::CTRL | Qt::SHIFT | Qt::Key_L, [this] { foldAll(); });
    addTool("graphResetFolds", tr("&Reset folding"), Qt::CTRL | Qt::SHIFT | Qt::Key_U, [this] {
        folds_ = {};
        scheduleRefresh();
    });
    addTool("graphEnclosing", tr("Select &enclosing construct"), Qt::Key_Backspace,
            [this] { canvas_->selectEnclosing(); });

    separate();
    zoomActions_ = {addTool("zoomOut", tr("Zoom o&ut"), Qt::CTRL | Qt::Key_Minus,
                            [this] { canvas_->setZoom(canvas_->zoom() / zoomStep); }),
                    addTool("actualSize", tr("&Actual size"), Qt::CTRL | Qt::Key_0, [this] { canvas_->setZoom(1); }),
                    addTool("zoomIn", tr("&Zoom in"), Qt::CTRL | Qt::Key_Plus,
                            [this] { canvas_->setZoom(canvas_->zoom() * zoomStep); }),
                    addTool("zoomToFit", tr("&Fit"), Qt::CTRL | Qt::Key_9, [this] { canvas_->zoomToFit(); })};
    zoomActions_[2]->setShortcuts({Qt::CTRL | Qt::Key_Plus, Qt::CTRL | Qt::Key_Equal});
    describe(zoomActions_[0], QStringLiteral("−"), tr("Zoom out"));
    describe(zoomActions_[1], QStringLiteral("100%"), tr("Actual size"));
    describe(zoomActions_[2], QStringLiteral("+"), tr("Zoom in"));
    describe(zoomActions_[3], tr("Fit"), tr("Show the whole graph"));
    canvas_->addActions(actions());
    canvas_->setContextMenuPolicy(Qt::ActionsContextMenu);
}

QWidget* GraphPane::makeToolBar() {
    auto* widget = new QWidget;
    // It gives up buttons before it takes width from the panes beside it.
    widget->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* bar = new QHBoxLayout(widget);
    bar->setContentsMargins(4, 3, 4, 3);
    bar->setSpacing(2);
    for (QAction* action : modeActions_) {
        addButton(*bar, action);
    }
    bar->addSpacing(6);
    followButton_ = addButton(*bar, variables_->menuAction());
    followButton_->setPopupMode(QToolButton::InstantPopup);
    overlaysButton_ = addButton(*bar, overlays_->menuAction());
    overlaysButton_->setPopupMode(QToolButton::InstantPopup);
    structureButton_ = addButton(*bar, structureAction_);
    note_ = new QLabel;
    note_->setProperty("muted", true);
    note_->setTextFormat(Qt::PlainText);
    note_->setIndent(6);
    note_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    bar->addWidget(note_, 1);
    for (QAction* action : zoomActions_) {
        QToolButton* button = addButton(*bar, action);
        button->setMinimumWidth(action == zoomActions_[1] ? 48 : 0);
        spareButtons_.push_back(button);
    }
    return widget;
}

/// The zoom has its keys and the wheel, so its buttons are the ones to go, and Fit the last of them.
void GraphPane::fitToolBar() {
    const QWidget& bar = *spareButtons_.front()->parentWidget();
    int needed = 0;
    for (const QToolButton* button : bar.findChildren<QToolButton*>()) {
        const bool counts = !button->isHidden() || std::ranges::count(spareButtons_, button) > 0;
        needed += counts ? button->sizeHint().width() + 2 * bar.layout()->spacing() : 0;
    }
    const bool isRoomy = needed <= width();
    for (QToolButton* button : std::span(spareButtons_).first(spareButtons_.size() - 1)) {
        button->setVisible(isRoomy);
        needed -= button->sizeHint().width();
    }
    spareButtons_.back()->setVisible(needed <= width());
}

void GraphPane::showState() {
    const Artist* artist = canvas_->artist();
    if (!isBusy() || !patienceTimer_.isActive()) {
        setFrozen(false);
    }
    if (!minimap_->updatesEnabled()) {
        return;
    }
    const bool isInput = workspace_.module() && mode() == Mode::Input;
    const Mode shown = workspace_.module() ? mode() : preferredMode();
    for (std::size_t at = 0; at < modeActions_.size(); ++at) {
        modeActions_[at]->setChecked(at == static_cast<std::size_t>(shown));
    }

    followButton_->setVisible(shown == Mode::Textbook);
    overlaysButton_->setVisible(!requested_.sitting);
    for (QAction* overlay : overlayActions_) {
        overlay->setEnabled(!requested_.sitting);
    }
    const std::size_t chosen = requested_.variables.size();
    variables_->menuAction()->setIconText(chosen == 0 ? tr("Variables") : tr("%1 shown").arg(chosen));
    caption_->setText(artist != nullptr ? toQString(artist->picture().diagram.caption) : QString());
    caption_->setVisible(!caption_->text().isEmpty());
    structureAction_->setEnabled(isInput);
    structureButton_->setVisible(isInput);
    fitToolBar();
    for (QAction* action : zoomActions_) {
        action->setEnabled(artist != nullptr);
    }
    const qreal percent = canvas_->zoom() * 100;
    zoomActions_[1]->setIconText(QStringLiteral("%1%").arg(percent, 0, 'f', percent < 1 ? 1 : 0));

    if (isWaiting_ && !patienceTimer_.isActive()) {
        note_->setText(tr("Laying out…"));
    } else if (artist != nullptr && isInput && preferredMode() != Mode::Input) {
        note_->setText(workspace_.hasTranslation() ? tr("The function has no IR at this step") : tr("Not translated"));
    } else if (artist != nullptr && artist->picture().diagram.omitted > 0) {
        note_->setText(tr("%L1 more values: click a + or select one").arg(artist->picture().diagram.omitted));
    } else {
        note_->clear();
    }
}

} // namespace phiscope::views
