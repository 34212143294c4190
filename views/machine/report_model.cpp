#include "views/machine/report_model.h"

#include "core/llvm/machine/live_registers.h"
#include "core/llvm/report/report.h"
#include "views/common/styled_painter.h"
#include "views/common/workspace.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace phiscope::views {
namespace {

using text::Style;

/// The ids of a build before an edit mean nothing to the workspace.
text::StyledText withoutLinks(const text::StyledText& linked) {
    text::StyledText plain;
    for (const text::Span& span : linked.spans()) {
        plain.add(linked.textOf(span), span.style);
    }
    return plain;
}

} // namespace

text::StyledText styledSource(const llvm::SourceLine& source) {
    if (source.line == 0) {
        return styled("from no line", Style::Comment);
    }
    return styled(fmt::format("line {:<3} ", source.line), Style::Comment)
        .add(source.text.empty() ? source.fileName : source.text);
}

ReportModel::ReportModel(MachineBuilds& builds) : LineModel(builds.workspace()), builds_(builds) {
    connect(&builds, &MachineBuilds::changed, this, &ReportModel::refresh);
}

int ReportModel::rebuild() {
    rows_.clear();
    gutterWidth_ = 0;
    if (builds_.shown()) {
        addRows(*builds_.shown());
    }
    return static_cast<int>(rows_.size());
}

void ReportModel::add(Line line, std::function<void()> choose) {
    if (builds_.current() == nullptr) {
        line.text = withoutLinks(line.text);
        line.ref = {};
        line.tone = line.tone == Tone::Normal ? Tone::Faded : line.tone;
        choose = {};
    }
    // A narrower gutter leaves its bar no room.
    constexpr int narrowest = 3;
    if (!line.gutter.isEmpty()) {
        gutterWidth_ = std::max({gutterWidth_, narrowest, static_cast<int>(line.gutter.size())});
    }
    rows_.push_back({std::move(line), std::move(choose)});
}

void ReportModel::addHeading(const QString& text) {
    add({.text = styled(text.toStdString()), .tone = Tone::Heading});
}

void ReportModel::addRemark(std::string_view text) {
    add({.text = styled(text, Style::Comment), .isProse = true, .wraps = true});
}

void ReportModel::select(int index) {
    // A copy, since choosing may rebuild the rows.
    if (const std::function<void()> choose = rows_[index].choose) {
        choose();
    }
}

void ReportModel::selectLine(std::uint32_t line) {
    const MachineBuild* built = builds_.current();
    std::vector<text::Ref> refs;
    for (std::size_t site = 0; built != nullptr && site < built->build.lowered.sites.size(); ++site) {
        if (const spirv::InstructionId origin = built->build.lowered.sites[site].origin;
            origin && built->build.costs.lineOfSite[site] == line) {
            refs.emplace_back(origin);
        }
    }
    workspace().selectTogether(std::move(refs));
}

FiguresModel::FiguresModel(MachineBuilds& builds) : ReportModel(builds) {
    refresh();
}

void FiguresModel::addRows(const MachineBuild& built) {
    addHeading(tr("%1, a %2 shader").arg(toQString(built.build.entryPoint), toQString(built.build.stage)));
    for (const llvm::Figure& figure : llvm::figuresOf(built.build)) {
        Line line{.isProse = true, .wraps = true};
        line.text.add(figure.label + "  ").add(figure.value, figure.isWarning ? Style::Error : Style::Number);
        line.text.add(" " + figure.remark, Style::Comment);
        add(std::move(line));
    }
    if (!built.build.lowered.placeholders.empty()) {
        addHeading(tr("With no lowering"));
    }
    for (const llvm::Placeholder& placeholder : built.build.lowered.placeholders) {
        const text::Ref ref = llvm::refOf(built.build.lowered.sites[placeholder.site]);
        add({.text = styled(placeholder.name, Style::Carried).add("  " + placeholder.reason, Style::Comment),
             .ref = ref},
            [this, ref] { workspace().select(ref); });
    }
}

RegistersModel::RegistersModel(MachineBuilds& builds) : ReportModel(builds) {
    connect(&builds, &MachineBuilds::focusChanged, this, &RegistersModel::invalidate);
    refresh();
}

