#pragma once

#include "core/gpu/plan/plan.h"

// What a run left and what it was given, for people and for other programs.

namespace phiscope::workbench {

/// Each buffer that the shader can write, with a line for each field: `data[3].mass = 0.5`.
std::string typedText(const gpu::Plan& plan, const gpu::Outcome& outcome);

/// The same as one JSON object.
std::string typedJson(const gpu::Plan& plan, const gpu::Outcome& outcome);

/// A line for each input with its value. A long array is cut short.
std::string inputsText(const gpu::Plan& plan);

/// An output, or one array of it.
struct OutputPart {
    const gpu::Output* output = nullptr;
    std::optional<gpu::Series> array;
};

/// `target` is `SET:BINDING`, or the name of a block, an array in one, or an image. An empty one takes the only output
/// there is. Throws Error.
OutputPart findOutput(const gpu::Plan& plan, std::string_view target);

enum class NumberForm : std::uint8_t { Raw, Npy, Csv };

/// By the extension: .bin or .raw, .npy, .csv.
std::optional<NumberForm> numberFormOf(const std::string& path);

/// As `readBufferFile` reads it back. An image has a row for each texel.
std::string writeNumbers(NumberForm form, const gpu::Plan& plan, const OutputPart& part, const gpu::Outcome& outcome);

} // namespace phiscope::workbench
