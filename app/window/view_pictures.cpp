#include "app/window/view_pictures.h"

#include "app/pictures/coding.h"
#include "app/window/panes.h"
#include "app/window/slide_painter.h"
#include "views/graph/canvas.h"
#include "views/graph/graph_pane.h"
#include "views/graph/still_graph.h"
#include "views/preview/preview_pane.h"
#include "views/source/source_pane.h"

#include <QBuffer>
#include <QDir>
#include <QPainter>
#include <QPdfWriter>
#include <QProgressDialog>
#include <QRegularExpression>
#include <QScopeGuard>
#include <QSvgGenerator>

#include <cmath>

namespace phiscope::app {
namespace {

/// One pixel of a view is one point.
class Pdf {
public:
    explicit Pdf(QSize size) : writer_(&buffer_) {
        buffer_.open(QIODevice::WriteOnly);
        writer_.setCreator("phiscope");
        writer_.setResolution(72);
        writer_.setPageSize(QPageSize(size, QPageSize::Point, {}, QPageSize::ExactMatch));
        writer_.setPageMargins({});
        painter.begin(&writer_);
    }

    void newPage() { writer_.newPage(); }

    /// Qt stamps it with the time and a random id. Each becomes a constant of its length, so that no offset moves.
    QByteArray finish() {
        static const QRegularExpression stamps(
            R"((?:Date \(D:|Date=\"|Date>)\K[0-9T:-]{14,19}|uuid:\K[0-9a-f-]{36}|/ID \[ \K[<>0-9a-f ]+)");
        painter.end();
        QByteArray bytes = buffer_.data();
        for (const QRegularExpressionMatch& match : stamps.globalMatch(QString::fromLatin1(bytes))) {
            const bool isDate = match.capturedLength() <= 19;
            const QByteArray epoch = match.captured().contains(u'T') ? "1970-01-01T00:00:00" : "19700101000000";
            for (qsizetype at = 0; at < match.capturedLength(); ++at) {
                char& byte = bytes[match.capturedStart() + at];
                byte = isDate && at < epoch.size() ? epoch[at] : std::isxdigit(byte) != 0 ? '0' : byte;
            }
        }
        return bytes;
    }

private:
    QBuffer buffer_;
    QPdfWriter writer_;

public:
    QPainter painter;
};

void writeOrThrow(const QString& path, const QByteArray& bytes) {
    if (const QString failure = writeWhole(path, bytes); !failure.isEmpty()) {
        throw Error(failure.toStdString());
    }
}

using Painting = std::function<void(QPainter&)>;

QImage imageOf(QSizeF size, const Painting& paint) {
    constexpr qreal mostPixels = 64e6;
    constexpr qreal longestSide = 32000;
    const qreal scale = std::min({2.0, std::sqrt(mostPixels / (size.width() * size.height())),
                                  longestSide / std::max(size.width(), size.height())});
    if (scale < 1) {
        throw Error(
            ViewPictures::tr("The graph is too large for a bitmap. Fold it, or export it as SVG.").toStdString());
    }
    // Rounded down, so that the painting reaches every pixel.
    QImage image(static_cast<int>(size.width() * scale), static_cast<int>(size.height() * scale), QImage::Format_RGB32);
    QPainter painter(&image);
    painter.scale(scale, scale);
    paint(painter);
    return image;
}

QByteArray fileOf(PictureFormat format, QSize size, const Painting& paint) {
    if (format == PictureFormat::Png) {
        return encodePng(imageOf(size, paint));
    }
    if (format == PictureFormat::Pdf) {
        Pdf pdf(size);
        paint(pdf.painter);
        return pdf.finish();
    }
    QBuffer buffer;
    QSvgGenerator svg;
    svg.setOutputDevice(&buffer);
    svg.setSize(size);
    svg.setViewBox(QRect({}, size));
    QPainter painter(&svg);
    paint(painter);
    painter.end();
    return buffer.data();
}

Painting wholeOf(const views::StillGraph& graph) {
    return [&graph](QPainter& painter) { graph.paint(painter, QRect({}, graph.size())); };
}

} // namespace

ViewPictures::ViewPictures(views::Workspace& workspace, Panes& panes, QWidget* view)
    : workspace_(workspace), panes_(panes), view_(view) {
    if (!view->isWindow()) {
        panes.around(view).bringForward();
    }
}

void ViewPictures::settle() const {
    QCoreApplication::processEvents(QEventLoop::ExcludeUserInputEvents);
    while (panes_.view<views::GraphPane>().isBusy() ||
           (view_->isAncestorOf(&panes_.view<views::PreviewPane>()) && panes_.view<views::PreviewPane>().isVisible() &&
            !panes_.view<views::PreviewPane>().isSettled())) {
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents | QEventLoop::ExcludeUserInputEvents);
    }
}

