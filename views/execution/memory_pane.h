#pragma once

#include "views/execution/execution.h"

#include <QAbstractTableModel>
#include <QStackedWidget>

class QComboBox;
class QLabel;
class QTableView;

namespace phiscope::views {

/// One variable of shared memory or one buffer, as it is before the moment that the user stands at.
class MemoryModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t { Element, Type, Value, Writer, ColumnCount };

    /// Of a larger buffer, the rest is not listed.
    static constexpr int mostRows = 1 << 20;

    MemoryModel(Execution& execution, QObject* parent);

    /// Among those of the run as written, or none.
    void setRegion(std::optional<std::size_t> region);
    /// Debugs the invocation that last wrote a row, at that write.
    void goToWriter(int row);

    int rowCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : rows_; }
    int columnCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : ColumnCount; }
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    eval::MemoryHistory::Entry entryAt(int row) const;
    QString writerText(const eval::Occurrence& writer) const;

    Execution& execution_;
    std::size_t region_ = 0;
    int rows_ = 0;
};

/// Shared memory and buffers as typed tables, in which each element knows who last wrote it.
class MemoryPane : public QStackedWidget {
    Q_OBJECT

public:
    explicit MemoryPane(Execution& execution, QWidget* parent = nullptr);

private:
    void listRegions();
    void showRegion();

    Execution& execution_;
    MemoryModel* model_;
    QLabel* placeholder_;
    QComboBox* regions_;
    QTableView* table_;
};

} // namespace phiscope::views
