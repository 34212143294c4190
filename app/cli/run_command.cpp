#include "app/cli/gpu_options.h"
#include "app/cli/output.h"
#include "app/worker_link/worker_gpu.h"
#include "core/eval/interpreter.h"
#include "core/gpu/reflect/types.h"
#include "core/gpu/verdict/builds.h"

#include <QStringList>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>

namespace phiscope::cli {
namespace {

using Buffers = std::map<gpu::Slot, gpu::Words>;

/// `7`, `-1`, `0xff`, or with a point the bits of a float.
std::uint32_t parseWord(const QString& text) {
    bool parsed = false;
    if (text.contains('.')) {
        if (const float real = text.toFloat(&parsed); parsed) {
            return std::bit_cast<std::uint32_t>(real);
        }
    } else if (const qlonglong whole = text.toLongLong(&parsed, text.startsWith("0x") ? 16 : 10);
               parsed && whole >= INT32_MIN && whole <= UINT32_MAX) {
        return static_cast<std::uint32_t>(whole);
    }
    throw UsageError(
        fmt::format("'{}' in --buffer is not a 32-bit word such as 7, -1, 0xff or 0.5", text.toStdString()));
}

Buffers parseBuffers(const std::vector<std::string>& options) {
    Buffers buffers;
    for (const std::string& option : options) {
        const QString text = QString::fromStdString(option);
        const QString place = text.section('=', 0, 0);
        bool hasSet = false;
        bool hasBinding = false;
        const gpu::Slot slot{place.section(':', 0, 0).toUInt(&hasSet), place.section(':', 1).toUInt(&hasBinding)};
        if (!hasSet || !hasBinding || !text.contains('=')) {
            throw UsageError(
                fmt::format("--buffer takes a set, a binding and words, such as 0:1=4,5,6, not '{}'", option));
        }
        if (buffers.contains(slot)) {
            throw UsageError(fmt::format("the buffer at {}:{} is given twice", slot.set, slot.binding));
        }
        std::ranges::transform(text.section('=', 1).split(','), std::back_inserter(buffers[slot]), parseWord);
    }
    return buffers;
}

/// A mistyped slot would leave the shader's own buffer zero, and print the given words as if they were a result.
void requireDeclared(const spirv::Module& module, gpu::Slot slot) {
    for (const spirv::Instruction& instruction : module.instructions()) {
        if (gpu::decorationValue(module, instruction.result(), spv::Decoration::Binding) == slot.binding &&
            gpu::decorationValue(module, instruction.result(), spv::Decoration::DescriptorSet) == slot.set) {
            return;
        }
    }
    throw Error(fmt::format("the module binds nothing at {}:{}", slot.set, slot.binding));
}

class RunCommand : public Command {
public:
    std::vector<Option> options() override {
        return {fileArgument(path_),
                {"--buffer", "SET:BINDING=W,W,...", "A buffer's 32-bit words: 7, -1, 0xff or 0.5", &buffers_},
                {"--on", "WHERE", "What runs the translation", &runner_, false, {"interpreter", "gpu"}},
                {"--step-limit", "N", fmt::format("Of the interpreter (default: {})", stepLimit_), &stepLimit_},
                deviceOption(device_)};
    }

    Status run(const Settings& settings) override {
        Buffers buffers = parseBuffers(buffers_);
        Input input = readInput(path_, settings);
        attemptOnDevice(input, [&](const Translation& translation) {
            for (const auto& [slot, words] : buffers) {
                requireDeclared(*translation.spirv, slot);
            }
            buffers = runner_ == "gpu" ? runOnDevice(translation.ir, settings.entryPoint, buffers)
                                       : interpret(translation.ir, settings.entryPoint, buffers);
        });
        printMessages(input.messages());
        for (const auto& [slot, words] : input.failed() ? Buffers() : buffers) {
            writeOutput("-", fmt::format("{}:{}={}\n", slot.set, slot.binding, fmt::join(words, ",")));
        }
        return input.status();
    }

private:
    [[nodiscard]] Buffers interpret(const ir::Module& module, const std::string& entry, Buffers buffers) const {
        const auto bytesOf = [](gpu::Words& words) { return reinterpret_cast<std::uint8_t*>(words.data()); };
        eval::Resources resources;
        for (auto& [slot, words] : buffers) {
            std::copy_n(bytesOf(words), std::span(words).size_bytes(),
                        std::back_inserter(resources.buffers[{slot.set, slot.binding}]));
        }
        eval::runWorkgroup(module, resources, {entry, stepLimit_});
        for (auto& [slot, words] : buffers) {
            std::ranges::copy(resources.buffers[{slot.set, slot.binding}], bytesOf(words));
        }
        return buffers;
    }

    [[nodiscard]] Buffers runOnDevice(const ir::Module& module, const std::string& entry,
                                      const Buffers& buffers) const {
        worker::Process process;
        worker::Gpu driver(process);
        return gpu::runWorkgroup(driver.runner(device_), gpu::buildFrom(module, {entry, gpu::Stage::Compute}).shader,
                                 buffers);
    }

    std::string path_;
    std::vector<std::string> buffers_;
    std::string runner_ = "interpreter";
    std::uint32_t stepLimit_ = eval::RunOptions().stepLimit;
    std::string device_;
};

} // namespace

std::unique_ptr<Command> runCommand() {
    return std::make_unique<RunCommand>();
}

} // namespace phiscope::cli
