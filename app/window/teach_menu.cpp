#include "app/window/teach_menu.h"

#include "app/document/document.h"
#include "app/window/appearance.h"
#include "app/window/commands.h"
#include "app/window/lesson_pane.h"
#include "app/window/pane.h"
#include "app/window/panes.h"
#include "views/predict/predict_pane.h"

#include <QApplication>
#include <QFileDialog>
#include <QMainWindow>
#include <QToolBar>

namespace phiscope::app {

TeachMenu::TeachMenu(Document& document, Panes& panes, QMainWindow* window)
    : QMenu(tr("&Teach"), window), document_(document), panes_(panes), window_(window) {
    LessonPane& lessons = panes.lesson();
    lessons.drive(document, panes);
    int number = 0;
    for (const Lesson& lesson : builtInLessons()) {
        addAction(QString("&%1  %2").arg(QString::number(++number), lesson.title), this,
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
        panes_["predict"].focus();
        panes_.predict().askNext();
    });
    addSeparator();
    present_ = addCommand(*this, "present", tr("&Presentation"), Qt::SHIFT | Qt::Key_F5,
                          [this] { setPresenting(layout_.isEmpty()); });
    secondView_ = addCommand(*this, "secondView", tr("With a &second view"), Qt::CTRL | Qt::SHIFT | Qt::Key_F5,
                             [this] { showBeside(secondView_->isChecked() ? beside_ : nullptr); });
    present_->setCheckable(true);
    secondView_->setCheckable(true);
    secondView_->setEnabled(false);

    connect(&lessons, &LessonPane::opened, this, [this] {
        const bool isNew = panes_["lesson"].isHidden();
        panes_["lesson"].bringForward();
        if (isNew) {
            window_->resizeDocks({&panes_["lesson"], &panes_["phis"]},
                                 {window_->height() * 2 / 5, window_->height() * 2 / 5}, Qt::Vertical);
        }
    });
    for (Pane* pane : panes.all()) {
        connect(pane, &Pane::broughtForward, this, [this, pane] {
            if (!layout_.isEmpty() && !isInMiddle(pane)) {
                showBeside(pane);
            }
        });
    }
}

bool TeachMenu::isInMiddle(Pane* pane) const {
    return pane == &panes_["graph"] || window_->tabifiedDockWidgets(&panes_["graph"]).contains(pane);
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
        return;
    }
    layout_ = window_->saveState();
    Pane* second = &panes_["phis"];
    for (Pane* pane : panes_.all()) {
        second = pane->isAncestorOf(QApplication::focusWidget()) && !isInMiddle(pane) ? pane : second;
    }
    for (Pane* pane : {&panes_["lesson"], &panes_["predict"]}) {
        second = pane->content()->isVisible() ? pane : second;
    }
    window_->findChild<QToolBar*>("commands")->hide();
    showBeside(second);
    emit remarked(tr("Shift+F5 ends it"));
    applyAppearance(workspace.scheme(), TypeSize::Large);
    workspace.setScheme(workspace.scheme());
}

void TeachMenu::showBeside(Pane* pane) {
    beside_ = pane != nullptr ? pane : beside_;
    secondView_->setChecked(pane != nullptr);
    std::vector<Pane*> others;
    std::ranges::copy_if(panes_.all(), std::back_inserter(others),
                         [&](Pane* each) { return each != pane && !isInMiddle(each); });
    std::ranges::for_each(others, &Pane::hide);
    if (pane != nullptr) {
        pane->show();
        const int width = window_->width();
        window_->resizeDocks({&panes_["graph"], pane}, {width * 62 / 100, width * 38 / 100}, Qt::Horizontal);
    }
}

} // namespace phiscope::app
