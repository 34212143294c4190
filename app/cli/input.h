#pragma once

#include "app/cli/command.h"
#include "app/cli/input_file.h"
#include "core/translation.h"

#include <functional>
#include <optional>

namespace phiscope::cli {

/// A file that has been read, specialized, validated and translated as the settings say.
struct Input {
    /// Its module is the specialized one, and its diagnostics are those of every stage.
    InputFile file;

    /// None if there is no module, or the settings do not fit it.
    std::optional<Translation> translation;
    /// By a diagnostic's index, the diff that mends its fault.
    std::map<std::size_t, std::string> repairs;

    bool failed() const { return hasError(file.diagnostics); }
    Status status() const { return failed() ? Status::BadInput : Status::Done; }
    /// The diagnostics, a line each, with their repairs below them.
    std::string messages() const;

    /// Runs work on the translation, if there is one. An Error that it throws joins the diagnostics.
    void attempt(const std::function<void(Translation&)>& work);
};

enum class History : std::uint8_t { Drop, Keep };

using TranslationWork = std::function<void(const Translation&)>;

/// Does not throw over bad input: see `failed`. `meanwhile` gets the translation while the validator may still be busy.
Input readInput(const std::string& path, const Settings& settings, History history = History::Drop,
                const TranslationWork& meanwhile = {});

Option fileArgument(std::string& path);

} // namespace phiscope::cli
