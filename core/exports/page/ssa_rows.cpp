#include "core/exports/page/ssa_rows.h"

#include "core/explain/ref_text.h"

#include <iterator>
#include <utility>

namespace phiscope::exports::page {
namespace {

using ir::RowKind;

std::pair<RowKind, std::uint32_t> identityOf(const ir::Row& row) {
    return {row.kind, row.value ? row.value.index : row.node.index};
}

} // namespace

SsaRows::SsaRows(ir::Module module, ir::NodeId top, LineTable& lines)
    : module_(std::move(module)), top_(top), lines_(lines) {
    if (top == ir::Module::root()) {
        // One that has no name yet may get one.
        for (const ir::ValueId global : module_.globals()) {
            if (module_[global].op != ir::Op::Declared) {
                add({.kind = RowKind::Global, .value = global}, order_.end());
            }
        }
    }
    for (const ir::NodeId function : module_.children(ir::Module::root())) {
        addNode(function);
    }
}

const SsaRows::Entry* SsaRows::find(const ir::Row& row) const {
    const auto found = present_.find(identityOf(row));
    return found == present_.end() ? nullptr : &entries_[found->second];
}

void SsaRows::add(const ir::Row& row, Order::iterator before) {
    const std::size_t slot = entries_.size();
    spirv::FunctionId function;
    if (row.node) {
        const ir::Node node = module_[row.node];
        function = spirv::FunctionId(node.kind == ir::NodeKind::Function ? node.number : module_[node.function].number);
    }
    entries_.push_back({.row = row, .function = function, .place = order_.insert(before, slot)});
    present_[identityOf(row)] = slot;
    stale_.markStale(slot);
}

void SsaRows::remove(const ir::Row& row) {
    if (const auto found = present_.extract(identityOf(row))) {
        entries_[found.mapped()].isGone = true;
        stale_.markStale(found.mapped());
    }
}

ir::Row SsaRows::lastRowOf(ir::NodeId node) const {
    if (module_[node].kind != ir::NodeKind::Block) {
        return {.kind = RowKind::Close, .node = node};
    }
    const ir::ValueId last = module_[node].lastValue;
    return {.kind = last ? RowKind::Instruction : RowKind::BlockLabel, .node = node, .value = last};
}

void SsaRows::addNode(ir::NodeId id) {
    const ir::Node node = module_[id];
    std::uint32_t depth = 0;
    auto before = order_.end();
    if (node.parent == ir::Module::root()) {
        if (top_ != ir::Module::root() && top_ != id) {
            return;
        }
        if (const Entry* next = node.next ? find({.kind = RowKind::Open, .node = node.next}) : nullptr) {
            before = next->place;
        }
    } else {
        const Entry* opening = find({.kind = RowKind::Open, .node = node.parent});
        if (opening == nullptr) {
            return;
        }
        depth = opening->row.depth + 1;
        const RowKind armStart = node.arm == ir::Arm::Else ? RowKind::SecondArm : RowKind::Open;
        const ir::Row above = node.previous ? lastRowOf(node.previous) : ir::Row{armStart, depth - 1, node.parent};
        if (find(above) == nullptr) {
            add(above, find(lastRowOf(node.parent))->place);
        }
        before = std::next(find(above)->place);
    }
    for (ir::Row row : ir::outline(module_, id)) {
        row.depth += depth;
        add(row, before);
    }
}

/// The module still has it.
void SsaRows::removeNode(ir::NodeId id) {
    for (const ir::Row& row : ir::outline(module_, id)) {
        remove(row);
    }
    if (const ir::Node node = module_[id]; node.arm == ir::Arm::Else && !node.previous && !node.next) {
        remove({.kind = RowKind::SecondArm, .node = node.parent});
    }
}

void SsaRows::replay(const ir::Edit& edit) {
    using enum ir::EditKind;
    if (edit.kind == InsertNode || edit.kind == RemoveNode) {
        const ir::NodeId node(edit.target);
        ir::NodeId next = module_[node].next;
        if (edit.kind == RemoveNode) {
            removeNode(node);
            module_.apply(edit);
        } else {
            module_.apply(edit);
            addNode(node);
            next = module_[node].next;
        }
        // A block's role comes from what stands before it.
        if (const Entry* label = find({.kind = RowKind::BlockLabel, .node = next})) {
            stale_.markStale(*label->place);
        }
        return;
    }
    module_.apply(edit);
    const ir::ValueId value(edit.target);
    if (edit.kind == RemoveValue) {
        remove({.value = value});
    } else if (edit.kind == InsertValue) {
        const ir::NodeId block = module_[value].block;
        if (const Entry* label = find({.kind = RowKind::BlockLabel, .node = block})) {
            const Entry* above = module_[value].previous ? find({.value = module_[value].previous}) : label;
            add({RowKind::Instruction, label->row.depth + 1, block, value}, std::next(above->place));
        }
    }
}

void SsaRows::print(std::size_t slot, trace::StepId step, bool isMilestone) {
    Entry& entry = entries_[slot];
    const ir::Row& row = entry.row;
    if (!entry.isGone) {
        stale_.watch(slot, row.ref());
    }
    if (entry.isGone || (row.kind == RowKind::Global && !module_[row.value].name)) {
        entry.line.set(step, Timeline::absent);
        return;
    }
    text::StyledText line = ir::printRow(module_, row);
    if (row.value && line.spans().size() > mostWatchedSpans) {
        if (isMilestone) {
            stale_.watchFarOperands(slot, row.value);
        } else {
            line = watchedPartOf(line);
            cut_.push_back(slot);
        }
    }
    stale_.watchNames(slot, line);
    entry.line.set(step, lines_.add(line, row.ref()));
}

void SsaRows::visit(trace::StepId step, std::span<const ir::Edit> edits, bool isMilestone) {
    for (const ir::Edit& edit : edits) {
        replay(edit);
        stale_.touch(module_, edit);
    }
    if (isMilestone) {
        for (const std::size_t slot : std::exchange(cut_, {})) {
            stale_.markStale(slot);
        }
    }
    for (const std::size_t slot : stale_.take()) {
        print(slot, step, isMilestone);
    }
}

Json SsaRows::json() const {
    Records rows{"ref", "depth", "function", "line"};
    for (const std::size_t slot : order_) {
        if (const Entry& entry = entries_[slot]; !entry.line.isEmpty()) {
            rows.add({report::exportId(entry.row.ref()), entry.row.depth, indexOf(entry.function), entry.line.json()});
        }
    }
    return rows.json();
}

} // namespace phiscope::exports::page
