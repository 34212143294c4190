#include "views/preview/inputs_model.h"

#include "core/gpu/job/format.h"
#include "views/common/styled_painter.h"
#include "views/common/workspace.h"

#include <array>
#include <cmath>

namespace phiscope::views {
namespace {

bool isNumber(const gpu::Guess& guess) {
    return guess.key.kind != gpu::InputKind::Texture && guess.key.kind != gpu::InputKind::Attribute;
}

QString cellText(const gpu::Guess& guess, int column) {
    if (column == InputsModel::NameColumn) {
        return toQString(guess.name);
    }
    if (column == InputsModel::MeaningColumn && guess.isFromBuffer && !guess.edited) {
        return InputsModel::tr("loaded");
    }
    if (column == InputsModel::MeaningColumn) {
        return guess.edited ? InputsModel::tr("edited") : toQString(isNumber(guess) ? guess.meaning : guess.type);
    }
    if (!isNumber(guess)) {
        return guess.edited && guess.key.kind == gpu::InputKind::Texture ? InputsModel::tr("from a file")
                                                                         : toQString(guess.meaning);
    }
    QStringList numbers;
    for (const double value : guess.value) {
        if (guess.scalar.isInteger()) {
            // As it is stored, since a varied number can lie past its type's range.
            std::array<std::uint8_t, sizeof(double)> bytes{};
            gpu::writeScalar(guess.scalar, value, bytes);
            numbers << toQString(gpu::scalarText(guess.scalar, bytes));
        } else {
            numbers << QString::number(value + 0.0, 'g', std::abs(value) < 1000 ? 3 : 10);
        }
    }
    return numbers.join(", ");
}

QString placeText(const gpu::InputKey& key) {
    switch (key.kind) {
    case gpu::InputKind::Field:
        return InputsModel::tr("set %1, binding %2, offset %3")
            .arg(key.slot.set & 0xFFFFU)
            .arg(key.slot.binding)
            .arg(key.offset);
    case gpu::InputKind::Texture: return InputsModel::tr("set %1, binding %2").arg(key.slot.set).arg(key.slot.binding);
    case gpu::InputKind::SpecConstant: return InputsModel::tr("SpecId %1").arg(key.offset);
    case gpu::InputKind::Groups: return InputsModel::tr("along x, y and z");
    case gpu::InputKind::Attribute: return InputsModel::tr("location %1").arg(key.offset / 4);
    default: return InputsModel::tr("offset %1").arg(key.offset);
    }
}

} // namespace

InputsModel::InputsModel(const Workspace& workspace, QObject* parent)
    : QAbstractItemModel(parent), workspace_(workspace) {}

void InputsModel::setGuesses(std::vector<gpu::Guess> guesses) {
    const auto sameInput = [](const gpu::Guess& a, const gpu::Guess& b) {
        return std::tie(a.key, a.group, a.name, a.type) == std::tie(b.key, b.group, b.name, b.type);
    };
    if (std::ranges::equal(guesses, guesses_, sameInput)) {
        guesses_ = std::move(guesses);
        for (int row = 0; row < rowCount(); ++row) {
            const QModelIndex group = index(row, 0);
            Q_EMIT dataChanged(index(0, 0, group), index(rowCount(group) - 1, ColumnCount - 1, group));
        }
        return;
    }
    beginResetModel();
    guesses_ = std::move(guesses);
    groups_.clear();
    std::map<std::string_view, std::size_t> rowOfGroup;
    for (std::size_t at = 0; at < guesses_.size(); ++at) {
        const std::size_t row = rowOfGroup.try_emplace(guesses_[at].group, groups_.size()).first->second;
        groups_.resize(rowOfGroup.size());
        groups_[row].push_back(at);
    }
    endResetModel();
}

const gpu::Guess* InputsModel::guessAt(const QModelIndex& index) const {
    return index.isValid() && index.internalId() != 0 ? &guesses_[groups_[index.internalId() - 1][index.row()]]
                                                      : nullptr;
}

QModelIndex InputsModel::index(int row, int column, const QModelIndex& parent) const {
    return hasIndex(row, column, parent) ? createIndex(row, column, static_cast<quintptr>(parent.row()) + 1)
                                         : QModelIndex();
}

QModelIndex InputsModel::parent(const QModelIndex& child) const {
    return guessAt(child) != nullptr ? index(static_cast<int>(child.internalId() - 1), 0) : QModelIndex();
}

int InputsModel::rowCount(const QModelIndex& parent) const {
    if (!parent.isValid()) {
        return static_cast<int>(groups_.size());
    }
    return parent.internalId() == 0 && parent.column() == 0 ? static_cast<int>(groups_[parent.row()].size()) : 0;
}

int InputsModel::columnCount(const QModelIndex& /*parent*/) const {
    return ColumnCount;
}

QVariant InputsModel::data(const QModelIndex& index, int role) const {
    const gpu::Guess* guess = guessAt(index);
    if (guess == nullptr) {
        const bool named = index.isValid() && index.column() == NameColumn && role == Qt::DisplayRole;
        return named ? toQString(guesses_[groups_[index.row()].front()].group) : QVariant();
    }
    switch (role) {
    case Qt::DisplayRole: return cellText(*guess, index.column());
    case Qt::ToolTipRole:
        return plainToolTip(QString("%1 %2 = %3\n%4\n%5")
                                .arg(toQString(guess->type), toQString(guess->name), cellText(*guess, ValueColumn),
                                     placeText(guess->key), tr("Guessed as: %1").arg(toQString(guess->meaning))));
    case Qt::ForegroundRole:
        return guess->edited                     ? toColor(workspace_.palette().blue)
               : index.column() == MeaningColumn ? toColor(workspace_.palette().muted)
                                                 : QVariant();
    default: return {};
    }
}

QVariant InputsModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole) {
        return {};
    }
    return QStringList{tr("Input"), tr("Value"), tr("Guessed as")}.value(section);
}

} // namespace phiscope::views
