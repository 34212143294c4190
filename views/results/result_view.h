#pragma once

#include "core/gpu/replay/quad.h"
#include "views/results/picture_board.h"

#include <QStackedWidget>

class QComboBox;
class QTreeView;

namespace phiscope::views {

class BufferModel;
struct DeviceRun;

/// One output of a run: an image as pictures, a buffer as a table, or else a message.
class ResultView : public QStackedWidget {
    Q_OBJECT

public:
    explicit ResultView(const Workspace& workspace, QWidget* parent = nullptr);

    /// Lists the run's outputs if there are several. It is for the owner to place.
    [[nodiscard]] QComboBox* outputChooser() const { return outputs_; }
    [[nodiscard]] PictureBoard& board() const { return *board_; }

    /// The two builds go by these names. `note` says why the second has no outcome.
    void showRun(const std::shared_ptr<const DeviceRun>& run, const QString& first, const QString& second,
                 const QString& note = {});
    /// The run's picture beside another one.
    void showBeside(const std::shared_ptr<const DeviceRun>& run, const QString& caption, Tile other, Legend legend);
    void showMessage(const QString& message);

signals:
    void picked(phiscope::gpu::Pick pick);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void fitColumns();
    void listOutputs(const DeviceRun& run);

    PictureBoard* board_;
    BufferModel* buffer_;
    QTreeView* table_;
    QComboBox* outputs_;
};

/// How close two results must be to count as the same, as a sentence or two.
QString toleranceText();

} // namespace phiscope::views
