#pragma once

#include "views/lines/line_model.h"

#include <optional>

namespace phiscope::views {

/// Each note as a line for what it is on, and then its text.
class NotesModel : public LineModel {
    Q_OBJECT

public:
    explicit NotesModel(Workspace& workspace);

    /// Marks the note that is being edited, and brings it into sight.
    void setOpen(std::optional<std::size_t> number);

    Line lineAt(int index) const override;
    int find(const text::Ref& /*ref*/) const override { return none; }
    QString placeholder() const override;
    bool selectsAnyLine() const override { return true; }
    void select(int index) override;
    void activate(int index) override { select(index); }

signals:
    void chosen(std::size_t number);

protected:
    int rebuild() override;

private:
    struct Entry {
        std::size_t number = 0;
        Line line;
    };

    std::vector<Entry> entries_;
    std::optional<std::size_t> open_;
};

} // namespace phiscope::views
