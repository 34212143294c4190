#pragma once

#include "core/gpu/reflect/contents.h"

#include <QAbstractTableModel>

#include <memory>
#include <optional>

namespace phiscope::views {

struct DeviceRun;
class Workspace;

/// A buffer's fields, as the original and the translation left them and as they were before.
class BufferModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t { NameColumn, TypeColumn, OriginalColumn, TranslatedColumn, BeforeColumn, ColumnCount };

    explicit BufferModel(const Workspace& workspace, QObject* parent = nullptr);

    /// The run's output must be a buffer, and the names head the two builds' columns. Returns whether the rows are
    /// other ones now.
    bool setRun(std::shared_ptr<const DeviceRun> run, const QString& first, const QString& second);
    /// The vertex or the array element that a row belongs to.
    [[nodiscard]] std::uint32_t elementAt(int row) const;

    /// None if the two builds agree, or part only far down a long buffer.
    [[nodiscard]] std::optional<int> firstRowThatDiffers() const;

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    [[nodiscard]] QString text(const QModelIndex& index) const;
    [[nodiscard]] bool differs(int row) const;

    const Workspace& workspace_;
    std::shared_ptr<const DeviceRun> run_;
    gpu::Contents contents_;
    QString first_;
    QString second_;
};

} // namespace phiscope::views
