#pragma once

#include "core/gpu/inputs/inputs.h"

#include <QWidget>

class QGridLayout;
class QLabel;
class QToolButton;
class QTreeView;

namespace phiscope::views {

class InputsModel;
class Workspace;

/// Lists a shader's inputs, with an editor that fits the type of the selected one. It holds the user's edits.
class InputsPanel : public QWidget {
    Q_OBJECT

public:
    explicit InputsPanel(const Workspace& workspace, QWidget* parent = nullptr);

    void setGuesses(std::vector<gpu::Guess> guesses);

    /// Puts the edits into `inputs`.
    void applyTo(gpu::Inputs& inputs) const;
    /// The reverse. They get their types from the next guesses.
    void takeEditsOf(const gpu::Inputs& inputs);
    /// Whether each edit has an input of its type among these, as it has in another build of the same shader.
    [[nodiscard]] bool editsFit(std::span<const gpu::Guess> guesses) const;
    [[nodiscard]] std::size_t editCount() const { return types_.size(); }
    void resetAll();

    /// For the selected texture. A file that cannot be read gets a message in the panel.
    void loadTexture(const QString& path);

signals:
    void edited();

private:
    [[nodiscard]] const gpu::Guess* current() const;
    void rebuildEditor();
    void addNumberEditors(QGridLayout& grid, const gpu::Guess& guess);
    void addRoleEditor(QGridLayout& grid, const gpu::Guess& guess);
    void addTextureEditor(QGridLayout& grid);
    void setComponent(std::size_t component, double value);
    void resetCurrent();
    void noteEdit();

    InputsModel* model_;
    QTreeView* tree_;
    QLabel* title_;
    QToolButton* reset_;
    QWidget* editor_;
    /// The editor shows values that a reset has dropped.
    bool editorStale_ = false;

    std::map<gpu::InputKey, std::vector<double>> values_;
    std::map<gpu::InputKey, std::shared_ptr<const gpu::Picture>> textures_;
    std::map<gpu::InputKey, std::string> types_;
};

} // namespace phiscope::views
