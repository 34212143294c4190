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

namespace phiscope::app {

TeachMenu::TeachMenu(Document& document, Panes& panes, Layouts& layouts, QMainWindow* window)
    : QMenu(tr("&Lessons"), window), document_(document), panes_(panes), layouts_(layouts), window_(window) {
    LessonPane& lessons = panes.view<LessonPane>();
    menuAction()->setObjectName("lessons");
    menuAction()->setIconVisibleInMenu(false);
    int number = 0;
    for (const Lesson& lesson : builtInLessons()) {
        const QString digits = QString::number(++number);
        addCommand(*this, "lesson_" + digits, QString("&%1  %2").arg(digits, lesson.title), {},
                   [&lessons, path = lesson.path] { lessons.open(path); });
    }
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
    present_ = addCommand(*this, "present", tr("&Presentation"), Qt::SHIFT | Qt::Key_F5,
                          [this] { setPresenting(layout_.isEmpty()); });
    secondView_ = addCommand(*this, "secondView", tr("With a &second view"), Qt::CTRL | Qt::SHIFT | Qt::Key_F5,
                             [this] { showBeside(secondView_->isChecked() ? beside_ : nullptr); });
    present_->setCheckable(true);
    secondView_->setCheckable(true);
    secondView_->setEnabled(false);
    removeAction(present_);
    removeAction(secondView_);

    connect(&layouts, &Layouts::aboutToSwitch, this, [this] {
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

void TeachMenu::setPresenting(bool presents) {
    if (presents != layout_.isEmpty()) {
        return;
    }
    present_->setChecked(presents);
    secondView_->setEnabled(presents);
    views::Workspace& workspace = document_.workspace();
    if (!presents) {
        applyAppearance(workspace.scheme(), TypeSize::Normal);
        workspace.setScheme(workspace.scheme());
        window_->restoreState(std::exchange(layout_, {}));
        emit presentingChanged(false);
        return;
    }
    thinOut();
    emit remarked(tr("Shift+F5 ends it"));
    applyAppearance(workspace.scheme(), TypeSize::Large);
    workspace.setScheme(workspace.scheme());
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
    std::vector<Pane*> others;
    std::ranges::copy_if(panes_.all(), std::back_inserter(others),
                         [&](Pane* each) { return each != pane && !layouts_.isInMiddle(each); });
    std::ranges::for_each(others, &Pane::hide);
    if (pane != nullptr) {
        pane->show();
        const int width = window_->width();
        window_->resizeDocks({&layouts_.middle(), pane}, {width * 62 / 100, width * 38 / 100}, Qt::Horizontal);
    }
}

} // namespace phiscope::app
