#pragma once

#include "core/gpu/inputs/inputs.h"

#include <QWidget>

#include <functional>
#include <set>

class QBoxLayout;
class QGridLayout;
class QLabel;
class QToolButton;
class QTreeView;

namespace phiscope::views {

class InputsModel;
class Workspace;

constexpr const char* dataPatterns = "*.npy *.csv *.tsv *.txt *.bin *.raw";
constexpr const char* picturePatterns = "*.png *.jpg *.jpeg *.bmp *.ppm";

/// Lists a shader's inputs, with an editor that fits the type of the selected one. It holds the user's edits.
class InputsPanel : public QWidget {
    Q_OBJECT

public:
    explicit InputsPanel(const Workspace& workspace, QWidget* parent = nullptr);

    void setGuesses(std::vector<gpu::Guess> guesses);

    /// Puts the edits, the buffers and the size of the dispatch into `inputs`.
    void applyTo(gpu::Inputs& inputs) const;
    /// The reverse. They get their types from the next guesses.
    void takeEditsOf(const gpu::Inputs& inputs);
    /// Whether each edit has an input of its type among these, as it has in another build of the same shader.
    [[nodiscard]] bool editsFit(std::span<const gpu::Guess> guesses) const;
    /// Keeps the edits that have none, but does not apply them, so that they outlast a half-typed revision.
    void restMisfits(std::span<const gpu::Guess> guesses);
    [[nodiscard]] std::size_t editCount() const { return types_.size() + buffers_.size(); }
    void resetAll();

    /// Above the list.
    void addButton(QAction* action);
    /// Until another input is selected.
    void showMessage(const QString& message);

    /// For the selected texture, block or array.
    void loadFile(const QString& path);
    /// For the selected block or array, or else the only block among `storage`. False if the user must choose one.
    bool loadData(const QString& path, const std::set<gpu::Slot>& storage);
    /// For the selected texture, or else the only one. False if the user must choose one.
    bool loadPicture(const QString& path);

signals:
    void edited();
    /// `target` is as in workbench::InputRequest.
    void textureWanted(const std::string& target, const QString& path);
    void bufferWanted(const std::string& target, const QString& path);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    [[nodiscard]] const gpu::Guess* current() const;
    /// The first field of the selected block, or the selected field, if a file can fill that block.
    [[nodiscard]] const gpu::Guess* currentInBuffer() const;
    [[nodiscard]] std::set<gpu::InputKey> misfits(std::span<const gpu::Guess> guesses) const;
    void fitColumns();
    void rebuildEditor();
    void addNumberEditors(QGridLayout& grid, const gpu::Guess& guess);
    void addRoleEditor(QGridLayout& grid, const gpu::Guess& guess);
    void addLoadButton(QGridLayout& grid, const QString& text, const QString& filter);
    void setComponent(std::size_t component, double value);
    void resetCurrent();
    void noteEdit();

    InputsModel* model_;
    QTreeView* tree_;
    QBoxLayout* buttons_;
    QLabel* title_;
    QToolButton* reset_;
    QWidget* editor_;
    /// The editor shows values that a reset has dropped.
    bool editorStale_ = false;

    std::map<gpu::InputKey, std::vector<double>> values_;
    std::map<gpu::InputKey, std::shared_ptr<const gpu::Picture>> textures_;
    std::map<gpu::Slot, gpu::Words> buffers_;
    std::map<gpu::InputKey, std::string> types_;
    std::set<gpu::InputKey> resting_;
};

} // namespace phiscope::views
