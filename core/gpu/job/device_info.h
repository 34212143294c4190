#pragma once

#include "core/gpu/job/job.h"

// What devices and their compilers report. It is plain data, so it can cross to another process.

namespace phiscope::gpu {

struct DeviceInfo {
    std::string name;
    std::string driver;
    bool reportsMachineCode = false;
};

/// Something that machine code can be made for: a device, or an AMD chip that RADV compiles for with no card.
struct CompileTarget {
    std::string name;
    std::string description;
    bool offline = false;
};

struct Statistic {
    std::string name;
    std::string description;
    std::string value;
};

/// A form of the shader inside the driver, such as NIR or the final assembly.
struct Listing {
    std::string name;
    std::string text;
};

/// A part of a compiled pipeline.
struct Executable {
    std::string name;
    Stage stage{};
    std::vector<Statistic> statistics;
    std::vector<Listing> listings;
};

struct DeviceOptions {
    /// A part of the device's name. Empty picks the best.
    std::string name;
    /// Makes `name` an AMD chip for RADV to stand in for. Such a device compiles and cannot run.
    bool offline = false;
    /// Loads the Khronos validation layer; see `takeValidationMessages`.
    bool validationLayer = false;

    bool operator==(const DeviceOptions&) const = default;
};

} // namespace phiscope::gpu
