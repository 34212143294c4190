#include "app/cli/tree_pairs.h"

#include "app/files/chain_files.h"

#include <QDir>

#include <algorithm>
#include <map>

namespace phiscope::cli {
namespace {

/// Paths by their names from the top of the tree.
std::map<std::string, std::string> shadersByName(const std::string& tree) {
    const QDir top(QString::fromStdString(tree));
    std::map<std::string, std::string> paths;
    for (const std::string& path : app::shadersInFolder(tree)) {
        paths[top.relativeFilePath(QFileInfo(QString::fromStdString(path)).absoluteFilePath()).toStdString()] = path;
    }
    return paths;
}

std::string withoutSpirvSuffix(const std::string& name) {
    return name.ends_with(".spv") || name.ends_with(".spvasm") ? name.substr(0, name.rfind('.')) : name;
}

} // namespace

std::vector<FilePair> pairTrees(const std::string& first, const std::string& second) {
    std::map<std::string, std::string> others = shadersByName(second);
    std::vector<FilePair> pairs;
    for (const auto& [name, path] : shadersByName(first)) {
        const auto namesake = others.extract(name);
        pairs.push_back({name, path, namesake ? namesake.mapped() : ""});
    }
    for (FilePair& pair : pairs) {
        for (const char* suffix : {"", ".spv", ".spvasm"}) {
            const auto built = others.find(withoutSpirvSuffix(pair.name) + suffix);
            if (pair.second.empty() && built != others.end()) {
                pair.second = others.extract(built).mapped();
            }
        }
    }
    for (const auto& [name, path] : others) {
        pairs.push_back({name, "", path});
    }
    std::ranges::sort(pairs, {}, &FilePair::name);
    return pairs;
}

} // namespace phiscope::cli
