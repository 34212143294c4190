#include "core/translate/function.h"

namespace phiscope::translator {

void declareFunction(Context& context, spirv::FunctionId function, std::string name) {
    const spirv::Module& source = context.source;
    ir::Builder& builder = context.builder;
    const spirv::InstructionId first = source[function].first;
    context.beginFunction({});
    context.beginInstruction(first);
    // Functions keep their index, so even one with a broken type is declared before that is reported.
    const ir::TypeId returnType = context.findType(source[first].type());
    const bool isLinked = source.findDecoration(source[function].id, spv::Decoration::LinkageAttributes) != nullptr;
    const ir::NodeId node = builder.declareFunction({.spirvId = source[function].id,
                                                     .name = std::move(name),
                                                     .returnType = returnType ? returnType : builder.types().voidType(),
                                                     .signature = source[first].operand(1),
                                                     .control = source[first].operand(0),
                                                     .isLinked = isLinked});
    context.bind(source[function].id, context.type(source[first].type()), {context.module().functionOf(node).value});

    context.beginFunction(function);
    for (spirv::InstructionId id(first.index + 1); id <= source[function].last && !source.blockOf(id); ++id.index) {
        if (source[id].opcode() != spv::Op::OpFunctionParameter) {
            continue;
        }
        context.beginInstruction(id);
        builder.context.flags.decorated = true;
        const ir::TypeId type = context.type(source[id].type());
        const ir::ValueId parameter = builder.addParameter(node, type);
        const ir::NameKind kind =
            context[type].kind == ir::TypeKind::Pointer ? ir::NameKind::Pointer : ir::NameKind::Path;
        builder.rename(parameter,
                       builder.names().next(kind, builder.names().symbol(context.nameOf(source[id].result())), node));
    }
}

} // namespace phiscope::translator