void RegistersModel::addRows(const MachineBuild& built) {
    const llvm::Build& build = built.build;
    const std::uint32_t focus = builds().focus();
    const llvm::MachineInstruction& instruction = build.code.instructions[focus];
    const QString where =
        focus == build.code.peak ? tr("at the peak") : tr("after %1").arg(toQString(instruction.mnemonic()));
    addHeading(
        tr("Live %1: %2 vector, %3 scalar").arg(where).arg(instruction.liveVgprs()).arg(instruction.liveSgprs()));
    if (focus != build.code.peak) {
        add({.text = styled(tr("Go to the peak of %1").arg(build.peakVgprs()).toStdString()), .tone = Tone::Command},
            [this] { builds().goToPeak(); });
    }
    for (const llvm::Holding& holding : llvm::liveValuesAfter(build, focus)) {
        const llvm::Site& site = build.lowered.sites[holding.site];
        const std::size_t vectors = holding.registers.vectors().count();
        Line line{.text = llvm::describeHolding(built.translated->finishedIr, build, holding),
                  .ref = llvm::refOf(site),
                  .gutter = vectors != 0 ? QString::number(vectors) : QString(),
                  .meter = static_cast<float>(vectors) / static_cast<float>(std::max(instruction.liveVgprs(), 1U))};
        line.text.add("  " + llvm::spell(holding.registers), Style::Type);
        if (holding.site == 0) {
            add(std::move(line));
            continue;
        }
        if (const std::uint32_t source = build.sourceOf(build.code.instructions[holding.instruction]).line;
            source != 0) {
            line.note = styled(fmt::format("line {}", source), Style::Comment);
        }
        line.tip = (holding.isDescriptor ? tr("Next read by %1") : tr("Made by %1"))
                       .arg(toQString(build.code.instructions[holding.instruction].text));
        add(std::move(line), [this, ref = llvm::refOf(site)] { workspace().select(ref); });
    }
}

CostsModel::CostsModel(MachineBuilds& builds) : ReportModel(builds) {
    refresh();
}

void CostsModel::addCost(const llvm::SourceLine& source, const llvm::Cost& cost, const std::string& detail, int depth,
                         const std::function<void()>& choose) {
    const std::uint64_t total = std::max<std::uint64_t>(builds().shown()->build.costs.total.estimate, 1);
    add({.text = styledSource(source),
         .depth = depth,
         .gutter = QString::number(cost.estimate),
         .meter = static_cast<float>(cost.estimate) / static_cast<float>(total),
         .tip = toQString(source.place())},
        choose);
    add({.text = styled(detail, Style::Comment), .depth = depth + 1, .isProse = true, .wraps = true}, choose);
}

void CostsModel::addRows(const MachineBuild& built) {
    const llvm::Costs& costs = built.build.costs;
    const llvm::MachineCode& code = built.build.code;
    if (!costs.loops.empty()) {
        addHeading(tr("Loops, by estimated cycles"));
    }
    for (std::size_t number = 0; number < costs.loops.size(); ++number) {
        const llvm::LoopCost& loop = costs.loops[number];
        const llvm::MachineLoop& machine = code.loops[number];
        const auto last = static_cast<std::uint32_t>(code.instructions.size() - 1);
        addCost(loop.source, loop.cost,
                fmt::format("{}, each of {}; at most {} vector registers live", llvm::tripsText(machine),
                            loop.cost.unitsText(), loop.peakVgprs),
                static_cast<int>(machine.depth) - 1,
                [this, first = std::min(code.blocks[machine.header].first, last)] { builds().goTo(first); });
    }
    addHeading(tr("Lines, by estimated cycles"));
    std::vector<std::uint32_t> dearestFirst(costs.lines.size());
    std::iota(dearestFirst.begin(), dearestFirst.end(), 0);
    std::ranges::stable_sort(dearestFirst, std::greater(),
                             [&](std::uint32_t line) { return costs.lines[line].cost.estimate; });
    for (const std::uint32_t number : dearestFirst) {
        if (const llvm::LineCost& line = costs.lines[number]; !line.instructions.empty()) {
            addCost(line.source, line.cost, line.cost.unitsText(), 0, [this, number] { selectLine(number); });
        }
    }
    addRemark(llvm::estimateBasis);
}

} // namespace phiscope::views
