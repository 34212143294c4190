#include "views/lanes/work_pane.h"

#include "core/gpu/replay/interpreted.h"
#include "views/common/gpu_pane.h"
#include "views/common/styled_painter.h"
#include "views/common/workspace.h"
#include "views/execution/execution.h"
#include "views/execution/same_inputs.h"
#include "views/results/picture_board.h"

#include <QBoxLayout>
#include <fmt/format.h>

namespace phiscope::views {
namespace {

constexpr int mapSide = 256;

gpu::Pick pickAt(QPoint pixel, gpu::Extent whole) {
    const auto along = [](int at, std::uint32_t length) {
        return static_cast<std::uint32_t>(static_cast<std::uint64_t>(at) * length / mapSide);
    };
    return {along(pixel.x(), whole.width), along(pixel.y(), whole.height)};
}

eval::Share shareAt(const gpu::WorkMap& map, QPoint pixel) {
    const gpu::Pick pick = pickAt(pixel, map.whole);
    return map.shares[std::size_t{pick.y / map.cell.height} * map.columns + pick.x / map.cell.width];
}

/// The picture shows through as light and dark.
QImage paintWork(const gpu::WorkMap& map, const QImage& picture) {
    const QImage under = picture.isNull() ? picture : picture.scaled(mapSide, mapSide);
    QImage image(mapSide, mapSide, QImage::Format_ARGB32_Premultiplied);
    image.fill(Qt::transparent);
    for (int y = 0; y < mapSide; ++y) {
        for (int x = 0; x < mapSide; ++x) {
            const eval::Share share = shareAt(map, {x, y});
            if (share.spent > 0) {
                const gpu::Colour colour = gpu::rampColour(share.fraction());
                const double light = under.isNull() ? 1 : 0.85 + 0.15 * qGray(under.pixel(x, y)) / 255;
                image.setPixel(x, y,
                               qRgb(qRound(colour[0] * light), qRound(colour[1] * light), qRound(colour[2] * light)));
            }
        }
    }
    return image;
}

} // namespace

WorkPane::WorkPane(Execution& execution, QWidget* parent)
    : QWidget(parent), execution_(execution), board_(new PictureBoard(execution.workspace())) {
    board_->setAccessibleName(tr("Share of lanes at work"));
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addWidget(board_);
    setFocusProxy(board_);
    connect(board_, &PictureBoard::picked, this, [this](QPoint pixel) { emit pickWanted(pickAt(pixel, whole_)); });
    connect(&execution, &Execution::replaced, this, &WorkPane::catchUp);
    connect(&execution, &Execution::waveSizeChanged, this, &WorkPane::catchUp);
    connect(&execution.workspace(), &Workspace::moduleChanged, this, [this] { setRun(nullptr); });
    setRun(nullptr);
}

void WorkPane::setRun(const std::shared_ptr<const DeviceRun>& run) {
    run_ = run;
    if (run && run->shader && run->subject.phase != nullptr && run->shader->stage() != gpu::Stage::Vertex) {
        catchUp();
        return;
    }
    job_.cancel();
    run_.reset();
    mapped_.reset();
    board_->setMessage(tr("Once a fragment or compute shader runs, this shows where its lanes stand idle."));
}

void WorkPane::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    catchUp();
}

void WorkPane::catchUp() {
    const std::uint32_t size = execution_.waveSize();
    if (!run_ || !isVisible()) {
        return;
    }
    // The frames of an animation would cancel each other, so those wait.
    const bool isAlike = mapped_ && haveSameInputs(*mapped_, *run_) && mapped_->subject == run_->subject &&
                         size == mappedSize_ && mapped_->original.subgroupSize == run_->original.subgroupSize;
    if (isAlike && (job_.isRunning() || mapped_->inputs.time == run_->inputs.time)) {
        return;
    }
    if (!isAlike) {
        board_->setMessage(tr("Running waves all over the picture…"));
    }
    mapped_ = run_;
    mappedSize_ = size;
    using Mapped = std::pair<gpu::WorkMap, std::uint32_t>;
    using Result = std::variant<Mapped, QString>;
    job_.start(
        [run = run_, size](const LatestJob::Ticket& ticket) -> Result {
            try {
                eval::RunOptions options = gpu::runOptionsFor(run->shader.value(), run->inputs, run->plan);
                options.isCancelled = [&] { return ticket.isCancelled(); };
                const ir::Module module = run->subject.translated->irAt(run->subject.phase->last);
                options.subgroupSize =
                    size != 0 ? size : gpu::usualWaveSize(module, run->plan, run->original.subgroupSize);
                return Mapped(gpu::mapWork(module, run->shader.value(), run->plan, options), options.subgroupSize);
            } catch (const std::exception& error) {
                return asSentence(toQString(error.what()));
            }
        },
        [this](const Result& result) {
            if (const auto* mapped = std::get_if<Mapped>(&result)) {
                showMap(mapped->first, mapped->second);
            } else {
                board_->setMessage(std::get<QString>(result));
            }
            catchUp();
        });
}

void WorkPane::showMap(const gpu::WorkMap& map, std::uint32_t waveSize) {
    whole_ = map.whole;
    const auto read = [map](std::size_t pixel) {
        const eval::Share share = shareAt(map, {static_cast<int>(pixel % mapSide), static_cast<int>(pixel / mapSide)});
        return share.spent > 0 ? fmt::format("{:.0f}% at work here", 100 * share.fraction()) : std::string();
    };
    const QString caption = tr("%1% of %2 lanes at work").arg(qRound(100 * map.total.fraction())).arg(waveSize);
    board_->setTiles({{caption, paintWork(map, toImage(mapped_->originalPicture)), {}, read}}, {.range = {{0, 100}}});
}

} // namespace phiscope::views
