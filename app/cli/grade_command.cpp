#include "app/cli/batch.h"
#include "app/cli/input.h"
#include "app/cli/output.h"
#include "core/passes/catalogue.h"
#include "core/workbench/pass_check.h"

#include <fmt/format.h>

#include <atomic>

namespace phiscope::cli {
namespace {

class GradeCommand : public Command {
public:
    std::vector<Option> options() override {
        std::vector<Option> all = {
            {"PASS", "", "The pass to check, of a --plugin or built in. It runs behind --passes", &pass_, true},
            {"--json", "", "Print a JSON object for each file", &json_}};
        std::ranges::move(batch_.options(), std::back_inserter(all));
        return all;
    }

    Status run(const Settings& settings) override {
        try {
            const passes::Catalogue catalogue(settings.ownPasses);
            catalogue.find(pass_);
        } catch (const Error& error) {
            throw UsageError(error.what());
        }
        // No pass of a plug-in joins these unasked.
        Settings before = settings;
        before.arePassesGiven = true;
        std::erase(before.passes, pass_);
        const Status status = batch_.run([&](const std::string& path) { return reportOn(path, before); },
                                         Jobs::Order::AsGiven, Status::CouldNotTell);
        if (!json_ && checked_ > 0) {
            printMessages(fmt::format("{} passed on {} of {}\n", pass_, passed_.load(), checked_.load()));
        }
        return status;
    }

private:
    using Outcome = workbench::PassReport::Outcome;

    FileReport reportOn(const std::string& path, const Settings& before) {
        Input input = readInput(path, before);
        workbench::PassReport report;
        if (!input.failed()) {
            input.attempt([&](const Translation& translation) {
                report = workbench::checkPass(translation, pass_, workbench::readPassGoals(input.file.text));
            });
        }
        ++checked_;
        Status status = report.outcome() == Outcome::Failed ? Status::Found : Status::CouldNotTell;
        if (report.outcome() == Outcome::Passed) {
            ++passed_;
            status = Status::Done;
        }
        return {json_ ? report.json(path) : report.text(path), input.messages(), status};
    }

    std::string pass_;
    Batch batch_;
    bool json_ = false;
    std::atomic<std::size_t> checked_ = 0;
    std::atomic<std::size_t> passed_ = 0;
};

} // namespace

std::unique_ptr<Command> gradeCommand() {
    return std::make_unique<GradeCommand>();
}

} // namespace phiscope::cli
