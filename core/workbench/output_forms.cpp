#include "core/workbench/output_forms.h"

#include "core/gpu/verdict/results.h"
#include "core/workbench/buffer_layout.h"
#include "core/workbench/input_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace phiscope::workbench {
namespace {

using ByteSpan = std::span<const std::uint8_t>;

constexpr std::size_t mostInputsOfBlock = 32;

std::string jsonNumber(gpu::Scalar scalar, ByteSpan from) {
    const std::string text = exactText(scalar, from);
    const bool isJson = scalar.numeric != gpu::Numeric::Address && std::isfinite(gpu::readScalar(scalar, from));
    return isJson ? text : jsonString(text);
}

/// A matrix is a list of columns. `brackets` are the two that go around a list.
std::string fieldText(const gpu::Field& field, ByteSpan bytes, std::string_view brackets,
                      std::string (*numberText)(gpu::Scalar, ByteSpan)) {
    const auto listOf = [&](const std::vector<std::string>& parts) {
        return parts.size() == 1 ? parts.front()
                                 : fmt::format("{}{}{}", brackets.front(), fmt::join(parts, ", "), brackets.back());
    };
    std::vector<std::string> columns;
    for (std::uint32_t column = 0; column < field.columns; ++column) {
        std::vector<std::string> numbers;
        for (std::uint32_t row = 0; row < field.rows; ++row) {
            numbers.push_back(numberText(field.scalar, bytes.subspan(field.offsetOf(column * field.rows + row))));
        }
        columns.push_back(listOf(numbers));
    }
    return listOf(columns);
}

/// An element of one nameless field is that field's value, and any other an object.
std::string elementJson(const gpu::Series& series, ByteSpan element) {
    if (series.element.size() == 1 && (series.element.front().path.empty() || !series.isArray)) {
        return fieldText(series.element.front(), element, "[]", jsonNumber);
    }
    std::vector<std::string> members;
    for (const gpu::Field& field : series.element) {
        members.push_back(fmt::format("{}: {}", jsonString(field.path), fieldText(field, element, "[]", jsonNumber)));
    }
    return fmt::format("{{{}}}", fmt::join(members, ", "));
}

std::string seriesJson(const gpu::Series& series, ByteSpan bytes) {
    if (!series.isArray) {
        return fmt::format("{}: {}", jsonString(series.element.front().path),
                           elementJson(series, bytes.subspan(series.offset)));
    }
    std::string text = jsonString(series.path) + ": [";
    for (std::size_t index = 0; index < series.count; ++index) {
        text += index > 0 ? ", " : "";
        text += elementJson(series, bytes.subspan(series.offset + index * series.stride));
    }
    return text + ']';
}

std::string titleOf(const gpu::Output& output) {
    return output.slot ? fmt::format("{} at {}:{}", output.name, output.slot->set, output.slot->binding) : output.name;
}

std::string guessText(const gpu::Guess& guess) {
    if (guess.key.kind == gpu::InputKind::Texture || guess.key.kind == gpu::InputKind::Attribute) {
        return guess.edited && guess.key.kind == gpu::InputKind::Texture ? "from a file" : guess.meaning;
    }
    std::vector<std::string> numbers;
    const std::size_t columns = guess.value.size() / guess.rows;
    for (std::size_t at = 0; at < guess.value.size(); ++at) {
        std::array<std::uint8_t, sizeof(double)> bytes{};
        gpu::writeScalar(guess.scalar, guess.value[guess.isTransposed ? at % columns * guess.rows + at / columns : at],
                         bytes);
        numbers.push_back(exactText(guess.scalar, bytes));
    }
    return fmt::to_string(fmt::join(numbers, ", "));
}

/// An image's texels, as an array of vectors.
gpu::Series texelsOf(const gpu::Image& image, std::size_t bytes) {
    const gpu::Format format = image.format;
    const auto size = static_cast<std::uint32_t>(format.size());
    return {"texel", 0, size, static_cast<std::uint32_t>(bytes / size), {gpu::texelField(format)}, true};
}

std::string csvOf(const gpu::Contents& contents, std::size_t columns, ByteSpan bytes) {
    std::string text;
    if (contents.series().size() == 1 && contents.series().front().isArray) {
        text = fmt::format("{}\n", fmt::join(columnNames(contents.series().front()), ","));
    }
    std::size_t written = 0;
    contents.forEachNumber([&](gpu::Scalar scalar, std::size_t offset) {
        text += exactText(scalar, bytes.subspan(offset));
        text += ++written % columns == 0 ? '\n' : ',';
    });
    return text;
}

/// Numbers of one type keep it. A mixture becomes doubles, which hold anything of 32 bits exactly.
std::string npyOf(const gpu::Contents& contents, std::size_t columns, ByteSpan bytes) {
    constexpr gpu::Scalar wide{gpu::Numeric::Float, 64};
    std::optional<gpu::Scalar> common;
    std::size_t count = 0;
    contents.forEachNumber([&](gpu::Scalar scalar, std::size_t) {
        const bool isFixedPoint = scalar.isReal() && scalar.numeric != gpu::Numeric::Float;
        const gpu::Scalar own = isFixedPoint ? gpu::Scalar() : scalar;
        common = common.value_or(own) == own ? own : wide;
        ++count;
    });
    const gpu::Scalar type = common.value_or(wide);
    std::string file = npyHeader(type, count / columns, columns);
    contents.forEachNumber([&](gpu::Scalar scalar, std::size_t offset) {
        std::array<std::uint8_t, sizeof(double)> number{};
        if (scalar == type) {
            std::ranges::copy(bytes.subspan(offset, type.size()), number.begin());
        } else {
            gpu::writeScalar(type, gpu::readScalar(scalar, bytes.subspan(offset)), number);
        }
        file.append(reinterpret_cast<const char*>(number.data()), type.size());
    });
    return file;
}

} // namespace

