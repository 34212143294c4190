// Control flow, phis and calls.

#include "core/llvm/lower/lowering.h"

#include "core/ir/cfg.h"
#include "core/ir/printer.h"
#include "core/llvm/lower/context.h"
#include "core/spirv/module.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace phiscope::llvm {
namespace {

using ir::NodeId;
using ir::Op;
using ir::ValueId;

/// What all calls that are being inlined share.
struct CallStack {
    std::vector<NodeId> functions;
    /// Where a discarded invocation goes.
    Label end;
};

/// Lowers one function in place of one call.
class BodyLowering {
public:
    BodyLowering(Context& context, CallStack& calls, const ir::Function& function)
        : context_(context), module_(context.module), writer_(context.writer), calls_(calls), function_(function),
          cfg_(module_, function.node), blocks_(cfg_.blocks().size()), exit_(writer_.label("return")) {}

    /// Leaves the writer in the block after the call.
    Held run(const std::vector<Held>& arguments) {
        for (std::size_t index = 0; index < function_.parameters.size(); ++index) {
            frame_[function_.parameters[index].index] = arguments.at(index);
        }
        Context::Frame* const outerFrame = std::exchange(context_.frame, &frame_);
        const std::uint32_t outerCaller = std::exchange(context_.caller, writer_.site);
        calls_.functions.push_back(function_.node);

        for (const ir::CfgEdge& edge : cfg_.edges()) {
            stateOf(edge.from).edges.push_back(edge);
        }
        for (const NodeId block : cfg_.blocks()) {
            stateOf(block).first = writer_.label(ir::blockName(module_, block));
        }
        writer_.branch(blocks_[0].first);
        for (const NodeId block : cfg_.blocks()) {
            if (cfg_.isReachable(block)) {
                lowerBlock(block);
            }
        }
        fillPhis();

        calls_.functions.pop_back();
        writer_.site = std::exchange(context_.caller, outerCaller);
        context_.frame = outerFrame;
        return joinReturns();
    }

private:
    struct BlockState {
        /// An inlined call or a loop of the lowering's own makes several of one block.
        Label first;
        Label last;
        std::vector<ir::CfgEdge> edges;
    };

    BlockState& stateOf(NodeId block) { return blocks_[cfg_.numberOf(block)]; }

    void lowerBlock(NodeId block) {
        writer_.start(stateOf(block).first);
        const ValueId jump = module_.jumpOf(block);
        for (const ValueId value : module_.instructions(block)) {
            if (module_[value].op == Op::Phi) {
                startPhi(value);
            } else if (module_[value].op == Op::Call) {
                frame_[value.index] = call(value);
            } else if (value != jump) {
                frame_[value.index] = context_.lowerValue(value);
            }
        }
        if (jump) {
            context_.enter(jump);
        }
        if (stateOf(block).edges.empty()) {
            leave(jump);
        } else {
            branch(block, jump);
        }
        stateOf(block).last = writer_.block();
        context_.spend(0);
    }

    void startPhi(ValueId phi) {
        context_.enter(phi);
        Held& held = frame_[phi.index];
        std::vector<Phi>& made = phis_.emplace_back(phi, std::vector<Phi>()).second;
        for (const Type type : context_.cellTypes(module_[phi].type)) {
            held.cells.push_back(made.emplace_back(writer_.phi(type)).value);
        }
        context_.spend(held.cells.size());
    }

    bool startsLoop(NodeId block) const {
        const ir::Node around = module_[module_[block].parent];
        return around.kind == ir::NodeKind::Loop && around.firstIn(ir::Arm::Body) == block;
    }

    void fillPhis() {
        for (const auto& [phi, made] : phis_) {
            for (std::uint32_t source = 0; source < module_.operands(phi).size(); ++source) {
                const NodeId from = module_.phiPredecessor(phi, source);
                const ValueId operand = context_.operandId(phi, source);
                const Held& held = context_[operand];
                context_.escape(held);
                // A path that brings nothing needs no register. A loop, though, may add to what it starts with.
                const bool isEmpty = module_[operand].op == Op::Undef && !startsLoop(module_[phi].block);
                for (std::size_t cell = 0; cell < made.size(); ++cell) {
                    const Value& given = held.cells.at(cell);
                    writer_.addSource(made[cell], isEmpty ? context_.target.anything(given.type) : given,
                                      stateOf(from).last);
                }
            }
        }
    }

