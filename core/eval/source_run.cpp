#include "core/eval/source_run.h"

#include "core/eval/value_text.h"
#include "core/ir/printer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace phiscope::eval {
namespace {

using ir::Op;

/// These stand for no statement, or have the position of another.
bool isBookkeeping(Op op) {
    return op == Op::Variable || op == Op::Phi || op == Op::Carried;
}

Quantity componentOf(const ir::Module& module, ir::TypeId type, const std::optional<Numbers>& numbers,
                     std::optional<unsigned> component, const std::string& path) {
    const std::uint32_t components = module.types.lanes(type);
    if (component.value_or(0) >= components || (!component && components > 1)) {
        throw Error(fmt::format("{} is no single number, but of a {}", path, module.types[type].name));
    }
    const ir::Type& scalar = module.types[module.types.scalarOf(type)];
    const unsigned at = component.value_or(0);
    if (!numbers || scalar.kind == ir::TypeKind::Float) {
        return {numbers ? numbers->asFloat(at) : NAN, false};
    }
    return {scalar.isSigned ? static_cast<double>(numbers->asSigned(at))
                            : static_cast<double>(numbers->asUnsigned(at))};
}

/// Without `.y`, `.g` or `[1]` at its end, and the component that this names.
std::optional<std::pair<std::string, unsigned>> splitComponent(const std::string& path) {
    for (unsigned component = 0; component < maxLanes; ++component) {
        for (const std::string& ending : {fmt::format(".{}", "xyzw"[component]), fmt::format(".{}", "rgba"[component]),
                                          fmt::format("[{}]", component)}) {
            if (path.ends_with(ending)) {
                return std::pair(path.substr(0, path.size() - ending.size()), component);
            }
        }
    }
    return std::nullopt;
}

} // namespace

SourceRun::SourceRun(const Recording& recording, const WaveRecording& wave, std::optional<double> flipHeight)
    : recording_(recording), wave_(wave), module_(recording.module()), flipHeight_(flipHeight) {
    hasSource_ = std::ranges::any_of(recording.moments(), [&](const Moment& moment) {
        const spirv::InstructionId origin = moment.value ? module_[moment.value].origin : spirv::InstructionId();
        return origin && module_.source().sourcePosition(origin).line != 0;
    });
    for (std::size_t index = 0; const MemoryHistory::Region& region : wave.memory().regions()) {
        regionOfVariable_.try_emplace(region.variable, index++);
    }
    findStops();
}

spirv::SourcePosition SourceRun::positionOf(spirv::InstructionId instruction) const {
    const spirv::Module& source = module_.source();
    return hasSource_ ? source.sourcePosition(instruction) : spirv::SourcePosition{0, source.lineOf(instruction)};
}

SourceRun::Stop SourceRun::stopFor(ir::ValueId instruction) const {
    const spirv::InstructionId origin = module_[instruction].origin;
    if (!origin || isBookkeeping(module_[instruction].op)) {
        return {};
    }
    const spirv::SourcePosition position = positionOf(origin);
    return {.file = position.file, .line = position.line, .instruction = origin};
}

void SourceRun::findStops() {
    // A loop that is written on one line stops again where an instruction repeats. These count from 1.
    std::vector<Time> lastRuns(module_.valueCount());
    std::uint32_t call = 0;
    for (Time time = 0; time < recording_.moments().size(); ++time) {
        const Moment& moment = recording_.moments()[time];
        if (!moment.value) {
            continue;
        }
        const bool isResumed = moment.kind == Moment::Kind::Returned;
        call = isResumed ? calls_[call].outer : call;
        Stop stop = stopFor(moment.value);
        const bool isNew = stops_.empty() || isResumed || stops_.back().line != stop.line ||
                           stops_.back().file != stop.file || stops_.back().depth != moment.depth ||
                           (stop.line != 0 && lastRuns[moment.value.index] > stops_.back().time);
        lastRuns[moment.value.index] = time + 1;
        if (stop.line != 0 && isNew) {
            stop.time = time;
            stop.depth = moment.depth;
            stop.isResumed = isResumed;
            stop.call = call;
            stops_.push_back(stop);
        }
        if (!isResumed && module_[moment.value].op == Op::Call) {
            calls_.push_back({moment.value, call});
            call = static_cast<std::uint32_t>(calls_.size() - 1);
        }
    }
    const auto last = static_cast<Time>(recording_.moments().size() - 1);
    if (stops_.empty() || recording_.moments().back().kind == Moment::Kind::End) {
        stops_.push_back({.time = last});
    }
}

