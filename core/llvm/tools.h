#pragma once

#include "core/base/diagnostic.h"

#include <chrono>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace phiscope {
struct ProcessResult;
}

namespace phiscope::llvm {

constexpr unsigned oldestVersion = 19;

/// Its message says what to install.
class ToolsMissing : public Error {
public:
    using Error::Error;
};

struct Patience {
    /// For each of LLVM's programs.
    std::chrono::seconds time{60};
    std::function<bool()> isCancelled;
};

/// One installation of LLVM's programs.
class Tools {
public:
    /// Those in the folder that `PHISCOPE_LLVM` names, or else beside this program, or else on `PATH` as `llc` or
    /// `llc-19` and so on. Throws ToolsMissing.
    static Tools find();
    /// Throws ToolsMissing.
    explicit Tools(std::filesystem::path folder);

    /// `22.1.0`
    const std::string& version() const { return version_; }
    unsigned major() const { return major_; }

    /// Gives what the program printed. Throws Error, with its complaint, if it fails.
    std::string run(std::string_view program, std::vector<std::string> arguments, std::string_view input,
                    const Patience& patience = {}) const;
    /// The same, with what it printed on standard error.
    ProcessResult complete(std::string_view program, std::vector<std::string> arguments, std::string_view input,
                           const Patience& patience) const;
    /// Leaves it to the caller to judge how it ended.
    ProcessResult attempt(std::string_view program, std::vector<std::string> arguments, std::string_view input,
                          const Patience& patience) const;
    /// Why a program that failed did so.
    static std::string complaint(std::string_view program, const ProcessResult& result, const Patience& patience);

private:
    std::filesystem::path folder_;
    std::string version_;
    unsigned major_ = 0;
};

} // namespace phiscope::llvm
