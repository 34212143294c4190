#include "core/translate/interface.h"

#include "core/translate/declarations.h"
#include "core/translate/function.h"
#include "core/translate/scope.h"

#include <unordered_map>

namespace phiscope::translator {
namespace {

/// None if it names something that could not be declared, which is reported where that stands.
std::optional<ir::ExecutionMode> readMode(Context& context, spirv::InstructionId id) {
    const spirv::Instruction& instruction = context.source[id];
    ir::ExecutionMode mode{.mode = static_cast<spv::ExecutionMode>(instruction.operand(1)), .origin = id};
    for (std::size_t at = 2; at < instruction.operands().size(); ++at) {
        const spirv::Word word = instruction.operand(at);
        if (instruction.operandKinds()[at] != spirv::WordKind::Id) {
            mode.literals.push_back(word);
        } else if (context.isBound(word) || context.findType(word)) {
            mode.operands.push_back(context.value(word));
        } else {
            return std::nullopt;
        }
    }
    return mode;
}

bool isWorkgroupSize(const spirv::Module& source, const spirv::Instruction& instruction) {
    const spv::Op opcode = instruction.opcode();
    return (opcode == spv::Op::OpConstantComposite || opcode == spv::Op::OpSpecConstantComposite) &&
           readDecorations(source, instruction.result()).builtIn == spv::BuiltIn::WorkgroupSize;
}

std::size_t declarationCount(const spirv::Module& source) {
    return source.functions().empty() ? source.instructions().size() : source.functions()[0].first.index;
}

} // namespace

ir::Decorations readDecorations(const spirv::Module& source, spirv::Id id) {
    ir::Decorations decorations;
    for (const spirv::Decoration& decoration : source.decorations(id)) {
        if (decoration.member == spirv::Decoration::noMember) {
            decorations.add(decoration.kind, decoration.operands.empty() ? 0 : decoration.operands[0]);
        }
    }
    return decorations;
}

void declareEntryPoints(Context& context, std::span<const spirv::EntryPoint* const> entryPoints, ir::Module& module) {
    const spirv::Module& source = context.source;
    context.beginFunction({});
    std::unordered_map<spirv::Id, std::vector<ir::ExecutionMode>> modesOfFunction;
    for (spirv::InstructionId id(0); id.index < declarationCount(source); ++id.index) {
        const spirv::Instruction& instruction = source[id];
        if (instruction.opcode() == spv::Op::OpExecutionMode || instruction.opcode() == spv::Op::OpExecutionModeId) {
            if (auto mode = readMode(context, id)) {
                modesOfFunction[instruction.operand(0)].push_back(std::move(*mode));
            }
        } else if (isWorkgroupSize(source, instruction) && context.isBound(instruction.result())) {
            module.workgroupSizeConstant = context.value(instruction.result());
        }
    }
    for (const spirv::EntryPoint* entry : entryPoints) {
        const spirv::FunctionId function = source.functionOf(source.definition(entry->function));
        ir::EntryPoint declared{.model = entry->model,
                                .name = entry->name,
                                .function = module.functions()[function.index].node,
                                .modes = modesOfFunction[entry->function],
                                .origin = entry->instruction};
        for (const spirv::Id variable : entry->interface) {
            if (context.isBound(variable)) {
                declared.variables.push_back(context.value(variable));
            }
        }
        module.entryPoints.push_back(std::move(declared));
    }
}

ir::Module readInterface(std::shared_ptr<const spirv::Module> source) {
    ir::Module module(std::move(source));
    ir::Builder builder(module);
    trace::History history;
    trace::Recorder recorder(history, builder, false, {});
    Context context(module.source(), builder, recorder);
    const auto skipIfBroken = [](const auto& declare) {
        try {
            declare();
            return true;
        } catch (const Error&) {
            return false;
        } catch (const ir::TypeError&) {
            return false;
        }
    };
    const Scope scope = scopeOf(context.source, {});
    for (spirv::InstructionId id(0); id.index < declarationCount(context.source); ++id.index) {
        skipIfBroken([&] { translateDeclaration(context, id); });
    }
    for (spirv::FunctionId id(0); id.index < context.source.functions().size(); ++id.index) {
        skipIfBroken([&] { declareFunction(context, id, scope.names[id.index]); });
    }
    declareEntryPoints(context, scope.entryPoints, module);
    return module;
}

} // namespace phiscope::translator
