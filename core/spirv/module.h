#pragma once

#include "core/base/diagnostic.h"
#include "core/spirv/instruction.h"

#include <map>
#include <unordered_map>
#include <vector>

namespace phiscope::spirv {

constexpr std::size_t headerWords = 5;
/// SPIR-V's own universal limit.
constexpr Id maxIdBound = 4'194'303;
/// SPIR-V 1.6 is the newest version.
constexpr unsigned newestMinor = 6;

struct Version {
    unsigned major = 1;
    unsigned minor = 0;
    friend auto operator<=>(Version, Version) = default;
};

/// The instructions from an OpLabel to its terminator.
struct Block {
    Id label = 0;
    FunctionId function;
    InstructionId first;
    InstructionId terminator;
    /// Its OpSelectionMerge or OpLoopMerge.
    InstructionId merge;
};

struct Function {
    Id id = 0;
    /// Its OpFunction, and its OpFunctionEnd or the last instruction before the module breaks off.
    InstructionId first;
    InstructionId last;
    BlockId firstBlock;
    /// Zero for a function that is only declared.
    std::uint32_t blockCount = 0;
};

struct EntryPoint {
    spv::ExecutionModel model = spv::ExecutionModel::Vertex;
    Id function = 0;
    std::string name;
    std::vector<Id> interface;
    InstructionId instruction;
};

/// One decoration of an id or of a struct member, with decoration groups already spread over their targets.
struct Decoration {
    static constexpr Word noMember = UINT32_MAX;

    spv::Decoration kind = spv::Decoration::Max;
    Word member = noMember;
    std::span<const Word> operands;
    InstructionId instruction;
};

/// A place in the source that the module was compiled from.
struct SourcePosition {
    /// The OpString that names the file.
    Id file = 0;
    /// Zero where it is not known.
    std::uint32_t line = 0;
};

/// What an assembly file says that its binary does not.
struct AssemblyText {
    std::vector<std::uint32_t> lineOfInstruction;
    std::unordered_map<Id, std::string> names;
};

/// A parsed module: Module > Function > Block > Instruction over the words it was read from.
/// It need not be valid. What cannot be parsed stays as `unparsedWords`, and `problems` says why.
class Module {
public:
    /// Takes either byte order. Throws Error if the words are not SPIR-V at all.
    explicit Module(std::vector<Word> words, AssemblyText text = {});
    Module(Module&&) = default;
    Module& operator=(Module&&) = default;
    Module(const Module&) = delete;
    Module& operator=(const Module&) = delete;
    ~Module() = default;

    /// All of it, in this machine's byte order.
    std::span<const Word> words() const { return words_; }
    bool wasByteSwapped() const { return byteSwapped_; }
    Version version() const { return {(words_[1] >> 16U) & 0xFFU, (words_[1] >> 8U) & 0xFFU}; }
    /// One more than the largest id that is defined.
    Id idBound() const { return static_cast<Id>(definitions_.size()); }
    std::span<const Word> unparsedWords() const { return words().subspan(parsedWords_); }
    std::span<const Diagnostic> problems() const { return problems_; }

    std::span<const Instruction> instructions() const { return instructions_; }
    std::span<const Block> blocks() const { return blocks_; }
    std::span<const Function> functions() const { return functions_; }
    std::span<const EntryPoint> entryPoints() const { return entryPoints_; }
    const Instruction& operator[](InstructionId id) const { return instructions_[id.index]; }
    const Block& operator[](BlockId id) const { return blocks_[id.index]; }
    const Function& operator[](FunctionId id) const { return functions_[id.index]; }

    InstructionId definition(Id id) const { return id < definitions_.size() ? definitions_[id] : InstructionId(); }
    /// The instruction that defines an id, or null.
    const Instruction* find(Id id) const { return definition(id) ? &(*this)[definition(id)] : nullptr; }
    BlockId blockLabelled(Id label) const { return label < labelled_.size() ? labelled_[label] : BlockId(); }
    BlockId blockOf(InstructionId instruction) const;
    FunctionId functionOf(InstructionId instruction) const;

    /// From OpName, or else from the assembly text. Empty if it has neither.
    std::string_view name(Id id) const;
    std::string_view memberName(Id structure, Word member) const;
    const AssemblyText& assemblyText() const { return text_; }
    std::span<const Decoration> decorations(Id id) const;
    const Decoration* findDecoration(Id id, spv::Decoration kind, Word member = Decoration::noMember) const;
    bool declares(spv::Capability capability) const;

    /// The LINE of messages: the line in the assembly file, or else the instruction's number counted from 1.
    std::uint32_t lineOf(InstructionId instruction) const;
    /// From OpLine or from the debug information's DebugLine.
    SourcePosition sourcePosition(InstructionId instruction) const;
    Error errorAt(InstructionId instruction, const std::string& message) const;

private:
    friend class Reader;

    bool isPlain(Id id) const { return id < isPlain_.size() && isPlain_[id]; }

    std::vector<Word> words_;
    std::vector<WordKind> kinds_;
    std::size_t parsedWords_ = headerWords;
    bool byteSwapped_ = false;
    AssemblyText text_;
    std::vector<Diagnostic> problems_;

    std::vector<Instruction> instructions_;
    std::vector<Block> blocks_;
    std::vector<Function> functions_;
    std::vector<EntryPoint> entryPoints_;
    std::vector<spv::Capability> capabilities_;
    std::vector<InstructionId> definitions_;
    std::vector<BlockId> labelled_;
    std::unordered_map<Id, std::string> names_;
    std::map<std::pair<Id, Word>, std::string> memberNames_;
    std::unordered_map<Id, std::vector<Decoration>> decorations_;
    /// By id: it has no name and no decoration, as most have not, so the maps need not be searched.
    std::vector<bool> isPlain_;
    /// Each position holds from its instruction to the next entry.
    std::vector<std::pair<InstructionId, SourcePosition>> positions_;
};

/// Throws Error if the bytes are not SPIR-V, or end inside a word.
Module readBinary(std::span<const std::byte> bytes);

/// The binary again, word for word and in the byte order it came in.
std::vector<Word> writeBinary(const Module& module);

/// Whether the bytes start with SPIR-V's magic number, in either byte order.
bool looksLikeBinary(std::span<const std::byte> bytes);

} // namespace phiscope::spirv
