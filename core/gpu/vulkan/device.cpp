#include "core/gpu/vulkan/device.h"

#include "core/gpu/vulkan/execution.h"
#include "core/spirv/program_kind.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <list>
#include <utility>

namespace phiscope::gpu {
namespace {

// Enough for original, translated, and the instrumented forms of both.
constexpr std::size_t pipelinesKept = 8;

struct Family {
    const char* name;
    const char* description;
};

constexpr Family amdFamilies[] = {
    {"navi21", "AMD RDNA 2 (Radeon RX 6800)"},  {"gfx1100", "AMD RDNA 3 (Radeon RX 7900)"},
    {"navi10", "AMD RDNA (Radeon RX 5700)"},    {"vega10", "AMD GCN 5 (Radeon RX Vega)"},
    {"polaris10", "AMD GCN 4 (Radeon RX 480)"},
};

template <class Start>
auto startVulkan(Start start) {
    try {
        return start();
    } catch (const CannotRun&) {
        throw;
    } catch (const vk::LayerNotPresentError&) {
        throw CannotRun("the Vulkan validation layer is not installed");
    } catch (const std::runtime_error& error) {
        throw CannotRun(
            fmt::format("Vulkan is not available ({}). Install your GPU's Vulkan driver, or Mesa's lavapipe: "
                        "mesa-vulkan-drivers on Debian, Ubuntu and Fedora, vulkan-swrast on Arch",
                        error.what()));
    }
}

template <class Call>
auto askDriver(Call call) {
    try {
        return call();
    } catch (const vk::DeviceLostError&) {
        throw RunFault("the device was lost", false);
    } catch (const vk::SystemError& error) {
        throw CannotRun(fmt::format("the driver refused it ({})", error.what()));
    }
}

std::string statisticText(const vk::PipelineExecutableStatisticKHR& statistic) {
    using enum vk::PipelineExecutableStatisticFormatKHR;
    switch (statistic.format) {
    case eBool32: return statistic.value.b32 != 0 ? "yes" : "no";
    case eInt64: return fmt::to_string(statistic.value.i64);
    case eUint64: return fmt::to_string(statistic.value.u64);
    case eFloat64: break;
    }
    return fmt::format("{:g}", statistic.value.f64);
}

std::vector<Listing> readListings(const vk::raii::Device& device, const vk::PipelineExecutableInfoKHR& executable) {
    // The first call gives the sizes. Vulkan-Hpp has no form of the second, which fills our storage.
    auto forms = device.getPipelineExecutableInternalRepresentationsKHR(executable);
    std::vector<Listing> listings(forms.size());
    for (std::size_t index = 0; index < forms.size(); ++index) {
        listings[index] = {forms[index].name.data(), std::string(forms[index].dataSize, '\0')};
        forms[index].pData = listings[index].text.data();
    }
    auto count = static_cast<std::uint32_t>(forms.size());
    device.getDispatcher()->vkGetPipelineExecutableInternalRepresentationsKHR(
        *device, &static_cast<const VkPipelineExecutableInfoKHR&>(executable), &count,
        reinterpret_cast<VkPipelineExecutableInternalRepresentationKHR*>(forms.data()));
    for (std::size_t index = 0; index < forms.size(); ++index) {
        std::string& text = listings[index].text;
        text.resize(forms[index].isText != 0 ? std::strlen(text.c_str()) : 0);
    }
    std::erase_if(listings, [](const Listing& listing) { return listing.text.empty(); });
    return listings;
}

std::vector<Executable> readExecutables(const vk::raii::Device& device, vk::Pipeline pipeline) {
    std::vector<Executable> executables;
    for (const auto& properties : device.getPipelineExecutablePropertiesKHR(vk::PipelineInfoKHR(pipeline))) {
        const vk::PipelineExecutableInfoKHR info(pipeline, static_cast<std::uint32_t>(executables.size()));
        const Stage stage = properties.stages & vk::ShaderStageFlagBits::eFragment  ? Stage::Fragment
                            : properties.stages & vk::ShaderStageFlagBits::eCompute ? Stage::Compute
                                                                                    : Stage::Vertex;
        executables.push_back({properties.name.data(), stage, {}, readListings(device, info)});
        for (const auto& statistic : device.getPipelineExecutableStatisticsKHR(info)) {
            executables.back().statistics.push_back(
                {statistic.name.data(), statistic.description.data(), statisticText(statistic)});
        }
    }
    return executables;
}

} // namespace

std::vector<DeviceInfo> listDevices() {
    return startVulkan([] { return vulkan::describeDevices(vulkan::Instance({})); });
}

std::vector<CompileTarget> listCompileTargets() {
    std::vector<CompileTarget> targets;
    for (const DeviceInfo& device : listDevices()) {
        if (device.reportsMachineCode) {
            targets.push_back({device.name, device.driver, false});
        }
    }
    for (const Family& family : amdFamilies) {
        const vulkan::Instance instance({family.name, true, false});
        if (std::ranges::any_of(instance.devices, vulkan::isStandIn)) {
            targets.push_back({family.name, family.description, true});
        }
    }
    if (targets.empty()) {
        throw CannotRun("no driver here reports machine code. Mesa's RADV compiles for AMD chips with no card, in the "
                        "versions that have RADV_FORCE_FAMILY, such as Debian 12's mesa-vulkan-drivers; "
                        "recent Mesa has dropped that switch");
    }
    return targets;
}

struct Device::State {
    explicit State(const DeviceOptions& options)
        : context(options), guards(options.alwaysGuards || !context.info.isCpu ? Guards::All : Guards::Descriptors) {}

