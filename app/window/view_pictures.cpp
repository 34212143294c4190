#include "app/window/view_pictures.h"

#include "app/document/exports.h"
#include "app/window/panes.h"
#include "core/explain/sentence.h"
#include "views/graph/canvas.h"
#include "views/graph/graph_pane.h"
#include "views/preview/preview_pane.h"

#include "app/pictures/coding.h"
#include <QApplication>
#include <QBuffer>
#include <QDir>
#include <QPainter>
#include <QPdfWriter>
#include <QProgressDialog>
#include <QRegularExpression>
#include <QScopeGuard>
#include <QSvgGenerator>

namespace phiscope::app {
namespace {

constexpr int margin = 14;
constexpr QSize slideSize(1280, 720);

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

QSize ViewPictures::size() const {
    if (view_ != &panes_.view<views::GraphPane>()) {
        return view_->size();
    }
    const views::Artist* artist = panes_.view<views::GraphPane>().canvas().artist();
    if (artist == nullptr) {
        throw Error(tr("There is no graph to export.").toStdString());
    }
    const graph::Picture& picture = artist->picture();
    const QSize caption =
        picture.diagram.caption.empty()
            ? QSize(0, 0)
            : QFontMetrics(views::graphFont()).size(0, views::toQString(picture.diagram.caption)) + QSize(0, margin);
    return QSize(std::max(picture.layout.width, caption.width()), picture.layout.height + caption.height())
        .grownBy({margin, margin, margin, margin});
}

void ViewPictures::paint(QPainter& painter) const {
    painter.fillRect(QRect({}, size()), views::toColor(workspace_.palette().base));
    if (view_ == &panes_.view<views::GraphPane>()) {
        const views::Artist& artist = *panes_.view<views::GraphPane>().canvas().artist();
        painter.setFont(views::graphFont());
        painter.setPen(views::toColor(workspace_.palette().muted));
        painter.drawText(QRect({}, size() - QSize(0, margin)), Qt::AlignHCenter | Qt::AlignBottom,
                         views::toQString(artist.picture().diagram.caption));
        painter.translate(QPoint((size().width() - artist.picture().layout.width) / 2, margin));
        artist.paintWhole(painter);
    } else {
        view_->render(&painter, {}, {},
                      view_->isWindow() ? QWidget::DrawChildren | QWidget::DrawWindowBackground
                                        : QWidget::DrawChildren);
    }
}

/// A graph that is too large to read whole moves only when the step nears the edge of what is shown.
void ViewPictures::lookAtStep(QSizeF sight) {
    const views::Artist& artist = *panes_.view<views::GraphPane>().canvas().artist();
    const graph::Place place = artist.lighting().current();
    const QPointF step = place.box ? views::toRect(artist.picture().layout.rowRect(place)).center() : centre_;
    const auto along = [](qreal centre, qreal wanted, qreal seen, qreal whole) {
        const qreal moved = std::abs(wanted - centre) > seen / 3 ? wanted : centre;
        return whole <= seen ? whole / 2 : std::clamp(moved, seen / 2, whole - seen / 2);
    };
    centre_ = {along(centre_.x(), step.x(), sight.width(), size().width()),
               along(centre_.y(), step.y(), sight.height(), size().height())};
}

void ViewPictures::paintSlide(QPainter& painter) {
    constexpr int footer = 84;
    const QSizeF own = size();
    const QSizeF room(slideSize.width(), slideSize.height() - footer);
    qreal scale = std::min({room.width() / own.width(), room.height() / own.height(), 2.0});
    if (view_ == &panes_.view<views::GraphPane>() && scale < 1) {
        scale = 1.25;
        lookAtStep(room / scale);
    } else {
        centre_ = QRectF({}, own).center();
    }
    painter.fillRect(QRect({}, slideSize), views::toColor(workspace_.palette().base));
    painter.save();
    painter.setClipRect(QRectF({}, room));
    painter.translate(QRectF({}, room).center() - centre_ * scale);
    painter.scale(scale, scale);
    paint(painter);
    painter.restore();

    const trace::StepId step = workspace_.step();
    const text::StyledText sentence =
        report::sentence(workspace_.translation(), workspace_.listing(), workspace_.history()[step]);
    QFont font = QApplication::font();
    font.setPixelSize(20);
    painter.setFont(font);
    painter.setPen(views::toColor(workspace_.palette().text));
    painter.drawText(QRectF(40, room.height(), room.width() - 80, footer), Qt::AlignCenter | Qt::TextWordWrap,
                     tr("Step %1. %2").arg(QString::number(step.index + 1), views::toQString(sentence.text())));
}

QImage ViewPictures::image() {
    constexpr qreal mostPixels = 64e6;
    constexpr qreal longestSide = 32000;
    settle();
    const QSizeF own = size();
    const qreal scale = std::min(
        {2.0, std::sqrt(mostPixels / (own.width() * own.height())), longestSide / std::max(own.width(), own.height())});
    if (scale < 1) {
        throw Error(tr("The graph is too large for a bitmap. Fold it, or export it as SVG.").toStdString());
    }
    QImage image((own * scale).toSize(), QImage::Format_RGB32);
    image.fill(views::toColor(workspace_.palette().base));
    QPainter painter(&image);
    painter.scale(scale, scale);
    paint(painter);
    return image;
}

QByteArray ViewPictures::single(PictureFormat format) {
    if (format == PictureFormat::Png) {
        return encodePng(image());
    }
    settle();
    if (format == PictureFormat::Pdf) {
        Pdf pdf(size());
        paint(pdf.painter);
        return pdf.finish();
    }
    QBuffer buffer;
    QSvgGenerator svg;
    svg.setOutputDevice(&buffer);
    svg.setSize(size());
    svg.setViewBox(QRect({}, size()));
    QPainter painter(&svg);
    paint(painter);
    painter.end();
    return buffer.data();
}

bool ViewPictures::write(const PictureOrder& order, const QString& path) {
    if (order.steps.empty()) {
        writeOrThrow(path, single(order.format));
        return true;
    }
    QProgressDialog progress(tr("Making slides"), tr("Cancel"), 0, static_cast<int>(order.steps.size()),
                             view_->window());
    progress.setWindowModality(Qt::WindowModal);
    progress.setMinimumDuration(0);
    return writeSlides(order, path, progress);
}

bool ViewPictures::writeSlides(const PictureOrder& order, const QString& path, QProgressDialog& progress) {
    const auto translated = workspace_.translated();
    const graph::Choice choice = panes_.view<views::GraphPane>().choice();
    const auto goBack = qScopeGuard([&, step = workspace_.step()] {
        if (workspace_.translated() == translated) {
            workspace_.seek(step);
            panes_.view<views::GraphPane>().setChoice(choice);
        }
    });
    if (choice.mode == graph::Mode::Variable) {
        // That picture is the same at every step, and numbers its versions in its own way.
        panes_.view<views::GraphPane>().setMode(graph::Mode::Blocks);
    }
    Pdf pdf(slideSize);
    for (int slide = 0; slide < std::ssize(order.steps); ++slide) {
        workspace_.seek(order.steps[slide]);
        progress.setValue(slide);
        settle();
        if (progress.wasCanceled()) {
            return false;
        }
        if (workspace_.translated() != translated) {
            throw Error(tr("The shader changed while its slides were being made.").toStdString());
        }
        if (order.format == PictureFormat::Pdf) {
            if (slide > 0) {
                pdf.newPage();
            }
            paintSlide(pdf.painter);
            continue;
        }
        QImage frame(slideSize * 1.5, QImage::Format_RGB32);
        QPainter painter(&frame);
        painter.scale(1.5, 1.5);
        paintSlide(painter);
        const QFileInfo name(path);
        writeOrThrow(
            name.dir().filePath(name.completeBaseName() + QString("-%1.png").arg(slide + 1, 3, 10, QChar('0'))),
            encodePng(frame));
    }
    if (order.format == PictureFormat::Pdf) {
        writeOrThrow(path, pdf.finish());
    }
    return true;
}

} // namespace phiscope::app
