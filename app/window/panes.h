#pragma once

#include <QObject>

#include <array>
#include <vector>

class QMainWindow;

namespace phiscope::views {
class GraphPane;
class ListingModel;
class MessagesModel;
class PhiModel;
class PredictPane;
class PreviewPane;
class SourcePane;
class UsesModel;
class Workspace;
} // namespace phiscope::views

namespace phiscope::app {

class LessonPane;
class Pane;

/// Makes every view, docks it in a window, and knows where each belongs.
class Panes : public QObject {
    Q_OBJECT

public:
    Panes(views::Workspace& workspace, QMainWindow* window);

    /// The layout that the window starts with: the graph in the middle half, two stacks on either side.
    void arrange();
    /// Gives that layout its proportions, once the window has its size.
    void apportion();
    /// Moves a pane to the wide stack in the middle, or from there back to its own.
    void toggleWide(Pane& pane);
    /// Differs between sets of panes, so that a layout which was saved for another set is not restored.
    int layoutVersion() const;

    const std::vector<Pane*>& all() const { return all_; }
    Pane& operator[](const QString& name) const;
    Pane& around(const QWidget* content) const;

    views::ListingModel& listing() const { return *listing_; }
    views::SourcePane& source() const { return *source_; }
    views::PhiModel& phis() const { return *phis_; }
    views::UsesModel& uses() const { return *uses_; }
    views::MessagesModel& messages() const { return *messages_; }
    views::PreviewPane& preview() const { return *preview_; }
    views::GraphPane& graph() const;
    views::PredictPane& predict() const;
    LessonPane& lesson() const;

private:
    enum class Stack : std::uint8_t { TopLeft, BottomLeft, Middle, TopRight, BottomRight };
    /// A pane that serves one task has no tab until the task, or the View menu, brings it forward.
    enum class Opens : std::uint8_t { AtStart, OnDemand };

    /// The first of each stack starts in front.
    void add(const QString& name, const QString& title, QWidget* content, Stack stack, Opens opens = Opens::AtStart);
    Pane* front(Stack stack) const;
    void updateTabs();
    void makeRoomFor(Pane* pane);
    void addWidenButton(Pane& pane);

    QMainWindow* window_;
    views::ListingModel* listing_;
    views::SourcePane* source_;
    views::PhiModel* phis_;
    views::UsesModel* uses_;
    views::MessagesModel* messages_;
    views::PreviewPane* preview_;
    std::vector<Pane*> all_;
    /// Those that open on demand, the last one used first.
    std::vector<Pane*> demanded_;
    std::array<std::vector<Pane*>, 5> stacks_;
};

} // namespace phiscope::app
