#include "core/explain/phrase.h"

#include "core/explain/tree_text.h"
#include "core/ir/printer.h"
#include "core/spirv/glsl_names.h"

#include <fmt/format.h>

namespace phiscope::report {

using text::Style;

Phrase& Phrase::operator<<(std::string_view words) {
    add(words);
    return *this;
}

Phrase& Phrase::operator<<(const text::StyledText& more) {
    add(more);
    return *this;
}

Phrase& Phrase::operator<<(Count count) {
    const std::string plural = count.plural.empty() ? fmt::format("{}s", count.singular) : std::string(count.plural);
    return *this << fmt::format("{} {}", count.number, count.number == 1 ? count.singular : std::string_view(plural));
}

Phrase& Phrase::operator<<(SpirvName name) {
    const spirv::InstructionId definition = translation_.spirv->definition(name.id);
    add(listing_.idName(name.id), Style::Value, definition ? text::Ref(definition) : text::Ref());
    return *this;
}

Phrase& Phrase::operator<<(spirv::BlockId block) {
    const spirv::Block& range = (*translation_.spirv)[block];
    add(listing_.idName(range.label), Style::Block, range.first);
    return *this;
}

Phrase& Phrase::operator<<(spirv::InstructionId instruction) {
    const spirv::Module& module = *translation_.spirv;
    const spirv::Instruction& named = module[instruction];
    add(spirv::isGlslInstruction(module, named) ? spirv::operationName(module, named)
                                                : spirv::opcodeName(named.opcode()),
        Style::Opcode, instruction);
    return named.result() != 0 ? *this << " " << SpirvName{named.result()} : *this;
}

Phrase& Phrase::operator<<(cf::NodeId node) {
    const cf::Node& named = translation_.tree[node];
    if (named.kind == cf::NodeKind::Case || named.kind == cf::NodeKind::Block) {
        return *this << printTreeNode(translation_, listing_, node);
    }
    add("the ").add(named.kind == cf::NodeKind::Then || named.kind == cf::NodeKind::Else ||
                            named.kind == cf::NodeKind::Continue
                        ? fmt::format("{} list", cf::nameOf(named.kind))
                        : std::string(cf::nameOf(named.kind)),
                    Style::Keyword, node);
    return named.kind > cf::NodeKind::Function && named.kind <= cf::NodeKind::Entry ? *this << " at " << named.block
                                                                                    : *this;
}

Phrase& Phrase::operator<<(ir::SymbolId symbol) {
    add(symbol ? translation_.ir.names[symbol] : "the value", symbol ? Style::Value : Style::Plain);
    return *this;
}

Phrase& Phrase::operator<<(ir::ValueId value) {
    const ir::Module& module = translation_.ir;
    if (value && module.typeOf(value).kind == ir::TypeKind::Void) {
        add("the ").add(ir::opName(module, value), Style::Opcode, value);
        return *this;
    }
    return *this << ir::printOperand(module, value);
}

void Phrase::addWord(const trace::Word& word) {
    if (const auto* plain = std::get_if<std::string>(&word)) {
        add(*plain);
    } else if (const auto* code = std::get_if<trace::Code>(&word)) {
        add(code->text, Style::String);
    } else if (trace::refOf(word) == text::Ref()) {
        add("nothing");
    } else if (const auto* whole = std::get_if<trace::InFull>(&word)) {
        add(ir::printInstruction(translation_.ir, whole->value, false));
    } else if (const auto* value = std::get_if<ir::ValueId>(&word)) {
        *this << *value;
    } else if (const auto* node = std::get_if<ir::NodeId>(&word)) {
        *this << *node;
    } else {
        *this << std::get<spirv::InstructionId>(word);
    }
}

Phrase& Phrase::operator<<(ir::NodeId node) {
    const ir::Module& module = translation_.ir;
    switch (module[node].kind) {
    case ir::NodeKind::Block: add(ir::blockName(module, node), Style::Block, node); return *this;
    case ir::NodeKind::If:
        add("the ").add("if", Style::Keyword, node);
        return module[node].condition ? *this << " on " << module[node].condition : *this;
    case ir::NodeKind::Loop:
        add("the ").add(module[node].isOneTripLoop() ? "one-trip loop" : "loop", Style::Keyword, node);
        return module[node].firstIn(ir::Arm::Body) ? *this << " at " << module[node].firstIn(ir::Arm::Body) : *this;
    default: add(module.functionOf(node).name, Style::Value, node); return *this;
    }
}

} // namespace phiscope::report
