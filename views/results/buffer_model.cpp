#include "views/results/buffer_model.h"

#include "views/common/styled_painter.h"
#include "views/common/workspace.h"
#include "views/results/device_run.h"

namespace phiscope::views {
namespace {

const gpu::Output& outputOf(const DeviceRun& run) {
    return run.plan.outputs.at(run.output);
}

std::size_t rowsOf(const DeviceRun* run) {
    return run != nullptr ? outputOf(*run).layout.fields.size() * outputOf(*run).rows : 0;
}

/// One field of one repeat of the layout.
struct Cell {
    Cell(const gpu::Output& output, std::size_t row)
        : field(output.layout.fields[row % output.layout.fields.size()]), repeat(row / output.layout.fields.size()),
          start(repeat * output.stride) {}

    [[nodiscard]] std::span<const std::uint8_t> in(const gpu::Bytes& bytes, std::uint32_t component) const {
        return std::span(bytes).subspan(start + field.offsetOf(component));
    }

    [[nodiscard]] QString text(const gpu::Bytes& bytes) const {
        QString joined;
        for (std::uint32_t component = 0; component < field.count(); ++component) {
            joined += component == 0 ? "" : component % field.rows == 0 ? "; " : ", ";
            joined += toQString(gpu::scalarText(field.scalar, in(bytes, component)));
        }
        return joined;
    }

    const gpu::Field& field;
    std::size_t repeat;
    std::size_t start;
};

} // namespace

BufferModel::BufferModel(const Workspace& workspace, QObject* parent)
    : QAbstractTableModel(parent), workspace_(workspace) {}

bool BufferModel::setRun(std::shared_ptr<const DeviceRun> run, const QString& first, const QString& second) {
    if (first == first_ && second == second_ && rowCount() > 0 && rowsOf(run.get()) == rowsOf(run_.get()) &&
        outputOf(*run).name == outputOf(*run_).name) {
        run_ = std::move(run);
        Q_EMIT dataChanged(index(0, 0), index(rowCount() - 1, ColumnCount - 1));
        return false;
    }
    beginResetModel();
    first_ = first;
    second_ = second;
    run_ = std::move(run);
    endResetModel();
    return true;
}

std::uint32_t BufferModel::elementAt(int row) const {
    const gpu::Output& output = outputOf(*run_);
    const Cell cell(output, row);
    return output.rows > 1 ? static_cast<std::uint32_t>(cell.repeat) : cell.field.element.value_or(0);
}

int BufferModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(rowsOf(run_.get()));
}

int BufferModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant BufferModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    switch (role) {
    case Qt::DisplayRole: return text(index);
    case Qt::ToolTipRole: return plainToolTip(text(index));
    case Qt::BackgroundRole: return differs(index.row()) ? toColor(workspace_.palette().errorFill) : QVariant();
    case Qt::ForegroundRole:
        return index.column() == TypeColumn || index.column() == BeforeColumn ? toColor(workspace_.palette().muted)
                                                                              : QVariant();
    default: return {};
    }
}

QString BufferModel::text(const QModelIndex& index) const {
    const gpu::Output& output = outputOf(*run_);
    const Cell cell(output, index.row());
    switch (index.column()) {
    case NameColumn: {
        const QString path = toQString(output.rows == 1 && cell.field.path.empty() ? output.name : cell.field.path);
        return output.rows > 1 ? QString("[%1] %2").arg(cell.repeat).arg(path) : path;
    }
    case TypeColumn: return toQString(cell.field.type());
    case OriginalColumn: return run_->refusal.empty() ? cell.text(gpu::bytesOf(output, run_->original)) : QString();
    case TranslatedColumn:
        return run_->translated
                   ? (differs(index.row()) ? "≠ " : "") + cell.text(gpu::bytesOf(output, *run_->translated))
                   : QString();
    default: return cell.text(run_->plan.job.buffers.at(output.index).bytes);
    }
}

bool BufferModel::differs(int row) const {
    const gpu::Output& output = outputOf(*run_);
    const Cell cell(output, row);
    for (std::uint32_t component = 0; run_->translated && component < cell.field.count(); ++component) {
        if (!gpu::agree(cell.field.scalar, cell.in(gpu::bytesOf(output, run_->original), component),
                        cell.in(gpu::bytesOf(output, *run_->translated), component))) {
            return true;
        }
    }
    return false;
}

QVariant BufferModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole) {
        return {};
    }
    return QStringList{tr("Field"), tr("Type"), first_, second_, tr("Before")}.value(section);
}

} // namespace phiscope::views
