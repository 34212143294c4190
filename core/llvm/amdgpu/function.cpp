// The function's signature and attributes, and placeholders.

#include "core/base/diagnostic.h"
#include "core/llvm/amdgpu/amdgpu.h"
#include "core/llvm/machine/instruction_set.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace phiscope::llvm {
namespace {

using spv::ExecutionModel;

constexpr std::uint64_t largestWorkgroup = 1024;
/// A placeholder folds further operands into these, and repeats its results, so that it cannot run out of registers.
constexpr std::size_t mostPlaceholderWords = 32;

bool hasModeFor32Bits(const ir::EntryPoint& entry, spv::ExecutionMode mode) {
    return std::ranges::any_of(entry.modes, [&](const ir::ExecutionMode& each) {
        return each.mode == mode && !each.literals.empty() && each.literals[0] == 32;
    });
}

Values wordsToKeepAlive(const Values& operands) {
    Values words;
    std::size_t folded = 0;
    for (const Value& operand : operands) {
        if (operand.bits || operand.text == "null" || operand.text == "undef") {
            continue;
        }
        for (Value& word : wordsOf(operand)) {
            if (words.size() < mostPlaceholderWords) {
                words.push_back(std::move(word));
            } else {
                Value& into = words[folded++ % words.size()];
                into = into ^ word;
            }
        }
    }
    return words;
}

std::size_t wordCount(Type type) {
    return type.kind != Type::Kind::Pointer && type.bits == 64 ? 2 : 1;
}

} // namespace

void AmdgpuTarget::begin(const ir::Module& module, const ir::EntryPoint& entry, const Stage& stage) {
    if (stage.model == ExecutionModel::Kernel) {
        throw Error("the entry point is an OpenCL kernel, and only Vulkan's stages have a lowering");
    }
    if (stage.invocations() > largestWorkgroup) {
        throw Error(fmt::format("the workgroup has {} invocations, and the chip takes at most {}", stage.invocations(),
                                largestWorkgroup));
    }
    stage_ = stage;
    allowsNonUniform_ = module.target.declares(spv::Capability::ShaderNonUniform);
    keepsDenormals_ = hasModeFor32Bits(entry, spv::ExecutionMode::DenormPreserve);
    keepsSignedZeros_ = entry.findMode(spv::ExecutionMode::SignedZeroInfNanPreserve) != nullptr;
    if (stage.exports() && !isFragment()) {
        beginPrimitiveShader();
    }
}

std::string AmdgpuTarget::floatFlags(bool isExact) const {
    // Vulkan allows the chip's own division and transcendentals even where nothing may be fused.
    if (isExact) {
        return "afn ";
    }
    return keepsSignedZeros_ ? "arcp contract afn " : "nsz arcp contract afn ";
}

Value AmdgpuTarget::scalarArgument(Type type, const std::string& name) {
    Value argument = writer.named(type, "%" + name);
    if (std::ranges::find(scalarArguments_, argument.text, &Value::text) == scalarArguments_.end()) {
        scalarArguments_.push_back(argument);
    }
    return argument;
}

std::string AmdgpuTarget::vectorArguments() const {
    if (isFragment()) {
        // In the order of the chip's own list. LLVM switches off those that are not used.
        return "<2 x float> %perspective.sample, <2 x float> %perspective.centre, <2 x float> %perspective.centroid, "
               "<3 x float> %pull, <2 x float> %linear.sample, <2 x float> %linear.centre, <2 x float> "
               "%linear.centroid, "
               "float %stipple, float %position.x, float %position.y, float %position.z, float %position.w, "
               "i32 %face, i32 %ancillary, i32 %coverage, i32 %pixel";
    }
    if (stage_.exports()) {
        return generation() == Generation::Rdna4
                   ? "i32 %primitive, i32 %primitive.id, i32 %adjacent, i32 %vertex, i32 %instance"
                   : "i32 %primitive, i32 %corner, i32 %primitive.id, i32 %invocation, i32 %adjacent, i32 %vertex, "
                     "i32 %relative, i32 %user, i32 %instance";
    }
    if (generation() != Generation::Rdna2) {
        return "i32 %local";
    }
    return fmt::format("i32 range(i32 0, {}) %local.x, i32 range(i32 0, {}) %local.y, i32 range(i32 0, {}) %local.z",
                       stage_.workgroup[0], stage_.workgroup[1], stage_.workgroup[2]);
}

