#pragma once

#include <QObject>
#include <QString>
#include <QStringList>

#include <memory>

namespace phiscope::test {

using SuiteFactory = std::unique_ptr<QObject> (*)();

bool registerSuite(const char* name, SuiteFactory factory);

/// Runs `PROGRAM [SUITE [QTEST-ARGUMENTS]]`, or lists the suites for `PROGRAM --list`. Returns the exit status.
int runSuites(QStringList arguments);

/// The absolute path of a file or folder of the checkout, such as "tests/cases".
QString sourcePath(const QString& relative);

} // namespace phiscope::test

/// Makes a QtTest class a suite of its test program, and so a CTest test.
#define PHISCOPE_TEST_SUITE(Suite)                                                                                     \
    [[maybe_unused]] static const bool registered##Suite = ::phiscope::test::registerSuite(                            \
        #Suite, []() -> std::unique_ptr<QObject> { return std::make_unique<Suite>(); });
