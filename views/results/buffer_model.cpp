#include "views/results/buffer_model.h"

#include "views/common/styled_painter.h"
#include "views/common/workspace.h"
#include "views/results/device_run.h"

#include <algorithm>

namespace phiscope::views {
namespace {

/// More would hold up the window.
constexpr int mostRowsSearched = 100'000;

const gpu::Output& outputOf(const DeviceRun& run) {
    return run.plan.outputs.at(run.output);
}

std::span<const std::uint8_t> numberIn(const gpu::Bytes& bytes, const gpu::Field& field, std::uint32_t component) {
    return std::span(bytes).subspan(field.offsetOf(component));
}

QString numbersText(const gpu::Bytes& bytes, const gpu::Field& field) {
    QString joined;
    for (std::uint32_t component = 0; component < field.count(); ++component) {
        if (component > 0) {
            joined += component % field.rows == 0 ? "; " : ", ";
        }
        joined += toQString(gpu::scalarText(field.scalar, numberIn(bytes, field, component)));
    }
    return joined;
}

} // namespace

BufferModel::BufferModel(const Workspace& workspace, QObject* parent)
    : QAbstractTableModel(parent), workspace_(workspace) {}

bool BufferModel::setRun(std::shared_ptr<const DeviceRun> run, const QString& first, const QString& second) {
    gpu::Contents contents = run ? gpu::contentsOf(run->plan, outputOf(*run)) : gpu::Contents();
    if (first == first_ && second == second_ && rowCount() > 0 && contents.fieldCount() == contents_.fieldCount() &&
        outputOf(*run).name == outputOf(*run_).name) {
        contents_ = std::move(contents);
        run_ = std::move(run);
        Q_EMIT dataChanged(index(0, 0), index(rowCount() - 1, ColumnCount - 1));
        return false;
    }
    beginResetModel();
    first_ = first;
    second_ = second;
    contents_ = std::move(contents);
    run_ = std::move(run);
    endResetModel();
    return true;
}

std::uint32_t BufferModel::elementAt(int row) const {
    return contents_.fieldAt(row).element.value_or(0);
}

std::optional<int> BufferModel::firstRowThatDiffers() const {
    const bool hasOne = std::ranges::count(run_->differences, run_->output, &gpu::Difference::output) > 0;
    for (int row = 0; hasOne && row < std::min(rowCount(), mostRowsSearched); ++row) {
        if (differs(row)) {
            return row;
        }
    }
    return std::nullopt;
}

int BufferModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(contents_.fieldCount());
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
    case Qt::ToolTipRole:
        return plainToolTip(index.column() == NameColumn ? text(index.siblingAtColumn(TypeColumn)) + ' ' + text(index)
                                                         : text(index));
    case Qt::BackgroundRole: return differs(index.row()) ? toColor(workspace_.palette().errorFill) : QVariant();
    case Qt::ForegroundRole:
        return index.column() == TypeColumn || index.column() == BeforeColumn ? toColor(workspace_.palette().muted)
                                                                              : QVariant();
    default: return {};
    }
}

QString BufferModel::text(const QModelIndex& index) const {
    const gpu::Output& output = outputOf(*run_);
    const gpu::Field field = contents_.fieldAt(index.row());
    switch (index.column()) {
    case NameColumn: {
        QString path = toQString(field.path.empty() ? output.name : field.path);
        // The rows of a table of vertices are no array that the source has.
        return output.rows > 1 && path.contains("].") ? path.replace(path.indexOf("].") + 1, 1, ' ') : path;
    }
    case TypeColumn: return toQString(field.type());
    case OriginalColumn:
        return run_->refusal.empty() ? numbersText(gpu::bytesOf(output, run_->original), field) : QString();
    case TranslatedColumn:
        return run_->translated
                   ? (differs(index.row()) ? "≠ " : "") + numbersText(gpu::bytesOf(output, *run_->translated), field)
                   : QString();
    default: return numbersText(run_->plan.job.buffers.at(output.index).bytes, field);
    }
}

bool BufferModel::differs(int row) const {
    const gpu::Output& output = outputOf(*run_);
    const gpu::Field field = contents_.fieldAt(row);
    for (std::uint32_t component = 0; run_->translated && component < field.count(); ++component) {
        if (!gpu::agree(field.scalar, numberIn(gpu::bytesOf(output, run_->original), field, component),
                        numberIn(gpu::bytesOf(output, *run_->translated), field, component))) {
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
