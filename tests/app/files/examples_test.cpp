#include "app/files/shader_file.h"
#include "core/spirv/validate.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTest>

namespace phiscope::app {

class ExampleFilesTest : public QObject {
    Q_OBJECT

private slots:
    void areAllInTheIndex() {
        QFile index(":/examples/examples.json");
        QVERIFY(index.open(QIODevice::ReadOnly));
        QStringList listed{"examples.json"};
        for (const QJsonValue entry : QJsonDocument::fromJson(index.readAll()).array()) {
            QVERIFY(!entry["title"].toString().isEmpty() && !entry["shows"].toString().isEmpty());
            listed << entry["file"].toString();
        }
        listed.sort();
        QCOMPARE(listed, QDir(":/examples").entryList());
    }

    void areValidForVulkan() {
        for (const QFileInfo& example : QDir(":/examples").entryInfoList({"*.frag", "*.vert", "*.comp", "*.spvasm"})) {
            const ShaderFile file = loadShaderFile(example.filePath());
            QVERIFY2(file.diagnostics.empty(),
                     file.diagnostics.empty() ? "" : file.describe(file.diagnostics[0]).c_str());
            const auto fault = spirv::validate(*file.module, spirv::vulkanEnvironment(file.module->version()));
            QCOMPARE(fault ? QString::fromStdString(file.describe(*fault)) : QString(), QString());
        }
    }
};

PHISCOPE_TEST_SUITE(ExampleFilesTest)

} // namespace phiscope::app

#include "examples_test.moc"
