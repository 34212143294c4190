#pragma once

class QStatusBar;

namespace phiscope::views {
class Runs;
class Workspace;
} // namespace phiscope::views

namespace phiscope::app {

class Document;
class Panes;

/// Makes every view, and says where each belongs.
void addAllPanes(Panes& panes, Document& document);

// The parts of that list that have a file of their own.
void addComparePanes(Panes& panes, views::Workspace& workspace, views::Runs& runs);
void addPreviewPanes(Panes& panes, views::Workspace& workspace, views::Runs& runs);
void addDebugPanes(Panes& panes, views::Workspace& workspace, views::Runs& runs);
/// After all panes. Lint tells of its findings in the source, in Messages and in the status bar.
void addLint(Panes& panes, Document& document, QStatusBar& status);
/// After the source, the steps and why, which it adds to.
void addMachinePanes(Panes& panes, Document& document);

} // namespace phiscope::app
