#pragma once

#include "core/source/compile_options.h"

#include <QDialog>

class QComboBox;
class QLabel;
class QLineEdit;
class QPlainTextEdit;

namespace phiscope::app {

/// The window's form of `--stage`, `-I`, `-D` and HLSL's `--entry`. It accepts only options that can be used.
class CompileOptionsDialog : public QDialog {
    Q_OBJECT

public:
    CompileOptionsDialog(const source::CompileOptions& options, QWidget* parent);

    source::CompileOptions options() const;
    void accept() override;

private:
    QComboBox* stage_;
    QPlainTextEdit* defines_;
    QPlainTextEdit* includeFolders_;
    QLineEdit* entryPoint_;
    QLabel* problem_;
};

} // namespace phiscope::app
