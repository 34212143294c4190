#include "tests/app/window/window_fixture.h"

#include "app/document/editing.h"
#include "app/window/chain_commands.h"
#include "views/common/gpu_pane.h"
#include "views/common/machine_builds.h"
#include "views/common/styled_painter.h"
#include "views/compare/both_runs_pane.h"
#include "views/compare/chain_session.h"
#include "views/compare/compare_pane.h"
#include "views/execution/execution_pane.h"
#include "views/graph/graph_pane.h"

#include <QAbstractButton>
#include <QAbstractItemModelTester>
#include <QAction>
#include <QApplication>
#include <QDir>
#include <QFileDialog>
#include <QLineEdit>
#include <QMessageBox>
#include <QSettings>
#include <QTest>
#include <QTimer>

#include <algorithm>

namespace phiscope::test {

WindowFixture::WindowFixture() {
    QSettings().clear();
    QSettings().setValue("dark", qEnvironmentVariable("PHISCOPE_SCREENSHOT_THEME") == "dark");
    window_ = std::make_unique<app::MainWindow>();
    window_->resize(1440, 900);
    window_->show();
    window_->activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(window_.get()));
}

void WindowFixture::open(const QString& path) {
    document().open(path);
    settle();
}

QString WindowFixture::write(const QString& name, const QByteArray& content) const {
    QFile file(folder_.filePath(name));
    if (!file.open(QIODevice::WriteOnly) || file.write(content) != content.size()) {
        qFatal("cannot write %s", qPrintable(file.fileName()));
    }
    return file.fileName();
}

bool WindowFixture::isSettled() {
    const auto isDrawing = [](const views::GpuPane* pane) { return pane->isVisible() && !pane->isSettled(); };
    const auto isLayingOut = [](const views::GraphPane* pane) { return pane->isBusy(); };
    return !document().isBusy() && !window_->findChild<views::ExecutionPane*>()->isBusy() &&
           !window_->editing().isBusy() && document().validity() != app::Validity::Checking &&
           std::ranges::none_of(window_->findChildren<views::GpuPane*>(), isDrawing) &&
           part<views::MachineBuilds>().isSettled() && !window_->chains().isBusy() &&
           !part<views::ChainSession>().isBusy() && !part<views::ComparePane>().isBusy() &&
           !part<views::BothRunsPane>().isBusy() &&
           std::ranges::none_of(window_->findChildren<views::GraphPane*>(), isLayingOut);
}

void WindowFixture::settle() {
    constexpr int patienceMilliseconds = 120'000;
    QCoreApplication::processEvents();
    QVERIFY2(QTest::qWaitFor([this] { return isSettled(); }, patienceMilliseconds), "the window did not settle");
    QCoreApplication::processEvents();
}

app::Pane& WindowFixture::pane(const QString& name) {
    auto* found = window_->findChild<app::Pane*>(name);
    if (found == nullptr) {
        qFatal("there is no pane called %s", qPrintable(name));
    }
    return *found;
}

app::Pane& WindowFixture::show(const QString& name) {
    pane(name).bringForward();
    QCoreApplication::processEvents();
    return pane(name);
}

views::LineView& WindowFixture::lines(const QString& pane) {
    const QList<views::LineView*> all = show(pane).findChildren<views::LineView*>();
    if (all.isEmpty()) {
        qFatal("the pane %s has no lines", qPrintable(pane));
    }
    return **std::ranges::min_element(all, {}, [](const views::LineView* view) {
        return std::pair(!view->isVisible(), view->mapToGlobal(QPoint()).y());
    });
}

QStringList WindowFixture::textOf(const QString& pane) {
    const views::LineModel& model = lines(pane).lines();
    QStringList text;
    for (int row = 0; row < model.rowCount(); ++row) {
        text.append(model.index(row).data().toString());
    }
    return text;
}

QString WindowFixture::textAtCursor(const QString& pane) {
    const views::LineView& view = lines(pane);
    return view.cursorLine() == views::LineModel::none ? QString() : view.lineText(view.cursorLine());
}

int WindowFixture::lineWith(const QString& pane, const QString& text) {
    const views::LineModel& model = lines(pane).lines();
    for (int index = 0; index < model.lineCount(); ++index) {
        if (views::toQString(model.lineAt(index).text.text()).contains(text)) {
            return index;
        }
    }
    return views::LineModel::none;
}

void WindowFixture::click(const QString& pane, const QString& text, Qt::KeyboardModifiers modifiers) {
    const int index = lineWith(pane, text);
    QVERIFY2(index != views::LineModel::none, qPrintable(pane + " lacks " + text + ":\n" + textOf(pane).join('\n')));
    views::LineView& view = lines(pane);
    const QPoint point = view.bringIntoSight(index, text);
    view.setFocus();
    QTest::mouseClick(view.viewport(), Qt::LeftButton, modifiers, point);
    settle();
}

void WindowFixture::showFullForm() {
    QVERIFY(action("compact").isChecked());
    trigger("compact");
}

QAction& WindowFixture::action(const QString& name) {
    auto* found = window_->findChild<QAction*>(name);
    if (found == nullptr) {
        qFatal("there is no action called %s", qPrintable(name));
    }
    return *found;
}

void WindowFixture::trigger(const QString& name) {
    QVERIFY2(action(name).isEnabled(), qPrintable(name + " is disabled"));
    action(name).trigger();
    settle();
}

void WindowFixture::press(Qt::Key key, Qt::KeyboardModifiers modifiers) {
    QWidget* focus = QApplication::focusWidget();
    QTest::keyClick(focus != nullptr ? focus : window_.get(), key, modifiers);
    settle();
}

void WindowFixture::answerFileDialog(const QString& path) {
    auto* watch = new QTimer(window_.get());
    QObject::connect(watch, &QTimer::timeout, watch, [this, watch, path] {
        if (auto* dialog = window_->findChild<QFileDialog*>(); dialog != nullptr && dialog->isVisible()) {
            watch->stop();
            dialog->findChild<QLineEdit*>("fileNameEdit")->setText(path);
            static_cast<QDialog*>(dialog)->accept();
        }
    });
    watch->start(10);
}

void WindowFixture::answerMessageBox(const QString& button) {
    auto* watch = new QTimer(window_.get());
    QObject::connect(watch, &QTimer::timeout, watch, [watch, button] {
        if (auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget())) {
            watch->stop();
            const QList<QAbstractButton*> buttons = box->buttons();
            const auto found = std::ranges::find_if(
                buttons, [&](const QAbstractButton* each) { return each->text().remove(u'&') == button; });
            if (found == buttons.end()) {
                qFatal("the question has no button called %s", qPrintable(button));
            }
            (*found)->click();
        }
    });
    watch->start(10);
}

void WindowFixture::testModels() {
    for (QAbstractItemView* view : window_->findChildren<QAbstractItemView*>()) {
        if (QAbstractItemModel* model = view->model()) {
            new QAbstractItemModelTester(model, QAbstractItemModelTester::FailureReportingMode::QtTest, &testers_);
        }
    }
}

void WindowFixture::screenshot(const QString& name) {
    const QString folder = qEnvironmentVariable("PHISCOPE_SCREENSHOTS");
    if (!folder.isEmpty()) {
        settle();
        // Scrolling and fading take a moment to come to rest.
        QTest::qWait(400);
        QVERIFY(QDir().mkpath(folder));
        QVERIFY(window_->grab().save(QDir(folder).filePath(name + ".png")));
    }
}

} // namespace phiscope::test