std::string typedText(const gpu::Plan& plan, const gpu::Outcome& outcome) {
    std::string text;
    for (const gpu::Output& output : plan.outputs) {
        if (output.isImage) {
            const gpu::Extent size = plan.job.images[output.index].extent;
            text += fmt::format("{}: an image of {}x{}\n", titleOf(output), size.width, size.height);
            continue;
        }
        text += titleOf(output) + ":\n";
        const gpu::Contents contents = gpu::contentsOf(plan, output);
        for (std::size_t index = 0; index < contents.fieldCount(); ++index) {
            const gpu::Field field = contents.fieldAt(index);
            text += fmt::format("  {} = {}\n", field.path.empty() ? output.name : field.path,
                                fieldText(field, gpu::bytesOf(output, outcome), "()", exactText));
        }
    }
    return text;
}

std::string typedJson(const gpu::Plan& plan, const gpu::Outcome& outcome) {
    std::vector<std::string> buffers;
    for (const gpu::Output& output : plan.outputs) {
        if (output.isImage) {
            continue;
        }
        std::vector<std::string> values;
        const gpu::Contents contents = gpu::contentsOf(plan, output);
        for (const gpu::Series& series : contents.series()) {
            values.push_back(seriesJson(series, gpu::bytesOf(output, outcome)));
        }
        const std::string slot =
            output.slot ? fmt::format(R"("set": {}, "binding": {}, )", output.slot->set, output.slot->binding) : "";
        buffers.push_back(fmt::format(R"({{"name": {}, {}"values": {{{}}}}})", jsonString(output.name), slot,
                                      fmt::join(values, ", ")));
    }
    const gpu::Extent groups = plan.job.groups;
    return fmt::format(R"({{"device": {}, "groups": [{}, {}, {}], "buffers": [{}]}})"
                       "\n",
                       jsonString(outcome.device), groups.width, groups.height, groups.depth, fmt::join(buffers, ", "));
}

std::string inputsText(const gpu::Plan& plan) {
    std::string text;
    std::map<std::string_view, std::size_t> listed;
    for (const gpu::Guess& guess : plan.guesses) {
        const std::size_t earlier = listed[guess.group]++;
        if (earlier < mostInputsOfBlock) {
            text += fmt::format("  {}: {} {} = {}\n", guess.group, guess.type, guess.name, guessText(guess));
        } else if (earlier == mostInputsOfBlock) {
            text += fmt::format("  {}: ...\n", guess.group);
        }
    }
    return text;
}

OutputPart findOutput(const gpu::Plan& plan, std::string_view target) {
    const std::optional<gpu::Slot> slot = parseSlot(target);
    std::vector<OutputPart> found;
    std::vector<std::string> known;
    for (const gpu::Output& output : plan.outputs) {
        known.push_back(titleOf(output));
        if (target.empty() || target == output.name || (slot && slot == output.slot)) {
            found.push_back({&output});
            continue;
        }
        const gpu::Contents contents = output.isImage ? gpu::Contents() : gpu::contentsOf(plan, output);
        for (const gpu::Series& series : contents.series()) {
            if (series.isArray && (target == series.path || target == output.name + '.' + series.path)) {
                found.push_back({&output, series});
            }
        }
    }
    if (found.size() == 1) {
        return found.front();
    }
    if (known.empty()) {
        throw Error("the shader writes no buffer and no image");
    }
    if (target.empty()) {
        throw Error(fmt::format("the shader can write {}; choose with --save NAME=FILE", fmt::join(known, ", ")));
    }
    throw Error(fmt::format("{} output answers to {}; the shader can write {}", found.empty() ? "no" : "more than one",
                            target, fmt::join(known, ", ")));
}

std::optional<NumberForm> numberFormOf(const std::string& path) {
    const std::string extension = extensionOf(path);
    if (extension == ".npy") {
        return NumberForm::Npy;
    }
    if (extension == ".csv") {
        return NumberForm::Csv;
    }
    return extension == ".bin" || extension == ".raw" ? std::optional(NumberForm::Raw) : std::nullopt;
}

std::string writeNumbers(NumberForm form, const gpu::Plan& plan, const OutputPart& part, const gpu::Outcome& outcome) {
    const gpu::Output& output = *part.output;
    ByteSpan bytes = gpu::bytesOf(output, outcome);
    if (form == NumberForm::Raw) {
        if (part.array) {
            bytes = bytes.subspan(part.array->offset);
            bytes = bytes.first(std::min(bytes.size(), std::size_t{part.array->count} * part.array->stride));
        }
        return {bytes.begin(), bytes.end()};
    }
    gpu::Contents contents;
    if (output.isImage) {
        contents = gpu::Contents(texelsOf(plan.job.images[output.index], bytes.size()));
    } else {
        contents = part.array ? gpu::Contents(*part.array) : gpu::contentsOf(plan, output);
    }
    const bool isOneArray = contents.series().size() == 1 && contents.series().front().isArray;
    const std::size_t columns = isOneArray ? gpu::numbersPerElement(contents.series().front()) : 1;
    return form == NumberForm::Csv ? csvOf(contents, columns, bytes) : npyOf(contents, columns, bytes);
}

} // namespace phiscope::workbench
