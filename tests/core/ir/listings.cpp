#include "tests/core/ir/listings.h"

#include "core/emit/emit.h"
#include "core/ir/printer.h"
#include "core/spirv/listing.h"
#include "core/spirv/validate.h"

namespace phiscope::test {

ModulePointer compiledWithSubgroups(const std::string& source, const std::string& stage) {
    std::string extensions;
    for (const char* family :
         {"basic", "vote", "ballot", "arithmetic", "shuffle", "shuffle_relative", "clustered", "quad"}) {
        extensions += std::string("#extension GL_KHR_shader_subgroup_") + family + " : require\n";
    }
    return compiled(extensions + source, stage);
}

spirv::Module emittedValid(const ir::Module& module) {
    spirv::Module emitted(emitter::toSpirv(module).words);
    if (const auto fault = spirv::validate(emitted)) {
        throw Error(fault->message + "\n" + listingOf(emitted).toStdString());
    }
    return emitted;
}

QString listingOf(const spirv::Module& module) {
    const spirv::Listing listing(module);
    QString text;
    for (spirv::InstructionId id(0); id.index < module.instructions().size(); ++id.index) {
        text += QString::fromStdString(listing.line(id).text()) + "\n";
    }
    return text;
}

QString textOf(const ir::Module& module) {
    return QString::fromStdString(ir::toText(module));
}

} // namespace phiscope::test
