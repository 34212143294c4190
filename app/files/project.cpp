#include "app/files/project.h"

#include "app/files/json_field.h"
#include "app/files/png.h"
#include "app/files/project_chain_json.h"
#include "core/base/version.h"
#include "core/passes/passes.h"
#include "core/spirv/validate.h"

#include <QtEndian>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace phiscope::app {
namespace {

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
Enum valueAmong(std::span<const char* const> names, const JsonField& name) {
    const auto found = std::ranges::find(names, name.text());
    if (found == names.end()) {
        throw name.fault(fmt::format("should be one of: {}", fmt::join(names, ", ")));
    }
    return static_cast<Enum>(found - names.begin());
}

/// Things of the module are counted from 1, as in the listing of a binary.
template <typename Tag>
Json numberOf(Handle<Tag> id) {
    return id ? Json(id.index + 1) : Json();
}

template <typename Id>
Id idOf(const JsonField& number) {
    return number.isNull() ? Id() : Id(number.count() - 1);
}

QByteArray bytesOf(const JsonField& base64) {
    const auto decoded = QByteArray::fromBase64Encoding(QByteArray::fromStdString(base64.text()),
                                                        QByteArray::AbortOnBase64DecodingErrors);
    if (!decoded) {
        throw base64.fault("should be base64");
    }
    return *decoded;
}

Json write(std::span<const spirv::Word> words) {
    QByteArray bytes(static_cast<qsizetype>(words.size_bytes()), Qt::Uninitialized);
    qToLittleEndian<spirv::Word>(words.data(), std::ssize(words), bytes.data());
    return bytes.toBase64().toStdString();
}

std::vector<spirv::Word> readWords(const JsonField& base64) {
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

report::Anchor readAnchor(const JsonField& json) {
    return {valueAmong<report::Anchor::Kind>(anchorKinds, json["kind"]),
            json["what"].text(),
            json["phase"].text(),
            idOf<spirv::InstructionId>(json["instruction"]),
            idOf<spirv::InstructionId>(json["place"]),
            json["repeat"].count()};
}

Json write(const gpu::InputKey& key) {
    return {{"kind", nameAmong(inputKinds, std::optional(key.kind))},
            {"set", key.slot.set},
            {"binding", key.slot.binding},
            {"offset", key.offset}};
}

gpu::InputKey readKey(const JsonField& json) {
    return {valueAmong<gpu::InputKind>(inputKinds, json["kind"]),
            {json["set"].count(), json["binding"].count()},
            json["offset"].count()};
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

gpu::Inputs readInputs(const JsonField& json) {
    gpu::Inputs inputs{.time = json["time"].number()};
    if (!json["mesh"].isNull()) {
        inputs.mesh = valueAmong<gpu::scene::Mesh>(meshes, json["mesh"]);
    }
    for (const JsonField& edit : json["edits"].items()) {
        if (edit.has("png")) {
            const QByteArray png = bytesOf(edit["png"]);
            inputs.textures[readKey(edit)] =
                edit["png"].blaming([&] { return std::make_shared<gpu::Picture>(decodePicture(png)); });
        } else {
            inputs.values[readKey(edit)] = edit["numbers"].each(&JsonField::number);
        }
    }
    if (const JsonField shader = json["vertexShader"]; !shader.isNull()) {
        const std::vector<spirv::Word> words = readWords(shader);
        inputs.vertexShader = shader.blaming([&] { return gpu::Shader(words, {{}, gpu::Stage::Vertex}); });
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

void readModule(const JsonField& json, Project& project) {
    project.name = json["name"].text();
    project.source = json["source"].text();
    spirv::AssemblyText text{.lineOfInstruction = json["lines"].each(&JsonField::count)};
    for (const JsonField& named : json["names"].items()) {
        const std::vector<JsonField> pair = named.items();
        if (pair.size() != 2) {
            throw named.fault("should be an id and its name");
        }
        text.names[pair[0].count()] = pair[1].text();
    }
    std::vector<spirv::Word> words = readWords(json["words"]);
    project.module =
        json["words"].blaming([&] { return std::make_shared<spirv::Module>(std::move(words), std::move(text)); });
}

Json writePlace(const Project& project) {
    const graph::Overlays& overlays = project.graph.overlays;
    const std::vector<spirv::InstructionId>& variables = project.graph.variables;
    Json place{{"function", numberOf(project.function)},
               {"step", project.step ? write(*project.step) : Json()},
               {"selection", project.selection ? write(*project.selection) : Json()},
               {"graph", nameAmong(modes, project.graph.mode)},
               {"variable", numberOf(variables.empty() ? spirv::InstructionId() : variables.front())},
               {"dominators", overlays.dominators},
               {"frontiers", overlays.frontiers},
               {"liveness", overlays.liveness}};
    for (std::size_t at = 1; at < variables.size(); ++at) {
        place["moreVariables"].push_back(numberOf(variables[at]));
    }
    return place;
}

void readPlace(const JsonField& json, Project& project) {
    const auto anchorAt = [&](const char* key) {
        return json[key].isNull() ? std::nullopt : std::optional(readAnchor(json[key]));
    };
    project.function = idOf<spirv::FunctionId>(json["function"]);
    project.step = anchorAt("step");
    project.selection = anchorAt("selection");
    project.graph = {.overlays = {json["dominators"].flag(), json["frontiers"].flag(), json["liveness"].flag()}};
    if (!json["graph"].isNull()) {
        project.graph.mode = valueAmong<graph::Mode>(modes, json["graph"]);
    }
    if (project.function && project.function.index >= project.module->functions().size()) {
        throw json["function"].fault("is not in the module");
    }
    std::vector<JsonField> variables =
        json.has("moreVariables") ? json["moreVariables"].items() : std::vector<JsonField>();
    variables.push_back(json["variable"]);
    for (const JsonField& variable : variables) {
        if (const auto id = idOf<spirv::InstructionId>(variable); id.index < project.module->instructions().size()) {
            project.graph.variables.push_back(id);
        } else if (id) {
            throw variable.fault("is not in the module");
        }
    }
    std::ranges::sort(project.graph.variables);
}

Project readFields(const JsonField& json) {
    Project project;
    readModule(json["module"], project);
    const std::vector<std::string> passNames = json["passes"].each(&JsonField::text);
    project.passes = json["passes"].blaming(
        [&] { return passes::parsePassList(passNames.empty() ? "none" : fmt::to_string(fmt::join(passNames, ","))); });
    if (json.has("algorithm")) {
        project.topic = json["algorithm"].blaming([&] { return course::topicNamed(json["algorithm"].text()); });
    }
    project.environment = json["environment"].text();
    project.inputs = json.has("inputSet") ? inputSetFromJson(json["inputSet"]) : readInputs(json["inputs"]);
    if (json.has("chain")) {
        project.chain = std::make_shared<ProjectChain>(chainFromJson(json["chain"], project.module));
    }
    for (const JsonField& note : json["notes"].items()) {
        project.notes.push_back(
            {readAnchor(note["anchor"]), note["label"].text(), note["text"].text(), note["orphan"].flag()});
    }
    for (const JsonField& breakpoint : json["breakpoints"].items()) {
        project.breakpoints.push_back({breakpoint["text"].text(), breakpoint["on"].flag()});
    }
    readPlace(json["place"], project);
    return project;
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
    const bool hasInputSet = needsInputSet(project.inputs);
    Json json = {
        {"format", "phiscope-project"},
        {"version", hasInputSet || project.chain ? Project::formatVersion : 1},
        {"passes", project.passes},
        {"environment", project.environment},
        {"notes", notes},
        {"breakpoints", breakpoints},
        {"place", writePlace(project)},
        {hasInputSet ? "inputSet" : "inputs", hasInputSet ? inputSetToJson(project.inputs) : write(project.inputs)},
        {"module", writeModule(project)}};
    if (project.topic) {
        json["algorithm"] = course::nameOf(*project.topic);
    }
    if (project.chain) {
        json["chain"] = chainToJson(*project.chain);
    }
    return QByteArray::fromStdString(json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n');
}

Project readProject(std::string_view text) {
    std::uint32_t version = 0;
    try {
        const Json parsed = parseJson(text);
        const JsonField json(parsed, text);
        if (json["format"].text() != "phiscope-project") {
            throw json["format"].fault("should be \"phiscope-project\"");
        }
        version = json["version"].count();
        if (std::cmp_less_equal(version, Project::formatVersion)) {
            return readFields(json);
        }
    } catch (const Error& error) {
        throw Error(fmt::format("the project file is damaged: {}", error.what()), error.diagnostic().line);
    }
    throw Error(fmt::format("this project has format version {}, and phiscope {} "
                            "reads up to version {}: open it with a newer phiscope",
                            version, releaseVersion(), Project::formatVersion),
                1);
}

} // namespace phiscope::app
