#pragma once

#include <QJsonObject>
#include <QPointF>
#include <QSize>
#include <QStringList>

#include <memory>
#include <span>

namespace phiscope::test {

/// A headless browser with one tab. What goes wrong fails the running test.
class Browser {
public:
    static constexpr QSize desktop{1440, 900};
    static constexpr QSize phone{390, 720};

    virtual ~Browser() = default;

    virtual QString name() const = 0;
    /// It waits for a promise.
    virtual QJsonValue evaluate(const QString& script) = 0;
    virtual void resize(QSize size) = 0;
    /// A character, or a key as the DOM names it: `ArrowLeft`, `Enter`.
    virtual void press(const QString& key) = 0;
    /// Presses the mouse button at the first point, moves through the others, and lets go.
    virtual void drag(std::span<const QPointF> points) = 0;

    /// Loads it anew, and waits until its script has started.
    void open(const QString& path, const QString& fragment = {});
    void reload();
    /// As the browser's Back button does.
    void goBack();
    /// With the mouse, on the first element that a selector finds.
    void click(const QString& selector);
    /// Writes `NAME.png` in the folder that PHISCOPE_SCREENSHOTS names, if it names one.
    void screenshot(const QString& name);
    /// What the console has shown since the last call, and the addresses asked for other than the page's own.
    QStringList takeComplaints();

protected:
    static constexpr int patienceMilliseconds = 120'000;

    /// Returns once the address has loaded.
    virtual void navigate(const QString& address) = 0;
    /// As PNG in base64.
    virtual QString capture() = 0;

    void complain(const QJsonObject& event);
    void noteRequest(const QString& address);

private:
    QString page_;
    QStringList complaints_;
};

// Each is null if the browser is not on PATH.
std::unique_ptr<Browser> startChromium();
std::unique_ptr<Browser> startFirefox();

/// The path of the first of some programs that is on PATH, or an empty one.
QString findProgram(const QStringList& names);

} // namespace phiscope::test
