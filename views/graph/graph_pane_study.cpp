// The part of the pane for studying a graph: following one variable, and the overlays.

#include "views/graph/graph_pane.h"

#include "core/spirv/variables.h"
#include "views/common/styled_painter.h"
#include "views/common/workspace.h"

#include <QMenu>

namespace phiscope::views {

void GraphPane::addStudyActions() {
    variables_ = new QMenu(tr("Follow a varia&ble"), this);
    variables_->menuAction()->setObjectName("followMenu");
    variables_->menuAction()->setIconText(tr("Follow"));
    variables_->menuAction()->setToolTip(tr("One variable alone, in textbook notation"));
    connect(variables_, &QMenu::aboutToShow, this, &GraphPane::listVariables);
    followSelected_ =
        addTool("follow", tr("Follow &this variable"), Qt::CTRL | Qt::Key_4, [this] { follow(selectedVariable()); });
    addAction(variables_->menuAction());

    overlays_ = new QMenu(tr("Overla&ys"), this);
    overlays_->menuAction()->setToolTip(tr("Dominators, frontiers and liveness, over a graph of blocks"));
    const auto addOverlay = [this](const char* name, const QString& text, Qt::Key key) {
        QAction* action = overlays_->addAction(text, Qt::CTRL | key, this, [this](bool isOn) {
            if (isOn && mode() == graph::Mode::Values) {
                setMode(graph::Mode::Blocks);
            }
            scheduleRefresh();
            emit attentionWanted();
        });
        action->setObjectName(name);
        action->setCheckable(true);
        return action;
    };
    overlayActions_ = {addOverlay("dominators", tr("&Dominator tree"), Qt::Key_5),
                       addOverlay("frontiers", tr("Dominance &frontiers"), Qt::Key_6),
                       addOverlay("liveness", tr("&Liveness"), Qt::Key_7)};
    addAction(overlays_->menuAction());
    connect(&workspace_, &Workspace::selectionChanged, this,
            [this] { followSelected_->setEnabled(static_cast<bool>(selectedVariable())); });
    followSelected_->setEnabled(false);
}

void GraphPane::listVariables() {
    constexpr qsizetype most = 60;
    variables_->clear();
    const auto variables = workspace_.function() ? spirv::localVariablesOf(*workspace_.module(), workspace_.function())
                                                 : std::vector<spirv::LocalVariable>();
    for (const spirv::LocalVariable& variable : variables) {
        if (variables_->actions().size() == most) {
            variables_->addAction(tr("For any other, select it and press Ctrl+4"))->setEnabled(false);
            break;
        }
        const QString name =
            toQString(workspace_.listing().idName((*workspace_.module())[variable.declaration].result()));
        QAction* action = variables_->addAction(name.mid(1), this, [this, id = variable.declaration] { follow(id); });
        action->setCheckable(true);
        action->setChecked(mode() == graph::Mode::Variable && variable.declaration == followed_);
    }
    if (variables.empty()) {
        variables_->addAction(tr("This function has no local variable"))->setEnabled(false);
    }
}

/// The variable itself, one of its phis, or a load or a store of it.
spirv::InstructionId GraphPane::selectedVariable() const {
    for (auto at = workspace_.relatives().first<spirv::InstructionId>(); at;) {
        const spirv::Module& module = *workspace_.module();
        const spv::Op opcode = module[at].opcode();
        if (opcode == spv::Op::OpVariable) {
            return module.blockOf(at) ? at : spirv::InstructionId();
        }
        const bool leadsOn =
            opcode == spv::Op::OpLoad || opcode == spv::Op::OpStore || opcode == spv::Op::OpAccessChain;
        const spirv::InstructionId pointer =
            leadsOn ? module.definition(module[at].operand(0)) : spirv::InstructionId();
        at = pointer < at ? pointer : spirv::InstructionId();
    }
    return {};
}

void GraphPane::follow(spirv::InstructionId variable) {
    if (variable) {
        followed_ = variable;
        showMode(graph::Mode::Variable);
    }
}

graph::Choice GraphPane::choice() const {
    const bool follows = workspace_.module() && mode() == graph::Mode::Variable;
    return {follows || chosenMode_ != graph::Mode::Variable ? chosenMode_ : std::nullopt,
            follows ? followed_ : spirv::InstructionId(),
            {overlayActions_[0]->isChecked(), overlayActions_[1]->isChecked(), overlayActions_[2]->isChecked()}};
}

void GraphPane::setChoice(const graph::Choice& choice) {
    chosenMode_ = choice.mode;
    followed_ = choice.variable;
    overlayActions_[0]->setChecked(choice.overlays.dominators);
    overlayActions_[1]->setChecked(choice.overlays.frontiers);
    overlayActions_[2]->setChecked(choice.overlays.liveness);
    scheduleRefresh();
}

} // namespace phiscope::views
