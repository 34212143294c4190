#include "core/passes/each_function.h"

namespace phiscope::passes {

void passNameOn(ir::Builder& builder, ir::ValueId from, ir::ValueId to) {
    const ir::Module& module = builder.module();
    const ir::NameId offered = module[from].name;
    const ir::NameId own = module[to].name;
    if (module[to].block && offered && (!own || (module.names.isTelling(offered) && !module.names.isTelling(own)))) {
        builder.rename(to, offered);
    }
}

} // namespace phiscope::passes
