// The part of the pane that keeps the picture up to date.

#include "views/graph/graph_pane.h"

#include "core/graph/requests.h"
#include "core/spirv/counterpart.h"
#include "views/common/notes.h"
#include "views/common/open_question.h"
#include "views/common/workspace.h"
#include "views/graph/canvas.h"
#include "views/graph/legend_strip.h"
#include "views/graph/minimap.h"

#include <QAction>
#include <QBoxLayout>
#include <QLabel>
#include <QPointer>

namespace phiscope::views {
namespace {

using graph::Mode;

/// How long a wait passes without a word about it.
constexpr int patienceMilliseconds = 250;
/// A neighbourhood that has grown this often starts again around the newest value.
constexpr std::size_t mostGrowths = 16;

std::shared_ptr<const graph::Finished> finishedOf(const std::shared_ptr<const Translated>& translated) {
    struct Holder {
        std::shared_ptr<const Translated> owner;
        graph::Finished finished;
    };
    if (!translated) {
        return {};
    }
    const auto holder = std::make_shared<Holder>(
        Holder{translated, {translated->translation.history, translated->finishedIr, translated->links}});
    return {holder, &holder->finished};
}

const Translation* translationIn(const Workspace& workspace) {
    return workspace.hasTranslation() ? &workspace.translation() : nullptr;
}

} // namespace

GraphPane::GraphPane(Workspace& workspace, graph::PictureService service, QWidget* parent)
    : QWidget(parent), workspace_(workspace), service_(std::move(service)), canvas_(new GraphCanvas(workspace)),
      minimap_(new Minimap(workspace, *canvas_)) {
    addActions();
    auto* body = new QHBoxLayout;
    body->addWidget(canvas_);
    body->addWidget(minimap_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(makeToolBar());
    layout->addLayout(body, 1);
    layout->addWidget(new LegendStrip(workspace, *canvas_));
    caption_ = new QLabel;
    caption_->setObjectName("graphCaption");
    caption_->setTextFormat(Qt::PlainText);
    caption_->setWordWrap(true);
    caption_->setAlignment(Qt::AlignCenter);
    caption_->setMargin(5);
    layout->addWidget(caption_);
    setFocusProxy(canvas_);

    refreshTimer_.setSingleShot(true);
    patienceTimer_.setSingleShot(true);
    connect(&refreshTimer_, &QTimer::timeout, this, &GraphPane::refresh);
    connect(&patienceTimer_, &QTimer::timeout, this, &GraphPane::showState);
    connect(&workspace, &Workspace::translationChanged, this, &GraphPane::onTranslationChanged);
    connect(&workspace, &Workspace::diagnosticsChanged, this, [this] {
        const std::span<const cf::Fault> faults = workspace_.faults();
        faults_ = faults.empty() ? nullptr : std::make_shared<std::vector<cf::Fault>>(faults.begin(), faults.end());
        scheduleRefresh();
    });
    connect(&workspace, &Workspace::functionChanged, this, [this] {
        neighbourhood_ = {};
        scheduleRefresh();
    });
    connect(&workspace, &Workspace::stepChanged, this, [this] { recentre(workspace_.stepSubjects().all()); });
    connect(&workspace, &Workspace::selectionChanged, this, [this] { recentre(workspace_.relatives().all()); });
    connect(&workspace, &Workspace::paletteChanged, this, &GraphPane::scheduleRefresh);
    connect(&workspace.notes(), &Notes::changed, this, &GraphPane::scheduleRefresh);
    connect(canvas_, &GraphCanvas::viewChanged, this, &GraphPane::showState);
    connect(canvas_, &GraphCanvas::growthRequested, this, &GraphPane::grow);
    connect(canvas_, &GraphCanvas::foldRequested, this, [this](const text::Ref& fold) {
        folds_[static_cast<std::size_t>(mode())].toggle(fold);
        scheduleRefresh();
    });
    onTranslationChanged();
}

void GraphPane::onTranslationChanged() {
    finished_ = finishedOf(workspace_.translated());
    const auto before = std::exchange(module_, workspace_.module());
    const bool isSameModule = before == module_;
    const bool isSameShader = isSameModule || workspace_.isRevision();
    if (!isSameModule) {
        for (spirv::InstructionId& variable : followed_) {
            variable =
                isSameShader && before ? spirv::counterpartOf(variable, *before, *module_) : spirv::InstructionId();
        }
        std::erase(followed_, spirv::InstructionId());
    }
    const std::size_t nodeCount = finished_ ? finished_->ir.nodeCount() : 0;
    // Constructs keep their numbers under other passes, and through an edit that leaves control flow alone.
    if (std::exchange(nodeCount_, nodeCount) != nodeCount && !isSameModule) {
        folds_ = {};
    }
    if (!isSameShader) {
        chosenMode_.reset();
        folds_ = {};
    }
    neighbourhood_ = {};
    requested_ = {};
    isWaiting_ = false;
    setFrozen(isSameShader && canvas_->artist() != nullptr);
    canvas_->keepView(isSameShader);
    canvas_->setPlaceholder(whyEmpty());
    recentre(workspace_.relatives().all());
}

/// The old picture cannot be drawn from the new translation, but its pixels can stay until the next is ready.
void GraphPane::setFrozen(bool isFrozen) {
    canvas_->viewport()->setUpdatesEnabled(!isFrozen);
    minimap_->setUpdatesEnabled(!isFrozen);
    if (isFrozen) {
        patienceTimer_.start(patienceMilliseconds);
    }
}

void GraphPane::foldAll() {
    if (!hasIr()) {
        return;
    }
    graph::Folds& folds = folds_[static_cast<std::size_t>(Mode::Blocks)];
    const ir::Module& module = workspace_.ir();
    const ir::NodeId function = workspace_.functionNode();
    for (ir::NodeId at = module.nextInOrder(function, function); at; at = module.nextInOrder(at, function)) {
        if (module[at].kind != ir::NodeKind::Block && !folds.isToggled(at)) {
            folds.toggle(at);
        }
    }
    setMode(Mode::Blocks);
}

bool GraphPane::hasIr() const {
    return workspace_.functionNode() && workspace_.ir().isPresent(workspace_.functionNode());
}

Mode GraphPane::preferredMode() const {
    if (!workspace_.function()) {
        return chosenMode_.value_or(Mode::Blocks);
    }
    if (chosenMode_) {
        return *chosenMode_;
    }
    const auto isHere = [&](const cf::Fault& fault) {
        return workspace_.module()->functionOf(fault.instruction) == workspace_.function();
    };
    if (std::ranges::any_of(workspace_.faults(), isHere)) {
        return Mode::Input;
    }
    return finished_ ? graph::modeThatSuits(finished_->ir, workspace_.function()) : Mode::Blocks;
}

Mode GraphPane::mode() const {
    return graph::modeThatCanBeShown(preferredMode(), translationIn(workspace_), workspace_.function());
}

void GraphPane::setMode(Mode mode) {
    chosenMode_ = mode;
    neighbourhood_ = {};
    recentre(workspace_.relatives().all());
}

graph::Folds GraphPane::folds() const {
    graph::Folds folds = folds_[static_cast<std::size_t>(mode())];
    // A question may be about any block or edge.
    if (isCompact_ && mode() == Mode::Blocks && !canvas_->asked()) {
        folds.topic = graph::topicOf(workspace_.history(), workspace_.step());
    }
    return folds;
}

void GraphPane::setCompact(bool isCompact) {
    isCompact_ = isCompact;
    scheduleRefresh();
}

/// A neighbourhood moves to a value only when it does not show it already.
void GraphPane::recentre(std::span<const text::Ref> refs) {
    const auto value = std::ranges::find_if(refs, [&](const text::Ref& ref) {
        const auto* id = std::get_if<ir::ValueId>(&ref);
        return id != nullptr && workspace_.ir()[*id].block && workspace_.ir()[*id].op != ir::Op::Variable;
    });
    if (value != refs.end() && mode() == Mode::Values) {
        const graph::Picture* shown = canvas_->artist() != nullptr ? &canvas_->artist()->picture() : nullptr;
        const bool isComparable =
            shown != nullptr && shown->request.mode == Mode::Values && shown->request.function == workspace_.function();
        if (!isComparable || (shown->diagram.omitted > 0 && !shown->diagram.placeOf(*value).box)) {
            neighbourhood_ = {*value};
        }
    }
    scheduleRefresh();
}

void GraphPane::grow(const text::Ref& value) {
    neighbourhood_.grown.push_back(value);
    if (neighbourhood_.grown.size() > mostGrowths) {
        neighbourhood_ = {value};
    }
    scheduleRefresh();
}

QString GraphPane::whyEmpty() const {
    if (!workspace_.module()) {
        return tr("Open a shader to see its graph.");
    }
    if (!workspace_.function()) {
        return tr("This module has no functions, so there is no graph.");
    }
    const bool isOnlyDeclared = (*workspace_.module())[workspace_.function()].blockCount == 0;
    return isOnlyDeclared ? tr("This function is only declared, so it has no graph.") : QString();
}

void GraphPane::scheduleRefresh() {
    // A translation usually follows its module at once, and the input would only flash by.
    const bool awaitsTranslation = workspace_.module() && !workspace_.hasTranslation() && chosenMode_ != Mode::Input;
    refreshTimer_.start(awaitsTranslation ? patienceMilliseconds : 0);
}

void GraphPane::showEvent(QShowEvent* /*event*/) {
    scheduleRefresh();
}

graph::Request GraphPane::wantedRequest() const {
    graph::Choice chosen = choice();
    chosen.mode = preferredMode();
    const graph::Material material{workspace_.module(), translationIn(workspace_), finished_, workspace_.notes().all()};
    // A stage that was cut short for a question is not the whole of one.
    graph::Request request =
        graph::requestFor(material, workspace_.function(), chosen, wasAsking_ ? graph::Request() : requested_);
    request.folds = folds();
    request.metrics = graphMetrics();
    if (request.mode == Mode::Input) {
        request.withStructure = structureAction_->isChecked();
        request.faults = faults_;
    } else if (request.mode == Mode::Values) {
        request.neighbourhood = neighbourhood_;
    }
    // The room that is left for what later steps make would give the answer away.
    if (isAsking_ && graph::changesWithSteps(request.mode)) {
        request.stage.last = workspace_.step();
    }
    return request;
}

void GraphPane::heed(const OpenQuestion& question) {
    connect(&question, &OpenQuestion::changed, this, [this, &question] {
        isAsking_ = question.isOpen();
        canvas_->setAsked(question.subject());
        scheduleRefresh();
    });
}

void GraphPane::refresh() {
    if (!isVisible()) {
        setFrozen(false);
        return;
    }
    if (!whyEmpty().isEmpty()) {
        requested_ = {};
        isWaiting_ = false;
        canvas_->setPlaceholder(whyEmpty());
        showState();
        return;
    }
    const graph::Request request = wantedRequest();
    wasAsking_ = isAsking_;
    if (request != requested_) {
        requested_ = request;
        isWaiting_ = true;
        patienceTimer_.start(patienceMilliseconds);
        const QPointer self(this);
        const auto fail = [self, request](const std::string& message) {
            if (self && request == self->requested_) {
                self->isWaiting_ = false;
                self->canvas_->setPlaceholder(tr("The graph could not be laid out: %1.").arg(toQString(message)));
                self->showState();
            }
        };
        service_(request, [self](graph::Picture picture) { self ? self->receive(std::move(picture)) : void(); }, fail);
    }
    showState();
}

void GraphPane::receive(graph::Picture picture) {
    if (picture.request != requested_) {
        return;
    }
    isWaiting_ = false;
    if (picture.diagram.boxes.empty()) {
        canvas_->setPlaceholder(tr("This function computes no values. Blocks shows what there is of it."));
    } else {
        canvas_->setPicture(std::move(picture));
    }
    showState();
}

} // namespace phiscope::views
