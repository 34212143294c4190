#include "views/results/device_run.h"

namespace phiscope::views {

void DeviceRun::chooseOutput(const std::string& name) {
    const auto named = std::ranges::find(plan.outputs, name, &gpu::Output::name);
    output = named != plan.outputs.end() ? named - plan.outputs.begin()
             : differences.empty()       ? 0
                                         : differences.front().output;
    if (plan.outputs.empty() || !plan.outputs[output].isImage) {
        return;
    }
    const gpu::Output& shown = plan.outputs[output];
    originalPicture = gpu::pictureOf(plan, shown, original);
    if (translated) {
        const bool equal = gpu::bytesOf(shown, original) == gpu::bytesOf(shown, *translated);
        translatedPicture = equal ? originalPicture : gpu::pictureOf(plan, shown, *translated);
    }
    if (translated && !differences.empty()) {
        differencePicture = gpu::differencePicture(plan, shown, original, *translated);
    }
}

} // namespace phiscope::views
