#pragma once

#include <QObject>

#include <vector>

class QMainWindow;

namespace phiscope::views {
class LineView;
class ListingModel;
class PhiModel;
class PreviewPane;
class SourceModel;
class Workspace;
} // namespace phiscope::views

namespace phiscope::app {

class Pane;

/// Makes every view, docks it in a window, and knows where each belongs.
class Panes : public QObject {
    Q_OBJECT

public:
    Panes(views::Workspace& workspace, QMainWindow* window);

    /// The layout that the window starts with: the graph in the middle half, two panes on either side.
    void arrange();
    /// Gives that layout its proportions, once the window has its size.
    void apportion();

    const std::vector<Pane*>& all() const { return all_; }
    Pane& operator[](const QString& name) const;
    Pane& around(const QWidget* content) const;
    /// Those that a search goes through.
    std::vector<views::LineView*> texts() const;

    views::ListingModel& listing() const { return *listing_; }
    views::SourceModel& source() const { return *source_; }
    views::PhiModel& phis() const { return *phis_; }
    views::PreviewPane& preview() const { return *preview_; }

private:
    void add(const QString& name, const QString& title, QWidget* content);
    void updateTabs();

    QMainWindow* window_;
    views::ListingModel* listing_;
    views::SourceModel* source_;
    views::PhiModel* phis_;
    views::PreviewPane* preview_;
    std::vector<Pane*> all_;
};

} // namespace phiscope::app
