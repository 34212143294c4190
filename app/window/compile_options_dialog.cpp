#include "app/window/compile_options_dialog.h"

#include "core/source/glsl.h"
#include "views/common/styled_painter.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>

namespace phiscope::app {
namespace {

QPlainTextEdit* listEditor(const QString& name, const std::vector<std::string>& lines, const QString& hint) {
    auto* editor = new QPlainTextEdit;
    editor->setObjectName(name);
    editor->setPlaceholderText(hint);
    editor->setTabChangesFocus(true);
    editor->setLineWrapMode(QPlainTextEdit::NoWrap);
    for (const std::string& line : lines) {
        editor->appendPlainText(QString::fromStdString(line));
    }
    return editor;
}

std::vector<std::string> linesOf(const QPlainTextEdit& editor) {
    std::vector<std::string> lines;
    for (const QString& line : editor.toPlainText().split(u'\n')) {
        if (!line.trimmed().isEmpty()) {
            lines.push_back(line.trimmed().toStdString());
        }
    }
    return lines;
}

} // namespace

CompileOptionsDialog::CompileOptionsDialog(const source::CompileOptions& options, QWidget* parent)
    : QDialog(parent), stage_(new QComboBox),
      defines_(listEditor("defines", options.defines, tr("NAME or NAME=VALUE, one on each line"))),
      includeFolders_(listEditor("includeFolders", options.includeFolders, tr("One on each line"))),
      entryPoint_(new QLineEdit(QString::fromStdString(options.entryPoint))), problem_(new QLabel) {
    setWindowTitle(tr("Compile options"));
    stage_->addItem(tr("From the text or the file's name"));
    for (const std::string_view stage : source::stageNames()) {
        stage_->addItem(views::toQString(stage));
    }
    stage_->setCurrentText(views::toQString(source::fullStageName(options.stage)));
    entryPoint_->setPlaceholderText(tr("Of HLSL or C: main, or else a guess"));
    problem_->setTextFormat(Qt::PlainText);
    problem_->setWordWrap(true);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    connect(buttons, &QDialogButtonBox::accepted, this, &CompileOptionsDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons->addButton(tr("&Add a folder…"), QDialogButtonBox::ActionRole), &QPushButton::clicked, this,
            [this] {
                if (const QString folder = QFileDialog::getExistingDirectory(this); !folder.isEmpty()) {
                    includeFolders_->appendPlainText(folder);
                }
            });

    auto* form = new QFormLayout(this);
    form->addRow(tr("&Stage"), stage_);
    form->addRow(tr("&Defines"), defines_);
    form->addRow(tr("&Include folders"), includeFolders_);
    form->addRow(tr("&Entry point"), entryPoint_);
    form->addRow(problem_);
    form->addRow(buttons);
    resize(520, 340);
}

source::CompileOptions CompileOptionsDialog::options() const {
    return {.stage = stage_->currentIndex() > 0 ? stage_->currentText().toStdString() : std::string(),
            .includeFolders = linesOf(*includeFolders_),
            .defines = linesOf(*defines_),
            .entryPoint = entryPoint_->text().trimmed().toStdString()};
}

void CompileOptionsDialog::accept() {
    try {
        source::checkOptions(options());
        QDialog::accept();
    } catch (const Error& error) {
        problem_->setText(error.what());
    }
}

} // namespace phiscope::app
