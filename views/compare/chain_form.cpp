#include "views/compare/chain_form.h"

#include "views/common/gpu_pane.h"
#include "views/common/styled_painter.h"
#include "views/common/workspace.h"
#include "views/compare/plain_label.h"

#include <QGridLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSettings>

namespace phiscope::views {
namespace {

constexpr int widestForm = 660;

QString settingOf(const QLineEdit& field) {
    return "chain/" + field.objectName();
}

void addButtons(QGridLayout& grid, const QString& label, std::initializer_list<QPushButton*> buttons) {
    auto* row = new QHBoxLayout;
    row->setSpacing(8);
    for (QPushButton* button : buttons) {
        row->addWidget(button);
    }
    row->addStretch();
    const int at = grid.rowCount();
    grid.addWidget(new QLabel(label), at, 0);
    grid.addLayout(row, at, 1, 1, 2);
}

void addHint(QGridLayout& grid, const QString& text) {
    QLabel* hint = makeParagraph(text);
    hint->setProperty("muted", true);
    hint->setContentsMargins(0, 0, 0, 10);
    grid.addWidget(hint, grid.rowCount(), 1, 1, 2);
}

} // namespace

ChainForm::ChainForm(const Workspace& workspace, QWidget* parent)
    : QWidget(parent), workspace_(workspace), fault_(makeParagraph()) {
    auto* page = new QWidget;
    page->setMaximumWidth(widestForm);
    auto* grid = new QGridLayout(page);
    grid->setHorizontalSpacing(12);
    grid->setVerticalSpacing(4);
    grid->setColumnStretch(1, 1);
    QLabel* title = makeParagraph(tr("Find where a compiler breaks a shader"));
    title->setObjectName("welcomeTitle");
    QLabel* lead = makeParagraph(tr("The first module is taken to be right. Each later one is validated and run beside "
                                    "it, until the first wrong value is found."));
    lead->setContentsMargins(0, 0, 0, 14);
    grid->addWidget(title, 0, 0, 1, 3);
    grid->addWidget(lead, 1, 0, 1, 3);

    QPushButton* files = makeButton("chooseDumps", tr("Several files…"), false);
    QPushButton* folder = makeButton("chooseFolder", tr("A folder…"), false);
    QPushButton* other = makeButton("chooseOther", tr("This shader and a file…"), true);
    addButtons(*grid, tr("Dumps"), {files, folder, other});
    addHint(*grid, tr("In the order of their names. You can also drop them on the window."));
    command_ = addField(*grid, "chainCommand", tr("Your compiler"), {});
    command_->setPlaceholderText("my-opt {in} -o {out}");
    addHint(*grid, tr("It runs in the open shader's folder, gets the shader as SPIR-V in {in}, and may write SPIR-V, "
                      "GLSL or HLSL to {out}."));
    flags_ = addField(*grid, "chainFlags", "spirv-opt", "-O");
    addHint(*grid, tr("These passes run on the open shader, one at a time."));
    QPushButton* driver = makeButton("checkDriver", tr("Hold the device against the interpreter"), true);
    addButtons(*grid, tr("The driver"), {driver});
    addHint(*grid, tr("The open shader runs on both."));
    QPushButton* example = makeButton("exampleChain", tr("Five stages, one with a planted fault"), false);
    addButtons(*grid, tr("An example"), {example});
    fault_->setObjectName("chainFault");
    fault_->setProperty("faulty", true);
    grid->addWidget(fault_, grid->rowCount(), 1, 1, 2);
    return_ = makeButton("backToChain", tr("Back to the open chain"), false);
    addButtons(*grid, {}, {return_});

    connect(files, &QPushButton::clicked, this, &ChainForm::filesWanted);
    connect(folder, &QPushButton::clicked, this, &ChainForm::folderWanted);
    connect(other, &QPushButton::clicked, this, &ChainForm::otherFileWanted);
    connect(command_, &QLineEdit::returnPressed, this, &ChainForm::runCommand);
    connect(flags_, &QLineEdit::returnPressed, this, &ChainForm::runOptimiser);
    connect(driver, &QPushButton::clicked, this, [this] { Q_EMIT chosen({}); });
    connect(example, &QPushButton::clicked, this, &ChainForm::exampleWanted);
    connect(return_, &QPushButton::clicked, this, &ChainForm::returnWanted);

    auto* row = new QHBoxLayout;
    row->addStretch();
    row->addWidget(page, 100);
    row->addStretch();
    auto* column = new QVBoxLayout(this);
    column->addStretch(2);
    column->addLayout(row);
    column->addStretch(3);
    setFocusProxy(files);
}

void ChainForm::offerReturn(bool offers) {
    return_->setVisible(offers);
}

void ChainForm::focusCommand() {
    (lastRun_ != nullptr ? lastRun_ : command_)->setFocus();
}

QPushButton* ChainForm::makeButton(const char* name, const QString& text, bool needsModule) {
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    if (needsModule) {
        button->setEnabled(workspace_.module() != nullptr);
        connect(&workspace_, &Workspace::moduleChanged, button,
                [this, button] { button->setEnabled(workspace_.module() != nullptr); });
    }
    return button;
}

QLineEdit* ChainForm::addField(QGridLayout& grid, const char* name, const QString& label, const QString& start) {
    auto* field = new QLineEdit;
    field->setObjectName(name);
    field->setAccessibleName(label);
    field->setFont(codeFont());
    field->setText(QSettings().value(settingOf(*field), start).toString());
    QPushButton* run = makeButton("runChain", tr("Run"), true);
    connect(run, &QPushButton::clicked, field, &QLineEdit::returnPressed);
    connect(field, &QLineEdit::textEdited, fault_, &QLabel::clear);
    const int at = grid.rowCount();
    grid.addWidget(new QLabel(label), at, 0);
    grid.addWidget(field, at, 1);
    grid.addWidget(run, at, 2);
    return field;
}

void ChainForm::runOptimiser() {
    if (flags_->text().trimmed().isEmpty()) {
        fault_->setText(tr("Name the passes, such as -O or --ccp."));
    } else if (workspace_.module()) {
        QSettings().setValue(settingOf(*flags_), flags_->text());
        lastRun_ = flags_;
        Q_EMIT chosen({.optimiserFlags = flags_->text().toStdString()});
    }
}

void ChainForm::runCommand() {
    const std::string command = command_->text().toStdString();
    try {
        blame::commandStep(command);
    } catch (const Error& error) {
        fault_->setText(asSentence(toQString(error.what())));
        return;
    }
    if (workspace_.module()) {
        QSettings().setValue(settingOf(*command_), command_->text());
        lastRun_ = command_;
        Q_EMIT chosen({.command = command});
    }
}

} // namespace phiscope::views
