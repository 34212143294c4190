#include "views/preview/inputs_panel.h"

#include "views/common/styled_painter.h"
#include "views/preview/inputs_model.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFileDialog>
#include <QGridLayout>
#include <QHeaderView>
#include <QImageReader>
#include <QLabel>
#include <QPushButton>
#include <QSlider>
#include <QToolButton>
#include <QTreeView>

#include <cmath>
#include <cstring>

namespace phiscope::views {
namespace {

constexpr int sliderSteps = 1000;
constexpr int largestTexture = 512;
// A longer list starts folded, so that it does not hide the others.
constexpr int longestOpenGroup = 64;

QDoubleSpinBox* makeSpinBox(const gpu::Guess& guess, double value) {
    auto* box = new QDoubleSpinBox;
    const bool real = guess.scalar.isReal();
    const bool isSigned = guess.scalar.numeric != gpu::Numeric::Uint;
    const double end = real ? 1e9 : std::ldexp(1.0, std::min(guess.scalar.bits - (isSigned ? 1 : 0), 53));
    box->setDecimals(real ? 4 : 0);
    box->setRange(isSigned ? -end : 0, end - 1);
    box->setSingleStep(real ? (guess.maximum - guess.minimum) / 100 : 1);
    box->setValue(value);
    box->setButtonSymbols(QAbstractSpinBox::NoButtons);
    box->setKeyboardTracking(false);
    box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    box->setMinimumWidth(64);
    return box;
}

QSlider* makeSlider(const gpu::Guess& guess, QDoubleSpinBox* box) {
    auto* slider = new QSlider(Qt::Horizontal);
    slider->setRange(0, sliderSteps);
    slider->setSingleStep(sliderSteps / 100);
    slider->setPageStep(sliderSteps / 10);
    const double low = std::min(guess.minimum, box->value());
    const double span = std::max(guess.maximum, box->value()) - low;
    const auto follow = [=](double value) {
        const QSignalBlocker quiet(slider);
        slider->setValue(qRound(std::clamp((value - low) / span, 0.0, 1.0) * sliderSteps));
    };
    follow(box->value());
    QObject::connect(box, &QDoubleSpinBox::editingFinished, slider, [=] { follow(box->value()); });
    QObject::connect(slider, &QSlider::valueChanged, box,
                     [=](int step) { box->setValue(low + span * step / sliderSteps); });
    return slider;
}

gpu::Picture toPicture(QImage image) {
    if (std::max(image.width(), image.height()) > largestTexture) {
        image = image.scaled(std::min(image.width(), largestTexture), std::min(image.height(), largestTexture),
                             Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    }
    image.convertTo(QImage::Format_RGBA8888);
    gpu::Picture picture{static_cast<std::uint32_t>(image.width()), static_cast<std::uint32_t>(image.height())};
    picture.pixels.resize(std::size_t{picture.width} * picture.height);
    std::memcpy(picture.pixels.data(), image.constBits(), std::span(picture.pixels).size_bytes());
    return picture;
}

} // namespace

InputsPanel::InputsPanel(const Workspace& workspace, QWidget* parent)
    : QWidget(parent), model_(new InputsModel(workspace, this)), tree_(new QTreeView), title_(new QLabel),
      reset_(new QToolButton), editor_(new QWidget) {
    tree_->setModel(model_);
    tree_->setAccessibleName(tr("Inputs"));
    tree_->setUniformRowHeights(true);
    // Names in one block tend to differ at their ends.
    tree_->setTextElideMode(Qt::ElideMiddle);
    tree_->setIndentation(12);
    tree_->setFrameShape(QFrame::NoFrame);
    tree_->setColumnWidth(InputsModel::NameColumn, 135);
    tree_->setColumnWidth(InputsModel::ValueColumn, 110);
    tree_->header()->setDefaultSectionSize(80);
    title_->setTextFormat(Qt::PlainText);
    title_->setWordWrap(true);
    title_->setMinimumWidth(1);
    reset_->setText(tr("Reset"));
    reset_->setObjectName("resetInput");

    auto* heading = new QHBoxLayout;
    heading->setContentsMargins(6, 2, 4, 2);
    heading->addWidget(title_, 1);
    heading->addWidget(reset_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(tree_, 1);
    column->addLayout(heading);
    column->addWidget(editor_);

    connect(tree_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &InputsPanel::rebuildEditor);
    connect(tree_, &QTreeView::activated, this, [this] {
        if (auto* first = editor_->findChild<QDoubleSpinBox*>()) {
            first->setFocus();
            first->selectAll();
        }
    });
    connect(reset_, &QToolButton::clicked, this, &InputsPanel::resetCurrent);
    connect(model_, &QAbstractItemModel::modelReset, this, [this] {
        for (int row = 0; row < model_->rowCount(); ++row) {
            const QModelIndex group = model_->index(row, 0);
            tree_->setFirstColumnSpanned(row, {}, true);
            tree_->setExpanded(group, model_->rowCount(group) <= longestOpenGroup);
        }
        rebuildEditor();
    });
    rebuildEditor();
}

void InputsPanel::setGuesses(std::vector<gpu::Guess> guesses) {
    for (const gpu::Guess& guess : guesses) {
        if (values_.contains(guess.key) || textures_.contains(guess.key)) {
            types_.try_emplace(guess.key, guess.type);
        }
    }
    model_->setGuesses(std::move(guesses));
    if (editorStale_ && (current() == nullptr || !current()->edited)) {
        rebuildEditor();
    }
}

void InputsPanel::applyTo(gpu::Inputs& inputs) const {
    inputs.values = values_;
    inputs.textures = textures_;
}

void InputsPanel::takeEditsOf(const gpu::Inputs& inputs) {
    resetAll();
    values_ = inputs.values;
    textures_ = inputs.textures;
}

bool InputsPanel::editsFit(std::span<const gpu::Guess> guesses) const {
    return std::ranges::all_of(types_, [&](const auto& edit) {
        return std::ranges::any_of(
            guesses, [&](const gpu::Guess& guess) { return guess.key == edit.first && guess.type == edit.second; });
    });
}

void InputsPanel::resetAll() {
    values_.clear();
    textures_.clear();
    types_.clear();
    editorStale_ = true;
    Q_EMIT edited();
}

void InputsPanel::resetCurrent() {
    values_.erase(current()->key);
    textures_.erase(current()->key);
    types_.erase(current()->key);
    editorStale_ = true;
    Q_EMIT edited();
}

const gpu::Guess* InputsPanel::current() const {
    return model_->guessAt(tree_->currentIndex());
}

void InputsPanel::rebuildEditor() {
    editorStale_ = false;
    auto* fresh = new QWidget;
    delete layout()->replaceWidget(editor_, fresh);
    delete std::exchange(editor_, fresh);

    const gpu::Guess* guess = current();
    reset_->setVisible(guess != nullptr);
    if (guess == nullptr) {
        title_->setText(model_->rowCount() > 0 ? tr("Select an input to change it.")
                                               : tr("The inputs of the previewed shader appear here."));
        return;
    }
    title_->setText(toQString(guess->type + ' ' + guess->name));
    reset_->setEnabled(types_.contains(guess->key));
    auto* grid = new QGridLayout(editor_);
    grid->setContentsMargins(6, 0, 4, 4);
    grid->setVerticalSpacing(2);
    if (guess->key.kind == gpu::InputKind::Texture) {
        addTextureEditor(*grid);
    } else if (guess->key.kind == gpu::InputKind::Attribute) {
        addRoleEditor(*grid, *guess);
    } else {
        addNumberEditors(*grid, *guess);
    }
}

void InputsPanel::addNumberEditors(QGridLayout& grid, const gpu::Guess& guess) {
    if (guess.scalar.numeric == gpu::Numeric::Bool) {
        auto* box = new QCheckBox(tr("true"));
        box->setChecked(guess.value.front() != 0);
        connect(box, &QCheckBox::toggled, this, [this](bool on) { setComponent(0, on ? 1 : 0); });
        grid.addWidget(box);
        return;
    }
    const bool matrix = guess.value.size() > guess.rows;
    for (std::size_t component = 0; component < guess.value.size(); ++component) {
        const auto row = static_cast<int>(component % guess.rows);
        QDoubleSpinBox* box = makeSpinBox(guess, guess.value[component]);
        box->setAccessibleName(tr("Component %1").arg(component));
        connect(box, &QDoubleSpinBox::valueChanged, this,
                [this, component](double value) { setComponent(component, value); });
        if (matrix) {
            grid.addWidget(box, row, static_cast<int>(component / guess.rows));
            continue;
        }
        grid.addWidget(new QLabel(guess.rows > 1 ? QString("xyzw").mid(row, 1) : QString()), row, 0);
        grid.addWidget(makeSlider(guess, box), row, 1);
        grid.addWidget(box, row, 2);
        grid.setColumnStretch(1, 3);
        grid.setColumnStretch(2, 1);
    }
}

void InputsPanel::addRoleEditor(QGridLayout& grid, const gpu::Guess& guess) {
    auto* roles = new QComboBox;
    for (std::size_t role = 0; role < gpu::scene::roleCount; ++role) {
        roles->addItem(toQString(gpu::scene::roleName(static_cast<gpu::scene::Role>(role))));
    }
    roles->setCurrentIndex(static_cast<int>(guess.value.front()));
    connect(roles, &QComboBox::currentIndexChanged, this, [this](int role) { setComponent(0, role); });
    grid.addWidget(roles);
}

void InputsPanel::addTextureEditor(QGridLayout& grid) {
    auto* load = new QPushButton(tr("Load a picture…"));
    // Queued, since a frame that arrives during the dialog may delete the button.
    connect(
        load, &QPushButton::clicked, this,
        [this] {
            const QString path = QFileDialog::getOpenFileName(
                this, tr("Load a texture"), {}, tr("Pictures (*.png *.jpg *.jpeg *.bmp *.ppm);;All files (*)"));
            if (!path.isEmpty()) {
                loadTexture(path);
            }
        },
        Qt::QueuedConnection);
    grid.addWidget(load);
}

void InputsPanel::loadTexture(const QString& path) {
    if (current() == nullptr || current()->key.kind != gpu::InputKind::Texture) {
        return;
    }
    QImageReader reader(path);
    reader.setAutoTransform(true);
    reader.setDecideFormatFromContent(true);
    const QImage image = reader.read();
    if (image.isNull()) {
        title_->setText(tr("%1 cannot be read: %2").arg(QFileInfo(path).fileName(), reader.errorString()));
        return;
    }
    title_->setText(toQString(current()->name) + ": " + QFileInfo(path).fileName());
    textures_[current()->key] = std::make_shared<gpu::Picture>(toPicture(image));
    noteEdit();
}

void InputsPanel::setComponent(std::size_t component, double value) {
    std::vector<double>& edit = values_.try_emplace(current()->key, current()->value).first->second;
    edit.resize(current()->value.size());
    edit.at(component) = value;
    noteEdit();
}

void InputsPanel::noteEdit() {
    types_[current()->key] = current()->type;
    editorStale_ = false;
    reset_->setEnabled(true);
    Q_EMIT edited();
}

} // namespace phiscope::views
