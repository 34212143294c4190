#include "tests/app/window/wanderer.h"

#include "app/document/examples.h"
#include "app/document/lesson.h"
#include "app/files/project.h"
#include "app/files/whole_file.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"
#include "views/source/source_editor.h"
#include "views/source/source_pane.h"

#include <QAbstractButton>
#include <QAction>
#include <QApplication>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenu>
#include <QMessageBox>
#include <QPointer>
#include <QRegularExpression>
#include <QStandardPaths>
#include <QTest>
#include <QWheelEvent>
#include <fmt/format.h>

namespace phiscope::test {
namespace {

QString pathOfWidget(const QWidget* widget) {
    QStringList names;
    for (; widget->parentWidget() != nullptr; widget = widget->parentWidget()) {
        names.prepend(widget->objectName().isEmpty() ? widget->metaObject()->className() : widget->objectName());
    }
    return names.join(u'/');
}

} // namespace

Wanderer::Wanderer(std::uint32_t seed) : seed_(seed), random_(seed), folderBefore_(QDir::currentPath()) {
    // What an earlier round left would keep this one from being replayed alone.
    QDir(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation)).removeRecursively();
    QDir::setCurrent(ui_.pathOf({}));
    writeFiles();
    QObject::connect(&answering_, &QTimer::timeout, &answering_, [this] {
        // A timer does not fire inside its own slot, and an answer may open the next dialog.
        QMetaObject::invokeMethod(&answering_, [this] { answerWhatIsOpen(); }, Qt::QueuedConnection);
    });
    answering_.start(20);
    openFile();
    ui_.settle();
}

Wanderer::~Wanderer() {
    QDir::setCurrent(folderBefore_);
}