std::size_t SourceRun::stopAt(Time time) const {
    const auto after = std::ranges::upper_bound(stops_, time, {}, &Stop::time);
    return after == stops_.begin() ? 0 : static_cast<std::size_t>(after - stops_.begin()) - 1;
}

std::size_t SourceRun::step(std::size_t from, Stride stride, Way way) const {
    const std::uint32_t depth = stops_[from].depth;
    const std::size_t last = way == Way::Forward ? stops_.size() - 1 : 0;
    std::size_t at = from;
    while (at != last) {
        at = way == Way::Forward ? at + 1 : at - 1;
        const Stop& stop = stops_[at];
        const bool isDeepEnough = stride == Stride::Into || (stride == Stride::Over && stop.depth == depth);
        if (stop.depth < depth || (isDeepEnough && !stop.isResumed)) {
            break;
        }
    }
    return at;
}

std::optional<SourceRun::Hit> SourceRun::hitAt(std::size_t stop, std::span<const Breakpoint> breakpoints) const {
    const Stop& place = stops_[stop];
    const auto isHit = [&](const Breakpoint& breakpoint) {
        return breakpoint.line == place.line && (breakpoint.file == 0 || breakpoint.file == place.file) &&
               holds(breakpoint.condition, [&](const std::string& path) { return quantityAt(place.time, path); });
    };
    try {
        return !place.isResumed && std::ranges::any_of(breakpoints, isHit) ? std::optional(Hit{stop}) : std::nullopt;
    } catch (const Error& error) {
        return Hit{stop, error.what()};
    }
}

std::optional<SourceRun::Hit> SourceRun::runToBreakpoint(std::size_t from, std::span<const Breakpoint> breakpoints,
                                                         Way way) const {
    const std::size_t last = way == Way::Forward ? stops_.size() - 1 : 0;
    for (std::size_t at = from; at != last;) {
        at = way == Way::Forward ? at + 1 : at - 1;
        if (auto hit = hitAt(at, breakpoints)) {
            return hit;
        }
    }
    return std::nullopt;
}

std::optional<SourceRun::Hit> SourceRun::firstBreakpoint(std::span<const Breakpoint> breakpoints) const {
    std::optional<Hit> hit = hitAt(0, breakpoints);
    return hit ? hit : runToBreakpoint(0, breakpoints, Way::Forward);
}

std::vector<SourceRun::Frame> SourceRun::stackAt(Time time) const {
    Stop stop = stops_[stopAt(time)];
    std::vector<Frame> stack;
    std::uint32_t call = stop.call;
    for (std::uint32_t depth = stop.depth; depth > 0; --depth) {
        const ir::ValueId instruction = calls_[call].instruction;
        stack.push_back({module_.calleeOf(instruction).node, stop.line, stop.instruction, instruction});
        stop = stopFor(instruction);
        call = calls_[call].outer;
    }
    stack.push_back({module_[recording_.moments().front().block].function, stop.line, stop.instruction});
    return stack;
}

/// Without what makes it unique in the IR.
std::string SourceRun::nameOf(ir::ValueId value) const {
    const ir::NameId name = module_[value].name;
    if (name && module_.names.isTelling(name)) {
        return std::string(module_.names[module_.names[name].symbol]);
    }
    return hasSource_ ? std::string() : ir::valueName(module_, value);
}

