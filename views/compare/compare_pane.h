#pragma once

#include "core/compare/comparison.h"
#include "views/common/latest_job.h"

#include <QStackedWidget>

class QComboBox;
class QLabel;

namespace phiscope::views {

class ChainForm;
class ChainSession;
class LineView;
class SideModel;
class Workspace;

/// The current link of a chain beside the one before it, or the first, as IR line by line. With no chain, it offers the
/// ways to one.
class ComparePane : public QStackedWidget {
    Q_OBJECT

public:
    ComparePane(Workspace& workspace, ChainSession& session, QWidget* parent = nullptr);

    /// Starts a chain of the open module and a file.
    void compareWith(const QString& path);
    /// Shows the ways to a chain, and keeps the one that is open until another is chosen.
    void offerWays();
    /// The same, with the keyboard in the command that was run last.
    void editCommand();
    [[nodiscard]] ChainForm& form() const { return *form_; }

    [[nodiscard]] QString verdict() const;
    [[nodiscard]] bool isBusy() const { return comparing_.isRunning(); }

signals:
    /// It has something new to show.
    void attentionWanted();

protected:
    void showEvent(QShowEvent* event) override;

private:
    void createActions();
    QWidget* createListings();
    QWidget* createPage();
    void showPage();
    void invalidate();
    void compareIfDue();
    void showCompared(std::shared_ptr<const compare::Comparison> comparison, const QString& verdict);
    void showLines();
    void showFollowed();
    void goToDifference(bool forwards);

    Workspace& workspace_;
    ChainSession& session_;
    bool isDue_ = false;
    std::array<std::size_t, 2> links_{};
    std::shared_ptr<const compare::Comparison> comparison_;

    ChainForm* form_;
    QLabel* verdict_;
    QComboBox* passes_;
    std::array<QLabel*, 2> names_{};
    std::array<SideModel*, 2> models_{};
    std::array<LineView*, 2> listings_{};
    QAction* previous_ = nullptr;
    QAction* next_ = nullptr;
    QAction* everyLine_ = nullptr;
    QAction* againstFirst_ = nullptr;
    /// Last, so that its threads have ended before anything else is gone.
    LatestJob comparing_;
};

} // namespace phiscope::views
