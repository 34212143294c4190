#pragma once

#include "core/gpu/plan/plan.h"

#include <unordered_map>

// Code that makes chosen invocations write down what they compute. It is added to the SPIR-V, so the same log comes
// from the interpreter and from a device, and it speaks of the module's own instructions.

namespace phiscope::blame {

/// One number, pointer or image of a value.
struct Leaf {
    enum class Kind : std::uint8_t { Bool, Int, Float, Pointer, Handle };

    Kind kind = Kind::Handle;
    std::uint8_t width = 32;
    bool isSigned = false;

    [[nodiscard]] bool isNumber() const { return kind != Kind::Pointer && kind != Kind::Handle; }
    [[nodiscard]] std::uint32_t words() const { return width == 64 ? 2 : 1; }
};

/// What an instruction's result is made from.
enum class Role : std::uint8_t {
    /// It has no result that holds anything.
    None,
    /// Parts of its operands, or of the invocation's own memory, so it need not be logged.
    Moves,
    Computes,
};

enum class Detail : std::uint8_t {
    Computed,
    /// Also phis and loads of local variables, which a driver can get wrong like anything else.
    Everything,
};

/// Which values a module logs. The writer and the reader of a log both go by it.
class LogScript {
public:
    /// A larger value is not logged.
    static constexpr std::uint64_t mostLeaves = 256;

    LogScript(gpu::Shader shader, Detail detail);

    [[nodiscard]] const gpu::Shader& shader() const { return shader_; }
    [[nodiscard]] const spirv::Module& module() const { return shader_.module(); }

    [[nodiscard]] Role roleOf(spirv::InstructionId instruction) const { return roles_[instruction.index]; }
    [[nodiscard]] bool logsResultOf(spirv::InstructionId instruction) const { return isLogged_[instruction.index]; }
    /// The pointer through which `modf` or `frexp` gives its second result, which is logged after the first; or zero.
    [[nodiscard]] spirv::Id secondResultOf(const spirv::Instruction& instruction) const;
    /// Expressions over specialization constants, which are logged before all else.
    [[nodiscard]] std::span<const spirv::Id> preamble() const { return preamble_; }
    /// Its number in GLSL.std.450, or zero.
    [[nodiscard]] spirv::Word glslNumberOf(const spirv::Instruction& instruction) const;

    [[nodiscard]] spirv::Id typeOf(spirv::Id value) const;
    /// It stops growing far above what a trace holds. A runtime array has none.
    [[nodiscard]] std::uint64_t leafCount(spirv::Id type) const;
    /// Lanes, columns, elements or members.
    [[nodiscard]] std::uint32_t partCount(spirv::Id type) const;
    [[nodiscard]] spirv::Id partType(spirv::Id type, std::uint64_t index) const;
    /// For a type that has no parts.
    [[nodiscard]] Leaf leafOf(spirv::Id type) const;
    void appendLeaves(spirv::Id type, std::vector<Leaf>& leaves) const;

private:
    [[nodiscard]] Role classify(const spirv::Instruction& instruction) const;

    gpu::Shader shader_;
    spirv::Id glslSet_ = 0;
    /// By a type's id.
    std::unordered_map<spirv::Id, std::pair<std::uint32_t, std::uint64_t>> partsAndLeaves_;
    std::vector<Role> roles_;
    std::vector<bool> isLogged_;
    std::vector<spirv::Id> preamble_;
};

/// Whether only the invocation itself writes such memory.
bool isOwnMemory(spv::StorageClass storage);

/// A job that logs some of its invocations, and the way to read the logs from its outcome.
class LoggedJob {
public:
    struct Log {
        gpu::Words words;
        /// The invocation may have had more to say.
        bool isFull = false;
    };

    /// `invocations` are numbered as `invocationsOf` has it, and `all` is what that gives.
    LoggedJob(const gpu::Plan& plan, const LogScript& script, gpu::Extent all,
              std::span<const std::uint32_t> invocations, std::uint32_t wordsEach);

    [[nodiscard]] const gpu::Job& job() const { return job_; }
    /// Of the invocation at an index of those that were asked for. None if it never started.
    [[nodiscard]] std::optional<Log> logOf(const gpu::Outcome& outcome, std::size_t index) const;

private:
    [[nodiscard]] std::size_t startOf(std::size_t index) const;

    std::size_t tableWords_;
    std::uint32_t wordsEach_;
    gpu::Job job_;
};

} // namespace phiscope::blame