/// Those of the first frame of a stack. Of two with one name, it is the one that was written last.
std::vector<SourceRun::Named> SourceRun::variablesOf(std::span<const Frame> stack, Time time) const {
    const MemoryHistory& memory = wave_.memory();
    std::vector<Named> variables;
    for (const ir::ValueId parameter : module_.functionOf(stack.front().function).parameters) {
        // A pointer is followed through the callers to the variable that it was made from.
        ir::ValueId passed = parameter;
        for (std::size_t frame = 0; stack[frame].call && module_[passed].op == Op::Parameter; ++frame) {
            const std::vector<ir::ValueId>& all = module_.functionOf(stack[frame].function).parameters;
            passed = module_.operands(stack[frame].call)[std::ranges::find(all, passed) - all.begin() + 1];
        }
        const auto region = regionOfVariable_.find(passed);
        variables.push_back({nameOf(parameter),
                             region != regionOfVariable_.end() ? std::optional(region->second) : std::nullopt,
                             parameter});
    }
    const auto lastWriteTo = [&](std::size_t region) {
        const MemoryHistory::Entry entry = memory.entryBefore(region, 0, waveTimeOf(time));
        return entry.writer ? std::optional(entry.writtenAt) : std::nullopt;
    };
    for (const auto& [variable, region] : regionOfVariable_) {
        const ir::NodeId block = module_[variable].block;
        if (!block || module_[block].function != stack.front().function) {
            continue;
        }
        const Named named{nameOf(variable), region, variable};
        const auto twin = std::ranges::find(variables, named.name, &Named::name);
        if (twin == variables.end()) {
            variables.push_back(named);
        } else if (twin->region && lastWriteTo(region) > lastWriteTo(*twin->region)) {
            *twin = named;
        }
    }
    std::erase_if(variables, [](const Named& variable) { return variable.name.empty(); });
    return variables;
}

MemoryHistory::Entry SourceRun::entryAt(std::size_t region, std::uint64_t number, Time time) const {
    MemoryHistory::Entry entry = wave_.memory().entryBefore(region, number, waveTimeOf(time));
    const ir::ValueId variable = wave_.memory().regions()[region].variable;
    if (flipHeight_ && entry.numbers && module_.decorations(variable).builtIn == spv::BuiltIn::FragCoord) {
        entry.numbers->setFloat(1, *flipHeight_ - entry.numbers->asFloat(1));
        entry.text = leafText(module_.types, entry.type, entry.numbers->bits, Recording::Digits::All);
    }
    return entry;
}

void SourceRun::list(const Named& variable, Time time, std::vector<Local>& locals) const {
    if (!variable.region) {
        if (std::string text = recording_.textOf(variable.value, time); !text.empty()) {
            locals.push_back({variable.name, module_.typeOf(variable.value).name, std::move(text)});
        }
        return;
    }
    const MemoryHistory& memory = wave_.memory();
    const MemoryHistory::Region& region = memory.regions()[*variable.region];
    const WaveRecording::Time lineBefore = waveTimeOf(stops_[stopAt(std::max<Time>(time, 1) - 1)].time);
    for (std::uint64_t number = 0; number < std::min(region.entries, mostEntriesListed); ++number) {
        MemoryHistory::Entry entry = entryAt(*variable.region, number, time);
        if (entry.path.starts_with(region.name)) {
            entry.path.replace(0, region.name.size(), variable.name);
        }
        if (!entry.text.empty()) {
            locals.push_back({std::move(entry.path), module_.types[entry.type].name, std::move(entry.text),
                              entry.writer && entry.writtenAt >= lineBefore});
        }
    }
    if (region.entries > mostEntriesListed) {
        locals.push_back({variable.name, "", fmt::format("… and {} more", region.entries - mostEntriesListed)});
    }
}

std::vector<SourceRun::Local> SourceRun::localsAt(Time time, std::size_t frame) const {
    const std::vector<Frame> stack = stackAt(time);
    std::vector<Local> locals;
    for (const Named& variable : variablesOf(std::span(stack).subspan(std::min(frame, stack.size() - 1)), time)) {
        list(variable, time, locals);
    }
    return locals;
}

