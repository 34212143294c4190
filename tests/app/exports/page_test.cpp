#include "tests/app/exports/awkward_text.h"
#include "tests/app/exports/page_fixture.h"
#include "tests/support/suite.h"

#include <QRectF>
#include <QRegularExpression>
#include <QSet>
#include <QTest>

#include <array>

namespace phiscope::test {

/// The page as its reader uses it. Each browser runs all of this.
class PageInBrowser : public QObject {
    Q_OBJECT

    virtual std::unique_ptr<Browser> startBrowser() = 0;

    PageFolder folder_;
    std::unique_ptr<Browser> browser_;

    QString ribbons() { return folder_.pageOf(sourcePath("resources/examples/ribbons.frag")); }

    /// It has a parameter, a variable that needs no phi, formulas and dead code.
    QString twoFunctions() {
        return folder_.pageOf(folder_.write("two.frag", R"(#version 450
            layout(location = 0) in vec3 normal;
            layout(location = 0) out vec3 color;
            float shade(vec3 light, float unused) {
                float facing = dot(reflect(light, normal), normal);
                float dead = facing * 3.0;
                if (facing < 0.0) facing = smoothstep(0.0, 1.0, -facing);
                return facing;
            }
            void main() {
                vec3 tint = normal * 0.5;
                color = tint * shade(tint, 1.0);
            })"));
    }

    QString invalid() { return folder_.pageOf(folder_.write("invalid.spvasm", unstructuredFragmentShader)); }

    QString textOf(const QString& selector) { return textIn(*browser_, selector); }
    int step() { return textOf("#position").section(' ', 1, 1).toInt(); }
    QString link() { return browser_->evaluate("byId('position').hash").toString(); }
    double number(const QString& script) { return browser_->evaluate(script).toDouble(); }
    void screenshot(const QString& name) {
        browser_->screenshot(browser_->name() == "chromium" ? name : name + '-' + browser_->name());
    }

    QString allThatShows() {
        return textOf("#position, #sentence, #function :checked, #modes [aria-pressed=true], #graph .row, #tree .row, "
                      "#ssa .selected");
    }

    QRectF boxOf(const QString& selector) {
        const QJsonValue box =
            browser_->evaluate(QString("document.querySelector(`%1`).getBoundingClientRect().toJSON()").arg(selector));
        return {box["x"].toDouble(), box["y"].toDouble(), box["width"].toDouble(), box["height"].toDouble()};
    }

    bool isInSight(const QString& pane, const QString& row) {
        const QRectF box = boxOf(pane + ' ' + row);
        return !box.isEmpty() && boxOf(pane).contains(box.left() + 4, box.center().y());
    }

    bool tabTo(const QString& selector) {
        for (int presses = 0; presses < 40; ++presses) {
            browser_->press("Tab");
            if (browser_->evaluate(QString("document.activeElement.matches(`%1`)").arg(selector)).toBool()) {
                return true;
            }
        }
        return false;
    }

    void type(const QString& text) {
        for (const QChar character : text) {
            browser_->press(character);
        }
    }

    static QString ssaFromDump(const QString& shader, int step) {
        const QString dump = cli::run({"dump", shader, "--view", "ssa", "--step", QString::number(step)}).output;
        return dump.section("; ---- SSA ----\n", 1).replace("\n\n", "\n");
    }

private slots:
    void initTestCase() {
        browser_ = startBrowser();
        if (!browser_) {
            QVERIFY2(qEnvironmentVariableIsEmpty("PHISCOPE_REQUIRE_BROWSER"), "this browser is not on PATH");
            QSKIP("this browser is not on PATH");
        }
    }

    void init() { browser_->resize(Browser::desktop); }
    void cleanup() { QCOMPARE(browser_->takeComplaints().join('\n'), ""); }
    void cleanupTestCase() { browser_.reset(); }

    void stepsBothWaysAndShowsTheTextOfTheDump() {
        const QString shader = sourcePath("resources/examples/ribbons.frag");
        browser_->open(ribbons());
        const int last = step();
        QCOMPARE(textOf("#ssa .row"), ssaFromDump(shader, last));
        QCOMPARE(number("document.querySelector('#preview img').naturalWidth"), 256);
        for (int clicks = 0; clicks < 12; ++clicks) {
            const int before = step();
            browser_->click("#previous");
            QVERIFY(step() < before);
            QCOMPARE(textOf("#ssa .row"), ssaFromDump(shader, step()));
        }
        browser_->press("Home");
        QCOMPARE(step(), 1);
        QCOMPARE(textOf("#ssa .row"), ssaFromDump(shader, 1));
        browser_->press("ArrowRight");
        QVERIFY(step() > 1);
        browser_->press("End");
        QCOMPARE(textOf("#ssa .row"), ssaFromDump(shader, last));
    }

    void passesOnTheFunctionAndTheGraph() {
        browser_->open(twoFunctions());
        const QString atFirst = allThatShows();
        QVERIFY(tabTo("#function"));
        browser_->press("ArrowDown");
        browser_->click("#modes [value=input]");
        const QString chosen = allThatShows();
        QVERIFY(chosen.contains("function shade") && chosen.contains("OpBranchConditional"));
        QCOMPARE(browser_->evaluate("location.hash").toString(), link());
        browser_->reload();
        QCOMPARE(allThatShows(), chosen);
        browser_->click("#sent");
        QCOMPARE(allThatShows(), atFirst);
    }

    void goesBackToThePlaceBeforeALink() {
        browser_->open(ribbons());
        browser_->click("#previous");
        QStringList places;
        for (const char* selector : {"#phis .row", "#phis .command", "#phases button"}) {
            places << allThatShows();
            browser_->click(selector);
            QVERIFY(allThatShows() != places.back());
        }
        while (!places.isEmpty()) {
            browser_->goBack();
            QCOMPARE(allThatShows(), places.takeLast());
        }
    }

    void worksFromTheKeyboardAlone() {
        browser_->open(ribbons());
        const int last = step();
        QVERIFY(tabTo("#listing"));
        browser_->press("Home");
        QVERIFY(number("byId('listing').scrollTop") < 10);
        browser_->press("ArrowDown");
        browser_->press("Enter");
        QCOMPARE(textOf("#listing .selected"), textOf("#listing-1"));
        browser_->press("End");
        QVERIFY(textOf("#listing .cursor").contains("OpFunctionEnd") && isInSight("#listing", ".cursor"));
        browser_->press("ArrowLeft");

        QVERIFY(tabTo("#graph"));
        browser_->press("ArrowDown");
        QTRY_VERIFY(number("byId('graph').scrollTop") > 0);
        QCOMPARE(step(), last);

        QVERIFY(tabTo("#phis"));
        browser_->press("Enter");
        QVERIFY(textOf("#ssa .selected").contains("= phi"));
        for (int presses = 0; presses < 3; ++presses) {
            browser_->press("ArrowDown");
        }
        browser_->press("Enter");
        const int walk = step();
        QVERIFY(walk < last);
        browser_->press("n");
        QCOMPARE(step(), walk + 1);
        QVERIFY(tabTo("#sentence [role=link]"));
        const QString before = link();
        browser_->press("Enter");
        QVERIFY(link() != before);
    }

    void reachesNotesAndErrorsByKeyboard() {
        browser_->open(invalid());
        browser_->press("Escape");
        QCOMPARE(textOf("#listing .selected"), "");
        QVERIFY(tabTo(".error [role=link]"));
        browser_->press("Enter");
        QVERIFY(textOf("#listing .selected").contains("OpBranchConditional"));

        browser_->open(folder_.pageOf(folder_.write("awkward.phiscope", app::writeProject(awkwardProject()))));
        QVERIFY(tabTo(".note[data-ref] [role=link]"));
        browser_->press("Enter");
        QVERIFY(textOf("#listing .selected.noted").contains("OpLabel"));
    }

    void fitsAPhone() {
        browser_->resize(Browser::phone);
        const QRectF screen(QPointF(), Browser::phone);
        for (const QString& page : {invalid(), twoFunctions(), ribbons()}) {
            browser_->open(page);
            browser_->click("#previous");
            QCOMPARE(number("document.documentElement.scrollWidth"), screen.width());
            QCOMPARE(number("document.documentElement.scrollHeight"), screen.height());
            for (const char* part : {"#previous", "#next", "#slider", "#sentence", "#graph", "#theme", "#larger"}) {
                QVERIFY2(screen.contains(boxOf(part)), part);
            }
            QVERIFY(boxOf("#graph").height() > 180 && boxOf("#next").height() >= 40);
            if (page == invalid()) {
                QVERIFY(screen.contains(boxOf("#remarks")) && isInSight("#remarks", ".error .place"));
                screenshot("page-phone-invalid");
            }
        }
        screenshot("page-phone");
        browser_->click("#tabs [value=phis]");
        browser_->click("#phis .row");
        for (const QString pane : {"ssa", "listing", "graph"}) {
            browser_->click("#tabs [value=" + pane + ']');
            QVERIFY2(isInSight('#' + pane, ".related"), qPrintable(pane));
        }
    }

    void lightsEveryResultInEachView() {
        for (const QString& page : {twoFunctions(), ribbons()}) {
            browser_->open(page);
            const QJsonValue outcome = browser_->evaluate(R"((() => {
                const results = [...data.listing.filter(row => plainTextOf(row.line).includes(' = ')), ...ssaPane.rows]
                    .filter(row => data.relatives.get(row.ref).function >= 0);
                const unlit = results.flatMap(row => {
                    setSelection(row.ref);
                    return currentFunction().graphs.flatMap(graph => {
                        view.graph = graph.name;
                        show('selection');
                        return ['listing', 'tree', 'ssa', 'graph'].filter(pane => !byId(pane).querySelector('.related'))
                            .map(pane => `${plainTextOf(row.line)} in ${pane} with ${graph.name}\n`);
                    });
                });
                return { results: results.length, unlit: unlit.join('') };
            })())");
            QVERIFY(outcome["results"].toInt() > 50);
            QCOMPARE(outcome["unlit"].toString(), "");
        }
    }

