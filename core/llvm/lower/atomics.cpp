// Atomics and barriers.

#include "core/llvm/lower/context.h"

namespace phiscope::llvm {
namespace {

using ir::Op;
using Semantics = spv::MemorySemanticsMask;

std::string_view atomicOperationOf(Op op) {
    switch (op) {
    case Op::AtomicExchange: return "xchg";
    case Op::AtomicIIncrement:
    case Op::AtomicIAdd: return "add";
    case Op::AtomicIDecrement:
    case Op::AtomicISub: return "sub";
    case Op::AtomicSMin: return "min";
    case Op::AtomicUMin: return "umin";
    case Op::AtomicSMax: return "max";
    case Op::AtomicUMax: return "umax";
    case Op::AtomicAnd: return "and";
    case Op::AtomicOr: return "or";
    case Op::AtomicXor: return "xor";
    case Op::AtomicFAdd: return "fadd";
    case Op::AtomicFMin: return "fmin";
    case Op::AtomicFMax: return "fmax";
    case Op::AtomicCompareExchange: return "cmpxchg";
    default: return {};
    }
}

/// The fences around an instruction, from its scope and its semantics.
class Ordering {
public:
    Ordering(Context& context, ir::ValueId value, std::size_t scopeAt)
        : scope(static_cast<spv::Scope>(context.constantOperand(value, scopeAt))), target_(context.target),
          semantics_(context.constantOperand(value, scopeAt + 1)) {}

    const spv::Scope scope;

    void release() const { fenceIf(Semantics::Release, "release"); }
    void acquire() const { fenceIf(Semantics::Acquire, "acquire"); }

private:
    void fenceIf(Semantics half, std::string_view ordering) const {
        const Semantics asking = half | Semantics::AcquireRelease | Semantics::SequentiallyConsistent;
        if ((semantics_ & static_cast<std::uint64_t>(asking)) != 0) {
            target_.fence(scope, ordering);
        }
    }

    Target& target_;
    std::uint64_t semantics_;
};

Atomic atomicOf(Context& context, ir::ValueId value, spv::Scope scope) {
    const Op op = context.module[value].op;
    switch (op) {
    case Op::AtomicIIncrement:
    case Op::AtomicIDecrement:
        return {atomicOperationOf(op),
                context.writer.constant(context.scalarType(context.module[value].type), 1),
                {},
                scope};
    case Op::AtomicCompareExchange:
        return {atomicOperationOf(op), context.operand(value, 4).at(0), context.operand(value, 5).at(0), scope};
    // For a texel, which has only these to do it with.
    case Op::AtomicLoad: {
        const Type type = context.scalarType(context.module[value].type);
        return {"or", context.writer.constant(Type::integer(type.bits), 0), {}, scope};
    }
    case Op::AtomicStore: return {"xchg", context.operand(value, 3).at(0), {}, scope};
    default: return {atomicOperationOf(op), context.operand(value, 3).at(0), {}, scope};
    }
}

Values accessAtomically(Context& context, ir::ValueId value, spv::Scope scope) {
    const Op op = context.module[value].op;
    const ir::ValueId pointer = context.operandId(value, 0);
    const Atomic atomic = atomicOf(context, value, scope);
    const Type type = op == Op::AtomicStore ? atomic.value.type : context.scalarType(context.module[value].type);
    if (op != Op::AtomicStore && context.module.types.lanes(context.module[value].type) != 1) {
        throw NoLowering("it works on a vector");
    }
    context.escape(context[pointer]);
    if (const auto& texel = context[pointer].pointer.texel) {
        const Value old = bitcast(context.target.imageAtomic(*texel, atomic), type);
        return op == Op::AtomicStore ? Values() : Values{old};
    }
    Address address = addressOf(context, pointer);
    address.alignment = type.bits / 8U;
    address.isReadOnly = false;
    address.isCoherent = address.isVolatile = true;
    if (op == Op::AtomicStore) {
        context.target.store(address, atomic.value);
        return {};
    }
    return {op == Op::AtomicLoad ? context.target.load(address, type) : context.target.atomic(address, atomic)};
}

} // namespace

std::optional<Values> lowerAtomic(Context& context, ir::ValueId value) {
    const Op op = context.module[value].op;
    const bool isBarrier = op == Op::ControlBarrier || op == Op::MemoryBarrier;
    if (!isBarrier && op != Op::AtomicLoad && op != Op::AtomicStore && atomicOperationOf(op).empty()) {
        return std::nullopt;
    }
    const Ordering ordering(context, value, op == Op::MemoryBarrier ? 0 : 1);
    Values result;
    ordering.release();
    if (op == Op::ControlBarrier) {
        context.target.barrier(static_cast<spv::Scope>(context.constantOperand(value, 0)));
        context.note(value, "makes the wave finish its stores and wait for the others, if its workgroup has any.",
                     true);
    } else if (!isBarrier) {
        result = accessAtomically(context, value, ordering.scope);
    }
    ordering.acquire();
    return result;
}

} // namespace phiscope::llvm
