#include "app/window/export_menu.h"

#include "app/document/document.h"
#include "app/document/lesson_sheet.h"
#include "app/window/chain_commands.h"
#include "app/window/commands.h"
#include "app/window/lesson_pane.h"
#include "app/window/panes.h"
#include "app/window/picture_dialog.h"
#include "views/graph/graph_pane.h"
#include "views/preview/preview_pane.h"

#include <QClipboard>
#include <QGuiApplication>

namespace phiscope::app {
namespace {

/// By DumpFormat.
constexpr std::array endings = {".dump.txt", ".json", ".html", ".dot", ".svg", ".worksheet.html", ".answers.html"};
/// By PictureFormat.
constexpr std::array pictureEndings = {".png", ".pdf", ".svg"};

} // namespace

ExportMenu::ExportMenu(Document& document, Panes& panes, QWidget* window)
    : QMenu(tr("&Export"), window), document_(document), panes_(panes), window_(window) {
    addDump(*this, "exportPage", tr("&Web page that steps…"), Qt::CTRL | Qt::SHIFT | Qt::Key_H, DumpFormat::Html);
    addDump(*this, "exportDump", tr("Annotated &dump of this step…"), Qt::CTRL | Qt::Key_D, DumpFormat::Text);
    QMenu& parts = *addMenu(tr("&Text of one view"));
    addDump(parts, "exportListing", tr("&SPIR-V…"), {}, DumpFormat::Text, {true, false, false, false});
    addDump(parts, "exportTree", tr("&Control flow…"), {}, DumpFormat::Text, {false, true, false, false});
    addDump(parts, "exportPhis", tr("&Phi walk…"), {}, DumpFormat::Text, {false, false, true, false});
    addDump(parts, "exportSsa", tr("SSA &text…"), {}, DumpFormat::Text, {false, false, false, true});
    addDump(*this, "exportJson", tr("&JSON…"), {}, DumpFormat::Json);
    addSeparator();
    addCommand(*this, "exportPicture", tr("&Picture of a view (PNG, PDF, SVG)…"), {},
               [this] { choosePictures(false); });
    addCommand(*this, "exportSlides", tr("S&lides of a run of steps…"), {}, [this] { choosePictures(true); });
    addCommand(*this, "copyGraph", tr("&Copy the graph as a picture"), Qt::CTRL | Qt::SHIFT | Qt::Key_C,
               [this] { copyPicture(&panes_.view<views::GraphPane>()); });
    addDump(*this, "exportDot", tr("&Graph as DOT…"), {}, DumpFormat::Dot);
    addSeparator();
    addDump(*this, "exportWorksheet", tr("W&orksheet…"), {}, DumpFormat::Worksheet);
    addDump(*this, "exportAnswers", tr("&Answer key…"), {}, DumpFormat::Answers);
    addLessonSheets();
    addSeparator();
    addCommand(*this, "exportSpirv", tr("Emitted &SPIR-V…"), Qt::CTRL | Qt::SHIFT | Qt::Key_E, [this] {
        exportSpirv(askWhereToWrite(window_, tr("Export the emitted SPIR-V"), document_.file().path, ".emitted.spv"));
    });
    menuAction()->setObjectName("export");
    menuAction()->setIconVisibleInMenu(false);
    setEnabled(false);
    connect(&document.workspace(), &views::Workspace::translationChanged, this,
            [this] { setEnabled(document_.workspace().hasTranslation()); });
}

QAction* ExportMenu::addDump(QMenu& menu, const QString& name, const QString& text, const QKeySequence& key,
                             DumpFormat format, report::DumpViews views) {
    return addCommand(menu, name, text, key, [this, format, views] {
        exportDump(
            format,
            askWhereToWrite(window_, tr("Export"), document_.file().path, endings[static_cast<std::size_t>(format)]),
            views);
    });
}

void ExportMenu::addLessonSheets() {
    const LessonPane& lessons = panes_.view<LessonPane>();
    const auto add = [&](const char* name, const QString& text, exports::Sheet sheet, const char* ending) {
        QAction* command = addCommand(*this, name, text, {}, [this, &lessons, sheet, ending] {
            exportLesson(sheet, askWhereToWrite(window_, tr("Export"), lessons.lesson().path, ending));
        });
        command->setVisible(false);
        connect(&lessons, &LessonPane::lessonChanged, command,
                [command, &lessons] { command->setVisible(lessons.lesson().hasQuestions()); });
    };
    add("exportLessonSheet", tr("The lesson's &questions…"), exports::Sheet::Questions, ".worksheet.html");
    add("exportLessonKey", tr("The lesson's answer &key…"), exports::Sheet::Answers, ".answers.html");
}

void ExportMenu::exportLesson(exports::Sheet sheet, const QString& path) {
    if (!path.isEmpty()) {
        start(path, [lesson = panes_.view<LessonPane>().lesson(), sheet] { return lessonSheet(lesson, sheet); });
    }
}

void ExportMenu::exportDump(DumpFormat format, const QString& path, report::DumpViews views) {
    const views::Workspace& workspace = document_.workspace();
    if (!path.isEmpty() && workspace.hasTranslation()) {
        const views::GraphPane& graph = panes_.view<views::GraphPane>();
        const DumpRequest request{.format = format,
                                  .views = views,
                                  .function = workspace.function(),
                                  .graph = graph.choice(),
                                  .folds = graph.folds(),
                                  .neighbourhood = graph.neighbourhood(),
                                  .selection = workspace.selection(),
                                  .scheme = workspace.scheme(),
                                  .inputs = panes_.view<views::PreviewPane>().inputs(),
                                  // The page that steps stays that: the report has a command of its own.
                                  .chain = format == DumpFormat::Text ? captureChain(panes_) : nullptr};
        start(path, dumpOf(workspace, document_.file().shaderName(), request));
    }
}

void ExportMenu::exportSpirv(const QString& path) {
    if (!path.isEmpty() && document_.workspace().hasTranslation()) {
        start(path, emittedSpirvOf(document_.workspace()));
    }
}

void ExportMenu::start(const QString& path, Content content) {
    exporting_.remove_if([](const views::LatestJob& job) { return !job.isRunning(); });
    exporting_.emplace_back().start(
        [path, content = std::move(content)](const auto& /*ticket*/) { return exportTo(path, content); },
        [this, path](const QString& error) { emit exported(path, error); });
}

void ExportMenu::choosePictures(bool ofRun) {
    PictureDialog dialog(document_.workspace(), panes_, ofRun, window_);
    if (dialog.exec() != QDialog::Accepted || !document_.workspace().hasTranslation()) {
        return;
    }
    const PictureOrder order = dialog.order();
    if (order.format == PictureFormat::Clipboard) {
        copyPicture(order.view);
    } else {
        exportPictures(order, askWhereToWrite(window_, tr("Export"), document_.file().path,
                                              pictureEndings[static_cast<std::size_t>(order.format)]));
    }
}

void ExportMenu::exportPictures(const PictureOrder& order, const QString& path) {
    if (path.isEmpty() || !document_.workspace().hasTranslation()) {
        return;
    }
    if (order.view == &panes_.view<views::GraphPane>() && order.format == PictureFormat::Svg) {
        exportDump(DumpFormat::Svg, path);
        return;
    }
    try {
        ViewPictures pictures(document_.workspace(), panes_, order.view);
        if (order.steps.empty()) {
            start(path, pictures.single(order.format));
        } else if (pictures.writeSlides(order, path)) {
            emit exported(path, {});
        }
    } catch (const Error& error) {
        emit exported(path, error.what());
    }
}

void ExportMenu::copyPicture(QWidget* view) {
    try {
        QGuiApplication::clipboard()->setImage(ViewPictures(document_.workspace(), panes_, view).image());
        emit remarked(tr("The picture is on the clipboard"));
    } catch (const Error& error) {
        emit exported({}, error.what());
    }
}

} // namespace phiscope::app
