#include "tests/app/exports/browser.h"

#include <QHash>
#include <QJsonDocument>
#include <QProcess>
#include <QTemporaryDir>
#include <QTest>

#include <unistd.h>

namespace phiscope::test {
namespace {

/// Driven by the DevTools protocol, over its own standard streams.
class Chromium final : public Browser {
public:
    explicit Chromium(const QString& program) {
        // It reads commands from descriptor 3 and answers on 4.
        QStringList arguments{"-c",
                              R"(exec "$0" "$@" 3<&0 4>&1 1>&2)",
                              program,
                              "--headless",
                              "--remote-debugging-pipe",
                              "--disable-gpu",
                              "--disable-quic",
                              "--disable-smooth-scrolling",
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
    }

    ~Chromium() override {
        process_.closeWriteChannel();
        process_.waitForFinished();
    }

    QString name() const override { return "chromium"; }

    QJsonValue evaluate(const QString& script) override {
        const QJsonObject answer =
            call("Runtime.evaluate", {{"expression", script}, {"returnByValue", true}, {"awaitPromise", true}});
        return answer["result"]["value"];
    }

    void resize(QSize size) override {
        call("Emulation.setDeviceMetricsOverride",
             {{"width", size.width()}, {"height", size.height()}, {"deviceScaleFactor", 1}, {"mobile", false}});
    }

    void press(const QString& key) override {
        // What a key does by itself hangs on its code and its text.
        const QHash<QString, int> codes{{"Tab", 9},         {"Enter", 13},    {"Escape", 27},    {"PageDown", 34},
                                        {"End", 35},        {"Home", 36},     {"ArrowLeft", 37}, {"ArrowUp", 38},
                                        {"ArrowRight", 39}, {"ArrowDown", 40}};
        QJsonObject event{{"type", "keyDown"}, {"key", key}, {"windowsVirtualKeyCode", codes.value(key)}};
        if (key.size() == 1 || key == "Enter") {
            event["text"] = key == "Enter" ? "\r" : key;
        }
        call("Input.dispatchKeyEvent", event);
        call("Input.dispatchKeyEvent", {{"type", "keyUp"}, {"key", key}, {"windowsVirtualKeyCode", codes.value(key)}});
    }

    void drag(std::span<const QPointF> points) override {
        const auto send = [&](const char* type, QPointF point) {
            call("Input.dispatchMouseEvent",
                 {{"type", type}, {"button", "left"}, {"clickCount", 1}, {"x", point.x()}, {"y", point.y()}});
        };
        send("mousePressed", points.front());
        for (const QPointF point : points.subspan(1)) {
            send("mouseMoved", point);
        }
        send("mouseReleased", points.back());
    }

private:
    void navigate(const QString& address) override {
        hasLoaded_ = false;
        call("Page.navigate", {{"url", address}});
        while (!hasLoaded_) {
            receive();
        }
    }

    QString capture() override { return call("Page.captureScreenshot")["data"].toString(); }

    QJsonObject receive() {
        while (!received_.contains('\0')) {
            if (!process_.waitForReadyRead(patienceMilliseconds)) {
                qFatal("Chromium does not answer: %s", process_.readAllStandardError().constData());
            }
            received_ += process_.readAllStandardOutput();
        }
        const qsizetype end = received_.indexOf('\0');
        const QJsonDocument message = QJsonDocument::fromJson(received_.left(end));
        received_.remove(0, end + 1);
        const QString event = message["method"].toString();
        if (event == "Runtime.exceptionThrown" || event == "Runtime.consoleAPICalled" || event == "Log.entryAdded") {
            complain(message.object());
        } else if (event == "Network.requestWillBeSent") {
            noteRequest(message["params"]["request"]["url"].toString());
        } else if (event == "Page.loadEventFired") {
            hasLoaded_ = true;
        }
        return message.object();
    }

    QJsonObject call(const QString& method, const QJsonObject& parameters = {}) {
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

    QTemporaryDir profile_;
    QProcess process_;
    QByteArray received_;
    QString tab_;
    int calls_ = 0;
    bool hasLoaded_ = false;
};

} // namespace

std::unique_ptr<Browser> startChromium() {
    const QString program = findProgram({"chromium", "chromium-browser", "google-chrome"});
    return program.isEmpty() ? nullptr : std::make_unique<Chromium>(program);
}

} // namespace phiscope::test
