#pragma once

#include "views/lines/line_model.h"

namespace phiscope::cf {
struct Fault;
}

namespace phiscope::views {

/// Every message about the module. A fault of its control flow is explained, and comes with its smallest repair.
class MessagesModel : public LineModel {
    Q_OBJECT

public:
    explicit MessagesModel(Workspace& workspace);

    /// Brings a message into sight, by its index among the workspace's diagnostics.
    void showMessage(std::size_t number);

    /// Lists these behind the messages. They lapse with the module.
    void setFindings(std::vector<std::vector<Line>> findings);

    Line lineAt(int index) const override { return entries_[index].line; }
    int find(const text::Ref& ref) const override;
    QString placeholder() const override;
    int lineOfStep() const override { return none; }
    int lineOfFunction() const override { return none; }
    void select(int index) override;
    void activate(int index) override;

signals:
    /// By its index among the workspace's diagnostics.
    void messageChosen(std::size_t number);
    /// By its index among those of `setFindings`.
    void findingChosen(std::size_t number);
    /// The whole module with one repair made.
    void repairChosen(const QByteArray& assembly);

protected:
    int rebuild() override;

private:
    struct Entry {
        Line line;
        std::size_t message = 0;
        bool isFinding = false;
    };

    const cf::Fault* faultOf(std::size_t message) const;
    void addRepair(const cf::Fault& fault, std::size_t message);

    std::vector<Entry> entries_;
    std::vector<std::vector<Line>> findings_;
};

} // namespace phiscope::views
