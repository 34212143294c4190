#include "app/files/project_chain_json.h"

#include "core/blame/report.h"
#include "core/workbench/base64.h"
#include "core/workbench/input_file.h"

#include <algorithm>

namespace phiscope::app {
namespace {

blame::Link linkFromJson(const JsonField& json, const std::shared_ptr<const spirv::Module>& before) {
    blame::Link link{.name = json["name"].text()};
    if (json.has("failure")) {
        link.failure = json["failure"].text();
    } else if (json.has("unchanged") && before) {
        link.module = before;
    } else {
        const JsonField words = json["words"];
        const std::optional<std::string> bytes = workbench::fromBase64(words.text());
        if (!bytes) {
            throw words.fault("should be base64");
        }
        link.module = words.blaming(
            [&] { return std::make_shared<spirv::Module>(spirv::readBinary(std::as_bytes(std::span(*bytes)))); });
    }
    return link;
}

/// The views index the modules by what a finding says.
bool fitsChain(const blame::Result& result, const blame::Chain& links) {
    if (result.links.size() != links.size()) {
        return false;
    }
    if (!result.finding) {
        return true;
    }
    const blame::Finding& finding = *result.finding;
    const auto isIn = [&](std::size_t link, const blame::Site& site) {
        return links[link].module && site.instruction.index < links[link].module->instructions().size();
    };
    return links[finding.link].module &&
           std::ranges::all_of(finding.suspects, [&](const blame::Site& site) { return isIn(finding.link, site); }) &&
           (!finding.counterpart || isIn(finding.referenceLink, *finding.counterpart));
}

} // namespace

Json chainToJson(const ProjectChain& chain) {
    Json json{{"home", chain.home + 1}, {"command", chain.command}, {"result", nullptr}};
    if (chain.result) {
        json["result"] = parseJson(blame::toJson(chain.links, *chain.result));
        if (chain.result->finding) {
            json["failingInputs"] = inputSetToJson(chain.result->finding->inputs);
        }
    }
    const spirv::Module* before = nullptr;
    for (const blame::Link& link : chain.links) {
        Json& entry = json["modules"].emplace_back(Json{{"name", link.name}});
        if (!link.module) {
            entry["failure"] = link.failure;
        } else if (before != nullptr && std::ranges::equal(before->words(), link.module->words())) {
            entry["unchanged"] = true;
        } else {
            entry["words"] = workbench::toBase64(std::as_bytes(link.module->words()));
        }
        before = link.module.get();
    }
    return json;
}

ProjectChain chainFromJson(const JsonField& json, const std::shared_ptr<const spirv::Module>& own) {
    ProjectChain chain{.home = json["home"].count() - 1, .command = json["command"].text()};
    for (const JsonField& link : json["modules"].items()) {
        chain.links.push_back(linkFromJson(link, chain.links.empty() ? nullptr : chain.links.back().module));
    }
    if (chain.home >= chain.links.size() || !chain.links[chain.home].module ||
        !std::ranges::equal(chain.links[chain.home].module->words(), own->words())) {
        throw json["home"].fault("should be the number of the project's own module");
    }
    chain.links[chain.home].module = own;
    if (const JsonField result = json["result"]; !result.isNull()) {
        chain.result = result.blaming([&] { return blame::resultFromJson(result.written()); });
        if (!fitsChain(*chain.result, chain.links)) {
            throw result.fault("names what the chain does not have");
        }
        if (chain.result->finding) {
            chain.result->finding->inputs = inputSetFromJson(json["failingInputs"]);
        }
    }
    return chain;
}

bool needsInputSet(const gpu::Inputs& inputs) {
    return !inputs.buffers.empty() || inputs.groups || inputs.oneWorkgroup || inputs.variation.seed != 0 ||
           inputs.zeroesRest || inputs.sizeIsChosen;
}

Json inputSetToJson(const gpu::Inputs& inputs) {
    return parseJson(workbench::writeInputs(inputs));
}

gpu::Inputs inputSetFromJson(const JsonField& json) {
    return json.blaming([&] { return workbench::readInputs(json.written()); });
}

} // namespace phiscope::app
