#include "app/files/project.h"

#include "app/files/png.h"
#include "core/passes/passes.h"
#include "core/spirv/validate.h"

#include <QtEndian>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace phiscope::app {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array anchorKinds = {"instruction", "tree node", "branch", "value", "IR node", "step"};
constexpr std::array inputKinds = {"field",     "push constant", "pointee", "specialization constant",
                                   "attribute", "texture"};
constexpr std::array meshes = {"quad", "sphere", "triangle"};
constexpr std::array modes = {"input", "blocks", "values", "variable"};

template <typename Enum>
Json nameAmong(std::span<const char* const> names, std::optional<Enum> value) {
    return value ? Json(names[static_cast<std::size_t>(*value)]) : Json();
}

template <typename Enum>
Enum valueAmong(std::span<const char* const> names, const Json& name) {
    const auto found = std::ranges::find(names, name.get<std::string>());
    if (found == names.end()) {
        throw Error(fmt::format("{} is none of: {}", name.dump(), fmt::join(names, ", ")));
    }
    return static_cast<Enum>(found - names.begin());
}

/// Things of the module are counted from 1, as in the listing of a binary.
template <typename Tag>
Json numberOf(Handle<Tag> id) {
    return id ? Json(id.index + 1) : Json();
}

template <typename Id>
Id idOf(const Json& number) {
    return number.is_null() ? Id() : Id(number.get<std::uint32_t>() - 1);
}

QByteArray bytesOf(const Json& base64) {
    const auto decoded = QByteArray::fromBase64Encoding(QByteArray::fromStdString(base64.get<std::string>()),
                                                        QByteArray::AbortOnBase64DecodingErrors);
    if (!decoded) {
        throw Error("some of its bytes are not base64");
    }
    return *decoded;
}

Json write(std::span<const spirv::Word> words) {
    QByteArray bytes(static_cast<qsizetype>(words.size_bytes()), Qt::Uninitialized);
    qToLittleEndian<spirv::Word>(words.data(), std::ssize(words), bytes.data());
    return bytes.toBase64().toStdString();
}

std::vector<spirv::Word> readWords(const Json& base64) {
    const QByteArray bytes = bytesOf(base64);
    std::vector<spirv::Word> words(static_cast<std::size_t>(bytes.size()) / sizeof(spirv::Word));
    qFromLittleEndian<spirv::Word>(bytes.data(), std::ssize(words), words.data());
    return words;
}

Json write(const report::Anchor& anchor) {
    return {{"kind", nameAmong(anchorKinds, std::optional(anchor.kind))},
            {"what", anchor.what},
            {"phase", anchor.phase},
            {"instruction", numberOf(anchor.instruction)},
            {"place", numberOf(anchor.place)},
            {"repeat", anchor.repeat}};
}

report::Anchor readAnchor(const Json& json) {
    return {valueAmong<report::Anchor::Kind>(anchorKinds, json.at("kind")),
            json.at("what"),
            json.at("phase"),
            idOf<spirv::InstructionId>(json.at("instruction")),
            idOf<spirv::InstructionId>(json.at("place")),
            json.at("repeat")};
}

Json write(const gpu::InputKey& key) {
    return {{"kind", nameAmong(inputKinds, std::optional(key.kind))},
            {"set", key.slot.set},
            {"binding", key.slot.binding},
            {"offset", key.offset}};
}

gpu::InputKey readKey(const Json& json) {
    return {valueAmong<gpu::InputKind>(inputKinds, json.at("kind")),
            {json.at("set"), json.at("binding")},
            json.at("offset")};
}

Json write(const gpu::Inputs& inputs) {
    Json edits = Json::array();
    for (const auto& [key, numbers] : inputs.values) {
        edits.emplace_back(write(key))["numbers"] = numbers;
    }
    for (const auto& [key, picture] : inputs.textures) {
        edits.emplace_back(write(key))["png"] = encodePng(*picture).toBase64().toStdString();
    }
    return {{"time", inputs.time},
            {"mesh", nameAmong(meshes, inputs.mesh)},
            {"edits", edits},
            {"vertexShader", inputs.vertexShader ? write(inputs.vertexShader->module().words()) : Json()}};
}

gpu::Inputs readInputs(const Json& json) {
    gpu::Inputs inputs{.time = json.at("time")};
    if (!json.at("mesh").is_null()) {
        inputs.mesh = valueAmong<gpu::scene::Mesh>(meshes, json.at("mesh"));
    }
    for (const Json& edit : json.at("edits")) {
        if (edit.contains("png")) {
            inputs.textures[readKey(edit)] = std::make_shared<gpu::Picture>(decodePng(bytesOf(edit.at("png"))));
        } else {
            edit.at("numbers").get_to(inputs.values[readKey(edit)]);
        }
    }
    if (!json.at("vertexShader").is_null()) {
        inputs.vertexShader = gpu::Shader(readWords(json.at("vertexShader")), {{}, gpu::Stage::Vertex});
    }
    return inputs;
}

