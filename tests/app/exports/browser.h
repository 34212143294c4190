#pragma once

#include <QJsonObject>
#include <QProcess>
#include <QTemporaryDir>

namespace phiscope::test {

/// Headless Chromium with one tab, driven over its own standard streams. What goes wrong fails the running test.
class Browser {
public:
    /// Empty if there is none on PATH.
    static QString program();

    Browser();
    ~Browser();

    void open(const QString& path, const QString& fragment = {});
    QJsonValue evaluate(const QString& script);
    /// With the mouse, on the first element that a selector finds.
    void click(const QString& selector);
    void press(const QString& key);
    /// Writes `NAME.png` in the folder that PHISCOPE_SCREENSHOTS names, if it names one.
    void screenshot(const QString& name);

    /// What the console has shown, and the addresses asked for other than the page's own and its inline data.
    const QStringList& complaints() const { return complaints_; }

private:
    QJsonObject call(const QString& method, const QJsonObject& parameters = {});
    QJsonObject receive();

    QTemporaryDir profile_;
    QProcess process_;
    QByteArray received_;
    QString tab_;
    QString page_;
    int calls_ = 0;

    QStringList complaints_;
};

} // namespace phiscope::test
