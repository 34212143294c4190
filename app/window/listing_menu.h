#pragma once

#include <QMenu>

namespace phiscope::views {
class ListingModel;
}

namespace phiscope::app {

class Document;

/// How the SPIR-V listing is spelled and folded.
class ListingMenu : public QMenu {
    Q_OBJECT

public:
    ListingMenu(Document& document, views::ListingModel& listing, QWidget* window);

    /// A button that names the spelling and opens this menu. The caller places it.
    QWidget* makeButton();

private:
    QActionGroup* spellings_;
};

} // namespace phiscope::app
