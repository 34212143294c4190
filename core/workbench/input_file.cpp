#include "core/workbench/input_file.h"

#include "core/workbench/base64.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <filesystem>

namespace phiscope::workbench {
namespace {

using Json = nlohmann::ordered_json;

constexpr int inputsVersion = 1;
constexpr std::size_t deepestList = 16;
constexpr std::array<std::string_view, 6> kindNames{"field",     "push constant", "pointee", "specialization constant",
                                                    "attribute", "texture"};
constexpr std::array<std::string_view, 3> meshNames{"quad", "sphere", "triangle"};
constexpr std::array<std::string_view, 2> restNames{"guess", "zero"};

std::string compact(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// JSON has no infinity and no NaN.
Json numbersJson(std::span<const double> numbers) {
    Json list = Json::array();
    for (const double number : numbers) {
        if (!std::isfinite(number)) {
            list.push_back(gpu::numberText(number, 1));
        } else if (number == std::floor(number) && std::abs(number) < 0x1p53 &&
                   !(number == 0 && std::signbit(number))) {
            list.push_back(static_cast<std::int64_t>(number));
        } else {
            list.push_back(number);
        }
    }
    return list;
}

Json placeJson(const gpu::InputKey& key, Json edit = Json::object()) {
    edit["kind"] = kindNames.at(static_cast<std::size_t>(key.kind));
    edit["set"] = key.slot.set;
    edit["binding"] = key.slot.binding;
    edit["offset"] = key.offset;
    return edit;
}

std::vector<Json> editsOf(const gpu::Inputs& inputs, std::span<const gpu::Guess> guesses) {
    std::vector<Json> edits;
    auto unnamed = inputs.values;
    for (const gpu::Guess& guess : guesses) {
        const gpu::InputKind kind = guess.key.kind;
        const bool isNumber =
            kind == gpu::InputKind::Field || kind == gpu::InputKind::PushConstant || kind == gpu::InputKind::Pointee;
        if (const auto edit = unnamed.extract(guess.key)) {
            edits.push_back(placeJson(guess.key, {{"name", guess.name}, {"numbers", numbersJson(edit.mapped())}}));
        } else if (isNumber && !guess.isFromBuffer) {
            edits.push_back(placeJson(guess.key, {{"name", guess.name}, {"numbers", numbersJson(guess.value)}}));
        }
    }
    for (const auto& [key, numbers] : unnamed) {
        if (key.kind != gpu::InputKind::Groups) {
            edits.push_back(placeJson(key, {{"numbers", numbersJson(numbers)}}));
        }
    }
    for (const auto& [key, picture] : inputs.textures) {
        edits.push_back(placeJson(key, {{"width", picture->width},
                                        {"height", picture->height},
                                        {"rgba", toBase64(std::as_bytes(std::span(picture->pixels)))}}));
    }
    return edits;
}

class InputsReader {
public:
    /// With no files, it refuses paths.
    InputsReader(const std::string& path, const InputFiles* files, InputRequest& request)
        : path_(path), files_(files), request_(request), base_(request.base) {}

    void read(std::string_view text) {
        Json json;
        try {
            json = Json::parse(text, nullptr, true, true);
        } catch (const Json::exception& error) {
            // The library's message ends in all that it last read, which can be a megabyte.
            std::string_view reason = error.what();
            reason = reason.substr(0, reason.find("; last read")).substr(reason.find(' ') + 1, 200);
            throw Error(fmt::format("{}: this is not JSON: {}", path_, reason));
        }
        if (!json.is_object()) {
            throw Error(path_ + R"(: a set of inputs is a JSON object, such as {"set": {"gain": 2}})");
        }
        for (const auto& [key, value] : json.items()) {
            try {
                readKey(key, value);
            } catch (const Json::exception& error) {
                const std::string_view reason = error.what();
                throw Error(fmt::format("{}: in \"{}\": {}", path_, key, reason.substr(reason.find(' ') + 1)));
            } catch (const std::runtime_error& error) {
                throw Error(fmt::format("{}: in \"{}\": {}", path_, key, error.what()));
            }
        }
    }

private:
    void readKey(const std::string& key, const Json& value) {
        if (value.is_null()) {
            return;
        }
        if (key == "format") {
            indexAmong(std::array<std::string_view, 1>{"phiscope-inputs"}, value);
        } else if (key == "version") {
            if (countIn(value) > inputsVersion) {
                throw Error(fmt::format("this phiscope reads up to version {}", inputsVersion));
            }
        } else if (key == "size") {
            base_.size = parseSize(listText(value));
            base_.sizeIsChosen = true;
        } else if (key == "groups") {
            base_.oneWorkgroup = false;
            base_.groups = value == "all" ? std::nullopt : std::optional(parseGroups(listText(value)));
        } else if (key == "time") {
            base_.time = parseTime(listText(value));
        } else if (key == "mesh") {
            base_.mesh = static_cast<gpu::scene::Mesh>(indexAmong(meshNames, value));
        } else if (key == "rest") {
            base_.zeroesRest = restNames.at(indexAmong(restNames, value)) == "zero";
        } else if (key == "variation") {
            base_.variation = {countIn(value.at("seed")), doublesIn(value.value("integers", Json::array())),
                               doublesIn(value.value("reals", Json::array()))};
        } else if (key == "vertexShader") {
            base_.vertexShader = gpu::Shader(wordsIn(value), {{}, gpu::Stage::Vertex});
        } else if (key == "edits") {
            std::ranges::for_each(value.get_ref<const Json::array_t&>(), [&](const Json& edit) { readEdit(edit); });
        } else if (key == "set") {
            forEachMember(value, [&](const std::string& name, const Json& numbers) { readValue(name, numbers, 0); });
        } else if (key == "buffers") {
            forEachMember(value, [&](const std::string& target, const Json& data) { readBuffer(target, data); });
        } else if (key == "textures") {
            forEachMember(value, [&](const std::string& target, const Json& file) {
                const std::string path = besideFile(file.get<std::string>());
                request_.textures.push_back({target, std::make_shared<gpu::Picture>(files_->readPicture(path))});
            });
        } else {
            throw Error(R"(there is no such key; uniforms go under "set", and the other keys are buffers, textures, )"
                        "groups, size, time, mesh and rest");
        }
    }

    template <typename Visit>
    static void forEachMember(const Json& object, Visit visit) {
        for (const auto& [name, value] : object.get_ref<const Json::object_t&>()) {
            visit(name, value);
        }
    }

    /// Objects, and lists of them, stand for structs and their arrays.
    void readValue(const std::string& name, const Json& value, std::size_t depth) {
        if (depth > deepestList) {
            throw Error("it nests too deeply");
        }
        if (value.is_object()) {
            forEachMember(value, [&](const std::string& member, const Json& part) {
                readValue(name + '.' + member, part, depth + 1);
            });
        } else if (value.is_array() && !value.empty() && value.front().is_object()) {
            for (std::size_t index = 0; index < value.size(); ++index) {
                readValue(fmt::format("{}[{}]", name, index), value[index], depth + 1);
            }
        } else if (value.is_string()) {
            request_.values.push_back(parseValue(name, value.get<std::string>()));
        } else {
            request_.values.push_back({name, numbersIn(value)});
        }
    }

    void readBuffer(const std::string& target, const Json& data) {
        if (data.is_object()) {
            const auto slot = parseSlot(target);
            if (!slot) {
                throw Error(fmt::format("bytes go by their slot, such as 0:1, and not by '{}'", target));
            }
            base_.buffers[*slot] = wordsIn(data.at("base64"));
        } else if (!data.is_string()) {
            request_.buffers.push_back(
                {target, Table{.origin = fmt::format("{}, {}", path_, target), .numbers = numbersIn(data)}});
        } else if (const auto text = data.get<std::string>(); text.starts_with("zeros:")) {
            request_.buffers.push_back(parseBuffer(target, text, {}));
        } else {
            const std::string path = besideFile(text);
            request_.buffers.push_back(readBufferFile(target, path, *files_));
        }
    }

    void readEdit(const Json& edit) {
        const gpu::InputKey key{static_cast<gpu::InputKind>(indexAmong(kindNames, edit.at("kind"))),
                                {countIn(edit.at("set")), countIn(edit.at("binding"))},
                                countIn(edit.at("offset"))};
        if (key.kind != gpu::InputKind::Texture) {
            std::vector<double> numbers = doublesIn(edit.at("numbers"));
            const bool isRole = key.kind == gpu::InputKind::Attribute;
            if (numbers.empty() || (isRole && !(numbers[0] >= 0 && numbers[0] < gpu::scene::roleCount))) {
                throw Error("an edit has no numbers, or no role that there is");
            }
            base_.values[key] = std::move(numbers);
            return;
        }
        gpu::Picture picture{countIn(edit.at("width")), countIn(edit.at("height"))};
        const gpu::Words pixels = wordsIn(edit.at("rgba"));
        if (pixels.empty() || pixels.size() != std::size_t{picture.width} * picture.height) {
            throw Error("a texture's bytes do not match its width and height");
        }
        picture.pixels.resize(pixels.size());
        std::memcpy(picture.pixels.data(), pixels.data(), std::span(pixels).size_bytes());
        base_.textures[key] = std::make_shared<gpu::Picture>(std::move(picture));
    }

    [[nodiscard]] std::string besideFile(const std::string& path) const {
        if (files_ == nullptr) {
            throw Error("it names a file, and these inputs must stand alone");
        }
        return (std::filesystem::path(path_).parent_path() / path.substr(path.starts_with('@') ? 1 : 0)).string();
    }

    static void addNumbers(const Json& value, std::vector<Number>& numbers, std::size_t depth) {
        if (value.is_array() && depth < deepestList) {
            std::ranges::for_each(value, [&](const Json& part) { addNumbers(part, numbers, depth + 1); });
        } else if (value.is_number() || value.is_boolean()) {
            numbers.push_back(value.is_boolean() ? Number(value.get<bool>()) : value.get<Number>());
        } else if (const auto number = value.is_string() ? parseNumber(value.get<std::string>()) : std::nullopt) {
            numbers.push_back(*number);
        } else {
            throw Error(value.is_string()
                            ? fmt::format("'{:.40}' is not a number", value.get<std::string>())
                            : fmt::format("there is a JSON {} where a number belongs", value.type_name()));
        }
    }

    static std::vector<Number> numbersIn(const Json& value) {
        std::vector<Number> numbers;
        addNumbers(value, numbers, 0);
        return numbers;
    }

    static std::vector<double> doublesIn(const Json& value) {
        const std::vector<Number> numbers = numbersIn(value);
        return {numbers.begin(), numbers.end()};
    }

    static std::string listText(const Json& value) {
        return value.is_string() ? value.get<std::string>() : fmt::to_string(fmt::join(doublesIn(value), ","));
    }

    static std::uint32_t countIn(const Json& value) {
        const std::vector<Number> numbers = numbersIn(value);
        if (numbers.size() != 1 || !fits(numbers[0], {gpu::Numeric::Uint, 32})) {
            throw Error("a whole number from 0 up belongs there");
        }
        return static_cast<std::uint32_t>(numbers[0]);
    }

    static gpu::Words wordsIn(const Json& base64) {
        const std::optional<std::string> bytes = fromBase64(base64.get_ref<const std::string&>());
        if (!bytes || bytes->empty()) {
            throw Error("its bytes are not base64");
        }
        gpu::Words words((bytes->size() + 3) / 4);
        std::memcpy(words.data(), bytes->data(), bytes->size());
        return words;
    }

    static std::size_t indexAmong(std::span<const std::string_view> names, const Json& name) {
        const auto found = std::ranges::find(names, name.get<std::string>());
        if (found == names.end()) {
            throw Error(fmt::format("'{:.40}' is none of: {}", name.get<std::string>(), fmt::join(names, ", ")));
        }
        return static_cast<std::size_t>(found - names.begin());
    }

    const std::string& path_;
    const InputFiles* files_;
    InputRequest& request_;
    gpu::Inputs& base_;
};

} // namespace

std::string writeInputs(const gpu::Inputs& inputs, std::span<const gpu::Guess> guesses) {
    Json json{{"format", "phiscope-inputs"}, {"version", inputsVersion}, {"time", inputs.time}};
    json["rest"] = inputs.zeroesRest ? "zero" : "guess";
    if (inputs.sizeIsChosen) {
        json["size"] = {inputs.size.width, inputs.size.height};
    }
    if (const auto groups = inputs.oneWorkgroup ? gpu::Extent() : inputs.groups) {
        json["groups"] = {groups->width, groups->height, groups->depth};
    }
    if (inputs.mesh) {
        json["mesh"] = meshNames.at(static_cast<std::size_t>(*inputs.mesh));
    }
    if (const gpu::Variation& variation = inputs.variation; variation.seed != 0) {
        json["variation"] = {{"seed", variation.seed},
                             {"integers", numbersJson(variation.integers)},
                             {"reals", numbersJson(variation.reals)}};
    }
    for (const auto& [slot, words] : inputs.buffers) {
        json["buffers"][fmt::format("{}:{}", slot.set, slot.binding)]["base64"] =
            toBase64(std::as_bytes(std::span(words)));
    }
    if (inputs.vertexShader) {
        json["vertexShader"] = toBase64(std::as_bytes(inputs.vertexShader->module().words()));
    }
    // A line for each key and each edit is what reads and diffs best.
    std::string text = "{\n";
    for (const auto& [key, value] : json.items()) {
        text += fmt::format(" \"{}\": {},\n", key, compact(value));
    }
    text += " \"edits\": [";
    const char* separator = "";
    for (const Json& edit : editsOf(inputs, guesses)) {
        text += fmt::format("{}\n  {}", std::exchange(separator, ","), compact(edit));
    }
    return text + "\n ]\n}\n";
}

void readInputsFile(const std::string& path, const InputFiles& files, InputRequest& request) {
    InputsReader(path, &files, request).read(files.decodeText(files.readBytes(path)));
}

gpu::Inputs readInputs(std::string_view text) {
    InputRequest request;
    InputsReader("the inputs", nullptr, request).read(text);
    if (!request.values.empty() || !request.buffers.empty()) {
        throw Error("the inputs: they go by name, where places are needed");
    }
    return std::move(request.base);
}

std::string jsonString(std::string_view text) {
    return compact(text);
}

} // namespace phiscope::workbench
