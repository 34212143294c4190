#include "core/dump/dump.h"
#include "core/spirv/assemble.h"
#include "core/spirv/listing.h"
#include "core/spirv/specialize.h"
#include "core/spirv/validate.h"
#include "tests/core/eval/runs.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include <QTest>
#include <QtEndian>

#include <fmt/format.h>
#include <random>

namespace phiscope::spirv {
namespace {

std::vector<Word> wordsOf(const Module& module) {
    return {module.words().begin(), module.words().end()};
}

std::string listed(const Module& module, IdSpelling spelling) {
    const Listing listing(module);
    std::string text = fmt::format("; Version: 1.{}\n", module.version().minor);
    for (InstructionId id(0); id.index < module.instructions().size(); ++id.index) {
        text += listing.line(id, spelling).text() + "\n";
    }
    return text;
}

/// Everything that the programs do with a file that nobody has validated. Returns whether it was found at fault.
bool isFoundAtFault(std::vector<Word> words) {
    try {
        const auto module = std::make_shared<Module>(std::move(words));
        const Translation translation = translate(module, {.keepHistory = true});
        return report::dumpText(translation).empty() || hasError(translation.diagnostics) || validate(*module);
    } catch (const Error& error) {
        return !error.diagnostic().message.empty();
    }
}

} // namespace

class ModuleTest : public QObject {
    Q_OBJECT
private slots:
    void writesBackWordForWordInEitherByteOrder() {
        for (const QString& name : test::exampleNames()) {
            const std::vector<Word> words = wordsOf(*test::example(name));
            QVERIFY(writeBinary(readBinary(std::as_bytes(std::span(words)))) == words);
            std::vector<Word> swapped = words;
            std::ranges::transform(words, swapped.begin(), [](Word word) { return qbswap(word); });
            const Module other = readBinary(std::as_bytes(std::span(swapped)));
            QVERIFY(wordsOf(other) == words);
            QVERIFY(writeBinary(other) == swapped);
        }
    }

    void theListingAssemblesToTheSameInstructions() {
        for (const QString& name : test::exampleNames()) {
            const auto module = test::example(name);
            const Module again = assemble(listed(*module, IdSpelling::Numbers));
            QVERIFY2(std::ranges::equal(again.words().subspan(headerWords), module->words().subspan(headerWords)),
                     qPrintable(name));
            const Module named = assemble(listed(*module, IdSpelling::Names));
            QCOMPARE(named.words().size(), module->words().size());
            QVERIFY2(!validate(named), qPrintable(name));
        }
    }

    void knowsItsFunctionsBlocksAndNames() {
        const auto module = test::moduleWith("OpBranch %end\n%end = OpLabel\nOpReturn");
        QCOMPARE(module->functions().size(), 1);
        QCOMPARE(module->entryPoints()[0].name, "main");
        QCOMPARE(module->blocks().size(), 2);
        const Block& last = module->blocks()[1];
        QCOMPARE(module->name(last.label), "end");
        QVERIFY(module->blockOf(last.terminator) == BlockId(1));
        QVERIFY((*module)[last.terminator].opcode() == spv::Op::OpReturn);
    }

    void aReplicatedCompositeIsModelled() {
        const QString text = QString::fromStdString(test::assemblyWith(
            "%both = OpCompositeConstructReplicateEXT %pair %y\n%last = OpCompositeExtract %uint %both 1\n"
            "OpStore %out %last\nOpReturn"));
        std::shared_ptr<Module> module;
        try {
            module = std::make_shared<Module>(assemble(text.toStdString()));
        } catch (const Error& error) {
            QVERIFY2(QString(error.what()).startsWith("Invalid Opcode name 'OpCompositeConstructReplicateEXT'"),
                     error.what());
            QSKIP("this SPIRV-Tools is older than OpCompositeConstructReplicateEXT");
        }
        QVERIFY(eval::test::interpret(translate(module).ir, {1, 2}) == (eval::test::Words{2, 2}));
    }

    void anAssemblyErrorHasItsLine() {
        try {
            assemble("; a comment\nOpCapability Shader\nOpMemoryModel Logical Nonsense\n");
            QFAIL("it assembled");
        } catch (const Error& error) {
            QCOMPARE(error.diagnostic().line, 3);
            QVERIFY2(QString(error.what()).contains("Nonsense"), error.what());
        }
    }

    void everyCutIsAFault() {
        const std::vector<Word> words = wordsOf(*test::example("struct_phi.spvasm"));
        for (std::ptrdiff_t size = 0; size < std::ssize(words); ++size) {
            QVERIFY2(isFoundAtFault({words.begin(), words.begin() + size}), qPrintable(QString::number(size)));
        }
    }

    void survivesDamagedWords() {
        std::mt19937 random(11);
        int faulty = 0;
        for (const char* name : {"struct_phi.spvasm", "swap.spvasm", "quilt.frag"}) {
            const auto module = test::example(name);
            for (int round = 0; round < 300; ++round) {
                std::vector<Word> words = wordsOf(*module);
                // Another id or a small literal gets past the parser, where a random word would not.
                words[headerWords + random() % (words.size() - headerWords)] = random() % module->idBound();
                faulty += isFoundAtFault(std::move(words)) ? 1 : 0;
            }
        }
        QVERIFY2(faulty > 450, qPrintable(QString::number(faulty)));
    }

    void takesNewDefaultsForSpecializationConstants() {
        const auto module = test::compiled(R"(
            layout(constant_id = 1) const int count = 2;
            layout(constant_id = 2) const bool isOn = false;
            layout(constant_id = 3) const float gain = 1;
            layout(binding = 0) buffer Data { float x; };
            void main() { x = isOn ? count : gain; })");
        const auto text = QString::fromStdString(
            listed(specialize(*module, {{1, "-3"}, {2, "true"}, {3, "0.5"}}), IdSpelling::Names));
        QVERIFY2(text.contains("%count = OpSpecConstant %int -3") && text.contains("%isOn = OpSpecConstantTrue") &&
                     text.contains("%gain = OpSpecConstant %float 0.5"),
                 qPrintable(text));
        QVERIFY_THROWS_EXCEPTION(Error, specialize(*module, {{4, "1"}}));
        QVERIFY_THROWS_EXCEPTION(Error, specialize(*module, {{1, "0.5"}}));
    }
};

PHISCOPE_TEST_SUITE(ModuleTest)

} // namespace phiscope::spirv

#include "module_test.moc"
