#include "app/files/input_files.h"

#include "app/files/shader_file.h"
#include "app/files/text_file.h"

#include <QFileInfo>
#include <QImage>
#include <QImageReader>

#include <algorithm>
#include <cstring>

namespace phiscope::app {
namespace {

std::string readDataBytes(const std::string& path) {
    if (QFileInfo(QString::fromStdString(path)).isDir()) {
        throw Error(path + ": this is a folder, not a file");
    }
    try {
        return readShaderBytes(QString::fromStdString(path)).toStdString();
    } catch (const Error& error) {
        throw Error(path + ": " + error.what());
    }
}

std::string decodeDataText(std::string_view bytes) {
    return decodeText(QByteArray::fromRawData(bytes.data(), std::ssize(bytes))).toStdString();
}

gpu::Picture readTexturePicture(const std::string& path) {
    QImageReader reader(QString::fromStdString(path));
    reader.setAutoTransform(true);
    reader.setDecideFormatFromContent(true);
    QImage image = reader.read();
    if (image.isNull()) {
        throw Error(path + ": cannot be read as a picture: " + reader.errorString().toStdString());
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

} // namespace

workbench::InputFiles inputFiles() {
    return {readDataBytes, decodeDataText, readTexturePicture};
}

} // namespace phiscope::app
