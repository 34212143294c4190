#pragma once

#include "views/common/workspace.h"

namespace phiscope::views {

/// A ref that is kept across signals. It lapses with the module or the translation that it points into.
class HeldRef {
public:
    void set(const Workspace& workspace, const text::Ref& ref) {
        ref_ = ref;
        owner_ = ownerIn(workspace);
    }

    text::Ref in(const Workspace& workspace) const {
        return !owner_.expired() && owner_.lock() == ownerIn(workspace) ? ref_ : text::Ref();
    }

private:
    std::shared_ptr<const void> ownerIn(const Workspace& workspace) const {
        if (std::holds_alternative<spirv::InstructionId>(ref_)) {
            return workspace.module();
        }
        return workspace.translated();
    }

    text::Ref ref_;
    std::weak_ptr<const void> owner_;
};

} // namespace phiscope::views
