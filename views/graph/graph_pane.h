#pragma once

#include "core/graph/picture.h"

#include <QTimer>
#include <QWidget>

class QAction;
class QLabel;
class QMenu;
class QToolButton;

namespace phiscope::views {

class GraphCanvas;
class Minimap;
class OpenQuestion;
class Workspace;

/// The graph of the current function, with its tools. It decides which picture is wanted and asks a service for it.
class GraphPane : public QWidget {
    Q_OBJECT

public:
    GraphPane(Workspace& workspace, graph::PictureService service, QWidget* parent = nullptr);

    /// While a question is open, the graph points at its subject and hides what would answer it.
    void heed(const OpenQuestion& question);

    /// The mode that is shown, which is Input wherever the function has no IR.
    graph::Mode mode() const;
    /// Holds until another module is opened. Until then, each function opens in the mode that suits it.
    void setMode(graph::Mode mode);
    graph::Choice choice() const;
    void setChoice(const graph::Choice& choice);
    /// Of the mode that is shown.
    graph::Folds folds() const;
    /// Whether blocks read as code.
    void setCompact(bool isCompact);
    const graph::Neighbourhood& neighbourhood() const { return neighbourhood_; }
    GraphCanvas& canvas() const { return *canvas_; }
    /// Whether the picture that is wanted has yet to arrive.
    bool isBusy() const { return isWaiting_ || refreshTimer_.isActive(); }

signals:
    void attentionWanted();

protected:
    void showEvent(QShowEvent* event) override;

private:
    QAction* addTool(const char* name, const QString& text, const QKeySequence& shortcut,
                     const std::function<void()>& run);
    void addActions();
    QWidget* makeToolBar();
    void fitToolBar();
    void showState();

    void addStudyActions();
    void listVariables();
    spirv::InstructionId selectedVariable() const;
    void showMode(graph::Mode mode);
    void follow(std::vector<spirv::InstructionId> variables);

    void onTranslationChanged();
    void setFrozen(bool isFrozen);
    void foldAll();
    void recentre(std::span<const text::Ref> refs);
    void grow(const text::Ref& value);
    bool hasIr() const;
    graph::Mode preferredMode() const;
    QString whyEmpty() const;
    void scheduleRefresh();
    graph::Request wantedRequest() const;
    void refresh();
    void receive(graph::Picture picture);

    Workspace& workspace_;
    graph::PictureService service_;
    GraphCanvas* canvas_;
    Minimap* minimap_;
    std::array<QAction*, 4> modeActions_{};
    QAction* structureAction_ = nullptr;
    /// Out, actual size, in and fit.
    std::array<QAction*, 4> zoomActions_{};
    std::vector<QToolButton*> spareButtons_;
    QToolButton* structureButton_ = nullptr;
    QLabel* note_ = nullptr;
    QLabel* caption_ = nullptr;
    QMenu* variables_ = nullptr;
    QToolButton* followButton_ = nullptr;
    QToolButton* overlaysButton_ = nullptr;
    QMenu* overlays_ = nullptr;
    /// Dominators, frontiers and liveness.
    std::array<QAction*, 3> overlayActions_{};

    std::optional<graph::Mode> chosenMode_;
    std::vector<spirv::InstructionId> followed_;
    /// One for each mode, since the same instruction names a formula in one and a run of rows in another.
    std::array<graph::Folds, 4> folds_;
    graph::Neighbourhood neighbourhood_;
    std::shared_ptr<const graph::Finished> finished_;
    std::shared_ptr<const std::vector<cf::Fault>> faults_;
    /// The module that was shown last, and how many nodes its IR had.
    std::shared_ptr<const spirv::Module> module_;
    std::size_t nodeCount_ = 0;
    /// The newest request. An answer to any other is void.
    graph::Request requested_;
    bool isCompact_ = false;
    /// Whether a question is open now, and whether one was at the last request.
    bool isAsking_ = false;
    bool wasAsking_ = false;
    bool isWaiting_ = false;
    QTimer refreshTimer_;
    QTimer patienceTimer_;
};

} // namespace phiscope::views
