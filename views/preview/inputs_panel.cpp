#include "views/preview/inputs_panel.h"

#include "views/common/gpu_pane.h"
#include "views/common/styled_painter.h"
#include "views/preview/inputs_model.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFileDialog>
#include <QGridLayout>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QScrollBar>
#include <QSlider>
#include <QStyledItemDelegate>
#include <QToolButton>
#include <QTreeView>

#include <algorithm>
#include <cmath>

namespace phiscope::views {
namespace {

constexpr int sliderSteps = 1000;
constexpr gpu::InputKey groupsKey{gpu::InputKind::Groups};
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

/// The outermost array that a field is in, or nothing.
std::string arrayAround(const gpu::Guess& guess) {
    const std::size_t bracket = guess.name.find('[');
    return bracket == std::string::npos ? std::string() : guess.name.substr(0, bracket);
}

/// The elements of an array of buffers share their data.
std::string blockAround(const gpu::Guess& guess) {
    return guess.group.substr(0, guess.group.find('['));
}

/// Names in one block differ at their ends, in an index or a member.
class NameDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override {
        QStyledItemDelegate::initStyleOption(option, index);
        option->textElideMode = Qt::ElideLeft;
    }
};

} // namespace

InputsPanel::InputsPanel(const Workspace& workspace, QWidget* parent)
    : QWidget(parent), model_(new InputsModel(workspace, this)), tree_(new QTreeView), buttons_(new QHBoxLayout),
      title_(new QLabel), reset_(new QToolButton), editor_(new QWidget) {
    tree_->setModel(model_);
    tree_->setAccessibleName(tr("Inputs"));
    tree_->setUniformRowHeights(true);
    tree_->setItemDelegateForColumn(InputsModel::NameColumn, new NameDelegate(tree_));
    tree_->setIndentation(12);
    tree_->setFrameShape(QFrame::NoFrame);
    tree_->header()->setStretchLastSection(false);
    tree_->header()->setSectionResizeMode(InputsModel::MeaningColumn, QHeaderView::Stretch);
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
    buttons_->setContentsMargins(2, 2, 2, 0);
    buttons_->setSpacing(0);
    buttons_->addStretch();
    column->addLayout(buttons_);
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
        fitColumns();
        rebuildEditor();
    });
    connect(tree_, &QTreeView::expanded, this, &InputsPanel::fitColumns);
    rebuildEditor();
}

void InputsPanel::resizeEvent(QResizeEvent* event) {
    QWidget::resizeEvent(event);
    fitColumns();
}

void InputsPanel::fitColumns() {
    const int room = width() - tree_->verticalScrollBar()->sizeHint().width();
    tree_->resizeColumnToContents(InputsModel::NameColumn);
    const int names = std::min(tree_->columnWidth(InputsModel::NameColumn) + tree_->indentation(), room / 2);
    tree_->setColumnWidth(InputsModel::NameColumn, names);
    tree_->resizeColumnToContents(InputsModel::ValueColumn);
    const int values = std::max(tree_->columnWidth(InputsModel::ValueColumn), room / 4);
    tree_->setColumnWidth(InputsModel::ValueColumn, std::min(values, (room - names) * 3 / 5));
}

void InputsPanel::setGuesses(std::vector<gpu::Guess> guesses) {
    for (const gpu::Guess& guess : guesses) {
        if (values_.contains(guess.key) || textures_.contains(guess.key)) {
            types_.try_emplace(guess.key, guess.type);
        }
    }
    model_->setGuesses(std::move(guesses));
    // A frame that was already under way still has the old values.
    const gpu::Guess* guess = current();
    if (editorStale_ && (guess == nullptr || guess->edited == types_.contains(guess->key))) {
        rebuildEditor();
    }
}

void InputsPanel::applyTo(gpu::Inputs& inputs) const {
    inputs.values = values_;
    inputs.textures = textures_;
    inputs.buffers = buffers_;
    for (const gpu::InputKey& key : resting_) {
        inputs.values.erase(key);
        inputs.textures.erase(key);
    }
    inputs.groups.reset();
    if (const auto groups = inputs.values.extract(groupsKey)) {
        const auto count = [&](std::size_t axis) {
            return std::max(static_cast<std::uint32_t>(groups.mapped().at(axis)), 1U);
        };
        inputs.groups = {count(0), count(1), count(2)};
    }
}

void InputsPanel::takeEditsOf(const gpu::Inputs& inputs) {
    values_ = inputs.values;
    textures_ = inputs.textures;
    buffers_ = inputs.buffers;
    values_.erase(groupsKey);
    if (const auto groups = inputs.groups) {
        values_[groupsKey] = {static_cast<double>(groups->width), static_cast<double>(groups->height),
                              static_cast<double>(groups->depth)};
    }
    types_.clear();
    resting_.clear();
    editorStale_ = true;
    Q_EMIT edited();
}

std::set<gpu::InputKey> InputsPanel::misfits(std::span<const gpu::Guess> guesses) const {
    auto unmatched = types_;
    for (const gpu::Guess& guess : guesses) {
        if (const auto edit = unmatched.find(guess.key); edit != unmatched.end() && edit->second == guess.type) {
            unmatched.erase(edit);
        }
    }
    std::set<gpu::InputKey> keys;
    for (const auto& [key, type] : unmatched) {
        keys.insert(key);
    }
    return keys;
}

bool InputsPanel::editsFit(std::span<const gpu::Guess> guesses) const {
    return misfits(guesses).empty() && std::ranges::all_of(buffers_, [&](const auto& buffer) {
               return std::ranges::any_of(guesses, [&](const gpu::Guess& guess) {
                   return guess.key.kind == gpu::InputKind::Field && guess.key.slot == buffer.first;
               });
           });
}

