#pragma once

#include "views/common/held_ref.h"
#include "views/lines/line_model.h"

namespace phiscope::views {

/// Where one id or value is defined and used. It keeps its subject while the user goes through the list.
class UsesModel : public LineModel {
    Q_OBJECT

public:
    explicit UsesModel(Workspace& workspace);

    void setSubject(const text::Ref& subject);

    Line lineAt(int index) const override;
    QString placeholder() const override;
    int gutterWidth() const override { return gutterWidth_; }

protected:
    int rebuild() override;
    text::Ref refAt(int index) const override { return entries_[index].ref; }

private:
    struct Entry {
        text::Ref ref;
        /// For an entry with no ref.
        std::string heading;
    };

    void addUses(std::string_view where, const std::vector<text::Ref>& uses);
    std::vector<text::Ref> usesInIr(const report::Relatives& forms) const;

    HeldRef subject_;
    std::vector<Entry> entries_;
    int gutterWidth_ = 0;
};

} // namespace phiscope::views
