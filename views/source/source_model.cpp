#include "views/source/source_model.h"

#include "views/common/workspace.h"

namespace phiscope::views {

SourceModel::SourceModel(Workspace& workspace) : LineModel(workspace) {
    connect(&workspace, &Workspace::moduleChanged, this, &SourceModel::takeEmbeddedText);
    connect(&workspace, &Workspace::diagnosticsChanged, this, &SourceModel::refresh);
    connect(&workspace, &Workspace::selectionChanged, this, &SourceModel::findMarkedLines);
    connect(&workspace, &Workspace::stepChanged, this, &SourceModel::findMarkedLines);
    takeEmbeddedText();
}

void SourceModel::setFile(std::string text, Language language, std::string name) {
    text_ = std::move(text);
    language_ = language;
    name_ = std::move(name);
    isFile_ = true;
    splitLines();
    if (lineCount() > 0) {
        emit lineWanted(lineOfFunction());
    }
}

void SourceModel::takeEmbeddedText() {
    text_.clear();
    language_ = Language::CLike;
    isFile_ = false;
    const spirv::Module* module = workspace().module().get();
    for (const spirv::Instruction& instruction : module ? module->instructions() : std::span<spirv::Instruction>()) {
        const spv::Op opcode = instruction.opcode();
        if (opcode == spv::Op::OpFunction || (opcode == spv::Op::OpSource && !text_.empty())) {
            break;
        }
        if (opcode == spv::Op::OpSource && instruction.operands().size() > 3) {
            const spirv::Instruction* name = module->find(instruction.operand(2));
            name_ = name ? name->string(0) : "";
            text_ = instruction.string(3);
        } else if (opcode == spv::Op::OpSourceContinued) {
            text_ += instruction.string(0);
        }
    }
    // For SPIR-V 1.0, glslang puts its options in front of the text and then sets the count of lines back.
    constexpr std::string_view restart = "\n#line 1\n";
    if (text_.starts_with("// OpModuleProcessed") && text_.find(restart) != std::string::npos) {
        text_.erase(0, text_.find(restart) + restart.size());
    }
    std::erase(text_, '\r');
    splitLines();
}

void SourceModel::splitLines() {
    lines_.clear();
    bool inComment = false;
    for (std::string_view rest = text_; !rest.empty();) {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        lines_.push_back({line, inComment});
        inComment = language_ == Language::CLike && endsInComment(line, inComment);
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    }
    refresh();
}

int SourceModel::rebuild() {
    messages_.clear();
    for (const Diagnostic& diagnostic : workspace().diagnostics()) {
        const std::size_t number = isFile_ ? diagnostic.line : numberOf(diagnostic.instruction);
        if (number > 0 && !lines_.empty()) {
            messages_.pin(static_cast<int>(std::min(number, lines_.size())) - 1, diagnostic);
        }
    }
    findMarkedLines();
    return static_cast<int>(lines_.size()) + messages_.count();
}

void SourceModel::findMarkedLines() {
    marked_.clear();
    for (const report::Relatives* relatives : {&workspace().relatives(), &workspace().stepSubjects()}) {
        for (const text::Ref& ref : relatives->all()) {
            if (const auto* instruction = std::get_if<spirv::InstructionId>(&ref)) {
                marked_.try_emplace(numberOf(*instruction), *instruction);
            }
        }
    }
}

std::uint32_t SourceModel::numberOf(spirv::InstructionId instruction) const {
    const spirv::Module* module = workspace().module().get();
    if (module == nullptr || instruction.index >= module->instructions().size()) {
        return 0;
    }
    if (language_ == Language::Assembly) {
        return module->lineOf(instruction);
    }
    const spirv::SourcePosition position = module->sourcePosition(instruction);
    const spirv::Instruction* file = module->find(position.file);
    return file != nullptr && position.line <= lines_.size() && file->string(0) == name_ ? position.line : 0;
}

std::vector<text::Ref> SourceModel::instructionsOn(std::uint32_t number) const {
    const spirv::Module* module = workspace().module().get();
    std::vector<text::Ref> found;
    for (std::size_t at = 0; module != nullptr && at < module->instructions().size(); ++at) {
        const spirv::InstructionId id(at);
        const bool mayBeHere = language_ == Language::Assembly ||
                               (module->sourcePosition(id).line == number && (*module)[id].opcode() != spv::Op::OpLine);
        if (mayBeHere && numberOf(id) == number) {
            found.emplace_back(id);
        }
    }
    return found;
}

Line SourceModel::lineAt(int index) const {
    const auto [item, message] = messages_.at(index);
    if (message != nullptr) {
        return messageLine(*message);
    }
    std::string_view text = lines_[item].text;
    if (language_ == Language::Assembly) {
        // Assembly is indented to line its `=` up, which would leave a narrow pane blank.
        text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    }
    const auto marked = marked_.find(item + 1);
    return {.text = highlight(text, language_, lines_[item].startsInComment),
            .ref = marked == marked_.end() ? text::Ref() : text::Ref(marked->second),
            .gutter = QString::number(item + 1)};
}

int SourceModel::find(const text::Ref& ref) const {
    const auto* instruction = std::get_if<spirv::InstructionId>(&ref);
    const std::uint32_t number = instruction ? numberOf(*instruction) : 0;
    return number == 0 || number > lines_.size() ? none : messages_.lineOf(static_cast<int>(number) - 1);
}

void SourceModel::select(int index) {
    workspace().selectTogether(instructionsOn(messages_.at(index).item + 1));
}

void SourceModel::showLine(std::uint32_t number) {
    if (number > 0 && !lines_.empty()) {
        emit lineWanted(messages_.lineOf(static_cast<int>(std::min<std::size_t>(number, lines_.size())) - 1));
    }
}

int SourceModel::gutterWidth() const {
    return static_cast<int>(QString::number(lines_.size()).size());
}

int SourceModel::lineOfFunction() const {
    if (!workspace().function() || lines_.empty()) {
        return 0;
    }
    const spirv::Function& function = (*workspace().module())[workspace().function()];
    for (auto at = function.first.index; at <= function.last.index; ++at) {
        if (const int index = find(spirv::InstructionId(at)); index != none) {
            return index;
        }
    }
    return 0;
}

QString SourceModel::placeholder() const {
    return workspace().module() ? tr("This binary does not hold its source. One compiled with debug information "
                                     "(glslangValidator -g) shows it here.")
                                : tr("Open GLSL or SPIR-V assembly to see its text.");
}

} // namespace phiscope::views
