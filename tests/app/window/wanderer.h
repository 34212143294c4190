#pragma once

#include "tests/app/window/window_fixture.h"

#include <QTimer>

#include <random>

namespace phiscope::test {

/// Uses a new window at random. It finds the commands, panes and controls by looking, so it needs no word of new ones.
/// Each move is printed before it is made.
class Wanderer {
public:
    explicit Wanderer(std::uint32_t seed);
    ~Wanderer();
    Wanderer(const Wanderer&) = delete;
    Wanderer& operator=(const Wanderer&) = delete;

    void move();
    /// Shows every pane and gives every command, in an order of its own, each if it can be given when its turn comes.
    void tour();
    /// Lets the window settle, and checks that what it shows belongs to one module.
    void check();

private:
    void writeFiles();
    void say(const QString& what) const;
    int below(qsizetype count);
    template <typename Items>
    auto oneOf(const Items& items) {
        return items[below(std::ssize(items))];
    }
    /// Null if none in sight can be used.
    QWidget* anyControl();

    void openFile();
    QList<QAction*> commands();
    void give(QAction& command);
    void giveCommand();
    void showPane();
    void click();
    void pressKey();
    void editSource();
    void changeOnDisk();
    void resize();
    void answerWhatIsOpen();

    std::uint32_t seed_;
    int moves_ = 0;
    std::mt19937 random_;
    QString folderBefore_;
    WindowFixture ui_;
    QStringList files_;
    /// Dialogs and menus run event loops of their own, from which this lets them out.
    QTimer answering_;
};

} // namespace phiscope::test
