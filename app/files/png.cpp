#include "app/files/png.h"

#include "core/base/diagnostic.h"

#include <QBuffer>
#include <QImage>

#include <cstring>

namespace phiscope::app {

QByteArray encodePng(QImage image) {
    // Qt would write the density of the screen.
    constexpr int dotsPerMeter = 3780;
    image.setDotsPerMeterX(dotsPerMeter);
    image.setDotsPerMeterY(dotsPerMeter);
    QBuffer buffer;
    if (!image.save(&buffer, "PNG")) {
        throw Error("the picture could not be encoded as PNG");
    }
    return buffer.data();
}

QByteArray encodePng(const gpu::Picture& picture) {
    return encodePng(QImage(picture.pixels.front().data(), static_cast<int>(picture.width),
                            static_cast<int>(picture.height), QImage::Format_RGBA8888));
}

gpu::Picture decodePng(const QByteArray& bytes) {
    const QImage image = QImage::fromData(bytes, "PNG").convertToFormat(QImage::Format_RGBA8888);
    if (image.isNull()) {
        throw Error("a picture in it is not a PNG image");
    }
    gpu::Picture picture{static_cast<std::uint32_t>(image.width()), static_cast<std::uint32_t>(image.height())};
    picture.pixels.resize(std::size_t{picture.width} * picture.height);
    std::memcpy(picture.pixels.data(), image.constBits(), std::span(picture.pixels).size_bytes());
    return picture;
}

} // namespace phiscope::app