    void lightsWhatAParameterAVariableAndAFormulaBecame() {
        browser_->open(twoFunctions());
        const auto selectRowWith = [&](const QString& pane, const QString& text) {
            browser_->evaluate(
                QString("[...byId('%1').querySelectorAll('.row')].find(it => it.textContent.includes('%2')).click()")
                    .arg(pane, text));
        };
        selectRowWith("listing", "%light = OpFunctionParameter");
        QVERIFY(textOf("#ssa .related").contains("function shade(&light"));
        QVERIFY(textOf("#graph .related").contains("load &light"));
        selectRowWith("listing", "%tint = OpVariable");
        QVERIFY(textOf("#ssa .related").trimmed().startsWith("tint"));
        QVERIFY(textOf("#graph .related").startsWith("tint"));
        selectRowWith("ssa", "fsub");
        QVERIFY(textOf("#listing .related").contains("Reflect"));
        QVERIFY(textOf("#graph .selected").contains("reflect", Qt::CaseInsensitive));
    }

    void followsAWalkStepByStep() {
        browser_->open(ribbons());
        browser_->click("#phis .row:last-child");
        const QString phi = textOf("#phis .selected").section(':', 0, 0);
        const QStringList words = textOf("#phis .command").trimmed().split(' ');
        browser_->click("#phis .command");
        QCOMPARE(step(), words[words.size() - 3].toInt());
        QSet<QString> listed;
        for (int next = step() + 1; next <= words.back().toInt(); ++next) {
            browser_->click("#next");
            QCOMPARE(step(), next);
            QCOMPARE(textOf("#phis .now"), textOf("#sentence"));
            QVERIFY(isInSight("#listing", ".cursor.current"));
            QVERIFY(!textOf("#graph .edge.current").isEmpty());
            QVERIFY(textOf("#phis .command").isEmpty() || textOf("#phis .selected").startsWith(phi));
            listed << textOf("#listing .cursor");
        }
        QVERIFY(listed.size() > 2);
        screenshot("page");
        browser_->click("#theme");
        screenshot("page-dark");
        browser_->click("#theme");
    }

