#include "tests/app/exports/browser.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QStandardPaths>
#include <QTest>
#include <QUrl>

#include <unistd.h>

namespace phiscope::test {

QString Browser::program() {
    for (const char* name : {"chromium", "chromium-browser", "google-chrome"}) {
        if (QString path = QStandardPaths::findExecutable(name); !path.isEmpty()) {
            return path;
        }
    }
    return {};
}

Browser::Browser() {
    // Chromium reads commands from descriptor 3 and answers on 4.
    QStringList arguments{"-c",
                          R"(exec "$0" "$@" 3<&0 4>&1 1>&2)",
                          program(),
                          "--headless",
                          "--remote-debugging-pipe",
                          "--disable-gpu",
                          "--disable-quic",
                          "--no-first-run",
                          "--disable-background-networking",
                          "--disable-component-update",
                          "--disable-sync",
                          "--user-data-dir=" + profile_.path(),
                          "about:blank"};
    if (geteuid() == 0) {
        // It does not start as root otherwise.
        arguments << "--no-sandbox";
    }
    process_.start("sh", arguments);
    const QJsonValue target = call("Target.createTarget", {{"url", "about:blank"}})["targetId"];
    tab_ = call("Target.attachToTarget", {{"targetId", target}, {"flatten", true}})["sessionId"].toString();
    for (const QString domain : {"Page", "Runtime", "Log", "Network"}) {
        call(domain + ".enable");
    }
    call("Emulation.setDeviceMetricsOverride",
         {{"width", 1440}, {"height", 900}, {"deviceScaleFactor", 1}, {"mobile", false}});
}

Browser::~Browser() {
    process_.closeWriteChannel();
    process_.waitForFinished();
}

QJsonObject Browser::receive() {
    constexpr int patienceMilliseconds = 120'000;
    while (!received_.contains('\0')) {
        if (!process_.waitForReadyRead(patienceMilliseconds)) {
            qFatal("the browser does not answer: %s", process_.readAllStandardError().constData());
        }
        received_ += process_.readAllStandardOutput();
    }
    const qsizetype end = received_.indexOf('\0');
    const QJsonDocument message = QJsonDocument::fromJson(received_.left(end));
    received_.remove(0, end + 1);
    const QString event = message["method"].toString();
    const QString address = message["params"]["request"]["url"].toString();

    if (event == "Runtime.exceptionThrown" || event == "Runtime.consoleAPICalled" || event == "Log.entryAdded" ||
        (event == "Network.requestWillBeSent" && !address.startsWith("data:") && address != page_)) {
        complaints_ << message.toJson(QJsonDocument::Compact);
    }
    return message.object();
}

QJsonObject Browser::call(const QString& method, const QJsonObject& parameters) {
    QJsonObject request{{"id", ++calls_}, {"method", method}, {"params", parameters}};
    if (!tab_.isEmpty()) {
        request["sessionId"] = tab_;
    }
    process_.write(QJsonDocument(request).toJson(QJsonDocument::Compact) + '\0');
    QJsonObject answer;
    while (answer["id"] != calls_) {
        answer = receive();
    }
    if (answer.contains("error") || answer["result"].toObject().contains("exceptionDetails")) {
        QTest::qFail(QJsonDocument(answer).toJson().constData(), __FILE__, __LINE__);
    }
    return answer["result"].toObject();
}

void Browser::open(const QString& path, const QString& fragment) {
    page_ = QUrl::fromLocalFile(path).toString(QUrl::FullyEncoded);
    // An address that differs only in its fragment loads nothing.
    const bool loads = call("Page.navigate", {{"url", page_ + fragment}}).contains("loaderId");
    while (loads && !evaluate("document.readyState === 'complete' && location.protocol === 'file:'").toBool()) {
        QTest::qWait(20);
    }
    evaluate("new Promise(resolve => setTimeout(resolve, 50))");
}

QJsonValue Browser::evaluate(const QString& script) {
    const QJsonObject answer =
        call("Runtime.evaluate", {{"expression", script}, {"returnByValue", true}, {"awaitPromise", true}});
    return answer["result"]["value"];
}

void Browser::click(const QString& selector) {
    const QJsonValue box = evaluate(QString("(it => (it.scrollIntoView({block: 'nearest', inline: 'start'}), "
                                            "it.getBoundingClientRect().toJSON()))(document.querySelector(`%1`))")
                                        .arg(selector));
    for (const char* type : {"mousePressed", "mouseReleased"}) {
        call("Input.dispatchMouseEvent", {{"type", type},
                                          {"button", "left"},
                                          {"clickCount", 1},
                                          {"x", box["x"].toDouble() + 4},
                                          {"y", box["y"].toDouble() + box["height"].toDouble() / 2}});
    }
}

void Browser::press(const QString& key) {
    call("Input.dispatchKeyEvent", {{"type", "keyDown"}, {"key", key}});
}

void Browser::screenshot(const QString& name) {
    if (const QString folder = qEnvironmentVariable("PHISCOPE_SCREENSHOTS"); !folder.isEmpty()) {
        QFile file(QDir(folder).filePath(name + ".png"));
        QVERIFY(QDir().mkpath(folder) && file.open(QIODevice::WriteOnly));
        file.write(QByteArray::fromBase64(call("Page.captureScreenshot")["data"].toString().toLatin1()));
    }
}

} // namespace phiscope::test
