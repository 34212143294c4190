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

bool isPosition(spv::Op opcode) {
    return opcode == spv::Op::OpLine || opcode == spv::Op::OpNoLine;
}

} // namespace

ListingModel::ListingModel(Workspace& workspace) : LineModel(workspace) {
    connect(&workspace, &Workspace::diagnosticsChanged, this, &ListingModel::refresh);
    refresh();
}

void ListingModel::setSpelling(Spelling spelling) {
    spelling_ = spelling;
    refresh();
}

void ListingModel::setShowsPositions(bool shows) {
    showsPositions_ = shows;
    refresh();
    if (lineCount() > 0) {
        const int selected = findAny(workspace().relatives());
        emit lineWanted(selected != none ? selected : lineOfFunction());
    }
}

void ListingModel::foldConstructs() {
    if (!workspace().function()) {
        return;
    }
    const spirv::Module& module = *workspace().module();
    const spirv::Function& function = module[workspace().function()];
    std::set<text::Ref> closed = {text::Ref()};
    for (const spirv::Block& block :
         module.blocks().subspan(function.blockCount > 0 ? function.firstBlock.index : 0, function.blockCount)) {
        if (block.merge) {
            closed.emplace(block.merge);
        }
    }
    setClosed(std::move(closed));
    emit lineWanted(lineOfFunction());
}

void ListingModel::showMessagesOf(spirv::InstructionId instruction) {
    emit lineWanted(messages_.lineOf(itemOf(instruction) + 1) - 1);
    emit lineWanted(lineOf(instruction));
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
    kept_.clear();
    for (spirv::InstructionId id(0); !showsPositions_ && id.index < module->instructions().size(); ++id.index) {
        if (!isPosition((*module)[id].opcode())) {
            kept_.push_back(id);
        }
    }
    for (const Diagnostic& diagnostic : workspace().diagnostics()) {
        if (diagnostic.instruction && diagnostic.instruction.index < module->instructions().size()) {
            messages_.pin(itemOf(diagnostic.instruction), diagnostic);
        }
    }
    for (const Diagnostic& problem : module->problems()) {
        if (!problem.instruction || problem.instruction.index >= module->instructions().size()) {
            messages_.pin(instructionCount(), problem);
        }
    }
    const std::uint32_t lastLine =
        instructionCount() == 0 ? 0 : module->lineOf(spirv::InstructionId(module->instructions().size() - 1));
    gutterWidth_ = static_cast<int>(QString::number(lastLine).size());
    const auto rawLines = (module->unparsedWords().size() + rawWordsOnALine - 1) / rawWordsOnALine;
    return 1 + instructionCount() + messages_.count() + static_cast<int>(rawLines);
}

int ListingModel::instructionCount() const {
    return static_cast<int>(kept_.empty() ? workspace().module()->instructions().size() : kept_.size());
}

spirv::InstructionId ListingModel::instructionAt(int index) const {
    const auto [item, message] = messages_.at(index);
    const bool isInstruction = message == nullptr && item > 0 && item <= instructionCount();
    return !isInstruction ? spirv::InstructionId() : kept_.empty() ? spirv::InstructionId(item - 1) : kept_[item - 1];
}

int ListingModel::itemOf(spirv::InstructionId instruction) const {
    const std::ptrdiff_t before =
        kept_.empty() ? instruction.index : std::ranges::lower_bound(kept_, instruction) - kept_.begin();
    return std::min(static_cast<int>(before) + 1, instructionCount());
}

int ListingModel::lineOf(spirv::InstructionId instruction) const {
    return messages_.lineOf(itemOf(instruction));
}

Line ListingModel::lineAt(int index) const {
    const auto [item, message] = messages_.at(index);
    if (message != nullptr) {
        return messageLine(*message);
    }
    if (item > instructionCount()) {
        return rawLine(item - instructionCount() - 1);
    }
    return item == 0 ? preambleLine() : instructionLine(instructionAt(index));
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
    const auto ids = spelling_ == Spelling::Names ? spirv::IdSpelling::Names : spirv::IdSpelling::Numbers;
    return {.text = spelling_ == Spelling::Words ? wordsOf(id) : workspace().listing().line(id, ids),
            .ref = id,
            .depth = isInBlock ? 1 : 0,
            .tone = isPosition(opcode) ? Tone::Faded : Tone::Normal,
            .gutter = QString::number(module.lineOf(id))};
}

text::StyledText ListingModel::wordsOf(spirv::InstructionId id) const {
    using text::Style;
    const spirv::Module& module = *workspace().module();
    const spirv::Instruction& instruction = module[id];
    const std::span<const spirv::Word> words = instruction.words();
    const std::size_t firstOperand = words.size() - instruction.operands().size();
    text::StyledText line = styled(fmt::format("{:08x}", words.front()), Style::Opcode, id);
    for (std::size_t at = 1; at < words.size(); ++at) {
        const spirv::WordKind kind =
            at < firstOperand ? spirv::WordKind::Id : instruction.operandKinds()[at - firstOperand];
        const spirv::InstructionId definition =
            kind == spirv::WordKind::Id ? module.definition(words[at]) : spirv::InstructionId();
        const Style style = kind == spirv::WordKind::Id       ? Style::Value
                            : kind == spirv::WordKind::Number ? Style::Number
                                                              : Style::Enumerant;
        line.add(" ").add(fmt::format("{:08x}", words[at]), style, definition ? text::Ref(definition) : text::Ref());
    }
    return line.add("  ; " + spirv::opcodeName(instruction.opcode()), Style::Comment);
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
    const spirv::InstructionId last = id ? lastInFold(id) : id;
    return last ? std::max(index, messages_.lineOf(itemOf(last) + 1) - 1) : index;
}

spirv::InstructionId ListingModel::lastInFold(spirv::InstructionId first) const {
    const spirv::Module& module = *workspace().module();
    const spirv::FunctionId function = module.functionOf(first);
    const spirv::BlockId block = module.blockOf(first);
    if (!block) {
        return function && module[function].first == first ? module[function].last : spirv::InstructionId();
    }
    if (module[block].merge != first) {
        return module[block].first == first ? module[block].terminator : spirv::InstructionId();
    }
    const spirv::BlockId merge = module.blockLabelled(module[first].operand(0));
    const bool follows = merge && merge > block && module[merge].function == function;
    return follows ? module[spirv::BlockId(merge.index - 1)].terminator : spirv::InstructionId();
}

int ListingModel::lineOfFunction() const {
    const spirv::FunctionId function = workspace().function();
    return function && function.index > 0 ? lineOf((*workspace().module())[function].first) : 0;
}

QString ListingModel::placeholder() const {
    return tr("Open or drop a SPIR-V binary, SPIR-V assembly, GLSL or HLSL to see its instructions.");
}

} // namespace phiscope::views