void InputsPanel::restMisfits(std::span<const gpu::Guess> guesses) {
    resting_ = misfits(guesses);
}

void InputsPanel::resetAll() {
    takeEditsOf({});
}

void InputsPanel::resetCurrent() {
    if (current() == nullptr) {
        buffers_.erase(currentInBuffer()->key.slot);
    } else {
        values_.erase(current()->key);
        textures_.erase(current()->key);
        types_.erase(current()->key);
    }
    editorStale_ = true;
    Q_EMIT edited();
}

void InputsPanel::addButton(QAction* action) {
    QToolButton* button = makeToolButton(action);
    button->setPopupMode(QToolButton::InstantPopup);
    buttons_->addWidget(button);
}

void InputsPanel::showMessage(const QString& message) {
    title_->setText(message);
}

const gpu::Guess* InputsPanel::currentInBuffer() const {
    const QModelIndex selected = tree_->currentIndex().siblingAtColumn(0);
    const gpu::Guess* guess =
        current() != nullptr || !selected.isValid() ? current() : model_->guessAt(model_->index(0, 0, selected));
    return guess != nullptr && guess->key.kind == gpu::InputKind::Field ? guess : nullptr;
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
    const gpu::Guess* inBuffer = currentInBuffer();
    reset_->setVisible(guess != nullptr || inBuffer != nullptr);
    if (guess == nullptr && inBuffer == nullptr) {
        title_->setText(model_->rowCount() > 0 ? tr("Select an input to change it, or a block to load its data.")
                                               : tr("The inputs of the previewed shader appear here."));
        return;
    }
    auto* grid = new QGridLayout(editor_);
    grid->setContentsMargins(6, 0, 4, 4);
    grid->setVerticalSpacing(2);
    const QString dataFiles = tr("Data (%1);;All files (*)").arg(dataPatterns);
    if (guess == nullptr) {
        const auto given = buffers_.find(inBuffer->key.slot);
        const QString name = toQString(inBuffer->group);
        title_->setText(
            given == buffers_.end() ? name : tr("%1: %L2 bytes of your own").arg(name).arg(given->second.size() * 4));
        reset_->setEnabled(given != buffers_.end());
        addLoadButton(*grid, tr("Load the block from a file…"), dataFiles);
        return;
    }
    title_->setText(toQString(guess->type + ' ' + guess->name));
    reset_->setEnabled(types_.contains(guess->key));
    if (guess->key.kind == gpu::InputKind::Texture) {
        addLoadButton(*grid, tr("Load a picture…"), tr("Pictures (%1);;All files (*)").arg(picturePatterns));
    } else if (guess->key.kind == gpu::InputKind::Attribute) {
        addRoleEditor(*grid, *guess);
    } else {
        addNumberEditors(*grid, *guess);
    }
    if (inBuffer != nullptr && !arrayAround(*guess).empty()) {
        addLoadButton(*grid, tr("Load the array from a file…"), dataFiles);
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

void InputsPanel::addLoadButton(QGridLayout& grid, const QString& text, const QString& filter) {
    auto* load = new QPushButton(text);
    // Queued, since a frame that arrives during the dialog may delete the button.
    connect(
        load, &QPushButton::clicked, this,
        [this, filter] {
            if (const QString path = QFileDialog::getOpenFileName(this, tr("Load an input"), {}, filter);
                !path.isEmpty()) {
                loadFile(path);
            }
        },
        Qt::QueuedConnection);
    grid.addWidget(load, grid.rowCount(), 0, 1, -1);
}

void InputsPanel::loadFile(const QString& path) {
    const gpu::Guess* guess = current();
    const gpu::Guess* inBuffer = currentInBuffer();
    if (guess != nullptr && guess->key.kind == gpu::InputKind::Texture) {
        Q_EMIT textureWanted(guess->name, path);
    } else if (inBuffer != nullptr) {
        const std::string block = blockAround(*inBuffer);
        const std::string array = guess != nullptr ? arrayAround(*guess) : std::string();
        Q_EMIT bufferWanted(array.empty() ? block : block + '.' + array, path);
    }
}

bool InputsPanel::loadData(const QString& path, const std::set<gpu::Slot>& storage) {
    // A lone uniform is selected to be edited, and says nothing of where a file should go.
    if (const gpu::Guess* selected = currentInBuffer();
        selected != nullptr &&
        (current() == nullptr || !arrayAround(*selected).empty() || storage.contains(selected->key.slot))) {
        loadFile(path);
        return true;
    }
    std::set<std::string> blocks;
    for (const gpu::Guess& guess : model_->guesses()) {
        if (guess.key.kind == gpu::InputKind::Field && storage.contains(guess.key.slot)) {
            blocks.insert(blockAround(guess));
        }
    }
    if (blocks.size() == 1) {
        Q_EMIT bufferWanted(*blocks.begin(), path);
    }
    return blocks.size() == 1;
}

bool InputsPanel::loadPicture(const QString& path) {
    const auto isTexture = [](const gpu::Guess& guess) { return guess.key.kind == gpu::InputKind::Texture; };
    const std::span<const gpu::Guess> guesses = model_->guesses();
    if (current() != nullptr && isTexture(*current())) {
        loadFile(path);
    } else if (std::ranges::count_if(guesses, isTexture) == 1) {
        Q_EMIT textureWanted(std::ranges::find_if(guesses, isTexture)->name, path);
    } else {
        return false;
    }
    return true;
}

void InputsPanel::setComponent(std::size_t component, double value) {
    if (resting_.erase(current()->key) > 0) {
        values_.erase(current()->key);
    }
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
