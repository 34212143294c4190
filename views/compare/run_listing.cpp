#include "views/compare/run_listing.h"

#include "core/spirv/embedded_source.h"

#include <fmt/format.h>

#include <algorithm>

namespace phiscope::views {
namespace {

/// The branch whose condition an if or a loop tests. None for a test that translation made up.
spirv::InstructionId branchOf(const ir::Module& module, ir::NodeId construct) {
    const ir::Node& node = module[construct];
    const ir::NodeId block = node.kind == ir::NodeKind::Loop ? node.lastIn(ir::Arm::Continue) : node.previous;
    return block && module[block].from.ends ? module.source()[module[block].from.ends].terminator
                                            : spirv::InstructionId();
}

/// The lines of the module's source files, split once.
class SourceLines {
public:
    explicit SourceLines(const spirv::Module& module) : module_(module) {
        for (const spirv::SourceFile& file : spirv::sourceFilesOf(module)) {
            std::vector<std::string>& lines = files_[file.name];
            for (std::size_t start = 0; start < file.text.size();) {
                const std::size_t end = std::min(file.text.find('\n', start), file.text.size());
                start = std::min(file.text.find_first_not_of(" \t", start), end);
                lines.push_back(file.text.substr(start, end - start));
                start = end + 1;
            }
        }
    }

    [[nodiscard]] std::string describe(spirv::SourcePosition position) const {
        const spirv::Instruction* name = module_.find(position.file);
        const bool isNamed = name != nullptr && name->opcode() == spv::Op::OpString;
        const auto file = isNamed ? files_.find(name->string(0)) : files_.end();
        if (file == files_.end() || position.line > file->second.size()) {
            return fmt::format("line {}", position.line);
        }
        return fmt::format("{}: {}", position.line, file->second[position.line - 1]);
    }

private:
    const spirv::Module& module_;
    std::map<std::string, std::vector<std::string>> files_;
};

} // namespace

RunListing::RunListing(blame::SideBySide::Run run)
    : run_(std::move(run)), listing_(module()), results_(module().instructions().size()) {
    findStops();
    if (stops_.empty()) {
        throw gpu::CannotRun("the invocation runs no instruction");
    }
    findRows();
}

void RunListing::findStops() {
    using Kind = eval::Moment::Kind;
    const ir::Module& ir = *run_.module;
    const std::span<const eval::Moment> moments = run_.recording->moments();
    for (Time time = 0; time < moments.size(); ++time) {
        const eval::Moment& moment = moments[time];
        spirv::InstructionId origin;
        if (moment.kind == Kind::Test) {
            origin = branchOf(ir, moment.construct);
        } else if (moment.kind != Kind::End) {
            origin = ir[moment.value].origin;
        }
        if (!origin) {
            continue;
        }
        if (moment.kind != Kind::Test) {
            results_[origin.index] = moment.value;
        }
        if (!stops_.empty() && stops_.back().instruction == origin) {
            stops_.back().time = time;
        } else {
            stops_.push_back({time, origin});
        }
    }
}

void RunListing::findRows() {
    std::vector<bool> hasRun(module().instructions().size());
    for (const Stop& stop : stops_) {
        hasRun[stop.instruction.index] = true;
    }
    const SourceLines lines(module());
    for (const spirv::Function& function : module().functions()) {
        const auto end = hasRun.begin() + function.last.index;
        if (std::find(hasRun.begin() + function.first.index, end, true) == end) {
            continue;
        }
        spirv::SourcePosition shown;
        for (spirv::InstructionId id = function.first; id.index <= function.last.index; ++id.index) {
            const spv::Op opcode = module()[id].opcode();
            const spirv::Instruction* type = module().find(module()[id].type());
            const bool isDebugInfo = spirv::isExtInst(opcode) && !hasRun[id.index] && type != nullptr &&
                                     type->opcode() == spv::Op::OpTypeVoid;
            if (opcode == spv::Op::OpLine || opcode == spv::Op::OpNoLine || isDebugInfo) {
                continue;
            }
            const spirv::SourcePosition position = module().sourcePosition(id);
            if (position.line != 0 && (position.line != shown.line || position.file != shown.file)) {
                shown = position;
                rows_.push_back({id, lines.describe(position)});
            }
            rows_.push_back({id});
        }
    }
}

std::optional<std::size_t> RunListing::rowOf(spirv::InstructionId instruction) const {
    const auto after =
        std::ranges::upper_bound(rows_, instruction.index, {}, [](const Row& row) { return row.instruction.index; });
    if (after == rows_.begin() || std::prev(after)->instruction != instruction) {
        return std::nullopt;
    }
    return static_cast<std::size_t>(after - rows_.begin()) - 1;
}

text::StyledText RunListing::print(spirv::InstructionId instruction) const {
    const text::StyledText line = listing_.line(instruction);
    text::StyledText plain;
    for (const text::Span& span : line.spans()) {
        std::string_view piece = line.textOf(span);
        piece.remove_prefix(plain.empty() ? std::min(piece.find_first_not_of(' '), piece.size()) : 0);
        if (!piece.empty()) {
            plain.add(piece, span.style);
        }
    }
    return plain;
}

std::size_t RunListing::stopAt(Time time) const {
    const auto after = std::ranges::upper_bound(stops_, time, {}, &Stop::time);
    return after == stops_.begin() ? 0 : static_cast<std::size_t>(after - stops_.begin()) - 1;
}

std::optional<std::size_t> RunListing::stopNear(spirv::InstructionId instruction, std::size_t stop) const {
    for (std::size_t at = stop + 1; at-- > 0;) {
        if (stops_[at].instruction == instruction) {
            return at;
        }
    }
    for (std::size_t at = stop + 1; at < stops_.size(); ++at) {
        if (stops_[at].instruction == instruction) {
            return at;
        }
    }
    return std::nullopt;
}

ir::ValueId RunListing::shownValueOf(spirv::InstructionId instruction) const {
    const spirv::Instruction& own = module()[instruction];
    const bool tests = own.opcode() == spv::Op::OpBranchConditional || own.opcode() == spv::Op::OpSwitch;
    const spirv::InstructionId shown = tests ? module().definition(own.operand(0)) : instruction;
    return shown ? results_[shown.index] : ir::ValueId();
}

std::string RunListing::valueOf(spirv::InstructionId instruction, Time time, eval::Recording::Digits digits) const {
    const ir::ValueId value = shownValueOf(instruction);
    return value ? run_.recording->textOf(value, time, digits) : "";
}

eval::Recording::Reach RunListing::reachOf(spirv::InstructionId instruction, Time time) const {
    const ir::ValueId value = shownValueOf(instruction);
    return value ? run_.recording->reachOf(value, time) : eval::Recording::Reach::NotYet;
}

} // namespace phiscope::views
