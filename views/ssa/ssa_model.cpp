#include "views/ssa/ssa_model.h"

#include "core/explain/compact/statement.h"
#include "views/common/open_question.h"
#include "views/common/styled_painter.h"
#include "views/common/workspace.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <iterator>
#include <utility>

namespace phiscope::views {
namespace {

std::uint32_t pressureAt(const analysis::Liveness& liveness, const ir::Row& row) {
    return row.value ? liveness.pressureAfter(row.value) : liveness.pressureAtStart(row.node);
}

ir::Row rowInFull(const ir::Module& module, const text::Ref& part) {
    if (const auto* node = std::get_if<ir::NodeId>(&part)) {
        return {.kind = module[*node].kind == ir::NodeKind::Block ? ir::RowKind::BlockLabel : ir::RowKind::Open,
                .node = *node};
    }
    return {.value = std::get<ir::ValueId>(part)};
}

} // namespace

SsaModel::SsaModel(Workspace& workspace) : LineModel(workspace) {
    connect(&workspace, &Workspace::aboutToChange, this, [this] {
        function_ = {};
        rows_.clear();
        form_.reset();
        unfolded_.clear();
    });
    connect(&workspace, &Workspace::functionChanged, this, &SsaModel::invalidate);
    connect(&workspace, &Workspace::selectionChanged, this, &SsaModel::followSelection);
    connect(&workspace, &Workspace::stepChanged, this, &SsaModel::followStep);
    connect(&OpenQuestion::of(workspace), &OpenQuestion::changed, this, &SsaModel::chooseForm);
    refresh();
}

void SsaModel::setCompact(bool isCompact) {
    wantsCompact_ = isCompact;
    chooseForm();
}

void SsaModel::chooseForm() {
    // A question may be answered by a click on any block's label.
    const bool isCompact = wantsCompact_ && !OpenQuestion::of(workspace()).subject();
    if (std::exchange(isCompact_, isCompact) != isCompact) {
        function_ = {};
        unfolded_.clear();
        invalidate();
        if (const int index = isWatched() ? findAny(workspace().relatives()) : none; index != none) {
            emit lineWanted(index);
        }
    }
}

void SsaModel::followStep() {
    if (workspace().history()[workspace().step()].editsEnd != edits_ || unfoldedByStep() != unfoldedByStep_) {
        invalidate();
    } else {
        noteDiscoveries();
    }
}

std::vector<text::Ref> SsaModel::unfoldedByStep() const {
    std::vector<text::Ref> refs;
    if (form_) {
        std::ranges::copy_if(workspace().stepSubjects().all(), std::back_inserter(refs), [](const text::Ref& ref) {
            return std::holds_alternative<ir::ValueId>(ref) || std::holds_alternative<ir::NodeId>(ref);
        });
    }
    return refs;
}

void SsaModel::readFunction() {
    rows_.clear();
    form_.reset();
    function_ = workspace().functionNode();
    const bool isPresent = function_ && workspace().ir().isPresent(function_);
    if (isPresent && isCompact_) {
        form_.emplace(workspace().ir(), function_);
    } else if (isPresent) {
        rows_ = ir::outline(workspace().ir(), function_);
    }
    peak_.reset();
    if (workspace().isIrFinished()) {
        const analysis::Liveness& liveness = workspace().translated()->liveness;
        for (const ir::Row& row : rows()) {
            peak_ = std::max(peak_.value_or(0), pressureAt(liveness, row));
        }
    }
    discoveries_.reset();
}

int SsaModel::rebuild() {
    const std::uint32_t edits = workspace().hasTranslation() ? workspace().history()[workspace().step()].editsEnd : 0;
    if (std::exchange(edits_, edits) != edits || !function_ || function_ != workspace().functionNode()) {
        readFunction();
    }
    unfoldedByStep_ = unfoldedByStep();
    entries_.clear();
    refoldable_.clear();
    if (form_) {
        std::vector<text::Ref> unfolded = unfoldedByStep_;
        for (const text::Ref& ref : unfolded_) {
            const std::vector<text::Ref> together = form_->unfoldedWith(ref);
            refoldable_.insert(together.begin(), together.end());
            unfolded.push_back(ref);
        }
        entries_ = form_->lines(unfolded);
    }
    noteDiscoveries();
    followSelection();
    return entryCount();
}

compact::Line SsaModel::entryAt(int index) const {
    return form_ ? entries_[index] : compact::Line{.row = rows_[index], .position = static_cast<std::uint32_t>(index)};
}

template <typename Test>
int SsaModel::findRow(int from, Test test) const {
    const auto indexIn = [&](const auto& all, auto rowOf) {
        const auto found = std::ranges::find_if(all.begin() + from, all.end(), test, rowOf);
        return found == all.end() ? none : static_cast<int>(found - all.begin());
    };
    return form_ ? indexIn(entries_, &compact::Line::row) : indexIn(rows_, std::identity());
}

void SsaModel::followSelection() {
    rangeFirst_ = rangeLast_ = none;
    const auto* value = std::get_if<ir::ValueId>(&workspace().selection());
    if (!peak_ || value == nullptr) {
        return;
    }
    const auto [block, lastUser] = workspace().translated()->liveness.endOf(*value);
    const std::span<const ir::Row> all = rows();
    const auto last = std::find_if(all.rbegin(), all.rend(), [block = block, user = lastUser](const ir::Row& row) {
        return user ? row.value == user : row.node == block;
    });
    // A parameter has no line but the function's.
    rangeFirst_ = find(*value);
    rangeLast_ = static_cast<int>(all.rend() - last) - 1;
    if (form_ && last != all.rend()) {
        const auto behind =
            std::ranges::upper_bound(entries_, static_cast<std::uint32_t>(rangeLast_), {}, &compact::Line::position);
        rangeLast_ = std::max(static_cast<int>(behind - entries_.begin()) - 1, last->value ? find(last->value) : none);
    }
}

void SsaModel::noteDiscoveries() {
    if (discoveries_ || !workspace().isIrFinished() || workspace().step() == workspace().history().lastStep()) {
        return;
    }
    discoveries_.emplace();
    const trace::History& history = workspace().history();
    const ir::NodeId function = workspace().functionNode();
    for (trace::StepId id(0); id.index < history.steps.size(); ++id.index) {
        const trace::Step& step = history[id];
        if (step.kind == trace::StepKind::Divergent && workspace().ir()[step.node].function == function) {
            discoveries_->emplace(step.value ? text::Ref(step.value) : text::Ref(step.node), id);
        }
    }
}

bool SsaModel::isFoundDivergent(const text::Ref& ref) const {
    if (discoveries_ && discoveries_->contains(ref) && workspace().step() < discoveries_->at(ref)) {
        return false;
    }
    const analysis::Divergence& divergence = workspace().translated()->divergence;
    const auto* value = std::get_if<ir::ValueId>(&ref);
    return value != nullptr ? divergence.of(*value).has_value() : divergence.of(std::get<ir::NodeId>(ref)).has_value();
}

void SsaModel::addAnalysis(Line& line, int index) const {
    const ir::Row row = entryAt(index).row;
    line.isInRange = rangeFirst_ <= index && index <= rangeLast_;
    if (row.value || row.kind == ir::RowKind::BlockLabel) {
        const std::uint32_t pressure = pressureAt(workspace().translated()->liveness, row);
        line.gutter = QString::number(pressure);
        line.meter = static_cast<float>(pressure) / static_cast<float>(std::max(*peak_, 1U));
        line.tip = tr("Vector registers after this line: about %1, of %2 at the peak.\nThe Machine layout has the "
                      "figures of real code.")
                       .arg(line.gutter)
                       .arg(*peak_);
    }
    // A `while` stands for the if at its head too.
    const auto isDivergentIf = [&](const text::Ref& part) {
        const auto* node = std::get_if<ir::NodeId>(&part);
        return node != nullptr && workspace().ir()[*node].kind == ir::NodeKind::If && isFoundDivergent(part);
    };
    if (index == 0) {
        line.note =
            styled(fmt::format("live vector registers in the margin, about {} at most", *peak_), text::Style::Comment);
    } else if (row.value && isFoundDivergent(row.value)) {
        line.note = styled("divergent", text::Style::Comment);
    } else if (std::ranges::any_of(line.parts, isDivergentIf)) {
        line.note = styled("divergent branch", text::Style::Error);
    } else if (row.kind == ir::RowKind::Open && isFoundDivergent(row.node)) {
        const bool isLeftElsewhere = !line.parts.empty() && workspace().ir()[row.node].kind == ir::NodeKind::Loop;
        line.note = styled(isLeftElsewhere ? "divergent exit" : "divergent branch", text::Style::Error);
    }
}

Line SsaModel::lineAt(int index) const {
    const compact::Line entry = entryAt(index);
    const ir::Row& row = entry.row;
    Line line{.text = form_ ? form_->print(entry) : ir::printRow(workspace().ir(), row),
              .ref = row.ref(),
              .depth = static_cast<int>(row.depth)};
    if (entry.isCompact) {
        line.parts = form_->partsOf(entry);
        line.detail = line.parts.empty() ? Fold::None : Fold::Closed;
    } else if (refoldable_.contains(line.ref)) {
        line.detail = Fold::Open;
    }
    if (peak_) {
        addAnalysis(line, index);
    }
    return line;
}

int SsaModel::find(const text::Ref& ref) const {
    const auto* value = std::get_if<ir::ValueId>(&ref);
    const auto* node = std::get_if<ir::NodeId>(&ref);
    if (value == nullptr && node == nullptr) {
        return none;
    }
    const int own = findRow(
        0, [&](const ir::Row& each) { return value ? each.value == *value : each.node == *node && !each.value; });
    const ir::Row hiding = own == none && form_ ? form_->lineOf(ref) : ir::Row();
    if (!hiding.node) {
        return own;
    }
    return findRow(0, [&](const ir::Row& each) {
        return each.kind == hiding.kind && each.node == hiding.node && each.value == hiding.value;
    });
}

bool SsaModel::canFold(int index) const {
    const compact::Line entry = entryAt(index);
    return entry.row.kind == ir::RowKind::Open &&
           !(entry.isCompact && compact::guardOf(workspace().ir(), entry.row.node));
}

int SsaModel::lastUnder(int index) const {
    if (!canFold(index)) {
        return index;
    }
    const ir::NodeId node = entryAt(index).row.node;
    return std::max(
        index, findRow(index, [&](const ir::Row& row) { return row.kind == ir::RowKind::Close && row.node == node; }));
}

void SsaModel::toggleDetail(int index) {
    const compact::Line entry = entryAt(index);
    const text::Ref ref = entry.row.ref();
    if (entry.isCompact) {
        unfolded_.push_back(ref);
    } else {
        std::erase_if(unfolded_,
                      [&](const text::Ref& each) { return std::ranges::count(form_->unfoldedWith(each), ref) > 0; });
    }
    refresh();
    if (const int line = find(ref); line != none) {
        emit lineWanted(line);
    }
}

text::Ref SsaModel::partWithText(int index, const QString& text) const {
    const compact::Line entry = entryAt(index);
    if (!entry.isCompact) {
        return {};
    }
    const ir::Module& module = workspace().ir();
    const auto has = [&](const ir::Row& row) {
        return toQString(ir::printRow(module, row).text()).contains(text, Qt::CaseInsensitive);
    };
    for (const text::Ref& part : form_->partsOf(entry)) {
        if (has(rowInFull(module, part))) {
            return part;
        }
    }
    return has(entry.row) ? entry.row.ref() : text::Ref();
}

bool SsaModel::hidesText(int index, const QString& text) const {
    return partWithText(index, text) != text::Ref();
}

int SsaModel::uncoverText(int index, const QString& text) {
    const text::Ref part = partWithText(index, text);
    if (part == text::Ref()) {
        return index;
    }
    toggleDetail(index);
    return find(part);
}

void SsaModel::activate(int index) {
    if (!canFold(index) && lineAt(index).detail != Fold::None) {
        toggleDetail(index);
    } else {
        LineModel::activate(index);
    }
}

QString SsaModel::placeholder() const {
    const QString reason = whileUntranslated(tr("its SSA form as text"));
    if (!reason.isEmpty()) {
        return reason;
    }
    const ir::NodeId function = workspace().functionNode();
    const trace::StepId made = function ? workspace().lifetimes()[function].made : trace::StepId();
    if (!made) {
        return tr("This function was not translated.");
    }
    return made > workspace().step() ? tr("The IR is built in the translate phase. Step forward to get there.")
                                     : tr("This function is gone at this step. Step back to see it.");
}

} // namespace phiscope::views
