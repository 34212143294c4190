#include "app/cli/command.h"
#include "app/cli/output.h"
#include "app/cli/qt_part.h"
#include "core/base/diagnostic.h"
#include "core/base/version.h"
#include "core/passes/catalogue.h"
#include "core/passes/further_passes.h"
#include "core/source/glsl.h"
#include "core/spirv/validate.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <malloc.h>

#include <algorithm>
#include <charconv>

namespace phiscope::cli {
namespace {

struct CommandRow {
    const char* name;
    const char* help;
    std::unique_ptr<Command> (*make)();
};

template <QtPart::MakeCommand QtPart::* Member>
std::unique_ptr<Command> withQt() {
    return (qtPart().*Member)();
}

constexpr CommandRow commandTable[] = {
    {"dump", "Print the annotated listing, control-flow tree, phi walk and SSA", withQt<&QtPart::dump>},
    {"emit", "Write SPIR-V from the IR", emitCommand},
    {"stats", "Count instructions, steps and phis, a line a file", statsCommand},
    {"run", "Run one workgroup of a compute shader and print its buffers", withQt<&QtPart::run>},
    {"render", "Draw the shader, or one of its values, to a PNG file", withQt<&QtPart::render>},
    {"verify", "Run original and translation on a Vulkan device and compare them, a line a file",
     withQt<&QtPart::verify>},
    {"lint", "Find races and other undefined behaviour", withQt<&QtPart::lint>},
    {"isa", "Print machine code with its registers and costs, rank shaders, or compare two trees",
     withQt<&QtPart::isa>},
    {"why", "Tell how a value or a block came to be, or what removed it", whyCommand},
    {"diff", "Compare two modules as IR, and run both on the same inputs", withQt<&QtPart::diff>},
    {"blame", "Find the first module of a chain that goes wrong, and the instruction in it", withQt<&QtPart::blame>},
    {"reduce", "Shrink a shader while a compiler still gets it wrong", withQt<&QtPart::reduce>},
    {"study", "Step through an algorithm of a compiler course, and run the code that it leaves",
     withQt<&QtPart::study>},
    {"grade", "Check that a pass keeps the IR valid, keeps the meaning and does its job", gradeCommand},
};

std::pair<std::uint32_t, std::string> parseSpecConstant(const std::string& given) {
    const std::size_t sign = given.find('=');
    std::string number = given.substr(0, sign);
    number.erase(0, number.find_first_not_of(" \t+"));
    number.erase(number.find_last_not_of(" \t") + 1);
    std::uint32_t id = 0;
    const auto [end, failure] = std::from_chars(number.data(), number.data() + number.size(), id);
    if (sign == std::string::npos || failure != std::errc() || *end != '\0') {
        throw UsageError(fmt::format("--spec takes a SpecId and a value, such as 3=0.5, not '{}'", given));
    }
    return {id, given.substr(sign + 1)};
}

/// The options of every command, as they were typed.
class CommonOptions {
public:
    std::vector<Option> options(std::string defaultPasses) {
        passes_ = std::move(defaultPasses);
        std::string passNames;
        for (const passes::Pass& pass : passes::fullPassTable()) {
            passNames += fmt::format("{}, ", pass.name);
        }
        const auto environments = spirv::environments();
        return {
            {"--passes", "LIST", fmt::format("In order, from: {}or none, all or full", passNames), &passes_},
            {"--plugin", "FILE.so", "Load the passes of a shared library, and run them too", &plugins_},
            {"--entry", "NAME", "Take only this entry point and what it calls", &settings_.entryPoint},
            {"--spec", "ID=VALUE", "Set a specialization constant", &specConstants_},
            {"--env", "NAME", "Validate for this environment instead of the module's own", &settings_.environment,
             false, std::vector<std::string>(environments.begin(), environments.end())},
            {"--stage", "STAGE", "The stage of GLSL or HLSL, such as vert, frag or comp", &settings_.compile.stage},
            {"-I", "FOLDER", "Look for included files here too", &settings_.compile.includeFolders},
            {"-D", "NAME[=VALUE]", "Define a macro in GLSL or HLSL", &settings_.compile.defines},
            {"--no-validate", "", "Do not run the SPIR-V validator", &skipValidation_},
            {"--validate-ir", "", "Check the IR after each phase", &settings_.validateIr},
        };
    }

