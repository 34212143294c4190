// The preview's inputs and outputs, from and to files.

#include "core/workbench/input_file.h"
#include "core/workbench/output_forms.h"
#include "views/common/styled_painter.h"
#include "views/preview/inputs_panel.h"
#include "views/preview/preview_pane.h"
#include "views/preview/preview_session.h"
#include "views/results/picture_board.h"

#include <QAction>
#include <QBuffer>
#include <QFileDialog>
#include <QSaveFile>

namespace phiscope::views {
namespace {

std::set<gpu::Slot> storageSlotsOf(const gpu::Plan& plan) {
    std::set<gpu::Slot> storage;
    for (const auto& [resource, boundAt] : plan.boundAt) {
        if (resource.kind == gpu::DescriptorKind::StorageBuffer) {
            storage.insert(resource.slot);
        }
    }
    return storage;
}

} // namespace

void PreviewPane::createFileActions() {
    const auto add = [this](const QString& text, const QString& label, bool saves, const QString& filter,
                            void (PreviewPane::*use)(const QString&)) {
        QAction* action = addAction(text);
        action->setIconText(label);
        action->setToolTip(text);
        action->setEnabled(false);
        connect(action, &QAction::triggered, this, [this, text, saves, filter, use] {
            const QString path = saves ? QFileDialog::getSaveFileName(this, text, {}, filter)
                                       : QFileDialog::getOpenFileName(this, text, {}, filter);
            if (!path.isEmpty()) {
                (this->*use)(path);
            }
        });
        return action;
    };
    const QString inputsFilter = tr("Sets of inputs (*.json)");
    const QString anyFilter =
        tr("Inputs, data and pictures (*.json %1 %2);;All files (*)").arg(dataPatterns, picturePatterns);
    loadInputs_ = add(tr("Load Inputs…"), tr("Load…"), false, anyFilter, &PreviewPane::loadInputs);
    saveInputs_ = add(tr("Save Inputs…"), tr("Save…"), true, inputsFilter, &PreviewPane::saveInputs);
    saveOutput_ =
        add(tr("Save the Output…"), {}, true, tr("Outputs (*.npy *.csv *.bin *.png)"), &PreviewPane::saveOutput);
    panel_->addButton(loadInputs_);
    panel_->addButton(saveInputs_);

    using workbench::InputFiles;
    using workbench::InputRequest;
    connect(panel_, &InputsPanel::bufferWanted, this, [this](const std::string& target, const QString& path) {
        loadOver(inputs(), [target, path](const InputFiles& files, InputRequest& request) {
            request.buffers.push_back(workbench::readBufferFile(target, path.toStdString(), files));
        });
    });
    connect(panel_, &InputsPanel::textureWanted, this, [this](const std::string& target, const QString& path) {
        loadOver(inputs(), [target, path](const InputFiles& files, InputRequest& request) {
            request.textures.push_back({target, std::make_shared<gpu::Picture>(files.readPicture(path.toStdString()))});
        });
    });
}

void PreviewPane::setInputFiles(workbench::InputFiles files) {
    files_ = std::move(files);
    loadInputs_->setEnabled(true);
}

void PreviewPane::loadInputs(const QString& path) {
    const QString name = QFileInfo(path).fileName();
    if (QDir::match(dataPatterns, name)) {
        if (!panel_->loadData(path, listed_ ? storageSlotsOf(listed_->plan) : std::set<gpu::Slot>())) {
            showProblem(tr("Select the block or the array that %1 should fill, and load it again.").arg(name));
        }
    } else if (QDir::match(picturePatterns, name)) {
        if (!panel_->loadPicture(path)) {
            showProblem(tr("Select the texture that %1 is for, and load it again.").arg(name));
        }
    } else {
        loadOver({}, [path](const workbench::InputFiles& files, workbench::InputRequest& request) {
            workbench::readInputsFile(path.toStdString(), files, request);
        });
    }
}

void PreviewPane::loadOver(gpu::Inputs base,
                           std::function<void(const workbench::InputFiles&, workbench::InputRequest&)> read) {
    if (!files_.readBytes || !subject().module) {
        return;
    }
    start([this, session = session_, subject = subject(), files = files_, base = std::move(base),
           read = std::move(read)](gpu::Driver&) -> GpuQueue::Delivery {
        try {
            workbench::InputRequest request{base};
            read(files, request);
            return [this, bound = session->bind(subject, request)] { setInputs(bound); };
        } catch (const Error& error) {
            return [this, message = toQString(error.what())] { showProblem(message); };
        }
    });
}

void PreviewPane::saveInputs(const QString& path) {
    if (listed_) {
        writeFile(path, workbench::writeInputs(listed_->inputs, listed_->plan.guesses));
    }
}

void PreviewPane::saveOutput(const QString& path) {
    if (!frame_ || frame_->plan.outputs.empty()) {
        return;
    }
    const gpu::Output& output = frame_->plan.outputs[frame_->output];
    if (const auto form = workbench::numberFormOf(path.toStdString())) {
        writeFile(path, workbench::writeNumbers(*form, frame_->plan, {&output}, frame_->original));
    } else if (output.isImage && workbench::extensionOf(path.toStdString()) == ".png") {
        QBuffer png;
        toImage(frame_->originalPicture).save(&png, "PNG");
        writeFile(path, png.data().toStdString());
    } else {
        showProblem(tr("Nothing was saved: end the name in .npy, .csv or .bin, or for a picture in .png."));
    }
}

void PreviewPane::writeFile(const QString& path, std::string_view bytes) {
    QSaveFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes.data(), std::ssize(bytes)) < 0 || !file.flush() ||
        !file.commit()) {
        showProblem(tr("%1 cannot be written: %2").arg(path, file.errorString()));
    }
}

void PreviewPane::showProblem(const QString& message) {
    panel_->showMessage(message);
    Q_EMIT inputsRequested();
}

} // namespace phiscope::views
