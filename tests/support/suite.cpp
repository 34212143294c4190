#include "tests/support/suite.h"

#include <QDir>
#include <QTest>
#include <fmt/format.h>

#include <map>

namespace phiscope::test {
namespace {

std::map<QString, SuiteFactory>& suites() {
    static std::map<QString, SuiteFactory> registered;
    return registered;
}

} // namespace

bool registerSuite(const char* name, SuiteFactory factory) {
    if (!suites().emplace(name, factory).second) {
        qFatal("two test suites are called %s", name);
    }
    return true;
}

int runSuites(QStringList arguments) {
    if (arguments.value(1) == "--list") {
        for (const auto& [name, factory] : suites()) {
            fmt::print("{}\n", name.toStdString());
        }
        return 0;
    }
    if (arguments.size() > 1 && !arguments[1].startsWith('-')) {
        const QString name = arguments.takeAt(1);
        const auto found = suites().find(name);
        if (found == suites().end()) {
            fmt::print(stderr, "there is no suite {}; --list names them\n", name.toStdString());
            return 2;
        }
        return QTest::qExec(found->second().get(), arguments);
    }
    int failures = 0;
    for (const auto& [name, factory] : suites()) {
        failures += QTest::qExec(factory().get(), arguments);
    }
    return failures == 0 ? 0 : 1;
}

QString sourcePath(const QString& relative) {
    return QDir(PHISCOPE_SOURCE_DIR).filePath(relative);
}

} // namespace phiscope::test
