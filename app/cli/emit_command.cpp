#include "app/cli/input.h"
#include "app/cli/output.h"
#include "core/cf/faults.h"
#include "core/emit/emit.h"
#include "core/spirv/listing.h"
#include "core/spirv/validate.h"
#include "core/spirv/validator.h"

#include <future>

namespace phiscope::cli {
namespace {

/// A module of no more words cannot nest deep enough to keep the validator for long, so it needs no time limit.
constexpr std::size_t mostQuickWords = 6000;

/// Saves reading the words into a module, which only a time limit and a message need.
bool isSmallAndValid(const std::vector<spirv::Word>& words, const std::string& environment) {
    if (words.size() > mostQuickWords) {
        return false;
    }
    const spirv::Version version{.minor = words[1] >> 8U & 0xFFU};
    const std::string name = environment.empty() ? spirv::universalEnvironment(version) : environment;
    return !spirv::runValidator({words, name, spirv::usualAllowances});
}

void requireValid(const std::vector<spirv::Word>& words, const std::string& environment) {
    if (isSmallAndValid(words, environment)) {
        return;
    }
    const spirv::Module output(words);
    if (const auto fault = spirv::validate(output, environment)) {
        throw Error("nothing was written, since the output would be invalid: " +
                    cf::withListingNames(spirv::Listing(output), fault->message));
    }
}

/// Empty if the translation has failed.
std::vector<spirv::Word> checkedWords(const Settings& settings, const Translation& translation) {
    if (hasError(translation.diagnostics) || hasError(translation.spirv->problems())) {
        return {};
    }
    std::vector<spirv::Word> words = emitter::toSpirv(translation.ir).words;
    if (settings.validate) {
        requireValid(words, settings.environment);
    }
    return words;
}

class EmitCommand : public Command {
public:
    std::vector<Option> options() override {
        return {fileArgument(path_), {"-o,--output", "OUT.spv", "Where to write the binary", &output_, true}};
    }

    Status run(const Settings& settings) override {
        // The output is validated beside the input, and what is wrong with it is told after what is wrong with that.
        std::packaged_task<std::vector<spirv::Word>(const Translation&)> emitting(
            std::bind_front(checkedWords, settings));
        Input input = readInput(path_, settings, History::Drop, std::ref(emitting));
        std::vector<spirv::Word> words;
        input.attempt([&](const Translation&) {
            words = emitting.get_future().get();
            if (words.empty()) {
                return;
            }
            // Translation mended whatever the validator found in the input.
            for (Diagnostic& diagnostic : input.file.diagnostics) {
                diagnostic.severity = Severity::Warning;
            }
        });
        printMessages(input.messages());
        if (!input.failed()) {
            writeOutput(output_, {reinterpret_cast<const char*>(words.data()), std::span(words).size_bytes()});
        }
        return input.status();
    }

private:
    std::string path_;
    std::string output_;
};

} // namespace

std::unique_ptr<Command> emitCommand() {
    return std::make_unique<EmitCommand>();
}

} // namespace phiscope::cli
