#include "tests/app/exports/browser.h"

#include <QDir>
#include <QJsonDocument>
#include <QStandardPaths>
#include <QTest>
#include <QUrl>

#include <array>
#include <utility>

namespace phiscope::test {

QString findProgram(const QStringList& names) {
    for (const QString& name : names) {
        if (QString path = QStandardPaths::findExecutable(name); !path.isEmpty()) {
            return path;
        }
    }
    return {};
}

void Browser::complain(const QJsonObject& event) {
    complaints_ << QJsonDocument(event).toJson(QJsonDocument::Compact);
}

void Browser::noteRequest(const QString& address) {
    if (!address.startsWith("data:") && !address.startsWith("about:") && address.section('#', 0, 0) != page_) {
        complaints_ << "a request for " + address;
    }
}

QStringList Browser::takeComplaints() {
    evaluate("0");
    return std::exchange(complaints_, {});
}

void Browser::open(const QString& path, const QString& fragment) {
    // An address that differs only in its fragment would load nothing.
    navigate("about:blank");
    page_ = QUrl::fromLocalFile(path).toString(QUrl::FullyEncoded);
    navigate(page_ + fragment);
    evaluate(R"(new Promise(function check(resolve) {
        if (document.body.dataset.state || !document.scripts.length) resolve(); else setTimeout(check, 10, resolve);
    }))");
}

void Browser::reload() {
    open(QUrl(page_).toLocalFile(), evaluate("location.hash").toString());
}

void Browser::goBack() {
    evaluate("new Promise(resolve => { addEventListener('popstate', () => setTimeout(resolve)); history.back(); })");
}

void Browser::click(const QString& selector) {
    const QJsonValue box = evaluate(QString("(it => (it.scrollIntoView({block: 'nearest', inline: 'start'}), "
                                            "it.getBoundingClientRect().toJSON()))(document.querySelector(`%1`))")
                                        .arg(selector));
    drag(std::array{QPointF(box["x"].toDouble() + 5, box["y"].toDouble() + box["height"].toDouble() / 2)});
}

void Browser::screenshot(const QString& name) {
    if (const QString folder = qEnvironmentVariable("PHISCOPE_SCREENSHOTS"); !folder.isEmpty()) {
        QFile file(QDir(folder).filePath(name + ".png"));
        QVERIFY(QDir().mkpath(folder) && file.open(QIODevice::WriteOnly));
        file.write(QByteArray::fromBase64(capture().toLatin1()));
    }
}

} // namespace phiscope::test