std::vector<SourceRun::Local> SourceRun::globalsAt(Time time) const {
    using enum spv::StorageClass;
    std::vector<Local> globals;
    for (std::size_t index = 0; const MemoryHistory::Region& region : wave_.memory().regions()) {
        if (region.storage == Input || region.storage == Output || region.storage == Private) {
            list({region.name, index, region.variable}, time, globals);
        }
        ++index;
    }
    return globals;
}

Quantity SourceRun::quantityAt(Time time, const std::string& path) const {
    const MemoryHistory& memory = wave_.memory();
    std::vector<Named> variables = variablesOf(stackAt(time), time);
    for (std::size_t index = 0; index < memory.regions().size(); ++index) {
        if (const MemoryHistory::Region& region = memory.regions()[index]; !module_[region.variable].block) {
            variables.push_back({"", index, region.variable});
        }
    }
    const auto lookUp = [&](const Named& variable, std::string whole,
                            std::optional<unsigned> component) -> std::optional<Quantity> {
        if (!variable.region) {
            const ir::TypeId type = module_[variable.value].type;
            if (whole != variable.name || !shapeOf(module_.types, type)) {
                return std::nullopt;
            }
            return componentOf(module_, type, recording_.numbersOf(variable.value, time), component, path);
        }
        if (!whole.starts_with(variable.name)) {
            return std::nullopt;
        }
        if (!variable.name.empty()) {
            whole.replace(0, variable.name.size(), memory.regions()[*variable.region].name);
        }
        const std::optional<std::uint64_t> number = memory.find(*variable.region, whole);
        if (!number) {
            return std::nullopt;
        }
        const MemoryHistory::Entry entry = entryAt(*variable.region, *number, time);
        return componentOf(module_, entry.type, entry.numbers, component, path);
    };
    const auto split = splitComponent(path);
    for (const Named& variable : variables) {
        std::optional<Quantity> found = lookUp(variable, path, std::nullopt);
        if (!found && split) {
            found = lookUp(variable, split->first, split->second);
        }
        if (found) {
            return *found;
        }
    }
    throw Error(fmt::format("there is no number {} here", path));
}

std::vector<Recording::Time> alignRuns(const Recording& afterPasses, const Recording& asWritten) {
    using Key = std::pair<spirv::InstructionId, Op>;
    // Jumps and phis are made and moved by the passes, and so tell nothing.
    const auto keyOf = [](const Recording& recording, const Moment& moment) -> std::optional<Key> {
        if (!moment.value) {
            return std::nullopt;
        }
        const ir::Instruction instruction = recording.module()[moment.value];
        if (!instruction.origin || isBookkeeping(instruction.op) || ir::isJump(instruction.op)) {
            return std::nullopt;
        }
        return Key(instruction.origin, instruction.op);
    };
    std::map<Key, std::vector<Recording::Time>> timesOfKey;
    for (Recording::Time time = 0; const Moment& moment : asWritten.moments()) {
        if (const auto key = keyOf(asWritten, moment)) {
            timesOfKey[*key].push_back(time);
        }
        ++time;
    }

    std::vector<Recording::Time> aligned;
    Recording::Time unmatched = 0;
    for (const Moment& moment : afterPasses.moments()) {
        const auto key = keyOf(afterPasses, moment);
        if (const auto times = key ? timesOfKey.find(*key) : timesOfKey.end(); times != timesOfKey.end()) {
            const auto next = std::ranges::lower_bound(times->second, unmatched);
            unmatched = next != times->second.end() ? *next + 1 : unmatched;
        } else if (moment.kind == Moment::Kind::End) {
            unmatched = static_cast<Recording::Time>(asWritten.moments().size());
        }
        aligned.push_back(std::max<Recording::Time>(unmatched, 1) - 1);
    }
    return aligned;
}

} // namespace phiscope::eval
