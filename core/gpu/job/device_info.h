#pragma once

#include "core/gpu/job/job.h"

// What devices and their compilers report. It is plain data, so it can cross to another process.

namespace phiscope::gpu {

struct DeviceInfo {
    /// No two devices share one: the second of a kind ends in ` #2`.
    std::string name;
    std::string driver;
    bool reportsMachineCode = false;
    bool isCpu = false;
};

/// Something that machine code can be made for: a device, or an AMD chip that RADV compiles for with no card.
struct CompileTarget {
    std::string name;
    std::string description;
    bool offline = false;
    /// Compile as for a pipeline with robust access, which checks every access.
    bool robust = false;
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
    /// The device's name, or else a part of it. Empty picks the best.
    std::string name;
    /// Makes `name` an AMD chip for RADV to stand in for. Such a device compiles and cannot run.
    bool offline = false;
    /// Loads the Khronos validation layer; see `takeValidationMessages`.
    bool validationLayer = false;
    /// Gives a CPU the guards that every other device has: see `Guards::All`.
    bool alwaysGuards = false;
    /// Leaves robust access off, as most programs do, so that the machine code is what they get. It must not run then.
    bool onlyCompiles = false;

    bool operator==(const DeviceOptions&) const = default;
};

} // namespace phiscope::gpu