    void zoomsInPlaceAndPans() {
        browser_->open(ribbons());
        const QPointF middle = boxOf("#graph").center();
        const QString box = "#graph .box:nth-child(5)";
        const QPointF before = boxOf(box).center();
        const QString place = link();
        browser_->drag(std::array{middle, middle - QPointF(0, 50), middle - QPointF(0, 150)});
        // The mouse moves by whole pixels.
        QVERIFY((before - QPointF(0, 150) - boxOf(box).center()).manhattanLength() <= 1.5);
        QCOMPARE(link(), place);

        const double fromMiddle = boxOf(box).center().y() - middle.y();
        browser_->click("#larger");
        browser_->click("#larger");
        QVERIFY(qAbs(boxOf(box).center().y() - middle.y() - fromMiddle * 1.25 * 1.25) < 6);
        browser_->click("#fit");
        QVERIFY(boxOf("#graph").adjusted(-1, -1, 1, 1).contains(boxOf("#graph svg")));
    }

    void findsAName() {
        browser_->open(ribbons());
        type("/TINT");
        browser_->press("Enter");
        const QString first = textOf("#ssa .selected");
        QVERIFY(first.trimmed().startsWith("tint.1") && textOf("#found").startsWith("1 of "));
        QVERIFY(isInSight("#ssa", ".selected") && isInSight("#graph", ".selected"));
        browser_->press("Enter");
        QVERIFY(textOf("#ssa .selected") != first && textOf("#found").startsWith("2 of "));
        type("np");
        QCOMPARE(textOf("#found"), "not found\n");
    }