    Held call(ValueId value) {
        context_.enter(value);
        const ir::Function& callee = module_.calleeOf(value);
        if (!callee.node || !module_.isPresent(callee.node) || !module_[callee.node].firstIn(ir::Arm::Body)) {
            return context_.placeholder(value, fmt::format("{} has no body", callee.name));
        }
        if (std::ranges::find(calls_.functions, callee.node) != calls_.functions.end()) {
            context_.fail(fmt::format("{} calls itself, which SPIR-V forbids", callee.name));
        }
        if (calls_.functions.size() > maxDepth) {
            context_.fail(fmt::format("calls nest deeper than the limit of {} levels", maxDepth));
        }
        context_.note(value, fmt::format("is replaced by the body of {}: the machine code has no calls.", callee.name));
        std::vector<Held> arguments;
        for (std::size_t index = 1; index < module_.operands(value).size(); ++index) {
            arguments.push_back(context_[context_.operandId(value, index)]);
        }
        return BodyLowering(context_, calls_, callee).run(arguments);
    }

    void branch(NodeId block, ValueId jump) {
        const std::vector<ir::CfgEdge>& edges = stateOf(block).edges;
        const ir::Node node = module_[block];
        const bool isBackEdge = edges[0].kind == ir::EdgeKind::BackEdge;
        const NodeId construct = node.next && module_[node.next].kind != ir::NodeKind::Block ? node.next : node.parent;
        const ValueId condition = edges.size() > 1 ? module_.condition(construct) : ValueId();
        if (!jump) {
            const spirv::InstructionId fallback = condition ? module_[condition].origin : spirv::InstructionId();
            context_.enter(module_[construct].kind == ir::NodeKind::Function ? block : construct,
                           node.from.ends ? module_.source()[node.from.ends].terminator : fallback);
        }
        if (!condition) {
            writer_.branch(stateOf(edges[0].to).first);
        } else {
            const bool isSwapped = isBackEdge && module_[construct].exitsWhen;
            writer_.branch(context_[condition].cells.at(0), stateOf(edges[isSwapped ? 1 : 0].to).first,
                           stateOf(edges[isSwapped ? 0 : 1].to).first);
        }
        if (isBackEdge && !module_.control(construct).empty()) {
            passOnHint(module_.control(construct)[0]);
        }
    }

    void passOnHint(spirv::Word control) {
        if ((control & static_cast<spirv::Word>(spv::LoopControlMask::DontUnroll)) != 0) {
            writer_.markLoop("unroll.disable");
        } else if ((control & static_cast<spirv::Word>(spv::LoopControlMask::Unroll)) != 0) {
            writer_.markLoop("unroll.full");
        }
    }

    void leave(ValueId jump) {
        switch (jump ? module_[jump].op : Op::Return) {
        case Op::Return: {
            const bool hasValue = jump && !module_.operands(jump).empty();
            returns_.emplace_back(writer_.block(), hasValue ? context_[context_.operandId(jump, 0)] : Held());
            return writer_.branch(exit_);
        }
        case Op::Discard:
        case Op::Terminate:
            try {
                context_.target.discard(false);
                context_.note(jump, "switches its lanes off for good, and the wave goes on with the others.", true);
            } catch (const NoLowering& refusal) {
                context_.placeholder(jump, refusal.what());
            }
            return writer_.branch(calls_.end);
        case Op::CarriedExit: context_.placeholder(jump, ""); return writer_.branch(calls_.end);
        default: context_.target.neverReached(); writer_.add(none, "unreachable");
        }
    }

    Held joinReturns() {
        writer_.start(exit_);
        const std::vector<Type> types = context_.cellTypes(function_.returnType);
        if (returns_.size() == 1 && returns_[0].second.cells.size() == types.size()) {
            return std::move(returns_[0].second);
        }
        Held joined;
        for (std::size_t cell = 0; cell < types.size(); ++cell) {
            if (returns_.empty()) {
                joined.cells.push_back(context_.target.anything(types[cell]));
                continue;
            }
            const Phi phi = writer_.phi(types[cell]);
            for (const auto& [from, held] : returns_) {
                context_.escape(held);
                writer_.addSource(phi, held.cells.empty() ? context_.target.anything(types[cell]) : held.cells.at(cell),
                                  from);
            }
            joined.cells.push_back(phi.value);
        }
        return joined;
    }

