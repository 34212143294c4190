#pragma once

#include "core/emit/section.h"
#include "core/source/tac/syntax.h"

#include <map>

namespace phiscope::source::tac {

/// Writes a compute shader, instruction by instruction. Types and constants are declared once, as they are asked for.
class Writer {
public:
    using Id = spirv::Id;
    using Words = std::vector<spirv::Word>;

    struct Member {
        std::string name;
        Type type = Type::Int;
        /// Zero unless it is an array.
        std::uint32_t length = 0;
    };

    Id freshId() { return ++lastId_; }
    void name(Id id, std::string_view text);

    Id type(Type type);
    Id voidType() { return declared(spv::Op::OpTypeVoid, {}); }
    Id pointerType(spv::StorageClass storage, Type type);
    Id constant(Type type, double number);
    /// The variable of a uniform or a storage block.
    Id block(spv::StorageClass storage, std::uint32_t binding, std::string_view typeName, std::string_view variableName,
             const std::vector<Member>& members);

    /// It returns nothing. Gives the id of the parameter, if it has one.
    Id beginFunction(Id function, std::string_view text, Id parameterType = 0);
    void beginBlock(Id label, std::uint32_t line);
    /// Of the instructions that follow; zero for none.
    void setLine(std::uint32_t line);
    Id value(spv::Op opcode, Id type, const Words& operands);
    /// An instruction of GLSL.std.450.
    Id extended(spirv::Word instruction, Id type, Words operands);
    void statement(spv::Op opcode, const Words& operands);

    /// The module, which holds the text that it was made from.
    Words finish(Id entryPoint, const std::string& fileName, std::string_view text);

private:
    Id declared(spv::Op opcode, const Words& operands);

    Id lastId_ = 0;
    Id file_ = freshId();
    Id extendedSet_ = 0;
    std::uint32_t line_ = 0;
    std::map<std::pair<spv::Op, Words>, Id> declared_;
    emitter::Section names_;
    emitter::Section decorations_;
    emitter::Section declarations_;
    emitter::Section code_;
};

} // namespace phiscope::source::tac
