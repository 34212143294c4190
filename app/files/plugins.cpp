#include "app/files/plugins.h"

#include "core/base/diagnostic.h"
#include "core/passes/catalogue.h"
#include "core/passes/plugin.h"

#include <QFileInfo>
#include <QLibrary>
#include <fmt/format.h>

#include <string_view>

namespace phiscope::app {
namespace {

std::vector<passes::Definition> passesOfPlugin(const QFileInfo& file) {
    if (!file.isFile()) {
        throw Error("there is no such file");
    }
    // A bare name would be looked for among the system's libraries.
    QLibrary library(file.absoluteFilePath());
    library.setLoadHints(QLibrary::ResolveAllSymbolsHint | QLibrary::PreventUnloadHint);
    if (!library.load()) {
        throw Error(library.errorString().toStdString());
    }
    auto* signature = reinterpret_cast<passes::PluginSignature*>(library.resolve("phiscopePluginSignature"));
    auto* definitions = reinterpret_cast<passes::PluginPasses*>(library.resolve("phiscopePluginPasses"));
    if (signature == nullptr || definitions == nullptr) {
        throw Error("it has no PHISCOPE_PLUGIN(...)");
    }
    if (std::string_view(signature()) != passes::buildSignature()) {
        throw Error(fmt::format("it was built against phiscope {}, and this is {}: build it again", signature(),
                                passes::buildSignature()));
    }
    std::vector<passes::Definition> found;
    definitions(found);
    return found;
}

} // namespace

std::vector<passes::Definition> loadPlugins(std::span<const std::string> paths) {
    std::vector<passes::Definition> all;
    for (const std::string& path : paths) {
        try {
            const std::vector<passes::Definition> more = passesOfPlugin(QFileInfo(QString::fromStdString(path)));
            all.insert(all.end(), more.begin(), more.end());
            [[maybe_unused]] const passes::Catalogue namesChecked(all);
        } catch (const Error& error) {
            throw Error(fmt::format("cannot use the plug-in {}: {}", path, error.what()));
        }
    }
    return all;
}

} // namespace phiscope::app
