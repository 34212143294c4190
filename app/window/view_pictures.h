#pragma once

#include "app/document/exports.h"
#include "core/base/ids.h"

#include <QCoreApplication>
#include <QImage>

class QPainter;

namespace phiscope::views {
class Artist;
} // namespace phiscope::views

namespace phiscope::app {

class Panes;
class SlidePainter;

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
    /// The graph takes long to paint, so that is left to whichever thread asks for the content.
    Content single(PictureFormat format);
    /// PNG slides are numbered: `name-001.png`. Returns false if the user cancelled.
    bool writeSlides(const PictureOrder& order, const QString& path);

private:
    bool isOfGraph() const;
    void settle() const;
    const views::Artist& artist() const;
    void paintWidget(QPainter& painter) const;
    void paintSlide(QPainter& painter, SlidePainter& slide) const;

    views::Workspace& workspace_;
    Panes& panes_;
    QWidget* view_;
};

} // namespace phiscope::app
