#pragma once

#include "app/files/project.h"
#include "core/spirv/assemble.h"
#include "tests/support/shaders.h"

namespace phiscope::test {

/// What would break out of a page, a label, a string or a comment if it were not kept as text.
constexpr std::string_view awkwardText = "</script><b onclick=\"x\">&amp;\\N {{data}} %1\n<!-- ]]> '";

/// A shader with a phi, whose variable, file and two notes are all named by that text.
inline app::Project awkwardProject() {
    std::string assembly =
        assemblyWith("OpStore %local %x\nOpSelectionMerge %join None\nOpBranchConditional %p %then %join\n"
                     "%then = OpLabel\nOpStore %local %y\nOpBranch %join\n"
                     "%join = OpLabel\n%got = OpLoad %uint %local\nOpStore %out %got\nOpReturn\n");
    const std::string quoted = QString::fromUtf8(awkwardText).replace('\\', "\\\\").replace('"', "\\\"").toStdString();
    assembly.insert(assembly.find("OpDecorate"), "OpName %local \"" + quoted + "\"\n");
    app::Project project{.name = std::string(awkwardText),
                         .module = std::make_shared<spirv::Module>(spirv::assemble(assembly)),
                         .passes = Options().passes};
    const Translation translation = translate(project.module, {.keepHistory = true});
    const report::Anchors anchors(translation);
    for (const report::Target& target : {report::Target{project.module->blocks().back().first},
                                         report::Target{.step = translation.history.lastStep()}}) {
        project.notes.push_back({anchors.of(target), "label", std::string(awkwardText)});
    }
    return project;
}

} // namespace phiscope::test
