#include "core/blame/report.h"

#include "core/gpu/reflect/reflect.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace phiscope::blame {
namespace {

using Json = nlohmann::ordered_json;

Json jsonOfSite(const Site& site) {
    Json json{{"instruction", site.instruction.index + 1}, {"id", site.id}, {"line", site.line}, {"text", site.text}};
    if (site.sourceLine != 0) {
        json["source"] = {{"file", site.sourceFile}, {"line", site.sourceLine}, {"text", site.sourceText}};
    }
    return json;
}

Site siteFromJson(const Json& json) {
    const Json source = json.value("source", Json::object());
    return {spirv::InstructionId(json.at("instruction").get<std::uint32_t>() - 1),
            json.at("id"),
            json.at("line"),
            json.at("text"),
            source.value("file", ""),
            source.value("line", 0U),
            source.value("text", "")};
}

Json jsonOfOperands(std::span<const Operand> operands) {
    Json json = Json::array();
    for (const Operand& operand : operands) {
        json.push_back({{"name", operand.name}, {"value", operand.value}});
    }
    return json;
}

Json jsonOfFinding(const Chain& chain, const Finding& finding) {
    constexpr std::size_t mostInputs = 400;
    Json json{{"kind", nameOf(finding.kind)},
              {"message", headline(finding)},
              {"symptom", finding.symptom},
              {"module", finding.link + 1},
              {"referenceModule", finding.referenceLink + 1},
              {"sites", Json::array()}};
    for (const Site& site : finding.suspects) {
        json["sites"].push_back(jsonOfSite(site));
    }
    if (finding.kind == Finding::Kind::Invalid) {
        return json;
    }
    json.update({{"entryPoint", finding.entry.name},
                 {"stage", gpu::stageName(finding.entry.stage.value_or(gpu::Stage::Compute))},
                 {"invocation", finding.invocation},
                 {"onDevice", finding.isFromDevice},
                 {"occurrence", finding.occurrence},
                 {"expected", finding.expected},
                 {"actual", finding.actual},
                 {"operands", jsonOfOperands(finding.operands)}});
    if (finding.component) {
        json["component"] = *finding.component;
    }
    if (finding.counterpart) {
        json["counterpart"] = jsonOfSite(*finding.counterpart);
        json["counterpartOccurrence"] = finding.counterpartOccurrence;
    }
    try {
        json["inputs"] = jsonOfOperands(inputsOf(planOf(chain, finding), finding, mostInputs));
    } catch (const gpu::CannotRun&) {
        json["inputs"] = Json::array();
    }
    return json;
}

template <typename Enum, typename NameOf>
Enum enumNamed(const Json& json, std::initializer_list<Enum> all, NameOf name) {
    for (const Enum each : all) {
        if (name(each) == json.get<std::string>()) {
            return each;
        }
    }
    throw Error(fmt::format("the result of blame is damaged: {} is not known", json.dump()));
}

template <typename Enum>
Enum enumNamed(const Json& json, std::initializer_list<Enum> all) {
    return enumNamed(json, all, [](Enum each) { return nameOf(each); });
}

Finding findingFromJson(const Json& json) {
    using enum Finding::Kind;
    Finding finding{
        .kind = enumNamed(json.at("kind"), {Invalid, WrongValue, WrongBranch, MissingStore, ExtraStore, Unlocated}),
        .link = json.at("module").get<std::size_t>() - 1,
        .referenceLink = json.at("referenceModule").get<std::size_t>() - 1,
        .symptom = json.at("symptom")};
    for (const Json& site : json.at("sites")) {
        finding.suspects.push_back(siteFromJson(site));
    }
    if (finding.kind == Invalid) {
        return finding;
    }
    finding.entry = {
        json.at("entryPoint"),
        enumNamed(json.at("stage"), {gpu::Stage::Vertex, gpu::Stage::Fragment, gpu::Stage::Compute}, gpu::stageName)};
    finding.invocation = json.at("invocation");
    finding.isFromDevice = json.at("onDevice");
    finding.occurrence = json.at("occurrence");
    finding.expected = json.at("expected");
    finding.actual = json.at("actual");
    for (const Json& operand : json.at("operands")) {
        finding.operands.push_back({operand.at("name"), operand.at("value")});
    }
    if (json.contains("component")) {
        finding.component = json.at("component").get<std::uint32_t>();
    }
    if (json.contains("counterpart")) {
        finding.counterpart = siteFromJson(json.at("counterpart"));
        finding.counterpartOccurrence = json.at("counterpartOccurrence");
    }
    return finding;
}

} // namespace

std::string toJson(const Chain& chain, const Result& result, std::string_view shader) {
    Json json{
        {"verdict", nameOf(result.verdict)}, {"reason", result.reason}, {"file", nullptr}, {"suspects", Json::array()}};
    if (result.finding) {
        json["file"] = chain.at(result.finding->link).name;
        for (const Site& site : result.finding->suspects) {
            json["suspects"].push_back(site.instruction.index + 1);
        }
        json["finding"] = jsonOfFinding(chain, *result.finding);
    }
    if (!shader.empty()) {
        json["shader"] = shader;
    }
    json["modules"] = Json::array();
    for (std::size_t link = 0; link < result.links.size(); ++link) {
        const LinkState& state = result.links[link];
        json["modules"].push_back({{"file", chain.at(link).name},
                                   {"state", nameOf(state.kind)},
                                   {"unchanged", state.isUnchanged},
                                   {"reason", state.reason}});
    }
    return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

Result resultFromJson(std::string_view text) {
    using enum LinkState::Kind;
    try {
        const Json json = Json::parse(text);
        Result result{enumNamed(json.at("verdict"), {Verdict::Same, Verdict::Differs, Verdict::Inconclusive}),
                      json.at("reason")};
        for (const Json& link : json.at("modules")) {
            result.links.push_back({enumNamed(link.at("state"), {NotRun, Same, Differs, Invalid, Missing}),
                                    link.at("unchanged"), link.at("reason")});
        }
        if (result.verdict == Verdict::Differs) {
            result.finding = findingFromJson(json.at("finding"));
            if (std::max(result.finding->link, result.finding->referenceLink) >= result.links.size()) {
                throw Error("the result of blame is damaged: it names a module that the chain does not have");
            }
        }
        return result;
    } catch (const Json::exception& error) {
        throw Error(fmt::format("the result of blame is damaged: {}", error.what()));
    }
}

} // namespace phiscope::blame
