#include "app/cli/batch.h"
#include "app/cli/input.h"
#include "core/explain/statistics.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace phiscope::cli {
namespace {

std::string textLine(const std::string& path, const report::Statistics& counts) {
    std::string line = fmt::format("{}: {} instructions, {} steps, {} decisions, {} phis", path, counts.instructions,
                                   counts.steps, counts.decisions, counts.phis);
    const char* separator = "; carried:";
    for (const auto& [opcode, count] : counts.carried) {
        line += fmt::format("{} {} {}", std::exchange(separator, ","), count, opcode);
    }
    return line + '\n';
}

std::string jsonLine(const std::string& path, const report::Statistics& counts) {
    const nlohmann::json line{{"file", path},          {"instructions", counts.instructions},
                              {"steps", counts.steps}, {"decisions", counts.decisions},
                              {"phis", counts.phis},   {"carried", counts.carried}};
    return line.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

class StatsCommand : public Command {
public:
    std::vector<Option> options() override {
        std::vector<Option> options = batch_.options();
        options.push_back({"--json", "", "Print each line as a JSON object", &json_});
        return options;
    }

    Status run(const Settings& settings) override {
        return batch_.run([&](const std::string& path) {
            Input input = readInput(path, settings, History::Keep);
            std::string line;
            input.attempt([&](const Translation& translation) {
                line = (json_ ? jsonLine : textLine)(path, report::statisticsOf(translation));
            });
            return FileReport{line, input.messages(), input.status()};
        });
    }

private:
    Batch batch_;
    bool json_ = false;
};

} // namespace

std::unique_ptr<Command> statsCommand() {
    return std::make_unique<StatsCommand>();
}

} // namespace phiscope::cli
