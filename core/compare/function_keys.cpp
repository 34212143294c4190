#include "core/compare/function_keys.h"

#include "core/compare/align.h"

#include <map>

namespace phiscope::compare {
namespace {

/// The functions that exist, each after the first that calls it, since a compiler may declare them in any order.
std::vector<std::uint32_t> functionsAsCalled(const ir::Module& module) {
    std::vector<std::uint32_t> order;
    std::vector<bool> isListed(module.functions().size());
    const auto list = [&](ir::NodeId node) {
        if (node && module.isPresent(node) && !isListed[module[node].number]) {
            isListed[module[node].number] = true;
            order.push_back(module[node].number);
        }
    };
    for (const ir::EntryPoint& entry : module.entryPoints) {
        list(entry.function);
    }
    for (std::size_t at = 0; at < order.size(); ++at) {
        for (const ir::NodeId block : module.blocksIn(module.functions()[order[at]].node)) {
            for (const ir::ValueId value : module.instructions(block)) {
                list(module[value].op == ir::Op::Call ? module.calleeOf(value).node : ir::NodeId());
            }
        }
    }
    for (const ir::Function& function : module.functions()) {
        list(function.node);
    }
    return order;
}

} // namespace

FunctionKeys pairFunctions(const std::array<ir::Module, 2>& modules) {
    FunctionKeys keys;
    std::array<std::vector<std::uint32_t>, 2> order;
    std::array<std::map<std::uint32_t, const ir::EntryPoint*>, 2> entries;
    for (const Side side : sides) {
        order[side] = functionsAsCalled(modules[side]);
        keys[side].assign(modules[side].functions().size(), none);
        for (const ir::EntryPoint& entry : modules[side].entryPoints) {
            if (entry.function) {
                entries[side].try_emplace(modules[side][entry.function].number, &entry);
            }
        }
    }
    std::vector<bool> isPaired(order[First].size());
    for (const bool byName : {true, false}) {
        const auto role = [&](Side side, std::uint32_t function) {
            const auto entry = entries[side].find(function);
            const std::string& name =
                entry != entries[side].end() ? entry->second->name : modules[side].functions()[function].name;
            return std::pair(entry != entries[side].end() ? entry->second->model : spv::ExecutionModel::Max,
                             byName ? name : std::string());
        };
        std::multimap<std::pair<spv::ExecutionModel, std::string>, std::uint32_t> waiting;
        for (std::uint32_t at = 0; at < order[First].size(); ++at) {
            keys[First][order[First][at]] = at;
            // A function with no name is called by its id.
            if (const auto key = role(First, order[First][at]); !isPaired[at] && !key.second.starts_with('%')) {
                waiting.emplace(key, at);
            }
        }
        for (const std::uint32_t function : order[Second]) {
            const auto key = role(Second, function);
            const auto found = waiting.lower_bound(key);
            if (keys[Second][function] == none && found != waiting.end() && found->first == key) {
                isPaired[keys[Second][function] = found->second] = true;
                waiting.erase(found);
            }
        }
    }
    auto next = static_cast<std::uint32_t>(order[First].size());
    for (const std::uint32_t function : order[Second]) {
        keys[Second][function] = keys[Second][function] == none ? next++ : keys[Second][function];
    }
    return keys;
}

} // namespace phiscope::compare
