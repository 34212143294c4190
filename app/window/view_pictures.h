#pragma once

#include "core/base/ids.h"

#include <QCoreApplication>
#include <QImage>

class QPainter;
class QProgressDialog;

namespace phiscope::views {
class Workspace;
}

namespace phiscope::app {

class Panes;

enum class PictureFormat : std::uint8_t { Png, Pdf, Svg, Clipboard };

struct PictureOrder {
    static constexpr std::size_t mostSteps = 1000;

    /// A pane's content, or the window.
    QWidget* view = nullptr;
    PictureFormat format = PictureFormat::Png;
    /// With none, the view alone as it is. Each of these gets a slide, with its sentence.
    std::vector<trace::StepId> steps;
};

/// Paints a view as a picture: the graph whole, and any other as it is on the screen. Its functions throw Error.
class ViewPictures {
    Q_DECLARE_TR_FUNCTIONS(ViewPictures)

public:
    ViewPictures(views::Workspace& workspace, Panes& panes, QWidget* view);

    QImage image();
    /// PNG slides are numbered: `name-001.png`. Returns false if the user cancelled.
    bool write(const PictureOrder& order, const QString& path);

private:
    void settle() const;
    QSize size() const;
    void paint(QPainter& painter) const;
    void lookAtStep(QSizeF sight);
    void paintSlide(QPainter& painter);
    QByteArray single(PictureFormat format);
    bool writeSlides(const PictureOrder& order, const QString& path, QProgressDialog& progress);

    views::Workspace& workspace_;
    Panes& panes_;
    QWidget* view_;
    /// The point of the view that is in the middle of the slide.
    QPointF centre_;
};

} // namespace phiscope::app
