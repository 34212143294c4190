#include "views/execution/memory_pane.h"

#include "views/common/styled_painter.h"
#include "views/common/workspace.h"
#include "views/results/device_run.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QTableView>

namespace phiscope::views {
namespace {

/// Null for memory of the invocation's own.
const char* kindOfMemory(spv::StorageClass storage) {
    switch (storage) {
    case spv::StorageClass::Workgroup: return QT_TRANSLATE_NOOP("MemoryPane", "shared");
    case spv::StorageClass::Uniform:
    case spv::StorageClass::StorageBuffer: return QT_TRANSLATE_NOOP("MemoryPane", "buffer");
    case spv::StorageClass::PushConstant: return QT_TRANSLATE_NOOP("MemoryPane", "push constants");
    default: return nullptr;
    }
}

} // namespace

MemoryModel::MemoryModel(Execution& execution, QObject* parent) : QAbstractTableModel(parent), execution_(execution) {
    connect(&execution, &Execution::moved, this, [this] {
        if (rows_ > 0) {
            emit dataChanged(index(0, 0), index(rows_ - 1, ColumnCount - 1));
        }
    });
}

void MemoryModel::setRegion(std::optional<std::size_t> region) {
    // The old rows belong to a run that may be gone.
    beginResetModel();
    region_ = region.value_or(0);
    const std::uint64_t entries = region ? execution_.executed()->written->wave.memory().regions()[region_].entries : 0;
    rows_ = static_cast<int>(std::min<std::uint64_t>(entries, mostRows));
    endResetModel();
}

eval::MemoryHistory::Entry MemoryModel::entryAt(int row) const {
    const eval::WaveRecording& wave = execution_.executed()->written->wave;
    return wave.memory().entryBefore(region_, static_cast<std::uint64_t>(row),
                                     wave.timeOfLaneTime(execution_.sourceTime()));
}

QString MemoryModel::writerText(const eval::Occurrence& writer) const {
    const Executed& executed = *execution_.executed();
    const gpu::Stage stage = executed.run->shader.value().stage();
    const QString who = stage == gpu::Stage::Compute
                            ? tr("invocation %1").arg(writer.invocation)
                            : toQString(gpu::nameOf(executed.written->invocations.at(writer.invocation), stage));
    return who + toQString(eval::atLine(*executed.writtenIr, writer.instruction));
}

QVariant MemoryModel::data(const QModelIndex& index, int role) const {
    const Executed* executed = execution_.executed();
    if (role == Qt::FontRole && index.column() != Writer) {
        return codeFont();
    }
    if ((role != Qt::DisplayRole && role != Qt::BackgroundRole) || !index.isValid() || executed == nullptr) {
        return {};
    }
    const auto regions = executed->written->wave.memory().regions();
    if (region_ >= regions.size() || std::cmp_greater_equal(index.row(), regions[region_].entries)) {
        return {};
    }
    const eval::MemoryHistory::Entry entry = entryAt(index.row());
    if (role == Qt::BackgroundRole) {
        const bool isOwn =
            entry.writer && executed->written->invocations.at(entry.writer->invocation) == executed->run->pick;
        return isOwn ? QVariant(toColor(execution_.workspace().palette().relatedFill)) : QVariant();
    }
    switch (index.column()) {
    case Element: return toQString(entry.path);
    case Type: return toQString(executed->writtenIr->types[entry.type].name);
    case Value: return toQString(entry.text);
    default: return entry.writer ? writerText(*entry.writer) : QString();
    }
}

QVariant MemoryModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (role != Qt::DisplayRole || orientation != Qt::Horizontal) {
        return {};
    }
    return QStringList{tr("Element"), tr("Type"), tr("Value"), tr("Last written by")}.value(section);
}

void MemoryModel::goToWriter(int row) {
    if (const std::optional<eval::Occurrence> writer = entryAt(row).writer) {
        execution_.goTo(*writer);
    }
}

MemoryPane::MemoryPane(Execution& execution, QWidget* parent)
    : QStackedWidget(parent), execution_(execution), model_(new MemoryModel(execution, this)), placeholder_(new QLabel),
      regions_(new QComboBox), table_(new QTableView) {
    placeholder_->setAlignment(Qt::AlignCenter);
    placeholder_->setWordWrap(true);
    placeholder_->setProperty("muted", true);
    regions_->setAccessibleName(tr("Variable or buffer"));
    regions_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    table_->setAccessibleName(tr("Memory"));
    table_->setModel(model_);
    table_->setFrameShape(QFrame::NoFrame);
    table_->setShowGrid(false);
    table_->setWordWrap(false);
    table_->setSelectionBehavior(QAbstractItemView::SelectRows);
    table_->setSelectionMode(QAbstractItemView::SingleSelection);
    table_->setTabKeyNavigation(false);
    table_->verticalHeader()->hide();
    table_->verticalHeader()->setMinimumSectionSize(1);
    table_->horizontalHeader()->setStretchLastSection(true);
    table_->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
    table_->horizontalHeader()->setResizeContentsPrecision(64);

    auto* hint = new QLabel(tr("Double-click a row to go to its last write."));
    hint->setProperty("muted", true);
    hint->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* row = new QHBoxLayout;
    row->setContentsMargins(6, 3, 8, 3);
    row->setSpacing(10);
    row->addWidget(regions_);
    row->addWidget(hint, 1);
    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(row);
    column->addWidget(table_, 1);
    addWidget(placeholder_);
    addWidget(page);
    setFocusProxy(table_);

    connect(&execution, &Execution::replaced, this, &MemoryPane::listRegions);
    connect(regions_, &QComboBox::activated, this, &MemoryPane::showRegion);
    connect(table_, &QTableView::activated, this,
            [this](const QModelIndex& index) { model_->goToWriter(index.row()); });
    listRegions();
}

void MemoryPane::listRegions() {
    const QString before = regions_->currentText();
    regions_->clear();
    const Executed* executed = execution_.executed();
    const auto regions = executed != nullptr ? executed->written->wave.memory().regions()
                                             : std::span<const eval::MemoryHistory::Region>();
    for (std::size_t number = 0; number < regions.size(); ++number) {
        if (const char* kind = kindOfMemory(regions[number].storage)) {
            const QString name = QString("%1 (%2)").arg(toQString(regions[number].name),
                                                        QCoreApplication::translate("MemoryPane", kind));
            const bool isShared = regions[number].storage == spv::StorageClass::Workgroup;
            regions_->insertItem(isShared ? 0 : regions_->count(), name, static_cast<uint>(number));
        }
    }
    regions_->setCurrentIndex(std::max(regions_->findText(before), 0));
    placeholder_->setText(executed != nullptr ? tr("This shader has no shared memory and no buffer.")
                                              : tr("Pick an invocation to see shared memory and buffers as it does."));
    setCurrentIndex(regions_->count() > 0 ? 1 : 0);
    showRegion();
}

void MemoryPane::showRegion() {
    const int top = table_->rowAt(0);
    model_->setRegion(regions_->count() > 0 ? std::optional<std::size_t>(regions_->currentData().toUInt())
                                            : std::nullopt);
    const QFontMetrics metrics(codeFont());
    table_->verticalHeader()->setDefaultSectionSize(metrics.height() + 4);
    table_->resizeColumnsToContents();
    // Later elements have longer indices, and later moments longer values.
    for (const int column : {MemoryModel::Element, MemoryModel::Value}) {
        table_->setColumnWidth(column, table_->columnWidth(column) + 6 * metrics.averageCharWidth());
    }
    table_->scrollTo(model_->index(top, 0), QAbstractItemView::PositionAtTop);
}

} // namespace phiscope::views