Json writeModule(const Project& project) {
    const spirv::AssemblyText& text = project.module->assemblyText();
    return {{"name", project.name},
            {"source", project.source},
            {"words", write(project.module->words())},
            {"lines", text.lineOfInstruction},
            {"names", std::map(text.names.begin(), text.names.end())}};
}

void readModule(const Json& json, Project& project) {
    project.name = json.at("name");
    project.source = json.at("source");
    const auto names = json.at("names").get<std::map<spirv::Id, std::string>>();
    project.module = std::make_shared<spirv::Module>(
        readWords(json.at("words")), spirv::AssemblyText{json.at("lines"), {names.begin(), names.end()}});
}

Json writePlace(const Project& project) {
    const graph::Overlays& overlays = project.graph.overlays;
    return {{"function", numberOf(project.function)},
            {"step", project.step ? write(*project.step) : Json()},
            {"selection", project.selection ? write(*project.selection) : Json()},
            {"graph", nameAmong(modes, project.graph.mode)},
            {"variable", numberOf(project.graph.variable)},
            {"dominators", overlays.dominators},
            {"frontiers", overlays.frontiers},
            {"liveness", overlays.liveness}};
}

void readPlace(const Json& json, Project& project) {
    const auto anchorAt = [&](const char* key) {
        return json.at(key).is_null() ? std::nullopt : std::optional(readAnchor(json.at(key)));
    };
    project.function = idOf<spirv::FunctionId>(json.at("function"));
    project.step = anchorAt("step");
    project.selection = anchorAt("selection");
    project.graph = {.variable = idOf<spirv::InstructionId>(json.at("variable")),
                     .overlays = {json.at("dominators"), json.at("frontiers"), json.at("liveness")}};
    if (!json.at("graph").is_null()) {
        project.graph.mode = valueAmong<graph::Mode>(modes, json.at("graph"));
    }
    if ((project.function && project.function.index >= project.module->functions().size()) ||
        (project.graph.variable && project.graph.variable.index >= project.module->instructions().size())) {
        throw Error("its place is not in its module");
    }
}

Project readFields(const Json& json) {
    Project project;
    readModule(json.at("module"), project);
    const auto passNames = json.at("passes").get<std::vector<std::string>>();
    project.passes = passes::parsePassList(passNames.empty() ? "none" : fmt::to_string(fmt::join(passNames, ",")));
    project.environment = json.at("environment");
    project.inputs = readInputs(json.at("inputs"));
    for (const Json& note : json.at("notes")) {
        project.notes.push_back({readAnchor(note.at("anchor")), note.at("label"), note.at("text"), note.at("orphan")});
    }
    for (const Json& breakpoint : json.at("breakpoints")) {
        project.breakpoints.push_back({breakpoint.at("text"), breakpoint.at("on")});
    }
    readPlace(json.at("place"), project);
    return project;
}

/// Without the library's own number for it.
std::string_view reasonOf(const Json::exception& error) {
    const std::string_view text = error.what();
    return text.substr(text.find(' ') + 1);
}

} // namespace

QByteArray writeProject(const Project& project) {
    Json notes = Json::array();
    for (const report::Note& note : project.notes) {
        notes.push_back(
            {{"text", note.text}, {"label", note.label}, {"anchor", write(note.anchor)}, {"orphan", note.isOrphan}});
    }
    Json breakpoints = Json::array();
    for (const Project::Breakpoint& breakpoint : project.breakpoints) {
        breakpoints.push_back({{"text", breakpoint.text}, {"on", breakpoint.isOn}});
    }
    const Json json = {{"format", "phiscope-project"},
                       {"version", Project::formatVersion},
                       {"passes", project.passes},
                       {"environment", project.environment},
                       {"notes", notes},
                       {"breakpoints", breakpoints},
                       {"place", writePlace(project)},
                       {"inputs", write(project.inputs)},
                       {"module", writeModule(project)}};
    return QByteArray::fromStdString(json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n');
}

Project readProject(std::string_view text) {
    try {
        const Json json = Json::parse(text);
        if (!json.is_object() || json.value("format", "") != "phiscope-project") {
            throw Error("it does not have \"format\": \"phiscope-project\"");
        }
        const int version = json.at("version");
        if (version <= Project::formatVersion) {
            return readFields(json);
        }
        throw Error(fmt::format("this project has format version {}, and phiscope " PHISCOPE_VERSION
                                " reads up to version {}: open it with a newer phiscope",
                                version, Project::formatVersion),
                    1);
    } catch (const Json::parse_error& error) {
        const std::string_view read = text.substr(0, error.byte);
        throw Error(fmt::format("the project file is damaged: {}", reasonOf(error)),
                    static_cast<std::uint32_t>(std::ranges::count(read, '\n') + 1));
    } catch (const Json::exception& error) {
        throw Error(fmt::format("the project file is damaged: {}", reasonOf(error)), 1);
    } catch (const Error& error) {
        throw error.diagnostic().line > 0 ? error
                                          : Error(fmt::format("the project file cannot be used: {}", error.what()), 1);
    } catch (const gpu::CannotRun& reason) {
        throw Error(fmt::format("the project's vertex shader cannot be used: {}", reason.what()), 1);
    }
}

} // namespace phiscope::app
