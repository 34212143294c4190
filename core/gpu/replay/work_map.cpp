#include "core/gpu/replay/work_map.h"

#include "core/eval/hazards.h"
#include "core/gpu/replay/interpreted.h"
#include "core/gpu/replay/raster.h"

#include <algorithm>
#include <cmath>

namespace phiscope::gpu {
namespace {

class WorkMapper {
public:
    WorkMapper(const ir::Module& module, const Shader& shader, const Plan& plan, eval::RunOptions options)
        : module_(module), options_(std::move(options)), resources_(resourcesOf(plan, shader.interface())) {
        if (shader.stage() == Stage::Fragment) {
            whole_ = raster_.emplace(plan, shader).size();
            unit_ = tileOfWave(options_.subgroupSize);
        } else {
            unit_ = plan.job.workgroup;
            whole_ = {unit_.width * plan.job.groups.width, unit_.height * plan.job.groups.height};
        }
    }

    /// A rough map tells how fine a one can be afforded.
    WorkMap run() {
        constexpr double roughCells = 16;
        constexpr double mostCells = 4096;
        constexpr double mostLanes = 65'536;
        constexpr double mostSteps = 100e6;
        const WorkMap rough = mapInCells(roughCells);
        const double stepsPerCell = static_cast<double>(steps_ + 1) / static_cast<double>(rough.shares.size());
        const double cells =
            std::min({mostSteps / stepsPerCell, mostCells, mostLanes / static_cast<double>(unit_.count())});
        return cells > roughCells ? mapInCells(cells) : rough;
    }

private:
    WorkMap mapInCells(double mostCells) {
        const auto fitting = [](std::uint32_t length, std::uint32_t part) { return (length + part - 1) / part; };
        const double units =
            static_cast<double>(fitting(whole_.width, unit_.width)) * fitting(whole_.height, unit_.height);
        const auto stride = static_cast<std::uint32_t>(std::ceil(std::sqrt(units / mostCells)));
        WorkMap map{.whole = whole_, .cell = {unit_.width * stride, unit_.height * stride}};
        map.columns = fitting(whole_.width, map.cell.width);
        for (std::uint32_t top = 0; top < whole_.height; top += map.cell.height) {
            std::vector<Pick> row;
            for (std::uint32_t left = 0; left < whole_.width; left += map.cell.width) {
                row.push_back({std::min(left + map.cell.width / 2, whole_.width - 1),
                               std::min(top + map.cell.height / 2, whole_.height - 1)});
            }
            std::ranges::copy(raster_ ? runTiles(row) : runWorkgroups(row), std::back_inserter(map.shares));
        }
        for (const eval::Share share : map.shares) {
            map.total += share;
        }
        return map;
    }

    /// The share of each wave that it runs.
    template <typename Run>
    std::vector<eval::Share> count(Run run) {
        eval::Activity activity;
        // A checked run goes on past an access out of range, as a device does.
        eval::Hazards ignored;
        std::uint64_t steps = 0;
        eval::RunOptions options = options_;
        options.activity = &activity;
        options.hazards = &ignored;
        options.stepsTaken = &steps;
        run(options);
        steps_ += steps;
        return std::move(activity.waves);
    }

    std::vector<eval::Share> runTiles(std::span<const Pick> pixels) {
        std::vector<PlacedQuad> quads;
        std::vector<std::size_t> drawn;
        for (std::size_t at = 0; at < pixels.size(); ++at) {
            std::vector<PlacedQuad> tile = raster_.value().tileAt(pixels[at], options_.subgroupSize);
            if (tile.empty()) {
                continue;
            }
            // Helpers that do what the first quad does fill the wave, and change nothing about its share.
            PlacedQuad filler = tile.front();
            filler.quad.helpers.fill(true);
            tile.resize(unit_.count() / 4, filler);
            std::ranges::move(tile, std::back_inserter(quads));
            drawn.push_back(at);
        }
        const std::vector<eval::Share> waves = count([&](const eval::RunOptions& options) {
            eval::runFragments(module_, resources_, fragmentsOf(quads).inputs, options);
        });
        std::vector<eval::Share> shares(pixels.size());
        for (std::size_t wave = 0; wave < waves.size(); ++wave) {
            shares[drawn[wave]] = waves[wave];
        }
        return shares;
    }

    std::vector<eval::Share> runWorkgroups(std::span<const Pick> invocations) {
        std::vector<eval::Share> shares;
        for (const Pick invocation : invocations) {
            options_.workgroup = {invocation.x / unit_.width, invocation.y / unit_.height, 0};
            eval::Share& share = shares.emplace_back();
            for (const eval::Share wave :
                 count([&](const eval::RunOptions& options) { eval::runWorkgroup(module_, resources_, options); })) {
                share += wave;
            }
        }
        return shares;
    }

    const ir::Module& module_;
    eval::RunOptions options_;
    eval::Resources resources_;
    std::optional<Raster> raster_;
    Extent whole_;
    Extent unit_;
    std::uint64_t steps_ = 0;
};

} // namespace

WorkMap mapWork(const ir::Module& module, const Shader& shader, const Plan& plan, eval::RunOptions options) {
    return WorkMapper(module, shader, plan, std::move(options)).run();
}

} // namespace phiscope::gpu
