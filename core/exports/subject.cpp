#include "core/exports/subject.h"

#include "core/graph/requests.h"
#include "core/spirv/main_function.h"

namespace phiscope::exports {

Subject::Subject(std::string fileName, Translation atStep, std::vector<Diagnostic> shown,
                 std::span<const report::Note> all)
    : name(std::move(fileName)), translation(std::move(atStep)),
      finishedIr(translation.irAt(translation.history.lastStep())), lifetimes(translation.history, finishedIr),
      links(translation), listing(*translation.spirv), messages(std::move(shown)),
      notes(report::placeNotes(translation, all)),
      finished_(std::make_shared<graph::Finished>(graph::Finished{translation.history, finishedIr, links})) {}

spirv::FunctionId Subject::mainFunction() const {
    return spirv::mainFunctionOf(*translation.spirv);
}

graph::Request Subject::requestFor(spirv::FunctionId function, const graph::Choice& choice) const {
    if (!function || (*translation.spirv)[function].blockCount == 0) {
        throw Error("there is no function with a body, so there is no graph");
    }
    return graph::requestFor({translation.spirv, &translation, finished_, notes}, function, choice);
}

} // namespace phiscope::exports