    /// A textbook's loop often never ends on some inputs, so such a program has a budget on any device.
    static bool isNoShader(const Job& job) {
        return !job.draw && job.programs.size() == 1 && job.workgroup.count() == 1 && job.groups.count() == 1 &&
               spirv::programKindOf(spirv::Module(job.programs.front().words)) != spirv::ProgramKind::Shader;
    }

    Outcome execute(const Job& job, Guards wanted) {
        vulkan::requireRoomFor(context.features.limits(), job);
        return vulkan::execute(context, pipelineFor(job, wanted), job);
    }

    Outcome executeOnBudget(Job job) {
        // Some releases of lavapipe leave every loop after 65,535 trips, and say nothing. The budget must end first.
        constexpr std::uint32_t mostTripsOnCpu = 30'000;
        const std::uint32_t trips =
            addTripBudget(job, context.info.isCpu && isNoShader(job) ? mostTripsOnCpu : UINT32_MAX);
        Outcome outcome = execute(job, Guards::All);
        if (ranOutOfTrips(outcome) && isNoShader(job)) {
            throw RunFault(fmt::format("stopped at the limit of {} trips: does a loop never end?", trips), true);
        }
        if (ranOutOfTrips(outcome)) {
            throw RunFault(
                fmt::format("its loops did not end within the {} trips that an invocation may make on this "
                            "device; a smaller run has more, and a CPU device such as lavapipe has no budget",
                            trips),
                true);
        }
        outcome.buffers.pop_back();
        return outcome;
    }

    const vulkan::Pipeline& pipelineFor(const Job& job, Guards wanted) {
        std::string key = vulkan::Pipeline::key(job);
        const auto found = std::ranges::find(recent, key, &Entry::first);
        if (found != recent.end()) {
            recent.splice(recent.begin(), recent, found);
        } else {
            recent.emplace_front(std::move(key), vulkan::Pipeline(context, job, wanted));
            if (recent.size() > pipelinesKept) {
                recent.pop_back();
            }
        }
        return recent.front().second;
    }

    using Entry = std::pair<std::string, vulkan::Pipeline>;
    vulkan::Context context;
    Guards guards;
    std::list<Entry> recent;
};

Device::Device(const DeviceOptions& options) : state_(startVulkan([&] { return std::make_unique<State>(options); })) {}

Device::~Device() = default;

Outcome Device::run(const Job& job) {
    return askDriver([&] {
        const bool hasBudget = state_->guards == Guards::All || State::isNoShader(job);
        return hasBudget ? state_->executeOnBudget(job) : state_->execute(job, state_->guards);
    });
}

std::vector<Executable> Device::compile(const Job& job) {
    const vulkan::Context& context = state_->context;
    if (!context.info.reportsMachineCode) {
        throw CannotRun(fmt::format("{} does not report machine code", context.info.name));
    }
    return askDriver([&] {
        const vulkan::Pipeline pipeline(context, job, std::nullopt,
                                        vk::PipelineCreateFlagBits::eCaptureStatisticsKHR |
                                            vk::PipelineCreateFlagBits::eCaptureInternalRepresentationsKHR);
        return readExecutables(context.device, *pipeline.handle);
    });
}

std::vector<std::string> Device::takeValidationMessages() {
    return std::exchange(state_->context.instance.validationMessages, {});
}

} // namespace phiscope::gpu
