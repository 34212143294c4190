#include "core/spirv/embedded_source.h"

#include <optional>
#include <unordered_set>

namespace phiscope::spirv {
namespace {

constexpr Word debugSource = 35;
constexpr Word debugSourceContinued = 102;

class SourceCollector {
public:
    explicit SourceCollector(const Module& module) : module_(module) {}

    std::vector<SourceFile> collect() {
        for (const Instruction& instruction : module_.instructions()) {
            read(instruction);
        }
        for (SourceFile& file : files_) {
            tidy(file.text);
        }
        return std::move(files_);
    }

private:
    std::string stringAt(Id id) const {
        const Instruction* string = module_.find(id);
        return string != nullptr && string->opcode() == spv::Op::OpString ? string->string(0) : std::string();
    }

    void read(const Instruction& instruction) {
        const spv::Op opcode = instruction.opcode();
        const bool isDebug = isExtInst(opcode) && debugSets_.contains(instruction.operand(0));
        if (opcode == spv::Op::OpExtInstImport) {
            const std::string set = instruction.string(0);
            if (set.starts_with("NonSemantic.Shader.DebugInfo.") || set == "OpenCL.DebugInfo.100") {
                debugSets_.insert(instruction.result());
            }
        } else if (opcode == spv::Op::OpSource && instruction.operands().size() > 2) {
            start(instruction.operand(2), instruction.operands().size() > 3 ? instruction.string(3) : std::string());
        } else if (opcode == spv::Op::OpSourceContinued) {
            extend(instruction.string(0));
        } else if (isDebug && instruction.operand(1) == debugSource) {
            start(instruction.operand(2), stringAt(instruction.operand(3)));
        } else if (isDebug && instruction.operand(1) == debugSourceContinued) {
            extend(stringAt(instruction.operand(2)));
        } else if (opcode == spv::Op::OpLine && namedByLines_.insert(instruction.operand(0)).second) {
            start(instruction.operand(0), {});
        }
    }

    /// Compilers repeat a file in both forms, and the first with a text counts.
    void start(Id name, std::string text) {
        const auto [known, isNew] = numbers_.try_emplace(stringAt(name), files_.size());
        if (isNew) {
            files_.push_back({known->first, {}});
        }
        open_.reset();
        if (files_[known->second].text.empty()) {
            files_[known->second].text = std::move(text);
            open_ = known->second;
        }
    }

    void extend(const std::string& text) {
        if (open_) {
            files_[*open_].text += text;
        }
    }

    /// For SPIR-V 1.0, glslang puts its options in front of the text and then sets the count of lines back.
    static void tidy(std::string& text) {
        constexpr std::string_view restart = "\n#line 1\n";
        std::erase(text, '\r');
        if (const auto at = text.find(restart); text.starts_with("// OpModuleProcessed") && at != std::string::npos) {
            text.erase(0, at + restart.size());
        }
    }

    const Module& module_;
    std::vector<SourceFile> files_;
    std::unordered_map<std::string, std::size_t> numbers_;
    std::unordered_set<Id> debugSets_;
    std::unordered_set<Id> namedByLines_;
    /// The file that a continuation adds to.
    std::optional<std::size_t> open_;
};

} // namespace

std::vector<SourceFile> sourceFilesOf(const Module& module) {
    return SourceCollector(module).collect();
}

std::string sourceLineAt(const Module& module, SourcePosition position) {
    const Instruction* name = module.find(position.file);
    for (const SourceFile& file : sourceFilesOf(module)) {
        if (name != nullptr && name->opcode() == spv::Op::OpString && file.name == name->string(0)) {
            std::string_view rest = file.text;
            for (std::uint32_t line = 1; line < position.line && !rest.empty(); ++line) {
                rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1) + 1);
            }
            rest = rest.substr(0, rest.find('\n'));
            return std::string(rest.substr(std::min(rest.find_first_not_of(" \t"), rest.size())));
        }
    }
    return {};
}

} // namespace phiscope::spirv