void Wanderer::writeFiles() {
    for (const app::Example& example : app::examples()) {
        files_ << ui_.write(QFileInfo(example.path).fileName(), app::readShaderBytes(example.path));
    }
    const ModulePointer module = example("ribbons.frag");
    const auto bytes = std::as_bytes(module->words());
    const QByteArray binary(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
    files_ << ui_.write("binary.spv", binary) << ui_.write("cut.spv", binary.chopped(200))
           << ui_.write("edited.frag", app::readShaderBytes(":/examples/ribbons.frag").replace("0.5 - w", "0.5 + w"))
           << ui_.write("invalid.spvasm", unstructuredFragmentShader)
           << ui_.write("no-function.spvasm",
                        "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450")
           << ui_.write("broken.frag", "#version 450\nvoid main() { x = 1; }\n") << ui_.write("empty.spv", {})
           << ui_.write("work.phiscope", app::readShaderBytes(sourcePath("tests/app/window/format-1.phiscope")));
    files_ << oneOf(app::builtInLessons()).path << app::examples().front().path;
}

void Wanderer::say(const QString& what) const {
    // QtTest stops printing its own messages after 2,000.
    fmt::print(stderr, "seed {}, move {}: {}\n", seed_, moves_, what.toStdString());
}

int Wanderer::below(qsizetype count) {
    return static_cast<int>(random_() % static_cast<std::uint32_t>(std::max<qsizetype>(count, 1)));
}

void Wanderer::move() {
    // Each move has numbers of its own, so that one which timing changes does not change those after it.
    std::seed_seq numbers{seed_, static_cast<std::uint32_t>(++moves_)};
    random_.seed(numbers);
    const std::pair<int, void (Wanderer::*)()> kinds[] = {
        {6, &Wanderer::openFile}, {34, &Wanderer::giveCommand}, {10, &Wanderer::showPane},    {34, &Wanderer::click},
        {8, &Wanderer::pressKey}, {4, &Wanderer::editSource},   {3, &Wanderer::changeOnDisk}, {1, &Wanderer::resize}};
    const bool isPatient = below(3) == 0;
    int lot = below(100);
    for (const auto& [share, make] : kinds) {
        lot -= share;
        if (lot < 0) {
            (this->*make)();
            break;
        }
    }
    // Otherwise the next move comes while the work is under way, which is when views are caught out.
    if (isPatient) {
        check();
    } else {
        QTest::qWait(below(3) * 5);
    }
}

void Wanderer::check() {
    ui_.settle();
    const views::Workspace& workspace = ui_.workspace();
    QCOMPARE(workspace.module(), ui_.document().file().module);
    QVERIFY(!workspace.hasTranslation() || workspace.translation().spirv == workspace.module());
    for (const views::RunEdge& edge : workspace.runPath()) {
        QVERIFY(workspace.hasTranslation() && edge.to.index < workspace.ir().nodeCount());
    }
    for (views::LineView* view : ui_.window().findChildren<views::LineView*>()) {
        if (const int count = view->lineCount(); count > 0) {
            view->lineText(below(count));
            view->lineText(count - 1);
        }
    }
}

void Wanderer::openFile() {
    const QString path = oneOf(files_);
    say("open " + QFileInfo(path).fileName());
    ui_.document().open(path);
}

QList<QAction*> Wanderer::commands() {
    QList<QAction*> found = ui_.window().findChildren<QAction*>();
    found.removeIf([](const QAction* action) {
        return action->isSeparator() || action->menu<QMenu*>() != nullptr || action->objectName() == "quit";
    });
    return found;
}

void Wanderer::give(QAction& command) {
    say("command " + command.text().remove(u'&') + " (" + command.objectName() + ")");
    command.trigger();
}

void Wanderer::giveCommand() {
    QList<QAction*> possible = commands();
    possible.removeIf([](const QAction* action) { return !action->isEnabled() || !action->isVisible(); });
    give(*oneOf(possible));
}

void Wanderer::tour() {
    const QList<QAction*> all = commands();
    std::vector<QPointer<QAction>> left(all.begin(), all.end());
    std::ranges::shuffle(left, random_);
    // What cannot be given yet gets another turn, after the others have changed the window.
    for (int turn = 0; turn < 2; ++turn) {
        for (const QPointer<QAction>& command : std::exchange(left, {})) {
            if (command != nullptr && command->isEnabled() && command->isVisible()) {
                ++moves_;
                give(*command);
                QTest::qWait(below(3) * 5);
            } else {
                left.push_back(command);
            }
        }
        check();
    }
}

void Wanderer::showPane() {
    app::Pane* pane = oneOf(ui_.window().findChildren<app::Pane*>());
    say("show " + pane->objectName());
    pane->focus();
}

QWidget* Wanderer::anyControl() {
    QList<QWidget*> controls;
    for (QWidget* widget : ui_.window().findChildren<QWidget*>()) {
        if (widget->isVisible() && widget->isEnabled() && widget->window() == &ui_.window() &&
            !widget->visibleRegion().isEmpty() && widget->childAt(widget->rect().center()) == nullptr) {
            // A view has far more to click on than a button has.
            controls.insert(controls.size(), widget->height() > 100 && widget->width() > 100 ? 12 : 1, widget);
        }
    }
    return controls.isEmpty() ? nullptr : oneOf(controls);
}

void Wanderer::click() {
    const QPointer<QWidget> widget = anyControl();
    if (widget == nullptr) {
        return;
    }
    const QPoint point(1 + below(widget->width() - 1), 1 + below(widget->height() - 1));
    const QPoint other(below(widget->width()), below(widget->height()));
    const QString how = oneOf(QStringList{"click", "click", "click", "double click", "drag", "menu", "wheel", "hover"});
    say(QString("%1 %2 at %3,%4").arg(how, pathOfWidget(widget)).arg(point.x()).arg(point.y()));
    const QPoint onScreen = widget->mapToGlobal(point);
    if (how == "menu") {
        QContextMenuEvent event(QContextMenuEvent::Mouse, point, onScreen);
        QApplication::sendEvent(widget, &event);
    } else if (how == "wheel") {
        QWheelEvent event(point, onScreen, {}, {0, (below(9) - 4) * 120}, {}, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(widget, &event);
    } else if (how == "hover") {
        QHelpEvent event(QEvent::ToolTip, point, onScreen);
        QApplication::sendEvent(widget, &event);
    } else {
        QTest::mousePress(widget, Qt::LeftButton, {}, point);
        // The offscreen platform cannot end the drag of a dock or of text.
        if (widget != nullptr && how == "drag" && !pathOfWidget(widget).contains(QRegularExpression("Title|Edit"))) {
            QMouseEvent event(QEvent::MouseMove, other, widget->mapToGlobal(other), Qt::NoButton, Qt::LeftButton, {});
            QApplication::sendEvent(widget, &event);
        }
        if (widget != nullptr) {
            QTest::mouseRelease(widget, Qt::LeftButton, {}, point);
        }
        if (widget != nullptr && how == "double click") {
            QMouseEvent event(QEvent::MouseButtonDblClick, point, onScreen, Qt::LeftButton, Qt::LeftButton, {});
            QApplication::sendEvent(widget, &event);
        }
    }
}

void Wanderer::pressKey() {
    constexpr std::array keys{Qt::Key_Up,     Qt::Key_Down,      Qt::Key_Left,   Qt::Key_Right,    Qt::Key_Return,
                              Qt::Key_Home,   Qt::Key_End,       Qt::Key_PageUp, Qt::Key_PageDown, Qt::Key_Tab,
                              Qt::Key_Delete, Qt::Key_Backspace, Qt::Key_Escape, Qt::Key_E,        Qt::Key_7};
    const Qt::Key key = oneOf(keys);
    // Nothing is typed into a dialog, where it could become a path or a program's name.
    if (QWidget* focus = ui_.window().focusWidget(); focus != nullptr && focus->window() == &ui_.window()) {
        say("press " + QKeySequence(key).toString() + " in " + pathOfWidget(focus));
        QTest::keyClick(focus, key);
    }
}

void Wanderer::editSource() {
    views::SourceEditor& editor = ui_.part<views::SourcePane>().editor();
    QStringList lines = editor.text().split(u'\n');
    if (!editor.isReadOnly() && lines.size() > 1) {
        const int line = below(lines.size());
        say(QString("delete line %1 of the source").arg(line + 1));
        lines.removeAt(line);
        editor.replaceText(lines.join(u'\n'));
    }
}

void Wanderer::changeOnDisk() {
    const QString path = ui_.document().file().path;
    const QString other = oneOf(files_);
    if (path.startsWith(ui_.pathOf({})) && QFileInfo(path).isFile()) {
        say("overwrite the open file with " + QFileInfo(other).fileName());
        QCOMPARE(app::writeWholeFile(path, app::readShaderBytes(other)), "");
    }
}

void Wanderer::resize() {
    const QSize size(900 + below(800), 600 + below(400));
    say(QString("resize to %1x%2").arg(size.width()).arg(size.height()));
    ui_.window().resize(size);
}

void Wanderer::answerWhatIsOpen() {
    QWidget* popup = QApplication::activePopupWidget();
    QWidget* modal = QApplication::activeModalWidget();
    if (auto* menu = qobject_cast<QMenu*>(popup); menu != nullptr && !menu->isEmpty()) {
        QAction* choice = oneOf(menu->actions());
        if (choice->isEnabled() && !choice->isSeparator() && choice->objectName() != "quit" &&
            choice->menu<QMenu*>() == nullptr) {
            say("choose " + choice->text().remove(u'&'));
            menu->setActiveAction(choice);
            QTest::keyClick(menu, Qt::Key_Return);
        } else {
            menu->close();
        }
    } else if (popup != nullptr) {
        popup->close();
    } else if (auto* box = qobject_cast<QMessageBox*>(modal); box != nullptr && !box->buttons().isEmpty()) {
        QAbstractButton* button = oneOf(box->buttons());
        say("answer " + button->text().remove(u'&'));
        button->click();
    } else if (auto* files = qobject_cast<QFileDialog*>(modal)) {
        const bool saves = files->acceptMode() == QFileDialog::AcceptSave;
        const QString path = saves ? ui_.pathOf(QString("saved-%1").arg(random_())) : oneOf(files_);
        say("choose " + QFileInfo(path).fileName());
        files->findChild<QLineEdit*>("fileNameEdit")->setText(path);
        if (files->fileMode() == QFileDialog::Directory || path.startsWith(":/")) {
            files->reject();
        } else {
            static_cast<QDialog*>(files)->accept();
        }
    } else if (auto* dialog = qobject_cast<QDialog*>(modal)) {
        const bool accepts = below(2) == 0 && !dialog->inherits("QProgressDialog");
        say((accepts ? "accept " : "close ") + dialog->windowTitle());
        if (accepts) {
            dialog->accept();
        } else {
            dialog->close();
        }
    }
}

} // namespace phiscope::test
