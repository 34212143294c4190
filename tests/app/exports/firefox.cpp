#include "app/files/whole_file.h"
#include "tests/app/exports/browser.h"
#include "tests/app/exports/web_socket.h"

#include <QHash>
#include <QJsonArray>
#include <QJsonDocument>
#include <QProcess>
#include <QRegularExpression>
#include <QTemporaryDir>
#include <QTest>

#include <optional>

namespace phiscope::test {
namespace {

/// With no proxy and no names to look up, it reaches nothing outside the machine. The rest makes it start sooner.
constexpr const char* firefoxPreferences = R"(
user_pref("network.proxy.type", 0);
user_pref("network.dns.disabled", true);
user_pref("network.trr.mode", 5);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("general.smoothScroll", false);
user_pref("dom.ipc.processPrelaunch.enabled", false);
user_pref("browser.newtabpage.enabled", false);
user_pref("browser.newtab.preload", false);
user_pref("fission.autostart", false);
)";

/// Driven by WebDriver BiDi, on a port of the loopback address that it picks itself.
class Firefox final : public Browser {
public:
    explicit Firefox(const QString& program) {
        app::writeWholeFile(profile_.filePath("user.js"), firefoxPreferences);
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("HOME", profile_.path());
        process_.setProcessEnvironment(environment);
        process_.setProcessChannelMode(QProcess::MergedChannels);
        process_.start(program,
                       {"--headless", "--no-remote", "--profile", profile_.path(), "--remote-debugging-port", "0"});
        socket_.emplace(announcedPort(), "/session", patienceMilliseconds);
        call("session.new", {{"capabilities", QJsonObject()}});
        call("session.subscribe", {{"events", QJsonArray{"log.entryAdded", "network.beforeRequestSent"}}});
        tab_ = call("browsingContext.create", {{"type", "tab"}})["context"].toString();
    }

    ~Firefox() override {
        socket_.reset();
        process_.terminate();
        process_.waitForFinished();
    }

    QString name() const override { return "firefox"; }

    QJsonValue evaluate(const QString& script) override {
        // As JSON the result needs no decoding of the protocol's own forms.
        const QJsonObject answer =
            call("script.evaluate", {{"expression", "(async () => JSON.stringify([await (" + script + ")]))()"},
                                     {"target", QJsonObject{{"context", tab_}}},
                                     {"awaitPromise", true}});
        return QJsonDocument::fromJson(answer["result"]["value"].toString().toUtf8())[0];
    }

    void resize(QSize size) override {
        call("browsingContext.setViewport",
             {{"context", tab_}, {"viewport", QJsonObject{{"width", size.width()}, {"height", size.height()}}}});
    }

    void press(const QString& key) override {
        const QHash<QString, QString> codes{{"Tab", "\uE004"},       {"Enter", "\uE006"},   {"Escape", "\uE00C"},
                                            {"PageDown", "\uE00F"},  {"End", "\uE010"},     {"Home", "\uE011"},
                                            {"ArrowLeft", "\uE012"}, {"ArrowUp", "\uE013"}, {"ArrowRight", "\uE014"},
                                            {"ArrowDown", "\uE015"}};
        const QString value = codes.value(key, key);
        perform("key",
                {QJsonObject{{"type", "keyDown"}, {"value", value}}, QJsonObject{{"type", "keyUp"}, {"value", value}}});
    }

    void drag(std::span<const QPointF> points) override {
        QJsonArray actions;
        for (const QPointF point : points) {
            actions.append(QJsonObject{{"type", "pointerMove"}, {"x", qRound(point.x())}, {"y", qRound(point.y())}});
        }
        actions.insert(1, QJsonObject{{"type", "pointerDown"}, {"button", 0}});
        actions.append(QJsonObject{{"type", "pointerUp"}, {"button", 0}});
        perform("pointer", actions);
        // Or else the next click at the same place would count as a double click.
        call("input.releaseActions", {{"context", tab_}});
    }

private:
    void navigate(const QString& address) override {
        call("browsingContext.navigate", {{"context", tab_}, {"url", address}, {"wait", "complete"}});
    }

    QString capture() override {
        return call("browsingContext.captureScreenshot", {{"context", tab_}})["data"].toString();
    }

    quint16 announcedPort() {
        const QRegularExpression announcement(R"(BiDi listening on ws://[^\s:]+:(\d+)\s)");
        QString said;
        while (!said.contains(announcement)) {
            if (!process_.waitForReadyRead(patienceMilliseconds)) {
                qFatal("Firefox does not start: %s", qPrintable(said));
            }
            said += process_.readAll();
        }
        return announcement.match(said).captured(1).toUShort();
    }

    void perform(const QString& device, const QJsonArray& actions) {
        const QJsonObject source{{"type", device}, {"id", device}, {"actions", actions}};
        call("input.performActions", {{"context", tab_}, {"actions", QJsonArray{source}}});
    }

    QJsonObject call(const QString& method, const QJsonObject& parameters) {
        const QJsonObject request{{"id", ++calls_}, {"method", method}, {"params", parameters}};
        socket_->send(QJsonDocument(request).toJson(QJsonDocument::Compact));
        // It stops once the pipe of its output is full.
        process_.waitForReadyRead(0);
        for (;;) {
            const QJsonDocument message = QJsonDocument::fromJson(socket_->receive());
            if (message["id"] == calls_) {
                if (message["type"] == "error" || message["result"]["type"] == "exception") {
                    QTest::qFail(message.toJson().constData(), __FILE__, __LINE__);
                }
                return message["result"].toObject();
            }
            if (message["method"] == "log.entryAdded" && message["params"]["source"]["context"] == tab_) {
                complain(message.object());
            } else if (message["method"] == "network.beforeRequestSent" && message["params"]["context"] == tab_) {
                noteRequest(message["params"]["request"]["url"].toString());
            }
        }
    }

    QTemporaryDir profile_;
    QProcess process_;
    std::optional<WebSocket> socket_;
    QString tab_;
    int calls_ = 0;
};

} // namespace

std::unique_ptr<Browser> startFirefox() {
    const QString program = findProgram({"firefox-esr", "firefox"});
    return program.isEmpty() ? nullptr : std::make_unique<Firefox>(program);
}

} // namespace phiscope::test
