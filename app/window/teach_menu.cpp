#include "app/window/teach_menu.h"

#include "app/document/document.h"
#include "app/window/appearance.h"
#include "app/window/commands.h"
#include "app/window/layouts.h"
#include "app/window/lesson_pane.h"
#include "app/window/panes.h"
#include "views/predict/predict_pane.h"

#include <QApplication>
#include <QFileDialog>
#include <QMainWindow>
#include <QTimer>

#include <algorithm>

namespace phiscope::app {
namespace {

/// The lessons before it follow a shader through the translation.
constexpr int firstOnAlgorithms = 10;

} // namespace

TeachMenu::TeachMenu(Document& document, Panes& panes, Layouts& layouts, QMainWindow* window)
    : QMenu(tr("&Lessons"), window), document_(document), panes_(panes), layouts_(layouts), window_(window) {
    LessonPane& lessons = panes.view<LessonPane>();
    menuAction()->setObjectName("lessons");
    menuAction()->setIconVisibleInMenu(false);
    for (const Lesson& lesson : builtInLessons()) {
        const int number = numberInCourse(lesson);
        if (number == firstOnAlgorithms) {
            addSeparator();
        }
        const QString label = QString(number < 10 ? "&%1  %2" : "%1  %2").arg(QString::number(number), lesson.title);
        addCommand(*this, QString("lesson_%1").arg(number), label, {},
                   [&lessons, path = lesson.path] { lessons.open(path); });
    }
    addSeparator();
    addCommand(*this, "openLesson", tr("&Open a lesson…"), {}, [this] {
        if (const QString path = QFileDialog::getOpenFileName(window_, tr("Open a lesson"), {}, tr("Lessons (*.md)"));
            !path.isEmpty()) {
            document_.open(path);
        }
    });
    addCommand(*this, "nextPage", tr("&Next page"), Qt::ALT | Qt::Key_PageDown, [&lessons] { lessons.turn(1); });
    addCommand(*this, "previousPage", tr("P&revious page"), Qt::ALT | Qt::Key_PageUp, [&lessons] { lessons.turn(-1); });
    addSeparator();
    addCommand(*this, "predict", tr("Predict the next &decision"), Qt::CTRL | Qt::Key_K, [this] {
        panes_.of<views::PredictPane>().focus();
        panes_.view<views::PredictPane>().askNext();
    });
    addPresentingCommands();
    window->installEventFilter(this);

    connect(&layouts, &Layouts::aboutToSwitch, this, [this] {
        awaitingSize_.clear();
        if (!layout_.isEmpty()) {
            window_->restoreState(layout_);
        }
    });
    connect(&layouts, &Layouts::switched, this, [this] {
        if (!layout_.isEmpty()) {
            thinOut();
        }
    });
    for (Pane* pane : panes.all()) {
        connect(pane, &Pane::broughtForward, this, [this, pane] {
            if (!layout_.isEmpty() && !layouts_.isInMiddle(pane)) {
                showBeside(pane);
            }
        });
    }
}

void TeachMenu::addPresentingCommands() {
    present_ = addCommand(*this, "present", tr("&Presentation"), Qt::SHIFT | Qt::Key_F5,
                          [this] { setPresenting(layout_.isEmpty()); });
    secondView_ = addCommand(*this, "secondView", tr("With a &second view"), Qt::CTRL | Qt::SHIFT | Qt::Key_F5,
                             [this] { showBeside(secondView_->isChecked() ? beside_ : nullptr); });
    onwards_ = addCommand(*this, "presentNext", tr("Present the next page or step"), {},
                          [this] { goOn(trace::Direction::Forward); });
    backwards_ = addCommand(*this, "presentPrevious", tr("Present the one before"), {},
                            [this] { goOn(trace::Direction::Backward); });
    // The keys that a presenter's clicker sends.
    onwards_->setShortcuts({Qt::Key_PageDown, Qt::Key_Right});
    backwards_->setShortcuts({Qt::Key_PageUp, Qt::Key_Left});
    present_->setCheckable(true);
    secondView_->setCheckable(true);
    for (QAction* command : presentingCommands()) {
        command->setEnabled(command == present_);
        removeAction(command);
    }
}

void TeachMenu::goOn(trace::Direction direction) {
    if (LessonPane& lesson = panes_.view<LessonPane>(); !lesson.lesson().pages.empty()) {
        lesson.turn(direction == trace::Direction::Forward ? 1 : -1);
    } else {
        emit stepWanted(direction);
    }
}

void TeachMenu::setPresenting(bool presents) {
    if (presents != layout_.isEmpty()) {
        return;
    }
    present_->setChecked(presents);
    for (QAction* command : {secondView_, onwards_, backwards_}) {
        command->setEnabled(presents);
    }
    if (!presents) {
        endPresenting();
        return;
    }
    awaitingSize_.clear();
    statesBefore_ = window_->windowState();
    geometryBefore_ = window_->geometry();
    thinOut();
    emit remarked(tr("Shift+F5 ends it"));
    views::Workspace& workspace = document_.workspace();
    applyAppearance(workspace.scheme(), TypeSize::Large);
    workspace.setScheme(workspace.scheme());
    window_->setWindowState(statesBefore_ | Qt::WindowFullScreen);
}

void TeachMenu::endPresenting() {
    views::Workspace& workspace = document_.workspace();
    applyAppearance(workspace.scheme(), TypeSize::Normal);
    workspace.setScheme(workspace.scheme());
    const QByteArray before = std::exchange(layout_, {});
    window_->restoreState(before);
    emit presentingChanged(false);
    if (window_->size() != geometryBefore_.size()) {
        awaitingSize_ = before;
        // Later than this, a resize is the user's own.
        QTimer::singleShot(std::chrono::seconds(2), this, [this] { awaitingSize_.clear(); });
    }
    // A window that needed more than the screen has left the full screen by itself, and forgotten its size.
    const bool hasLeftFullScreen = !window_->isFullScreen();
    window_->setWindowState(statesBefore_);
    if (hasLeftFullScreen && statesBefore_ == Qt::WindowNoState) {
        window_->setGeometry(geometryBefore_);
    }
}

bool TeachMenu::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::Resize && !awaitingSize_.isEmpty() && window_->size() == geometryBefore_.size()) {
        window_->restoreState(std::exchange(awaitingSize_, {}));
        emit presentingChanged(false);
    }
    return QMenu::eventFilter(watched, event);
}

