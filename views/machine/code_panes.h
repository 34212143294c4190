#pragma once

#include <QWidget>

class QBoxLayout;
class QLabel;

namespace phiscope::views {

class LineModel;
class LineView;
class MachineBuilds;

/// Controls above some code, and below it a line of help for where the cursor is.
class CodePane : public QWidget {
    Q_OBJECT

protected:
    /// Takes the model over.
    CodePane(MachineBuilds& builds, LineModel* model, const QString& name, QWidget* parent);

    QBoxLayout& controls() const { return *controls_; }
    /// For a line, or for `LineModel::none`.
    virtual QString helpAt(int index) const = 0;

private:
    void showHelp();

    MachineBuilds& builds_;
    QBoxLayout* controls_;
    LineView* view_;
    QLabel* help_;
};

class CodeModel;

/// The chip and its code.
class MachineCodePane : public CodePane {
    Q_OBJECT

public:
    explicit MachineCodePane(MachineBuilds& builds, QWidget* parent = nullptr);

signals:
    void attentionWanted();

private:
    MachineCodePane(MachineBuilds& builds, CodeModel* model, QWidget* parent);
    QString helpAt(int index) const override;

    MachineBuilds& builds_;
    CodeModel* model_;
};

class LlvmIrModel;

class LlvmIrPane : public CodePane {
    Q_OBJECT

public:
    explicit LlvmIrPane(MachineBuilds& builds, QWidget* parent = nullptr);

private:
    LlvmIrPane(MachineBuilds& builds, LlvmIrModel* model, QWidget* parent);
    QString helpAt(int index) const override;

    LlvmIrModel* model_;
};

} // namespace phiscope::views
