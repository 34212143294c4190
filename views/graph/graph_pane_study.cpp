// The part of the pane for studying a graph: choosing variables, and the overlays.

#include "views/graph/graph_pane.h"

#include "views/common/styled_painter.h"
#include "views/common/workspace.h"

#include <QMenu>

#include <algorithm>

namespace phiscope::views {

void GraphPane::addStudyActions() {
    variables_ = new QMenu(tr("Varia&bles"), this);
    variables_->menuAction()->setObjectName("followMenu");
    variables_->menuAction()->setToolTip(tr("Which variables the textbook's picture shows"));
    connect(variables_, &QMenu::aboutToShow, this, &GraphPane::listVariables);
    addTool("follow", tr("Textbook, of the selected variable or &all"), Qt::CTRL | Qt::Key_4,
            [this] { follow({selectedVariable()}); });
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
}

void GraphPane::listVariables() {
    constexpr qsizetype most = 60;
    variables_->clear();
    const std::vector<spirv::InstructionId> variables =
        workspace_.module() ? graph::variablesOf(*workspace_.module(), workspace_.function())
                            : std::vector<spirv::InstructionId>();
    const auto isFollowed = [this](spirv::InstructionId id) { return std::ranges::count(followed_, id) > 0; };
    QAction* all = variables_->addAction(tr("All"), this, [this] { follow({}); });
    all->setCheckable(true);
    all->setChecked(std::ranges::none_of(variables, isFollowed));
    variables_->addSeparator();
    for (const spirv::InstructionId id : variables) {
        if (variables_->actions().size() == most) {
            variables_->addAction(tr("For any other, select it and press Ctrl+4"))->setEnabled(false);
            break;
        }
        const QString name = toQString(workspace_.listing().idName((*workspace_.module())[id].result()));
        QAction* action = variables_->addAction(name.mid(1), this, [this, id] {
            std::vector<spirv::InstructionId> chosen = followed_;
            if (std::erase(chosen, id) == 0) {
                chosen.push_back(id);
            }
            follow(std::move(chosen));
        });
        action->setCheckable(true);
        action->setChecked(isFollowed(id));
    }
}

/// The variable itself, one of its phis, or a load or a store of it.
spirv::InstructionId GraphPane::selectedVariable() const {
    for (auto at = workspace_.relatives().first<spirv::InstructionId>(); at;) {
        const spirv::Module& module = *workspace_.module();
        const spv::Op opcode = module[at].opcode();
        if (opcode == spv::Op::OpVariable || opcode == spv::Op::OpFunctionParameter) {
            const bool isLocal = std::ranges::count(graph::variablesOf(module, module.functionOf(at)), at) > 0;
            return isLocal ? at : spirv::InstructionId();
        }
        const bool leadsOn =
            opcode == spv::Op::OpLoad || opcode == spv::Op::OpStore || opcode == spv::Op::OpAccessChain;
        const spirv::InstructionId pointer =
            leadsOn ? module.definition(module[at].operand(0)) : spirv::InstructionId();
        at = pointer < at ? pointer : spirv::InstructionId();
    }
    return {};
}

void GraphPane::follow(std::vector<spirv::InstructionId> variables) {
    followed_ = std::move(variables);
    std::erase(followed_, spirv::InstructionId());
    std::ranges::sort(followed_);
    showMode(graph::Mode::Textbook);
}

graph::Choice GraphPane::choice() const {
    return {chosenMode_,
            followed_,
            {overlayActions_[0]->isChecked(), overlayActions_[1]->isChecked(), overlayActions_[2]->isChecked()}};
}

void GraphPane::setChoice(const graph::Choice& choice) {
    chosenMode_ = choice.mode;
    followed_ = choice.variables;
    overlayActions_[0]->setChecked(choice.overlays.dominators);
    overlayActions_[1]->setChecked(choice.overlays.frontiers);
    overlayActions_[2]->setChecked(choice.overlays.liveness);
    scheduleRefresh();
}

} // namespace phiscope::views
