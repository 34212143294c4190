#pragma once

#include <QWidget>

#include <vector>

namespace phiscope::views {

class ChainSession;
class Workspace;

/// The links of a chain from left to right, each with how it fares, over a line about the current one.
class ChainTimeline : public QWidget {
    Q_OBJECT

public:
    ChainTimeline(const Workspace& workspace, ChainSession& session, QWidget* parent = nullptr);

    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QRectF trackOf(std::size_t link) const { return tracks_.at(link); }

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void layOut();
    [[nodiscard]] std::size_t linkAt(qreal x) const;
    [[nodiscard]] QString sentenceOf(std::size_t link) const;
    [[nodiscard]] QString followedText() const;
    void paintLink(QPainter& painter, std::size_t link) const;

    const Workspace& workspace_;
    ChainSession& session_;
    std::vector<bool> isUnchanged_;
    std::vector<QRectF> tracks_;
    QString followed_;
};

} // namespace phiscope::views
