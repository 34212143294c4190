#include "app/pictures/coding.h"

#include "core/base/diagnostic.h"
#include "core/gpu/inputs/inputs.h"

#include <QBuffer>
#include <QImageReader>

#include <algorithm>
#include <cstring>
#include <span>

namespace phiscope::app {

QImage imageOf(const gpu::Picture& picture) {
    return QImage(reinterpret_cast<const uchar*>(picture.pixels.data()), static_cast<int>(picture.width),
                  static_cast<int>(picture.height), QImage::Format_RGBA8888)
        .copy();
}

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

gpu::Picture decodeImage(QByteArray bytes) {
    QBuffer buffer(&bytes);
    QImageReader reader(&buffer);
    reader.setAutoTransform(true);
    QImage image = reader.read();
    if (image.isNull()) {
        throw Error(reader.errorString().toStdString());
    }
    constexpr int largest = gpu::Inputs::maxTextureSide;
    if (std::max(image.width(), image.height()) > largest) {
        const QSize size = image.size().scaled(largest, largest, Qt::KeepAspectRatio).expandedTo({1, 1});
        image = image.scaled(size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    }
    image.convertTo(QImage::Format_RGBA8888);
    gpu::Picture picture{static_cast<std::uint32_t>(image.width()), static_cast<std::uint32_t>(image.height())};
    picture.pixels.resize(std::size_t{picture.width} * picture.height);
    std::memcpy(picture.pixels.data(), image.constBits(), std::span(picture.pixels).size_bytes());
    return picture;
}

} // namespace phiscope::app
