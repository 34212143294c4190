#pragma once

namespace phiscope::app {

class Document;
class Panes;

/// Makes every view, and says where each belongs.
void addAllPanes(Panes& panes, Document& document);

} // namespace phiscope::app
