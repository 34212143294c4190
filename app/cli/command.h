#pragma once

#include "core/passes/definition.h"
#include "core/source/compile_options.h"

#include <cstdint>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

// Commands describe their options as data, so that only main.cpp pays for compiling the parser.

namespace phiscope::cli {

/// Commands that look for something tell `Found` from `CouldNotTell`. The others give `BadInput` for both.
enum class Status : std::uint8_t { Done = 0, BadInput = 1, Found = 1, WrongUsage = 2, CouldNotTell = 3 };

/// Ends a command with Status::WrongUsage.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct Option {
    /// `-o,--output`, or `FILE` for an argument that goes by its position.
    std::string name;
    /// What the help calls its value.
    std::string valueName;
    std::string help;
    /// A bool is a flag, a number must be positive, and a list takes the option many times.
    std::variant<bool*, std::uint32_t*, std::string*, std::vector<std::string>*> target;
    bool required = false;
    std::vector<std::string> choices;
};

/// The options that every command takes.
struct Settings {
    std::vector<std::string> passes;
    /// If not, a project's own passes are taken.
    bool arePassesGiven = false;
    /// Those of the plug-ins. They join the passes unless these are given.
    std::vector<passes::Definition> ownPasses;
    std::string entryPoint;
    std::map<std::uint32_t, std::string> specConstants;
    bool validate = true;
    /// Empty means the module's own.
    std::string environment;
    bool validateIr = false;
    source::CompileOptions compile;
};

class Command {
public:
    virtual ~Command() = default;
    virtual std::vector<Option> options() = 0;
    [[nodiscard]] virtual std::string defaultPasses() const { return "promote,dce"; }
    /// Whatever it throws is printed, and gives Status::BadInput unless it is a UsageError.
    virtual Status run(const Settings& settings) = 0;
};

std::unique_ptr<Command> dumpCommand();
std::unique_ptr<Command> emitCommand();
std::unique_ptr<Command> statsCommand();
std::unique_ptr<Command> runCommand();
std::unique_ptr<Command> renderCommand();
std::unique_ptr<Command> verifyCommand();
std::unique_ptr<Command> isaCommand();
std::unique_ptr<Command> diffCommand();
std::unique_ptr<Command> blameCommand();
std::unique_ptr<Command> reduceCommand();
std::unique_ptr<Command> lintCommand();
std::unique_ptr<Command> studyCommand();
std::unique_ptr<Command> gradeCommand();
std::unique_ptr<Command> whyCommand();

} // namespace phiscope::cli
