#include "core/cf/input_graph.h"
#include "core/ssa/walk.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include <QTest>
#include <fmt/ranges.h>

namespace phiscope::ssa {
namespace {

using ir::ValueId;

/// One variable on SPIR-V's own blocks, with no IR at all. A value is named after the block that makes it.
class Textbook final : WalkSubject {
public:
    Textbook(const QString& lines, const QStringList& setIn)
        : module_(test::moduleWith(QString(lines).replace(';', '\n').toStdString())),
          input_(cf::inputGraph(*module_, spirv::FunctionId(0))) {
        std::vector<Block> definers;
        for (Block block = 0; block < input_.blocks.size(); ++block) {
            if (setIn.contains(QString::fromStdString(nameOf(block)))) {
                definers.push_back(block);
            }
        }
        Walk walk(input_.graph, *this);
        walk.begin(definers);
        for (const Block block : definers) {
            walk.define(block, make({nameOf(block), block}));
        }
        atEnd_ = walk.valueAtEnd(static_cast<Block>(input_.blocks.size() - 1));
        walk.finish();
    }

    /// What the last block sees, and then each phi that is left.
    QString result() const {
        std::vector<std::string> phis;
        for (const Value& value : values_) {
            if (!value.sources.empty() && !value.replacement) {
                std::vector<std::string> sources;
                std::ranges::transform(value.sources, std::back_inserter(sources),
                                       [&](ValueId source) { return values_[current(source).index].name; });
                std::ranges::sort(sources);
                phis.push_back(fmt::format("; {}({})", value.name, fmt::join(sources, ", ")));
            }
        }
        std::ranges::sort(phis);
        return QString::fromStdString(fmt::format("{}{}", values_[current(atEnd_).index].name, fmt::join(phis, "")));
    }

    int visits = 0;

private:
    struct Value {
        std::string name;
        Block home = 0;
        std::vector<ValueId> sources;
        ValueId replacement;
    };

    std::string nameOf(Block block) const { return std::string(module_->name((*module_)[input_.blocks[block]].label)); }
    ValueId make(Value value) {
        values_.push_back(std::move(value));
        return ValueId(values_.size() - 1);
    }

    ValueId undefined() override { return ValueId(0); }
    ValueId current(ValueId value) const override {
        return value && values_[value.index].replacement ? current(values_[value.index].replacement) : value;
    }
    bool dominates(ValueId value, Block block) const override {
        return values_[value.index].home != block && input_.graph.dominates(values_[value.index].home, block);
    }
    ValueId makePhi(Block block) override { return make({"phi " + nameOf(block), block}); }
    void fillPhi(ValueId phi, Block /*block*/, std::span<const ValueId> sources) override {
        values_[phi.index].sources.assign(sources.begin(), sources.end());
    }
    void dropPhi(ValueId phi, ValueId replacement) override { values_[phi.index].replacement = replacement; }
    void report(const Visit& /*visit*/) override { ++visits; }
    void open(const Visit& /*visit*/) override { ++visits; }
    void close() override {}

    test::ModulePointer module_;
    cf::InputGraph input_;
    std::vector<Value> values_ = {{"undef"}};
    ValueId atEnd_;
};

QString diamond(const QString& suffix = {}) {
    return QString("OpSelectionMerge %join# None; OpBranchConditional %p %yes# %no#;"
                   "%yes# = OpLabel; OpBranch %join#; %no# = OpLabel; OpBranch %join#; %join# = OpLabel;")
        .replace('#', suffix);
}

QString loopAround(const QString& body) {
    return "OpBranch %head; %head = OpLabel; OpLoopMerge %end %next None; OpBranch %body; %body = OpLabel;" + body +
           "OpBranch %next; %next = OpLabel; OpBranchConditional %q %head %end; %end = OpLabel;";
}

} // namespace

class WalkTest : public QObject {
    Q_OBJECT
private slots:
    void placesTheTextbooksPhisOnSpirvsOwnBlocks_data() {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QStringList>("setIn");
        QTest::addColumn<QString>("expected");
        QTest::newRow("never set") << diamond() << QStringList() << "undef";
        QTest::newRow("set before an if") << diamond() << QStringList{"entry"} << "entry";
        QTest::newRow("set in both arms") << diamond() << QStringList{"yes", "no"} << "phi join; phi join(no, yes)";
        QTest::newRow("set again in one arm")
            << diamond() << QStringList{"entry", "no"} << "phi join; phi join(entry, no)";
        QTest::newRow("undef beside what does not dominate")
            << diamond() << QStringList{"yes"} << "phi join; phi join(undef, yes)";
        QTest::newRow("a loop that leaves it alone") << loopAround(diamond()) << QStringList{"entry"} << "entry";
        QTest::newRow("set on every trip") << loopAround(diamond()) << QStringList{"entry", "body"} << "body";
        QTest::newRow("set on some trips") << loopAround(diamond()) << QStringList{"entry", "yes"}
                                           << "phi join; phi head(entry, phi join); phi join(phi head, yes)";
    }
    void placesTheTextbooksPhisOnSpirvsOwnBlocks() {
        QFETCH(QString, body);
        QFETCH(QStringList, setIn);
        QTEST(Textbook(body + "OpReturn", setIn).result(), "expected");
    }

    void skipsConstructsThatHaveNothingToSay() {
        QString body;
        for (int number = 0; number < 500; ++number) {
            body += diamond(QString::number(number));
        }
        const Textbook walked(body + "OpReturn", {"entry", "yes0"});
        QCOMPARE(walked.result(), "phi join0; phi join0(entry, yes0)");
        QVERIFY2(walked.visits < 12, qPrintable(QString::number(walked.visits)));
    }
};

PHISCOPE_TEST_SUITE(WalkTest)

} // namespace phiscope::ssa

#include "walk_test.moc"