bool ViewPictures::isOfGraph() const {
    return view_ == &panes_.view<views::GraphPane>();
}

const views::Artist& ViewPictures::artist() const {
    const views::Artist* artist = panes_.view<views::GraphPane>().canvas().artist();
    if (artist == nullptr) {
        throw Error(tr("There is no graph to export.").toStdString());
    }
    return *artist;
}

void ViewPictures::paintWidget(QPainter& painter) const {
    painter.fillRect(view_->rect(), views::toColor(workspace_.palette().base));
    view_->render(&painter, {}, {},
                  view_->isWindow() ? QWidget::DrawChildren | QWidget::DrawWindowBackground : QWidget::DrawChildren);
}

QImage ViewPictures::image() {
    settle();
    if (isOfGraph()) {
        const views::StillGraph graph(workspace_, artist().picture());
        return imageOf(graph.size(), wholeOf(graph));
    }
    return imageOf(view_->size(), [this](QPainter& painter) { paintWidget(painter); });
}

Content ViewPictures::single(PictureFormat format) {
    settle();
    if (isOfGraph()) {
        return [format, graph = std::make_shared<views::StillGraph>(workspace_, artist().picture())] {
            return fileOf(format, graph->size(), wholeOf(*graph));
        };
    }
    return
        [bytes = fileOf(format, view_->size(), [this](QPainter& painter) { paintWidget(painter); })] { return bytes; };
}

void ViewPictures::paintSlide(QPainter& painter, SlidePainter& slide) const {
    slide.begin(painter);
    if (!view_->isWindow()) {
        slide.addSourceAndState(painter, panes_.view<views::SourcePane>());
    }
    if (isOfGraph()) {
        slide.addGraph(painter, artist());
    } else {
        slide.addWidget(painter, *view_);
    }
}

bool ViewPictures::writeSlides(const PictureOrder& order, const QString& path) {
    QProgressDialog progress(tr("Making slides"), tr("Cancel"), 0, static_cast<int>(order.steps.size()),
                             view_->window());
    progress.setWindowModality(Qt::WindowModal);
    progress.setMinimumDuration(0);
    const auto translated = workspace_.translated();
    const auto settleOnSameShader = [&] {
        settle();
        if (workspace_.translated() != translated) {
            throw Error(tr("The shader changed while its slides were being made.").toStdString());
        }
    };
    const auto goBack = qScopeGuard([&, step = workspace_.step()] {
        if (workspace_.translated() == translated) {
            workspace_.seek(step);
        }
    });
    settleOnSameShader();
    SlidePainter slide(workspace_);
    Pdf pdf(SlidePainter::size);
    for (int number = 0; number < std::ssize(order.steps); ++number) {
        workspace_.seek(order.steps[number]);
        progress.setValue(number);
        settleOnSameShader();
        if (progress.wasCanceled()) {
            return false;
        }
        if (order.format == PictureFormat::Pdf) {
            if (number > 0) {
                pdf.newPage();
            }
            paintSlide(pdf.painter, slide);
            continue;
        }
        QImage frame(SlidePainter::size * 1.5, QImage::Format_RGB32);
        QPainter painter(&frame);
        painter.scale(1.5, 1.5);
        paintSlide(painter, slide);
        const QFileInfo name(path);
        writeOrThrow(
            name.dir().filePath(name.completeBaseName() + QString("-%1.png").arg(number + 1, 3, 10, QChar('0'))),
            encodePng(frame));
    }
    if (order.format == PictureFormat::Pdf) {
        writeOrThrow(path, pdf.finish());
    }
    return true;
}

} // namespace phiscope::app
