#include "views/machine/driver_pane.h"

#include "views/common/styled_painter.h"
#include "views/common/workspace.h"
#include "views/lines/line_view.h"
#include "views/machine/driver_text_model.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QStackedWidget>
#include <QTreeWidget>

#include <ranges>

namespace phiscope::views {
namespace {

std::string listingText(const gpu::Executable& executable, const QString& form) {
    const auto found = std::ranges::find(executable.listings, form.toStdString(), &gpu::Listing::name);
    return found != executable.listings.end() ? found->text : std::string();
}

} // namespace

DriverPane::DriverPane(Workspace& workspace, std::unique_ptr<GpuQueue> queue, QWidget* parent)
    : GpuPane(workspace, std::move(queue), parent), builds_(std::make_shared<GpuBuilds>()), target_(new QComboBox),
      build_(new QComboBox), form_(new QComboBox), robust_(new QCheckBox(tr("Robust access"))),
      pages_(new QStackedWidget), message_(new QLabel), statistics_(new QTreeWidget),
      text_(new DriverTextModel(workspace)), listing_(new LineView(text_)) {
    listing_->setAccessibleName(tr("The driver's code"));
    build_->setAccessibleName(tr("Build"));
    build_->setObjectName("build");
    build_->addItems({tr("Original"), tr("Translation")});
    robust_->setToolTip(tr("Compile as for a pipeline that checks every access to a buffer or an image"));
    target_->setAccessibleName(tr("Target"));
    target_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    form_->setAccessibleName(tr("Form"));
    form_->setObjectName("form");
    form_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    message_->setTextFormat(Qt::PlainText);
    message_->setWordWrap(true);
    message_->setAlignment(Qt::AlignCenter);
    message_->setMargin(12);
    message_->setProperty("muted", true);
    statistics_->setHeaderLabels({tr("Statistic"), tr("Original"), tr("Translated")});
    statistics_->setRootIsDecorated(false);
    statistics_->setFrameShape(QFrame::NoFrame);
    statistics_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    for (QWidget* page : std::initializer_list<QWidget*>{message_, statistics_, listing_}) {
        pages_->addWidget(page);
    }

    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(4, 2, 4, 0);
    bar->addWidget(target_, 3);
    bar->addWidget(build_);
    bar->addWidget(form_, 2);
    statusRow()->addWidget(robust_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(2);
    column->addLayout(bar);
    column->addWidget(pages_, 1);
    column->addLayout(statusRow());

    connect(target_, &QComboBox::activated, this, &DriverPane::refresh);
    connect(form_, &QComboBox::currentIndexChanged, this, &DriverPane::showForm);
    connect(build_, &QComboBox::currentIndexChanged, this, &DriverPane::showForm);
    connect(robust_, &QCheckBox::toggled, this, &DriverPane::refresh);
    connect(&workspace, &Workspace::paletteChanged, this, &DriverPane::showStatistics);
    DriverPane::showOnly({});
}

GpuQueue::Task DriverPane::makeTask() {
    if (targets_.empty()) {
        return [this](gpu::Driver& driver) -> GpuQueue::Delivery {
            return [this, targets = driver.compileTargets()] { setTargets(targets); };
        };
    }
    gpu::CompileTarget target = targets_.at(target_->currentIndex());
    target.robust = robust_->isChecked();
    return [this, builds = builds_, subject = subject(), target](gpu::Driver& driver) -> GpuQueue::Delivery {
        builds->turnTo(subject);
        Compiled compiled{.original = gpu::machineCode(driver, target, builds->original(), builds->original())};
        if (!builds->refusal().empty()) {
            compiled.translated = compiled.original;
            compiled.refusal = builds->refusal();
            std::ranges::fill(compiled.original.statistics | std::views::transform(&gpu::Statistic::value), "");
            std::ranges::fill(compiled.original.listings | std::views::transform(&gpu::Listing::text), "");
            return [this, compiled] { showCompiled(compiled); };
        }
        try {
            if (subject.phase == nullptr) {
                throw gpu::CannotRun(subject.whyUntranslated());
            }
            compiled.translated =
                gpu::machineCode(driver, target, builds->original(), builds->at(*subject.phase).build.shader);
            compiled.phase = subject.phase->name;
        } catch (const gpu::CannotRun& reason) {
            compiled.untranslated = reason.what();
        }
        return [this, compiled] { showCompiled(compiled); };
    };
}

void DriverPane::setTargets(std::vector<gpu::CompileTarget> targets) {
    targets_ = std::move(targets);
    for (const gpu::CompileTarget& target : targets_) {
        const QString title = toQString(target.name + ": " + target.description);
        target_->addItem(title.section(" (", 0, 0));
        target_->setItemData(target_->count() - 1, plainToolTip(title), Qt::ToolTipRole);
    }
    target_->setEnabled(true);
    refresh();
}

void DriverPane::showOnly(const QString& message) {
    message_->setText(message.isEmpty() ? tr("Open a shader to see the machine code that a driver makes of it.")
                                        : message);
    pages_->setCurrentWidget(message_);
    target_->setEnabled(!targets_.empty());
    form_->setEnabled(false);
    build_->setEnabled(false);
}

void DriverPane::showCompiled(Compiled compiled) {
    compiled_ = std::move(compiled);
    const std::vector<gpu::Listing>& listings = compiled_.original.listings;
    {
        const QSignalBlocker quiet(form_);
        const QString chosen = form_->currentText();
        form_->clear();
        // The final form is the last, and the one most wanted.
        for (auto listing = listings.rbegin(); listing != listings.rend(); ++listing) {
            form_->addItem(toQString(listing->name));
        }
        form_->addItem(tr("Statistics"));
        form_->setCurrentText(chosen);
        form_->setEnabled(true);
    }
    if (!compiled_.refusal.empty()) {
        build_->setCurrentIndex(1);
    }
    showStatistics();
    showForm();
}

void DriverPane::showStatus() {
    const bool showsOriginal = build_->currentIndex() == 0 && form_->currentIndex() != form_->count() - 1;
    const QString last = form_->itemText(0);
    if (!compiled_.refusal.empty()) {
        setStatus(tr("Only the translation was compiled: the original is not valid."),
                  asSentence(toQString(compiled_.refusal)));
    } else if (!compiled_.untranslated.empty()) {
        setStatus(asSentence(toQString(compiled_.untranslated)));
    } else if (!compiled_.original.listings.empty() &&
               listingText(compiled_.original, last) == listingText(compiled_.translated, last)) {
        setStatus(tr("After %1, both compile to the same code.").arg(toQString(compiled_.phase)));
    } else if (showsOriginal) {
        setStatus(tr("The driver's code for the original."));
    } else {
        setStatus(tr("Translated as of %1.").arg(toQString(compiled_.phase)));
    }
}

void DriverPane::showStatistics() {
    statistics_->clear();
    for (const gpu::StatisticRow& row : gpu::pairStatistics(compiled_.original, compiled_.translated)) {
        const bool differs = !row.original.empty() && !row.translated.empty() && row.translated != row.original;
        auto* item = new QTreeWidgetItem(statistics_, {toQString(row.name), toQString(row.original),
                                                       (differs ? "≠ " : "") + toQString(row.translated)});
        item->setToolTip(0, plainToolTip(toQString(row.description)));
        if (differs) {
            item->setForeground(2, toColor(workspace().palette().orange));
        }
    }
}

void DriverPane::showForm() {
    showStatus();
    if (form_->currentIndex() == form_->count() - 1) {
        build_->setEnabled(false);
        pages_->setCurrentWidget(statistics_);
        return;
    }
    const gpu::Executable& build = build_->currentIndex() == 0 ? compiled_.original : compiled_.translated;
    build_->setEnabled(true);
    text_->setText(listingText(build, form_->currentText()), form_->currentIndex() == 0);
    pages_->setCurrentWidget(listing_);
}

} // namespace phiscope::views
