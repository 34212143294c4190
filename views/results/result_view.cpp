#include "views/results/result_view.h"

#include "views/common/styled_painter.h"
#include "views/results/buffer_model.h"
#include "views/results/device_run.h"

#include <QComboBox>
#include <QHeaderView>
#include <QResizeEvent>
#include <QScrollBar>
#include <QTreeView>

namespace phiscope::views {
namespace {

Tile tileOf(const std::shared_ptr<const DeviceRun>& run, const QString& caption, const gpu::Picture& picture,
            const gpu::Outcome& outcome) {
    return {caption, toImage(picture), {}, [run, &outcome](std::size_t pixel) {
                return gpu::describePixel(run->plan, run->plan.outputs[run->output], outcome, pixel);
            }};
}

} // namespace

ResultView::ResultView(const Workspace& workspace, QWidget* parent)
    : QStackedWidget(parent), board_(new PictureBoard(workspace)), buffer_(new BufferModel(workspace, this)),
      table_(new QTreeView), outputs_(new QComboBox) {
    table_->setModel(buffer_);
    table_->setAccessibleName(tr("Buffer"));
    table_->setRootIsDecorated(false);
    table_->setUniformRowHeights(true);
    table_->setFrameShape(QFrame::NoFrame);
    table_->header()->setResizeContentsPrecision(64);
    table_->header()->setMaximumSectionSize(260);
    table_->header()->setDefaultSectionSize(40);
    addWidget(board_);
    addWidget(table_);
    outputs_->setAccessibleName(tr("Output"));
    outputs_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    outputs_->setMaximumWidth(140);

    connect(board_, &PictureBoard::picked, this, [this](QPoint pixel) {
        Q_EMIT picked({static_cast<std::uint32_t>(pixel.x()), static_cast<std::uint32_t>(pixel.y())});
    });
    connect(table_, &QTreeView::activated, this,
            [this](const QModelIndex& index) { Q_EMIT picked({buffer_->elementAt(index.row())}); });
}

void ResultView::showRun(const std::shared_ptr<const DeviceRun>& run, const QString& first, const QString& second,
                         const QString& note) {
    if (run->plan.outputs.empty()) {
        showMessage(tr("It runs, and writes nothing that can be seen."));
        return;
    }
    listOutputs(*run);
    if (!run->plan.outputs[run->output].isImage) {
        // A caption may go on after a comma, which is too long for a column.
        if (buffer_->setRun(run, first, second.section(',', 0, 0))) {
            fitColumns();
        }
        setCurrentWidget(table_);
        // Once the user has scrolled or chosen a row, the table stays where it is.
        if (!table_->currentIndex().isValid() && table_->verticalScrollBar()->value() == 0) {
            if (const std::optional<int> row = buffer_->firstRowThatDiffers()) {
                table_->scrollTo(buffer_->index(*row, 0));
            }
        }
        return;
    }
    std::vector<Tile> tiles{run->refusal.empty() ? tileOf(run, first, run->originalPicture, run->original)
                                                 : Tile{first, {}, tr("Not run, since it is not valid for Vulkan.")},
                            run->translated ? tileOf(run, second, run->translatedPicture, *run->translated)
                                            : Tile{second, {}, note}};
    if (!run->differences.empty()) {
        tiles.push_back({tr("Difference"), toImage(run->differencePicture)});
    }
    board_->setTiles(std::move(tiles));
    setCurrentWidget(board_);
}

void ResultView::showBeside(const std::shared_ptr<const DeviceRun>& run, const QString& caption, Tile other,
                            Legend legend) {
    listOutputs(*run);
    std::vector<Tile> tiles;
    if (!run->originalPicture.pixels.empty()) {
        tiles.push_back(run->translated ? tileOf(run, caption, run->translatedPicture, *run->translated)
                                        : tileOf(run, caption, run->originalPicture, run->original));
    }
    tiles.push_back(std::move(other));
    board_->setTiles(std::move(tiles), std::move(legend));
    setCurrentWidget(board_);
}

void ResultView::showMessage(const QString& message) {
    board_->setMessage(message);
    setCurrentWidget(board_);
    outputs_->hide();
}

void ResultView::resizeEvent(QResizeEvent* event) {
    QStackedWidget::resizeEvent(event);
    if (event->size().width() != event->oldSize().width()) {
        fitColumns();
    }
}

/// The two builds' numbers are what the table is for, so the types and the names make room for them.
void ResultView::fitColumns() {
    using enum BufferModel::Column;
    QHeaderView& header = *table_->header();
    header.showSection(TypeColumn);
    header.resizeSections(QHeaderView::ResizeToContents);
    const int room = width() - table_->verticalScrollBar()->sizeHint().width();
    const int numbers = header.sectionSize(OriginalColumn) + header.sectionSize(TranslatedColumn);
    header.setSectionHidden(TypeColumn,
                            header.sectionSize(NameColumn) + header.sectionSize(TypeColumn) + numbers > room);
    if (header.sectionSize(NameColumn) + numbers > room) {
        const int names = std::min(header.sectionSize(NameColumn), std::max(room - numbers, room * 2 / 5));
        header.resizeSection(NameColumn, names);
        header.resizeSection(OriginalColumn, (room - names) / 2);
        header.resizeSection(TranslatedColumn, (room - names) / 2);
    }
}

void ResultView::listOutputs(const DeviceRun& run) {
    board_->setMark(run.pick ? std::optional(QPoint(static_cast<int>(run.pick->x), static_cast<int>(run.pick->y)))
                             : std::nullopt);
    outputs_->setVisible(run.plan.outputs.size() > 1);
    if (!outputs_->view()->isVisible()) {
        outputs_->clear();
        for (const gpu::Output& output : run.plan.outputs) {
            outputs_->addItem(toQString(output.name));
        }
        outputs_->setCurrentIndex(static_cast<int>(run.output));
    }
}

QString toleranceText() {
    return ResultView::tr("Floats agree within %1, or within %2% of their size. Integers must be equal.")
        .arg(gpu::absoluteTolerance)
        .arg(100 * gpu::relativeTolerance);
}

} // namespace phiscope::views
