#include "app/cli/qt_part.h"
#include "core/base/process.h"

#include <dlfcn.h>
#include <fmt/format.h>

namespace phiscope::cli {
namespace {

const QtPart& loadQtPart() {
    const std::string path = siblingProgram("../lib/phiscope/cli-qt.so").lexically_normal();
    void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
    void* entry = library != nullptr ? dlsym(library, "phiscopeQtPart") : nullptr;
    if (entry == nullptr) {
        // Not an Error, which would be told as a fault of the file at hand.
        throw std::runtime_error(fmt::format("a part of this program cannot be loaded: {}", dlerror()));
    }
    return *reinterpret_cast<decltype(&phiscopeQtPart)>(entry)();
}

} // namespace

const QtPart& qtPart() {
    static const QtPart& part = loadQtPart();
    return part;
}

} // namespace phiscope::cli
