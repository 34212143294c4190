#include "tests/core/eval/hard_cases.h"

#include "core/gpu/verdict/builds.h"
#include "core/spirv/assemble.h"
#include "tests/core/gpu/fixtures.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QRegularExpression>

#include <algorithm>

namespace phiscope::eval::test {

HardCase::HardCase(const QString& name) {
    QFile file(phiscope::test::sourcePath("tests/cases/" + name));
    const QString text = file.open(QFile::ReadOnly) ? file.readAll() : QString();
    const auto wordsAfter = [&](const QString& key) {
        Words words;
        for (const QString& word : QRegularExpression("; " + key + ": (.*)").match(text).captured(1).split(' ')) {
            words.push_back(word.toUInt());
        }
        return words;
    };
    module = std::make_shared<spirv::Module>(spirv::assemble(text.toStdString()));
    input = wordsAfter("input");
    expected = wordsAfter("expect");
}

bool driverMiscompilesPhis() {
    const auto isMiscompiled = [](const QString& name) {
        const HardCase known(name);
        return gpu::runWorkgroup(gpu::test::runner(), gpu::Shader(known.module->words()), {{{}, known.input}}).at({}) !=
               known.expected;
    };
    static const bool doesSo =
        std::ranges::any_of(QDir(phiscope::test::sourcePath("tests/cases")).entryList({"phi-*"}), isMiscompiled);
    return doesSo;
}

} // namespace phiscope::eval::test
