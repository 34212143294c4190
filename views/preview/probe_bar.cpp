#include "views/preview/probe_bar.h"

#include "core/ir/printer.h"
#include "views/common/gpu_pane.h"
#include "views/common/styled_painter.h"
#include "views/common/workspace.h"

#include <QActionGroup>
#include <QBoxLayout>
#include <QToolButton>

namespace phiscope::views {

namespace {

/// What stands for a variable that was promoted: the last of its values in the text.
ir::ValueId lastVersionOf(const ir::Module& module, ir::ValueId variable, ir::NodeId function) {
    ir::ValueId last;
    if (!module[variable].name || !function || !module.isPresent(function)) {
        return last;
    }
    for (const ir::NodeId block : module.blocksIn(function)) {
        for (const ir::ValueId value : module.instructions(block)) {
            const ir::Name name = module[value].name ? module.names[module[value].name] : ir::Name();
            if (name.kind == ir::NameKind::Version && name.symbol == module.names[module[variable].name].symbol) {
                last = value;
            }
        }
    }
    return last;
}

} // namespace

ProbeBar::ProbeBar(const Workspace& workspace, QWidget* parent) : QWidget(parent), workspace_(workspace) {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(0);
    auto* group = new QActionGroup(this);
    const auto addMode = [&](Mode mode, const QString& label, const QString& text, const char* keys) {
        QAction* action = modes_[mode] = group->addAction(text);
        action->setIconText(label);
        action->setToolTip(text);
        action->setShortcut(QKeySequence(keys));
        action->setCheckable(true);
        connect(action, &QAction::triggered, this, [this, mode] {
            preferred_ = mode;
            follow();
        });
        addAction(action);
        row->addWidget(makeToolButton(action));
    };
    addMode(Result, tr("Result"), tr("Original Beside Translated"), "Ctrl+Shift+R");
    addMode(Value, tr("Value"), tr("The Selected Value as a Picture"), "Ctrl+Shift+V");
    addMode(Edge, tr("Edge"), tr("The Edge the Selected Phi Came Through"), "Ctrl+Shift+G");
    addMode(Trips, tr("Trips"), tr("The Trip Count of the Selected Loop"), "Ctrl+Shift+T");

    for (const auto signal : {&Workspace::selectionChanged, &Workspace::stepChanged, &Workspace::translationChanged}) {
        connect(&workspace, signal, this, &ProbeBar::follow);
    }
    follow();
}

std::array<std::optional<gpu::Probe>, ProbeBar::ModeCount> ProbeBar::offers() const {
    std::array<std::optional<gpu::Probe>, ModeCount> offers;
    if (!workspace_.hasTranslation()) {
        return offers;
    }
    const ir::Module& module = workspace_.ir();
    const text::Ref& selection = workspace_.selection();
    const bool place = std::holds_alternative<ir::NodeId>(selection) || std::holds_alternative<cf::NodeId>(selection);
    ir::ValueId value = place ? ir::ValueId() : module.resolve(workspace_.relatives().first<ir::ValueId>());
    if (value && module[value].op == ir::Op::Variable && !module.isPresent(value)) {
        value = lastVersionOf(module, value, workspace_.functionNode());
    }
    if (value && gpu::hasPicture(module, value)) {
        offers[Value] = {gpu::Probe::Kind::Value, value, {}};
    }
    if (value && module[value].op == ir::Op::Phi) {
        offers[Edge] = {gpu::Probe::Kind::Edge, value, {}};
    }
    if (const ir::NodeId loop =
            gpu::realLoopAround(module, value ? module[value].block : workspace_.relatives().first<ir::NodeId>())) {
        offers[Trips] = {gpu::Probe::Kind::Trips, {}, loop};
    }
    return offers;
}

void ProbeBar::follow() {
    const auto offered = offers();
    Mode mode = preferred_;
    if (mode != Result && !offered[mode]) {
        mode = offered[Value] ? Value : offered[Edge] ? Edge : offered[Trips] ? Trips : Result;
    }
    for (const Mode each : {Value, Edge, Trips}) {
        modes_[each]->setEnabled(offered[each].has_value());
    }
    modes_[mode]->setChecked(true);
    if (offered[mode] != std::exchange(probe_, offered[mode])) {
        Q_EMIT probeChanged();
    }
}

QString ProbeBar::caption() const {
    if (!probe_) {
        return {};
    }
    const ir::Module& module = workspace_.ir();
    if (probe_->kind == gpu::Probe::Kind::Trips) {
        const ir::NodeId header = module[probe_->loop].firstIn(ir::Arm::Body);
        return header ? tr("Trips of the loop at %1").arg(toQString(ir::blockName(module, header))) : tr("Trips");
    }
    const QString name = toQString(ir::valueName(module, probe_->value));
    return probe_->kind == gpu::Probe::Kind::Edge ? tr("Edge into %1").arg(name) : name;
}

} // namespace phiscope::views
