#pragma once

#include "core/gpu/inputs/inputs.h"

#include <QAbstractItemModel>

namespace phiscope::views {

class Workspace;

/// The guesses, under the blocks that they are in.
class InputsModel : public QAbstractItemModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t { NameColumn, ValueColumn, MeaningColumn, ColumnCount };

    explicit InputsModel(const Workspace& workspace, QObject* parent = nullptr);

    /// Resets only if they are other inputs, and not just other values.
    void setGuesses(std::vector<gpu::Guess> guesses);
    [[nodiscard]] std::span<const gpu::Guess> guesses() const { return guesses_; }
    /// Null for a group.
    [[nodiscard]] const gpu::Guess* guessAt(const QModelIndex& index) const;

    [[nodiscard]] QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    [[nodiscard]] QModelIndex parent(const QModelIndex& child) const override;
    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    const Workspace& workspace_;
    std::vector<gpu::Guess> guesses_;
    /// Indices into the guesses. A child's internal id is its group's row plus one.
    std::vector<std::vector<std::size_t>> groups_;
};

} // namespace phiscope::views
