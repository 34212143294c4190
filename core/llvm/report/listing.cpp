#include "core/llvm/report/listing.h"

#include "core/ir/printer.h"
#include "core/llvm/ir_sites.h"
#include "core/llvm/lines.h"
#include "core/llvm/machine/instruction_set.h"

#include <algorithm>
#include <array>
#include <cctype>

namespace phiscope::llvm {
namespace {

using text::Style;

bool isInName(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '.' || letter == '%' ||
           letter == '@';
}

/// A word, a string, or a run of anything else.
std::string_view nextToken(std::string_view text) {
    if (text[0] == '"') {
        return text.substr(0, std::min(text.find('"', 1), text.size() - 1) + 1);
    }
    const auto end =
        std::ranges::find_if(text, [&](char letter) { return isInName(letter) != isInName(text[0]) || letter == '"'; });
    return text.substr(0, static_cast<std::size_t>(end - text.begin()));
}

bool startsWithDigit(std::string_view word) {
    return !word.empty() && std::isdigit(static_cast<unsigned char>(word[0])) != 0;
}

bool isTypeWord(std::string_view word) {
    return word == "float" || word == "half" || word == "double" || word == "ptr" || word == "void" || word == "x" ||
           word == "addrspace" || (word[0] == 'i' && startsWithDigit(word.substr(1)));
}

Style opcodeStyle(std::string_view opcode) {
    if (opcode == "phi") {
        return Style::Phi;
    }
    const bool isControl =
        opcode == "br" || opcode == "ret" || opcode == "switch" || opcode == "unreachable" || opcode == "define";
    return isControl ? Style::Keyword : Style::Opcode;
}

Style operandStyle(std::string_view word, bool isBlock) {
    if (word[0] == '%') {
        return isBlock ? Style::Block : Style::Value;
    }
    if (word[0] == '@') {
        return word.starts_with("@llvm.") ? Style::Opcode : Style::Value;
    }
    if (word[0] == '"') {
        return word.find(placeholderMark) == 1 ? Style::Carried : Style::String;
    }
    if (startsWithDigit(word) || word == "true" || word == "false" || word == "undef" || word == "poison") {
        return Style::Number;
    }
    if (!isInName(word[0])) {
        return Style::Plain;
    }
    return isTypeWord(word) ? Style::Type : Style::Enumerant;
}

struct IrHelp {
    /// The first that a line holds counts.
    std::string_view part;
    std::string_view text;
};

// clang-format off
constexpr auto irHelps = std::to_array<IrHelp>({
    {"asm sideeffect", "Stands for an instruction that has no lowering."},
    {"amdgcn.s.buffer.load", "Loads from a buffer that does not change: once for the wave, if all lanes agree on the offset."},
    {"buffer.load.format", "Loads and converts by the descriptor's format: a vertex input or a texel."},
    {"buffer.load", "Loads from the buffer of a descriptor, at an offset in bytes."},
    {"buffer.store", "Stores to the buffer of a descriptor, at an offset in bytes."},
    {"buffer.atomic", "Changes a word of a buffer atomically."},
    {"amdgcn.image.sample", "Samples: the components wanted, the coordinates, then the image's and the sampler's descriptors."},
    {"amdgcn.image", "Accesses the image of a descriptor."},
    {"amdgcn.interp", "One step of interpolating an input from the triangle's vertices."},
    {"amdgcn.lds.param", "Loads an input's three vertex values into a quad."},
    {"amdgcn.exp.", "Sends a position, a parameter, a colour or a depth on down the pipeline."},
    {"amdgcn.update.dpp", "Reads the value of another lane in the same row of 16."},
    {"amdgcn.wqm.demote", "Drops the fragment, and keeps the lane as a helper."},
    {"amdgcn.wqm", "Makes helper lanes compute its operand too."},
    {"amdgcn.kill", "Drops the fragment, and switches the lane off."},
    {"amdgcn.ballot", "One bit for each active lane in which the condition holds."},
    {"amdgcn.set.inactive", "Gives the lanes that are off a value of their own."},
    {"amdgcn.strict.wwm", "Makes all lanes compute its operand, whether they are on or off."},
    {"amdgcn.readfirstlane", "The value of the first active lane, as a scalar."},
    {"amdgcn.s.barrier", "Waits for the other waves of the workgroup."},
    {"= phi ", "The source that belongs to the edge by which the block was entered."},
    {"= alloca ", "Memory of the invocation's own. What is left of it after optimising may go to scratch memory."},
    {"= getelementptr ", "A pointer further on."},
    {"= freeze ", "The same value, or some value where it would be poison."},
    {"= load ", "Loads. Address space 1 is global, 3 shared, 4 and 6 constant, and 5 the invocation's own."},
    {"store ", "Stores. Address space 1 is global, 3 shared, and 5 the invocation's own."},
    {"fence ", "Orders memory accesses, as other invocations in a scope see them."},
    {" contract ", "Its flags let LLVM fuse it with a neighbour, and use the chip's approximations."},
});
// clang-format on

/// The global variable whose image or memory an instruction works on, if that can be told.
ir::ValueId resourceOf(const ir::Module& module, ir::ValueId value) {
    while (value && module[value].op != ir::Op::Variable) {
        const auto operands = module.operands(value);
        const ir::Op op = module[value].op;
        value = operands.empty() || op == ir::Op::Phi || op == ir::Op::Call ? ir::ValueId() : operands[0];
    }
    if (!value || !module[value].flags.global) {
        return {};
    }
    using enum spv::StorageClass;
    const spv::StorageClass storage = module.typeOf(value).storage;
    return storage == UniformConstant || storage == Uniform || storage == StorageBuffer ? value : ir::ValueId();
}

/// None if it has several.
ir::ValueId onlyUserOf(const ir::Module& module, ir::ValueId value) {
    ir::ValueId only;
    for (const ir::NodeId block : module.blocksIn(module[module[value].block].function)) {
        for (const ir::ValueId user : module.instructions(block)) {
            const auto operands = module.operands(user);
            if (std::ranges::find(operands, value) != operands.end() && std::exchange(only, user)) {
                return {};
            }
        }
    }
    return only;
}

/// The value if it has a name, or else the named swizzle or copy that is all its use, as in `p = texture(t, uv).xyz`.
/// Those take no instruction, so the registers are theirs too.
ir::ValueId namedFormOf(const ir::Module& module, ir::ValueId value) {
    while (!module.names.isTelling(module[value].name)) {
        const ir::ValueId user = module[value].block ? onlyUserOf(module, value) : ir::ValueId();
        if (!user) {
            return {};
        }
        const ir::Op op = module[user].op;
        const bool onlyMoves = op == ir::Op::Shuffle || op == ir::Op::Extract || op == ir::Op::Copy;
        if (!onlyMoves ||
            !std::ranges::all_of(module.operands(user), [&](ir::ValueId each) { return each == value; })) {
            return {};
        }
        value = user;
    }
    return value;
}

} // namespace

std::string_view IrLine::label() const {
    return !isInstruction && text.ends_with(':') ? std::string_view(text).substr(0, text.size() - 1) : "";
}

std::vector<std::string_view> IrLine::targets() const {
    std::vector<std::string_view> found;
    for (std::string_view rest = textAfter(text, "label %"); !rest.empty(); rest = textAfter(rest, "label %")) {
        found.push_back(rest.substr(0, rest.find_first_of(", ")));
    }
    return found;
}

std::vector<IrLine> listIr(std::string_view text) {
    const std::vector<std::string_view> lines = splitLines(text);
    const SiteReader sites(lines);
    constexpr std::size_t longestGlobal = 200;
    std::vector<IrLine> listed;
    bool isInFunction = false;
    for (const std::string_view line : lines) {
        if (line.starts_with("define ")) {
            listed.push_back({std::string(line.substr(0, line.find(" !dbg"))) + " {"});
            isInFunction = true;
        } else if (line.starts_with('@')) {
            listed.push_back({std::string(line.substr(0, longestGlobal)) + (line.size() > longestGlobal ? "…" : "")});
        } else if (isInFunction && line.starts_with(' ')) {
            listed.push_back({std::string(trimmed(line.substr(0, line.find(", !")))), sites.siteOf(line), true});
        } else if (isInFunction && !line.empty()) {
            listed.push_back({std::string(trimmed(line.substr(0, line.find(';'))))});
            isInFunction = line != "}";
        }
    }
    return listed;
}

text::StyledText styleIr(const IrLine& line) {
    text::StyledText styled;
    if (!line.label().empty()) {
        return styled.add(line.label(), Style::Block).add(":");
    }
    std::string_view opcode;
    std::string_view lastWord;
    for (std::string_view rest = line.text; !rest.empty();) {
        const std::string_view token = nextToken(rest);
        rest.remove_prefix(token.size());
        if (opcode.empty() && std::isalpha(static_cast<unsigned char>(token[0])) != 0 && token != "tail") {
            opcode = token;
            styled.add(token, opcodeStyle(token));
        } else {
            styled.add(token, operandStyle(token, lastWord == "label" || (opcode == "phi" && rest.starts_with(" ]"))));
        }
        lastWord = isInName(token[0]) ? token : lastWord;
    }
    return styled;
}

std::string_view helpFor(const IrLine& line) {
    const auto* const help = std::ranges::find_if(
        irHelps, [&](const IrHelp& each) { return line.text.find(each.part) != std::string::npos; });
    return line.isInstruction && help != irHelps.end() ? help->text : "";
}

text::StyledText styleInstruction(const MachineInstruction& instruction) {
    text::StyledText styled;
    if (instruction.unit == Unit::Placeholder) {
        return styled.add(std::string_view(instruction.text).substr(2), Style::Carried);
    }
    if (instruction.unit == Unit::Wait) {
        return styled.add(instruction.text, Style::Comment);
    }
    for (std::string_view rest = instruction.text; !rest.empty();) {
        std::string_view token = nextToken(rest);
        if ((token == "v" || token == "s") && rest.substr(1).starts_with('[')) {
            token = rest.substr(0, std::min(rest.find(']'), rest.size() - 1) + 1);
        }
        rest.remove_prefix(token.size());
        const Registers registers = registersNamed(token);
        if (styled.empty() || token.starts_with("v_dual_")) {
            styled.add(token, instruction.unit == Unit::Branch ? Style::Keyword : Style::Opcode);
        } else if (registers.vectors().any()) {
            styled.add(token, Style::Value);
        } else if (registers.any() || token.starts_with("exec") || token == "m0") {
            styled.add(token, Style::Type);
        } else if (token.starts_with(".LBB")) {
            styled.add(token, Style::Block);
        } else if (isInName(token[0])) {
            styled.add(token, startsWithDigit(token) ? Style::Number : Style::Enumerant);
        } else {
            styled.add(token);
        }
    }
    return styled;
}

text::Ref refOf(const Site& site) {
    if (site.value) {
        return site.value;
    }
    if (site.origin) {
        return site.origin;
    }
    return site.construct ? text::Ref(site.construct) : text::Ref();
}

text::StyledText describeHolding(const ir::Module& module, const Build& build, const Holding& holding) {
    const Site& site = build.lowered.sites[holding.site];
    if (holding.instruction == noIndex) {
        return text::StyledText().add("what the wave starts with", Style::Comment);
    }
    if (holding.isDescriptor) {
        text::StyledText text;
        text.add("descriptors", Style::Comment);
        const ir::ValueId resource = resourceOf(module, site.value);
        if (resource && !build.code.instructions[holding.instruction].isSiteBorrowed) {
            const std::string name = ir::valueName(module, resource);
            text.add(" for ", Style::Comment).add(name.starts_with('&') ? name.substr(1) : name);
        }
        return text;
    }
    if (!site.value) {
        return text::StyledText().add(site.construct ? "set up for a branch" : "a constant, or LLVM's own",
                                      Style::Comment);
    }
    if (module.typeOf(site.value).kind == ir::TypeKind::Void) {
        return ir::printInstruction(module, site.value, false);
    }
    const ir::ValueId named = namedFormOf(module, site.value);
    return named ? ir::printOperand(module, named) : ir::printExpression(module, site.value);
}

Fate fateOf(const Build& build, const ir::Module& module, const text::Ref& subject) {
    const auto* const value = std::get_if<ir::ValueId>(&subject);
    const auto* const node = std::get_if<ir::NodeId>(&subject);
    const auto isSubject = [&](const Site& site) {
        if (node == nullptr) {
            return value != nullptr ? site.value == module.resolve(*value) : subject == text::Ref(site.origin);
        }
        ir::NodeId around = site.value ? module[site.value].block : site.construct;
        while (around && around != *node) {
            around = module[around].parent;
        }
        return around == *node;
    };
    Fate fate{instructionsFrom(build, isSubject)};
    if (fate.instructions.empty()) {
        fate.otherwise =
            std::ranges::any_of(build.lowered.sites, isSubject)
                ? "It has no instruction of its own: it needs none, or LLVM merged it into another or removed it."
                : "It is not lowered: it is a constant, or is gone, or this entry point does not reach it.";
    }
    return fate;
}

} // namespace phiscope::llvm
