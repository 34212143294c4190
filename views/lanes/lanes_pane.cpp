#include "views/lanes/lanes_pane.h"

#include "views/common/theme.h"
#include "views/common/workspace.h"
#include "views/lanes/lane_words.h"
#include "views/lanes/lanes_view.h"
#include "views/results/device_run.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QToolButton>

namespace phiscope::views {

LanesPane::LanesPane(Execution& execution, QWidget* parent)
    : QWidget(parent), execution_(execution), view_(new LanesView(execution)), size_(new QComboBox),
      sentence_(new QLabel), share_(new QLabel) {
    constexpr uint smallest = 4;
    size_->setAccessibleName(tr("Size of the wave"));
    size_->setToolTip(tr("The lanes in a wave. The usual size is 32, or the device's own for a shader that can tell."));
    size_->addItem(tr("Usual size"), 0U);
    for (uint size = smallest; size <= eval::maxSubgroupSize; size *= 2) {
        size_->addItem(tr("%1 lanes").arg(size), size);
    }
    sentence_->setObjectName("laneSentence");
    sentence_->setTextFormat(Qt::PlainText);
    sentence_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    // Always two lines high, so that the cells stay where they are as the cursor moves.
    sentence_->setWordWrap(true);
    sentence_->setFixedHeight(2 * sentence_->fontMetrics().lineSpacing());
    share_->setObjectName("laneShare");
    share_->setProperty("muted", true);

    auto* wide = new QToolButton;
    wide->setText(tr("Wide"));
    wide->setToolTip(tr("Make room in each lane for whole vectors"));
    wide->setCheckable(true);
    wide->setAutoRaise(true);
    connect(wide, &QToolButton::toggled, view_, &LanesView::setWide);

    auto* row = new QHBoxLayout;
    row->setContentsMargins(8, 1, 6, 1);
    row->setSpacing(6);
    row->addWidget(sentence_, 1);
    row->addWidget(share_);
    row->addWidget(wide);
    row->addWidget(size_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(view_, 1);
    column->addLayout(row);
    setFocusProxy(view_);

    connect(size_, &QComboBox::currentIndexChanged, this,
            [this] { execution_.setWaveSize(size_->currentData().toUInt()); });
    connect(view_, &LanesView::cursorMoved, this, &LanesPane::showCursor);
    connect(&execution, &Execution::waveSizeChanged, this, &LanesPane::showSize);
    connect(&execution, &Execution::replaced, this, &LanesPane::showSize);
}

void LanesPane::showSize() {
    size_->setCurrentIndex(size_->findData(execution_.waveSize()));
    const Executed* executed = execution_.executed();
    if (executed == nullptr) {
        size_->setItemText(0, tr("Usual size"));
        return;
    }
    const DeviceRun& run = *executed->run;
    size_->setItemText(0, tr("Usual: %1").arg(gpu::usualWaveSize(*executed->ir, run.plan, run.original.subgroupSize)));
}

void LanesPane::showCursor() {
    const Executed* executed = execution_.executed();
    sentence_->clear();
    share_->clear();
    if (executed == nullptr) {
        return;
    }
    const eval::WaveRecording& wave = execution_.wave();
    const eval::WaveRecording::Time time = execution_.waveTime();
    const bool isLast = time + 1 == wave.moments().size();
    if (isLast && wave.isCutShort()) {
        sentence_->setText(tr("The wave ran on, but no more of it was kept."));
    } else if (wave.moments()[time].kind == eval::Moment::Kind::End) {
        const eval::Activity& activity = executed->replay->activity;
        const double share = wave.number() < activity.waves.size() ? activity.waves[wave.number()].fraction() : 1;
        sentence_->setText(
            tr("Over its run, %1% of this wave's %2 lanes were at work.").arg(qRound(100 * share)).arg(wave.size()));
    } else {
        const eval::WaveRecording::Lanes& lanes = wave.lanesAt(time);
        sentence_->setText(laneSentence(*executed, time, view_->cursorLane()));
        share_->setText(tr("%1 of %2 at work").arg((lanes.active & ~lanes.helpers).count()).arg(wave.size()));
    }
    sentence_->setToolTip(plainToolTip(sentence_->text()));
}

} // namespace phiscope::views