    void showsTheInputAndTheRepairOfAnInvalidModule() {
        browser_->open(invalid());
        QCOMPARE(textOf("#modes [aria-pressed=true]"), "input\n");
        QVERIFY(textOf("#graph .selected").contains("OpBranchConditional") && isInSight("#graph", ".selected"));
        QVERIFY(textOf("#remarks .repair .added").contains("OpSelectionMerge"));
        screenshot("page-invalid");

        browser_->open(
            folder_.pageOf(folder_.write("broken.spvasm", QByteArray::fromStdString(assemblyWith("OpBranch %x\n")))));
        QVERIFY(!textOf("#remarks > .error").isEmpty());
        QVERIFY(textOf("#listing .faulty").contains("OpBranch"));
        QVERIFY(textOf("#graph .row").contains("OpBranch"));
        QVERIFY(textOf("#preview").contains("There is no picture"));
    }

    void makesSenseOfAnyAddress() {
        browser_->open(ribbons(), "#step=9999");
        const int last = step();
        QVERIFY(last > 100 && textOf("#notice").contains("no step 9999"));
        browser_->open(ribbons(), "#step=100&select=constructor");
        QCOMPARE(link(), "#step=100");
        QVERIFY(textOf("#notice").contains("constructor"));
        browser_->open(ribbons(), "#step=-1&function=__proto__&graph=%22%5D%7B&select=%");
        QCOMPARE(step(), last);
        QVERIFY(textOf("#notice").contains("no function") && textOf("#notice").contains("no graph"));

        // With no step it goes to one at which the value is there.
        for (const QString rowText : {"= phi", "= load &i"}) {
            const QString script = "data.ssa.find(row => row.line[1] && plainTextOf(row.line[1]).includes('%1')).ref";
            const QString ref = browser_->evaluate(script.arg(rowText)).toString();
            browser_->open(ribbons(), "#select=" + ref);
            QVERIFY(textOf("#ssa .selected").contains(rowText) && isInSight("#ssa", ".selected"));
            QCOMPARE(textOf("#notice"), "\n");
        }
    }

