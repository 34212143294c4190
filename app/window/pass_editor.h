#pragma once

#include <QFrame>

class QListWidget;

namespace phiscope::app {

class Document;

/// A popup in which passes are switched and put in order. Each change translates again at once.
class PassEditor : public QFrame {
    Q_OBJECT

public:
    PassEditor(Document& document, QWidget* parent);

    void popUpUnder(const QWidget* anchor);

private:
    void listPasses();
    void moveCurrent(int by);
    void apply();

    Document& document_;
    QListWidget* list_;
};

} // namespace phiscope::app