std::string AmdgpuTarget::finish(std::span<const Output> outputs) {
    std::string_view convention = "amdgpu_cs";
    std::string groupSize;
    if (isFragment()) {
        exportFragment(outputs);
        convention = "amdgpu_ps";
    } else if (stage_.exports()) {
        exportVertex(outputs);
        writer.site = 0;
        writer.branch(pastVertex_);
        writer.start(pastVertex_);
        convention = "amdgpu_gs";
    } else {
        groupSize = fmt::format(R"( "amdgpu-flat-work-group-size"="{0},{0}")", stage_.invocations());
    }
    writer.site = 0;
    writer.add(none, "ret void");
    if (sharedBlockBytes_ != 0) {
        writer.declare(
            fmt::format("@shared = internal addrspace(3) global [{} x i8] undef, align 16", sharedBlockBytes_));
    }
    std::string arguments;
    for (const Value& argument : scalarArguments_) {
        arguments += fmt::format("{} inreg {}{}, ", argument.type.text(),
                                 argument.type == tablePointer ? "noalias " : "", argument.text);
    }
    const std::string head =
        fmt::format("target triple = \"amdgcn--amdpal\"\n"
                    "attributes #0 = {{ convergent nounwind \"target-cpu\"=\"{}\" "
                    "\"target-features\"=\"+wavefrontsize{}\"{}{} }}\n\n",
                    hardware_.chip->name, hardware_.waveSize,
                    keepsDenormals_ ? "" : R"( "denormal-fp-math-f32"="preserve-sign,preserve-sign")", groupSize);
    return writer.finish(head,
                         fmt::format("define {} void @shader({}{}) #0", convention, arguments, vectorArguments()));
}

/// A line of inline assembly that is only a comment. LLVM keeps it in its place and gives it registers.
Values AmdgpuTarget::placeholder(std::string_view name, const Values& operands, const std::vector<Type>& results) {
    const Values read = wordsToKeepAlive(operands);
    std::size_t written = 0;
    for (const Type type : results) {
        written = std::min(written + wordCount(type), mostPlaceholderWords);
    }
    std::string text = fmt::format("{}{}", placeholderMark, plainName(name));
    std::vector<std::string> constraints;
    std::vector<std::string> arguments;
    for (std::size_t at = 0; at < written; ++at) {
        text += fmt::format("{} ${}", at == 0 ? " writes" : "", at);
        constraints.emplace_back("=v");
    }
    for (const Value& word : read) {
        text += fmt::format("{} ${}", arguments.empty() ? " reads" : "", constraints.size());
        constraints.emplace_back("v");
        arguments.push_back(word.typed());
    }
    std::string type = written == 0 ? "void" : "i32";
    if (written > 1) {
        type = fmt::format("{{ {} }}", fmt::join(std::vector<std::string_view>(written, "i32"), ", "));
    }
    const Value made =
        writer.add(written == 0 ? none : i32, fmt::format(R"(call {} asm sideeffect "{}", "{}"({}))", type, text,
                                                          fmt::join(constraints, ","), fmt::join(arguments, ", ")));
    Values words;
    for (std::size_t at = 0; at < written; ++at) {
        words.push_back(written == 1 ? made
                                     : writer.add(i32, fmt::format("extractvalue {} {}, {}", type, made.text, at)));
    }
    Values cells;
    std::size_t next = 0;
    for (const Type each : results) {
        cells.push_back(fromWords(Values{words[next % written], words[(next + 1) % written]}, each));
        next += wordCount(each);
    }
    return cells;
}

} // namespace phiscope::llvm