    void letsTextBeCopiedAndKeepsTheTheme() {
        browser_->open(ribbons());
        browser_->evaluate("byId('ssa').scrollTo(0, 0)");
        const QPointF from = boxOf("#ssa-1").topLeft() + QPointF(5, 9);
        const QPointF to = boxOf("#ssa-4").topLeft() + QPointF(5, 9);
        browser_->drag(std::array{from, from + QPointF(40, 20), to});
        QCOMPARE(browser_->evaluate("getSelection().toString()").toString().trimmed(),
                 textOf("#ssa-1, #ssa-2, #ssa-3").trimmed());

        const auto ground = [&] { return browser_->evaluate("getComputedStyle(document.body).backgroundColor"); };
        for (int switches = 0; switches < 2; ++switches) {
            const QJsonValue before = ground();
            browser_->click("#theme");
            const QJsonValue chosen = ground();
            QVERIFY(chosen != before);
            browser_->reload();
            QCOMPARE(ground(), chosen);
        }
    }

    void keepsNamesAndNotesAsText() {
        const QString project = folder_.write("awkward.phiscope", app::writeProject(awkwardProject()));
        browser_->open(folder_.pageOf(project));
        const QString awkward = QString::fromUtf8(awkwardText);
        QCOMPARE(textOf("h1"), awkward + '\n');
        QCOMPARE(textOf("#remarks > .note").count(awkward), 2);
        QVERIFY(textOf("#listing .row").contains("</script><b onclick="));
        QVERIFY(textOf("#graph").contains("</script><b"));
        QCOMPARE(textOf("b"), "");

        const QString sheet = folder_.pathOf("sheet.html");
        QCOMPARE(cli::run({"dump", project, "--format", "worksheet", "-o", sheet}).status, 0);
        browser_->open(sheet);
        QVERIFY(textOf("h1").contains(awkward));
        QCOMPARE(textOf("b, script"), "");
    }

    void makesOnlyWhatIsInSightOfALargeFunction() {
        browser_->open(folder_.pageOf(folder_.write("switch.comp", computeShaderOf(switchOf(300)))));
        QVERIFY(number("document.querySelectorAll('.row').length") < 1500);
        type("/290.5");
        browser_->press("Enter");
        QVERIFY(textOf("#ssa .selected").count(", ") >= 300 && isInSight("#ssa", ".selected"));
        QVERIFY(isInSight("#graph", ".selected"));
    }

    void saysSoWhenTheFileIsDamaged() {
        QByteArray page = cli::contentOf(ribbons());
        browser_->open(folder_.write("damaged.html", page.remove(page.indexOf("octet-stream") + 2000, 400)));
        QVERIFY(textOf("#notice").contains("damaged"));
        // Firefox also tells its console.
        QVERIFY(browser_->takeComplaints().filter(QRegularExpression("^(?!.*ReadableStream)")).isEmpty());
    }
};

class PageInChromium : public PageInBrowser {
    Q_OBJECT

    std::unique_ptr<Browser> startBrowser() override { return startChromium(); }
};

class PageInFirefox : public PageInBrowser {
    Q_OBJECT

    std::unique_ptr<Browser> startBrowser() override { return startFirefox(); }
};

PHISCOPE_TEST_SUITE(PageInChromium)
PHISCOPE_TEST_SUITE(PageInFirefox)

} // namespace phiscope::test

#include "page_test.moc"
