#pragma once

#include "core/passes/context.h"

#include <string>
#include <vector>

// What a shared library needs to bring passes to `phiscope --plugin` and `phiscope-cli --plugin`.

namespace phiscope::passes {

/// Tells apart builds of the library that cannot work on each other's modules. A plug-in holds its own copy of the
/// library, so it is loaded only if that copy gives the program's answer.
const char* buildSignature();

using PluginSignature = const char*();
using PluginPasses = void(std::vector<Definition>& passes);

} // namespace phiscope::passes

/// Once in a plug-in, outside any namespace: `PHISCOPE_PLUGIN({"name", "What it does", function}, ...)`.
#define PHISCOPE_PLUGIN(...)                                                                                           \
    extern "C" [[gnu::visibility("default")]] const char* phiscopePluginSignature() {                                  \
        return phiscope::passes::buildSignature();                                                                     \
    }                                                                                                                  \
    extern "C" [[gnu::visibility("default")]] void phiscopePluginPasses(                                               \
        std::vector<phiscope::passes::Definition>& definitions) {                                                      \
        definitions = std::vector<phiscope::passes::Definition>{__VA_ARGS__};                                          \
    }
