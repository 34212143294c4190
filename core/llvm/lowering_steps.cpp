#include "core/llvm/lowering_steps.h"

#include "core/llvm/build.h"
#include "core/llvm/report/listing.h"
#include "core/passes/context.h"

#include <fmt/format.h>

#include <map>

namespace phiscope::llvm {
namespace {

/// What a value becomes in one place that it is lowered at.
struct Outcome {
    std::uint32_t site = 0;
    std::size_t count = 0;
    /// The one that says most: the last that does not just take a vector apart.
    std::string_view telling;
    const Note* note = nullptr;
};

using Outcomes = std::map<ir::ValueId, Outcome>;

Outcomes outcomesOf(const Lowered& lowered, const std::vector<IrLine>& lines) {
    Outcomes outcomes;
    for (const IrLine& line : lines) {
        const ir::ValueId value = lowered.sites[line.site].value;
        if (!value) {
            continue;
        }
        Outcome& outcome = outcomes.try_emplace(value, Outcome{line.site}).first->second;
        if (outcome.site == line.site) {
            const bool takesApart = line.text.find("= extract") != std::string::npos;
            outcome.telling = ++outcome.count == 1 || !takesApart ? line.text : outcome.telling;
        }
    }
    for (const Note& note : lowered.notes) {
        outcomes[note.subject].note = &note;
    }
    return outcomes;
}

void narrate(passes::Context& context, ir::ValueId value, const Outcome& outcome) {
    constexpr std::size_t longestCode = 90;
    const ir::Module& module = context.module();
    trace::Word subject = value;
    if (module.typeOf(value).kind == ir::TypeKind::Void) {
        subject = trace::InFull{value};
    }
    if (outcome.note != nullptr) {
        const bool isOfInterface = module[value].flags.global;
        context.narrate({subject, " " + outcome.note->predicate},
                        outcome.note->isRemarkable || isOfInterface ? trace::Weight::Decision : trace::Weight::Minor);
        return;
    }
    const trace::Code code{std::string(outcome.telling.substr(0, longestCode)) +
                           (outcome.telling.size() > longestCode ? "…" : "")};
    const std::string becomes =
        outcome.count == 1 ? " becomes " : fmt::format(" becomes {} LLVM instructions, such as ", outcome.count);
    context.narrate({subject, becomes, code, "."}, trace::Weight::Minor);
}

void narrateEntryPoint(passes::Context& context, Hardware hardware, const ir::EntryPoint& entry) {
    const ir::Module& module = context.module();
    Lowered lowered;
    try {
        lowered = lowerFor(hardware, module, entry);
    } catch (const Error& error) {
        context.narrate({trace::Code{entry.name}, fmt::format(" cannot be lowered: {}.", error.what())});
        return;
    }
    const std::vector<IrLine> lines = listIr(lowered.text);
    Outcomes outcomes = outcomesOf(lowered, lines);
    context.narrate({trace::Code{entry.name},
                     fmt::format(" becomes one function of LLVM IR for {}, with its vectors split into scalars and its "
                                 "calls inlined.",
                                 hardware.chip->name)});
    for (const Site& site : lowered.sites) {
        if (const auto outcome = outcomes.extract(site.value)) {
            narrate(context, site.value, outcome.mapped());
        }
    }
}

} // namespace

passes::Definition loweringSteps(Hardware hardware) {
    return {"llvm", "Lower the IR to LLVM IR for a chip", [hardware](passes::Context& context) {
                context.forEachFunction([&](ir::NodeId function) {
                    for (const ir::EntryPoint& entry : context.module().entryPoints) {
                        if (entry.function == function) {
                            narrateEntryPoint(context, hardware, entry);
                        }
                    }
                });
            }};
}

} // namespace phiscope::llvm
