#include "views/listing/listing_model.h"

#include "views/common/styled_painter.h"
#include "views/common/workspace.h"

#include <fmt/format.h>

namespace phiscope::views {
namespace {

constexpr std::size_t rawWordsOnALine = 4;

/// How many instructions stand before the first function, if there is one to fold them away for.
std::uint32_t preambleLength(const spirv::Module& module) {
    return module.functions().empty() ? 0 : module.functions().front().first.index;
}

} // namespace

ListingModel::ListingModel(Workspace& workspace) : LineModel(workspace) {
    connect(&workspace, &Workspace::diagnosticsChanged, this, &ListingModel::refresh);
    refresh();
}

void ListingModel::setSpelling(spirv::IdSpelling spelling) {
    spelling_ = spelling;
    refresh();
}

void ListingModel::showEndOfParse() {
    if (lineCount() > 0) {
        emit lineWanted(std::min(messages_.lineOf(instructionCount()) + 1, lineCount() - 1));
    }
}

int ListingModel::rebuild() {
    messages_.clear();
    const spirv::Module* module = workspace().module().get();
    if (module == nullptr) {
        return 0;
    }
    for (const Diagnostic& diagnostic : workspace().diagnostics()) {
        if (diagnostic.instruction && diagnostic.instruction.index < module->instructions().size()) {
            messages_.pin(static_cast<int>(diagnostic.instruction.index) + 1, diagnostic);
        }
    }
    for (const Diagnostic& problem : module->problems()) {
        if (!problem.instruction || problem.instruction.index >= module->instructions().size()) {
            messages_.pin(instructionCount(), problem);
        }
    }
    const std::uint32_t lastLine = instructionCount() == 0 ? 0 : module->lineOf(spirv::InstructionId(instructionCount() - 1));
    gutterWidth_ = static_cast<int>(QString::number(lastLine).size());
    const auto rawLines = (module->unparsedWords().size() + rawWordsOnALine - 1) / rawWordsOnALine;
    return 1 + instructionCount() + messages_.count() + static_cast<int>(rawLines);
}

int ListingModel::instructionCount() const {
    return static_cast<int>(workspace().module()->instructions().size());
}

spirv::InstructionId ListingModel::instructionAt(int index) const {
    const auto [item, message] = messages_.at(index);
    const bool isInstruction = message == nullptr && item > 0 && item <= instructionCount();
    return isInstruction ? spirv::InstructionId(item - 1) : spirv::InstructionId();
}

int ListingModel::lineOf(spirv::InstructionId instruction) const {
    return messages_.lineOf(static_cast<int>(instruction.index) + 1);
}

Line ListingModel::lineAt(int index) const {
    const auto [item, message] = messages_.at(index);
    if (message != nullptr) {
        return messageLine(*message);
    }
    if (item > instructionCount()) {
        return rawLine(item - instructionCount() - 1);
    }
    return item == 0 ? preambleLine() : instructionLine(spirv::InstructionId(item - 1));
}

Line ListingModel::preambleLine() const {
    const spirv::Module& module = *workspace().module();
    std::string text = fmt::format("SPIR-V {}.{}", module.version().major, module.version().minor);
    if (preambleLength(module) > 0) {
        text += fmt::format(" preamble, {} instructions", preambleLength(module));
    }
    return {.text = styled(text, text::Style::Comment), .isProse = true};
}

Line ListingModel::instructionLine(spirv::InstructionId id) const {
    const spirv::Module& module = *workspace().module();
    const spv::Op opcode = module[id].opcode();
    const bool isInBlock = module.blockOf(id) && opcode != spv::Op::OpLabel;
    const bool isPosition = opcode == spv::Op::OpLine || opcode == spv::Op::OpNoLine;
    return {.text = workspace().listing().line(id, spelling_),
            .ref = id,
            .depth = isInBlock ? 1 : 0,
            .tone = isPosition ? Tone::Faded : Tone::Normal,
            .gutter = QString::number(module.lineOf(id))};
}

Line ListingModel::rawLine(std::size_t number) const {
    const auto words = workspace().module()->unparsedWords().subspan(number * rawWordsOnALine);
    Line line;
    for (const spirv::Word word : words.first(std::min(rawWordsOnALine, words.size()))) {
        line.text.add(fmt::format("{:#010x} ", word), text::Style::Number);
    }
    return line;
}

text::Ref ListingModel::refAt(int index) const {
    const spirv::InstructionId instruction = instructionAt(index);
    return instruction ? text::Ref(instruction) : text::Ref();
}

int ListingModel::find(const text::Ref& ref) const {
    if (const auto* instruction = std::get_if<spirv::InstructionId>(&ref)) {
        return lineOf(*instruction);
    }
    return ref == text::Ref() ? 0 : none;
}

int ListingModel::lastUnder(int index) const {
    const spirv::Module& module = *workspace().module();
    if (index == 0) {
        return preambleLength(module) > 0 ? lineOf(module.functions().front().first) - 1 : 0;
    }
    const spirv::InstructionId id = instructionAt(index);
    spirv::InstructionId last;
    if (id && module[id].opcode() == spv::Op::OpFunction && module.functionOf(id)) {
        last = module[module.functionOf(id)].last;
    } else if (id && module[id].opcode() == spv::Op::OpLabel && module.blockOf(id)) {
        last = module[module.blockOf(id)].terminator;
    }
    return last ? std::max(index, lineOf(last)) : index;
}

int ListingModel::lineOfFunction() const {
    const spirv::FunctionId function = workspace().function();
    return function && function.index > 0 ? lineOf((*workspace().module())[function].first) : 0;
}

QString ListingModel::placeholder() const {
    return tr("Open or drop a SPIR-V binary, SPIR-V assembly or GLSL to see its instructions.");
}

} // namespace phiscope::views
