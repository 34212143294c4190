#include "app/files/input_files.h"

#include "app/files/png.h"
#include "app/files/shader_file.h"
#include "app/files/text_file.h"

#include <QFileInfo>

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
    const QByteArray bytes = QByteArray::fromStdString(readDataBytes(path));
    try {
        return decodePicture(bytes);
    } catch (const Error& error) {
        throw Error(path + ": " + error.what());
    }
}

} // namespace

workbench::InputFiles inputFiles() {
    return {readDataBytes, decodeDataText, readTexturePicture};
}

} // namespace phiscope::app