    Context& context_;
    const ir::Module& module_;
    Writer& writer_;
    CallStack& calls_;
    const ir::Function& function_;
    const ir::Cfg cfg_;
    std::vector<BlockState> blocks_;
    Label exit_;
    Context::Frame frame_;
    std::vector<std::pair<ValueId, std::vector<Phi>>> phis_;
    std::vector<std::pair<Label, Held>> returns_;
};

Stage stageOf(const Context& context, const ir::EntryPoint& entry) {
    Stage stage{.model = entry.model};
    const auto dimensions = context.module.workgroupSize(entry);
    for (std::size_t axis = 0; axis < dimensions.size(); ++axis) {
        const auto specialized = context.constants.find(dimensions[axis].specialized);
        const bool isSpecialized = specialized != context.constants.end();
        const std::uint64_t size = isSpecialized ? specialized->second.asUnsigned() : dimensions[axis].size;
        stage.workgroup[axis] = static_cast<std::uint32_t>(std::clamp<std::uint64_t>(size, 1, UINT16_MAX));
    }
    return stage;
}

void lowerEntryPoint(Context& context, const ir::EntryPoint& entry) {
    context.stage = stageOf(context, entry);
    context.target.begin(context.module, entry, context.stage);
    Context::Frame outermost;
    context.frame = &outermost;
    try {
        clearWorkgroupMemory(context);
        context.writer.site = 0;
        CallStack calls{.end = context.writer.label("end")};
        BodyLowering(context, calls, context.module.functionOf(entry.function)).run({});
        context.writer.branch(calls.end);
        context.writer.start(calls.end);
        const std::vector<Output> outputs = loadOutputs(context);
        context.result.text = context.target.finish(outputs);
    } catch (const std::out_of_range&) {
        context.fail("this instruction's operands do not fit it, so it cannot be lowered");
    } catch (const NoLowering& refusal) {
        context.fail(refusal.what());
    }
    context.frame = nullptr;
}

void refuseHugeCopies(const Context& context) {
    for (const auto& [variable, use] : context.arrayUses) {
        if (use.isIndexed && use.widestCopy > maxCopiedScalars) {
            const std::string message =
                fmt::format("{} scalars are copied at once into {}, which is indexed; the limit is {}", use.widestCopy,
                            ir::valueName(context.module, variable), maxCopiedScalars);
            const spirv::InstructionId origin = context.module[variable].origin;
            throw origin ? context.module.source().errorAt(origin, message) : Error(message);
        }
    }
}

} // namespace

bool hasBody(const ir::Module& module, const ir::EntryPoint& entry) {
    return entry.function && module.isPresent(entry.function) && module[entry.function].firstIn(ir::Arm::Body);
}

const ir::EntryPoint& findEntryPoint(const ir::Module& module, std::string_view name) {
    std::string known;
    for (const ir::EntryPoint& entry : module.entryPoints) {
        if ((name.empty() || entry.name == name) && hasBody(module, entry)) {
            return entry;
        }
        known += fmt::format("{}{}", known.empty() ? "" : ", ", entry.name);
    }
    if (known.empty()) {
        throw Error("the module has no entry point, so there is nothing to compile");
    }
    throw Error(name.empty()
                    ? fmt::format("no entry point could be translated; the module has {}", known)
                    : fmt::format("no entry point called {} could be translated; the module has {}", name, known));
}

Lowered lower(const ir::Module& module, const ir::EntryPoint& entry,
              const std::function<std::unique_ptr<Target>()>& makeTarget,
              const std::map<std::uint32_t, double>& specValues) {
    // Only when all stores have been seen is it known which arrays are tables.
    Context::Tables tables;
    while (true) {
        const std::unique_ptr<Target> target = makeTarget();
        Context context(module, *target, specValues, tables);
        lowerEntryPoint(context, entry);
        refuseHugeCopies(context);
        std::erase_if(context.arrayUses, [](const auto& each) {
            return each.second.varies || !each.second.isIndexed || each.second.bytes.empty();
        });
        if (!tables.empty() || context.arrayUses.empty()) {
            return std::move(context.result);
        }
        tables = std::move(context.arrayUses);
    }
}

} // namespace phiscope::llvm