    Settings settings(bool arePassesGiven) const {
        Settings settings = settings_;
        settings.arePassesGiven = arePassesGiven;
        settings.validate = !skipValidation_;
        settings.compile.entryPoint = settings.entryPoint;
        try {
            source::checkOptions(settings.compile);
            if (!plugins_.empty()) {
                settings.ownPasses = qtPart().loadPlugins(plugins_);
            }
            settings.passes = passes::Catalogue(settings.ownPasses).parseList(passes_);
        } catch (const Error& error) {
            throw UsageError(error.what());
        }
        for (const std::string& given : specConstants_) {
            const auto [id, value] = parseSpecConstant(given);
            settings.specConstants[id] = value;
        }
        return settings;
    }

private:
    Settings settings_;
    std::string passes_;
    std::vector<std::string> plugins_;
    std::vector<std::string> specConstants_;
    bool skipValidation_ = false;
};

CLI::Option* bind(CLI::App& parser, const Option& option, bool& flag) {
    return parser.add_flag(option.name, flag, option.help);
}

CLI::Option* bind(CLI::App& parser, const Option& option, std::uint32_t& number) {
    return parser.add_option(option.name, number, option.help)->check(CLI::Range(1U, UINT32_MAX).description(""));
}

CLI::Option* bind(CLI::App& parser, const Option& option, std::string& text) {
    return parser.add_option(option.name, text, option.help)->capture_default_str();
}

CLI::Option* bind(CLI::App& parser, const Option& option, std::vector<std::string>& list) {
    // A named option takes one value each time, or it would swallow the file's name.
    return parser.add_option(option.name, list, option.help)->allow_extra_args(!option.name.starts_with('-'));
}

void addOptions(CLI::App& parser, const std::vector<Option>& options) {
    for (const Option& option : options) {
        CLI::Option* added = std::visit([&](auto* target) { return bind(parser, option, *target); }, option.target);
        added->type_name(option.valueName)->required(option.required);
        if (!option.choices.empty()) {
            added->check(CLI::IsMember(option.choices));
        }
    }
}

/// By default a thread's heap grows a page at a time, and each step stalls the page faults of the other threads.
void growHeapsInLargeSteps() {
#ifdef __GLIBC__
    constexpr int mebibyte = 1 << 20;
    mallopt(M_TOP_PAD, mebibyte);
    // Once anything is set, these two no longer adapt, and would stay at 128 KiB.
    mallopt(M_MMAP_THRESHOLD, 4 * mebibyte);
    mallopt(M_TRIM_THRESHOLD, 8 * mebibyte);
#endif
}

Status run(int argc, char** argv) {
    CLI::App parser("Translates SPIR-V, its assembly, GLSL or HLSL to structured SSA. A FILE of - is standard input.",
                    "phiscope-cli");
    parser.set_version_flag("--version", fmt::format("phiscope {}", releaseVersion()));
    parser.require_subcommand(0, 1);

    std::map<const CLI::App*, CommonOptions> common;
    std::map<const CLI::App*, std::unique_ptr<Command>> commands;
    for (const CommandRow& row : commandTable) {
        CLI::App* subcommand = parser.add_subcommand(row.name, row.help);
        // Setting up the options of every command would take longer than translating a usual shader.
        if (std::find(argv + 1, argv + argc, std::string_view(row.name)) == argv + argc) {
            continue;
        }
        commands[subcommand] = row.make();
        addOptions(*subcommand, commands[subcommand]->options());
        addOptions(*subcommand, common[subcommand].options(commands[subcommand]->defaultPasses()));
    }
    try {
        parser.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return parser.exit(error) == 0 ? Status::Done : Status::WrongUsage;
    }
    if (parser.get_subcommands().empty()) {
        printMessages(parser.help());
        return Status::WrongUsage;
    }
    const CLI::App* chosen = parser.get_subcommands().front();
    refuseOverwritingInputs(commands[chosen]->options());
    return commands[chosen]->run(common[chosen].settings(chosen->count("--passes") > 0));
}

} // namespace
} // namespace phiscope::cli

int main(int argc, char** argv) {
    using namespace phiscope::cli;
    growHeapsInLargeSteps();
    try {
        return static_cast<int>(run(argc, argv));
    } catch (const std::bad_alloc&) {
        printMessages("phiscope-cli: error: there is not enough memory\n");
        return static_cast<int>(Status::BadInput);
    } catch (const std::exception& error) {
        printMessages(fmt::format("phiscope-cli: error: {}\n", error.what()));
        const bool usage = dynamic_cast<const UsageError*>(&error) != nullptr;
        return static_cast<int>(usage ? Status::WrongUsage : Status::BadInput);
    }
}