void TeachMenu::thinOut() {
    layout_ = window_->saveState();
    Pane* second = nullptr;
    for (Pane* pane : panes_.all()) {
        if (second == nullptr && pane->content()->isVisible() && !layouts_.isInMiddle(pane)) {
            second = pane;
        }
        second = pane->isAncestorOf(QApplication::focusWidget()) && !layouts_.isInMiddle(pane) ? pane : second;
    }
    for (Pane* pane : {&panes_.of<LessonPane>(), &panes_.of<views::PredictPane>()}) {
        second = pane->content()->isVisible() ? pane : second;
    }
    beside_ = nullptr;
    showBeside(second);
    emit presentingChanged(true);
}

void TeachMenu::showBeside(Pane* pane) {
    beside_ = pane != nullptr ? pane : beside_;
    secondView_->setChecked(pane != nullptr);
    std::vector<Pane*> shown;
    const LessonPane& lesson = panes_.view<LessonPane>();
    const bool isOfLesson = pane != nullptr && layouts_.current() == Layout::Learn && !lesson.lesson().pages.empty();
    if (isOfLesson) {
        shown = lesson.panesOfPage();
        shown.push_back(&panes_.of<LessonPane>());
    }
    if (pane != nullptr) {
        shown.push_back(pane);
    }
    std::erase_if(shown, [this](Pane* each) { return layouts_.isInMiddle(each); });
    std::vector<Pane*> others;
    std::ranges::copy_if(panes_.all(), std::back_inserter(others), [&](Pane* each) {
        return std::ranges::count(shown, each) == 0 && !layouts_.isInMiddle(each);
    });
    std::ranges::for_each(others, &Pane::hide);
    QList<QDockWidget*> columns{&layouts_.middle()};
    QList<int> widths{window_->width() * (shown.size() > 2 ? 50 : 62) / 100};
    for (Pane* each : shown) {
        each->show();
        each->raise();
        columns << each;
        widths << window_->width() * (shown.size() > 2 ? 25 : 38) / 100;
    }
    window_->resizeDocks(columns, widths, Qt::Horizontal);
}

} // namespace phiscope::app
