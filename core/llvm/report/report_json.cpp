#include "core/ir/printer.h"
#include "core/llvm/machine/instruction_set.h"
#include "core/llvm/machine/live_registers.h"
#include "core/llvm/report/listing.h"
#include "core/llvm/report/report.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace phiscope::llvm {
namespace {

using Json = nlohmann::ordered_json;

std::string dumped(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json numberOrNull(std::uint32_t number) {
    return number == 0 ? Json() : Json(number);
}

/// Counted from 1.
Json numberOf(spirv::InstructionId instruction) {
    return instruction ? Json(instruction.index + 1) : Json();
}

Json hardwareJson(Hardware hardware) {
    return {{"backend", "llvm"}, {"target", hardware.chip->name}, {"wave", hardware.waveSize}};
}

void addCost(Json& json, const Cost& cost) {
    json["instructionCount"] = cost.instructions();
    json["cycles"] = cost.cycles;
    json["estimate"] = cost.estimate;
    Json& units = json["units"] = Json::object();
    for (std::size_t unit = 0; unit < unitCount; ++unit) {
        if (cost.byUnit[unit] != 0) {
            units[std::string(keyOf(static_cast<Unit>(unit)))] = cost.byUnit[unit];
        }
    }
}

void addResources(Json& json, const Resources& resources) {
    json["vgprs"] = resources.vgprs;
    json["sgprs"] = resources.sgprs;
    json["waves"] = resources.waves;
    json["scratchBytes"] = resources.scratchBytes;
    json["sharedBytes"] = resources.sharedBytes;
    json["codeBytes"] = resources.codeBytes;
    json["vgprSpills"] = resources.vgprSpills;
    json["sgprSpills"] = resources.sgprSpills;
}

Json sourceJson(const SourceLine& source) {
    return {{"file", source.fileName.empty() ? Json() : Json(source.fileName)},
            {"line", numberOrNull(source.line)},
            {"source", source.text}};
}

Json peakJson(const Build& build, const ir::Module& module) {
    Json values = Json::array();
    for (const Holding& holding : liveValuesAfter(build, build.code.peak)) {
        const Site& site = build.lowered.sites[holding.site];
        values.push_back({{"registers", spell(holding.registers)},
                          {"vgprs", holding.registers.vectors().count()},
                          {"value", site.value ? Json(describeHolding(module, build, holding).text()) : Json()},
                          {"spirv", numberOf(site.origin)}});
    }
    return {{"instruction", build.code.peak}, {"vgprs", build.peakVgprs()}, {"values", std::move(values)}};
}

Json instructionsJson(const Build& build, const ir::Module& module) {
    Json rows = Json::array();
    for (const MachineInstruction& instruction : build.code.instructions) {
        const Site& site = build.siteOf(instruction);
        rows.push_back({{"text", instruction.text},
                        {"spirv", numberOf(site.origin)},
                        {"value", site.value ? Json(ir::valueName(module, site.value)) : Json()},
                        {"line", numberOrNull(build.sourceOf(instruction).line)},
                        {"borrowed", instruction.isSiteBorrowed},
                        {"block", build.code.blocks[instruction.block].label},
                        {"unit", keyOf(instruction.unit)},
                        {"liveVgprs", instruction.liveVgprs()},
                        {"liveSgprs", instruction.liveSgprs()}});
    }
    return rows;
}

Json pairJson(const PairResult& pair) {
    Json json = {{"file", pair.file}, {"entryPoint", pair.entryPoint}, {"verdict", pair.status}};
    if (!pair.error.empty()) {
        json["error"] = pair.error;
    }
    if (!pair.comparison) {
        return json;
    }
    for (const FigureChange& figure : pair.comparison->figures) {
        json["before"][std::string(figure.key)] = figure.before;
        json["after"][std::string(figure.key)] = figure.after;
    }
    Json& places = json["places"] = Json::array();
    for (const PlaceChange& place : pair.comparison->places) {
        Json& row = places.emplace_back(sourceJson(place.source));
        addCost(row["before"], place.before);
        addCost(row["after"], place.after);
    }
    return json;
}

} // namespace

std::string buildJson(const Build& build, const ir::Module& module) {
    Json json = hardwareJson(build.hardware);
    json["llvm"] = build.llvmVersion;
    json["entryPoint"] = build.entryPoint;
    json["stage"] = build.stage;
    addResources(json, build.code.resources);
    json["vgprsToGainWave"] = numberOrNull(build.occupancy.registersToShed);
    addCost(json, build.costs.total);
    json["peak"] = peakJson(build, module);
    json["placeholders"] = Json::array();
    for (const Placeholder& placeholder : build.lowered.placeholders) {
        json["placeholders"].push_back({{"opcode", placeholder.name},
                                        {"reason", placeholder.reason},
                                        {"spirv", numberOf(build.lowered.sites[placeholder.site].origin)}});
    }
    json["loops"] = Json::array();
    for (std::size_t loop = 0; loop < build.code.loops.size(); ++loop) {
        Json& row = json["loops"].emplace_back(sourceJson(build.costs.loops[loop].source));
        row["header"] = build.code.blocks[build.code.loops[loop].header].label;
        row["depth"] = build.code.loops[loop].depth;
        row["trips"] = build.code.loops[loop].trips();
        row["tripsAssumed"] = !build.code.loops[loop].mostTrips;
        addCost(row, build.costs.loops[loop].cost);
    }
    json["lines"] = Json::array();
    for (const LineCost& line : build.costs.lines) {
        Json& row = json["lines"].emplace_back(sourceJson(line.source));
        addCost(row, line.cost);
        row["called"] = line.called;
    }
    json["instructions"] = instructionsJson(build, module);
    return dumped(json);
}

std::string rankingJson(std::span<const ShaderResult> results, Hardware hardware) {
    Json json = hardwareJson(hardware);
    Json& shaders = json["shaders"] = Json::array();
    for (const ShaderResult& result : results) {
        Json& row = shaders.emplace_back(Json{{"file", result.file}, {"entryPoint", result.entryPoint}});
        if (!result.error.empty()) {
            row["error"] = result.error;
            continue;
        }
        row["stage"] = result.stage;
        addResources(row, result.resources);
        addCost(row, result.cost);
        row["placeholderCount"] = result.placeholders;
    }
    return dumped(json);
}

std::string comparisonJson(std::span<const PairResult> pairs, Hardware hardware) {
    Json json = hardwareJson(hardware);
    json["regressions"] = std::ranges::count_if(
        pairs, [](const PairResult& pair) { return pair.comparison && pair.comparison->isRegression(); });
    json["shaders"] = Json::array();
    for (const PairResult& pair : pairs) {
        json["shaders"].push_back(pairJson(pair));
    }
    return dumped(json);
}

} // namespace phiscope::llvm
