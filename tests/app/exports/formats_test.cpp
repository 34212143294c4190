#include "app/export/dump_formats.h"
#include "app/files/whole_file.h"

#include "tests/app/cli_process.h"
#include "tests/app/exports/awkward_text.h"
#include "tests/support/suite.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTemporaryDir>
#include <QTest>
#include <QXmlStreamReader>

namespace phiscope::test {
namespace {

/// Fails the test if the document is not well formed.
QString textOfXml(const QByteArray& document) {
    QXmlStreamReader reader(document);
    reader.readNextStartElement();
    QString text = reader.readElementText(QXmlStreamReader::IncludeChildElements);
    if (reader.hasError()) {
        QTest::qFail(qPrintable(reader.errorString()), __FILE__, __LINE__);
    }
    return text;
}

} // namespace

class Formats : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    QString awkward_ = folder_.filePath("awkward.phiscope");
    QString cases_ = sourcePath("resources/lessons/cases.frag");

    static QByteArray dump(const QString& file, const QString& format, const QStringList& options = {}) {
        const cli::Finished finished = cli::run(QStringList{"dump", file, "--format", format} + options);
        if (finished.status != 0) {
            QTest::qFail(qPrintable(finished.messages), __FILE__, __LINE__);
        }
        return finished.bytes;
    }

private slots:
    void initTestCase() { QCOMPARE(app::writeWholeFile(awkward_, app::writeProject(awkwardProject())), ""); }

    void giveTheSameBytesEachTime() {
        for (const char* format : app::dumpFormatNames) {
            const QByteArray first = dump(cases_, format, {"--step", "150"});
            QVERIFY2(first.size() > 1000 && first == dump(cases_, format, {"--step", "150"}), format);
        }
    }

    void aListingWithAwkwardNotesAssemblesToItsModule() {
        const QByteArray listing = dump(awkward_, "text", {"--view", "listing"});
        QVERIFY(listing.contains("; ^ note: </script><b onclick=\"x\">&amp;\\N {{data}} %1\\n<!--"));
        const spirv::Module again = spirv::assemble(listing.toStdString());
        const app::Project project = awkwardProject();
        QCOMPARE(again.instructions().size(), project.module->instructions().size());
    }

    void jsonHoldsTheNotesAndLinksThatLeadSomewhere() {
        const QJsonDocument json = QJsonDocument::fromJson(dump(awkward_, "json"));
        QCOMPARE(json["version"].toInt(), 1);
        QCOMPARE(json["notes"][0]["text"].toString(), QString::fromUtf8(awkwardText));
        QCOMPARE(json["notes"][1]["step"], json["stepCount"]);
        QCOMPARE(json["steps"].toArray().size(), json["stepCount"].toInt());
        QCOMPARE(json["phis"][0]["sources"].toArray().size(), 2);
        QSet<QString> ids;
        for (const char* list : {"instructions", "tree", "nodes", "values"}) {
            for (const QJsonValue record : json[list].toArray()) {
                ids << record["id"].toString();
            }
        }
        for (const QJsonValue value : json["values"].toArray()) {
            QJsonArray links = value["operands"].toArray();
            for (const QJsonValue link : links << value["block"] << value["origin"]) {
                QVERIFY2(link.isNull() || ids.contains(link.toString()), qPrintable(link.toString()));
            }
        }
    }

    void svgAndDotKeepAwkwardTextAsText() {
        for (const char* mode : {"input", "blocks", "values"}) {
            const QString text = textOfXml(dump(awkward_, "svg", {"--graph", mode}));
            QVERIFY2(mode == std::string("values") || text.contains("</script><b onclick=\"x\">&amp;\\N"), mode);
            const cli::Finished drawn = cli::run({"-Tsvg"}, dump(awkward_, "dot", {"--graph", mode}), "dot");
            QCOMPARE(drawn.status, 0);
            QVERIFY2(mode == std::string("values") ||
                         textOfXml(drawn.bytes).contains("</script><b onclick=\"x\">&amp;\\N"),
                     mode);
        }
    }

    void aGraphShowsItsStep() {
        QVERIFY(textOfXml(dump(cases_, "svg")).contains("= phi"));
        QVERIFY(!textOfXml(dump(cases_, "svg", {"--step", "100"})).contains("= phi"));
        QVERIFY(dump(cases_, "dot").contains("subgraph cluster"));
        QVERIFY(dump(cases_, "dot", {"--step", "1"}).contains("OpSwitch"));
    }

    void aFollowedVariableFitsOneSlide() {
        const QByteArray svg = dump(cases_, "svg", {"--follow", "sum"});
        QXmlStreamReader reader(svg);
        reader.readNextStartElement();
        QVERIFY(reader.attributes().value("width").toInt() <= 1280 &&
                reader.attributes().value("height").toInt() <= 720);
        QVERIFY(textOfXml(svg).contains(QRegularExpression("sum\\.[0-9] = φ\\(sum\\.[0-9], sum\\.[0-9]\\)")));

        const cli::Finished unknown = cli::run({"dump", cases_, "--format", "svg", "--follow", "total"});
        QCOMPARE(unknown.status, 1);
        QVERIFY(unknown.messages.contains("no local variable 'total'; it has paint, sum, i"));
    }

    void aWorksheetBlanksWhatItsKeyFillsIn() {
        const QString sheet = dump(cases_, "worksheet");
        const QString key = dump(cases_, "answers");
        QVERIFY(sheet.contains("______") && sheet.count("<svg") == 3 && key.count("<svg") == 3);
        QVERIFY(sheet.count("class=\"blank\"></span>") >= 10);
        QCOMPARE(key.count(QRegularExpression("class=\"blank\">[^<]")), sheet.count("class=\"blank\"></span>"));

        QVERIFY(textOfXml(sheet.sliced(sheet.indexOf("<svg")).section("</svg>", 0, 0).toUtf8() + "</svg>")
                    .contains(QRegularExpression("φ\\(b\\d+:_+,\\s+b\\d+:_+")));
        const QString swap = dump(sourcePath("resources/examples/swap.spvasm"), "worksheet");
        QVERIFY(swap.contains("%amber = vec4(1.0, 0.5, 0.15, 1.0)") && swap.contains("--blank:31ch"));

        const cli::Finished none =
            cli::run({"dump", sourcePath("resources/lessons/mirror.frag"), "--format", "worksheet"});
        QCOMPARE(none.status, 1);
        QVERIFY(none.messages.contains("no phi to ask about"));
    }
};

PHISCOPE_TEST_SUITE(Formats)

} // namespace phiscope::test

#include "formats_test.moc"
