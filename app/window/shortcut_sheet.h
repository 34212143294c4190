#pragma once

class QDialog;
class QMainWindow;

namespace phiscope::app {

/// Every command of the window's menus that has a key, with a field that narrows the list.
QDialog* makeShortcutSheet(QMainWindow* window);

} // namespace phiscope::app
