#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Writes one function of LLVM IR as text. No LLVM header is needed, and the same text serves every version from 19 on.

namespace phiscope::llvm {

struct Type {
    enum class Kind : std::uint8_t { Void, Int, Float, Pointer };

    Kind kind = Kind::Void;
    /// Of a number. A pointer keeps its address space here.
    std::uint8_t bits = 0;
    std::uint8_t lanes = 1;
    /// If not zero, the type is a struct of the above and an integer of this width.
    std::uint8_t statusBits = 0;

    static constexpr Type integer(unsigned bits) { return {Kind::Int, static_cast<std::uint8_t>(bits)}; }
    static constexpr Type floating(unsigned bits) { return {Kind::Float, static_cast<std::uint8_t>(bits)}; }
    static constexpr Type pointer(unsigned space) { return {Kind::Pointer, static_cast<std::uint8_t>(space)}; }
    constexpr Type times(std::size_t count) const { return {kind, bits, static_cast<std::uint8_t>(count)}; }
    constexpr Type scalar() const { return times(1); }
    constexpr Type withStatus(std::uint8_t width) const { return {kind, bits, lanes, width}; }
    constexpr bool isFloat() const { return kind == Kind::Float; }

    /// `<4 x float>`
    std::string text() const;
    /// As it stands in the name of an intrinsic: `v4f32`.
    std::string mangled() const;

    friend bool operator==(Type, Type) = default;
};

constexpr Type none;
constexpr Type i1 = Type::integer(1);
constexpr Type i8 = Type::integer(8);
constexpr Type i16 = Type::integer(16);
constexpr Type i32 = Type::integer(32);
constexpr Type i64 = Type::integer(64);
constexpr Type f16 = Type::floating(16);
constexpr Type f32 = Type::floating(32);
constexpr Type f64 = Type::floating(64);

class Writer;

/// An operand. It knows its writer, so that a lowering can read like its formula.
struct Value {
    Writer* writer = nullptr;
    Type type;
    std::string text;
    /// The bits of a scalar constant.
    std::optional<std::uint64_t> bits;

    /// `i32 %x`
    std::string typed() const;
    /// A constant of the same type.
    Value like(double number) const;
};

using Values = std::vector<Value>;

struct Label {
    std::string name;
};

/// A phi whose sources are added once they are known.
struct Phi {
    Value value;
    std::size_t line = 0;
};

class Writer {
public:
    Writer() = default;
    Writer(const Writer&) = delete;
    Writer& operator=(const Writer&) = delete;
    ~Writer() = default;

    /// The debug line of what is written next. Zero is none.
    std::uint32_t site = 0;
    /// What results are named after.
    std::string stem;
    /// Such as `contract afn `, with its last space.
    std::string floatFlags;

    Value constant(Type type, std::uint64_t bits);
    Value number(Type type, double value);
    Value word(std::uint64_t value) { return constant(i32, value); }
    Value truth(bool value) { return constant(i1, value ? 1 : 0); }
    Value undefined(Type type) { return {this, type, "undef"}; }
    /// An argument or a global, with its `%` or `@`.
    Value named(Type type, std::string name) { return {this, type, std::move(name)}; }

    /// One instruction, which gets a name unless its type is `none`.
    Value add(Type type, std::string_view text);
    /// Of a function that the module defines by other means.
    Value call(Type type, std::string_view name, const Values& arguments);
    /// `name` is without `llvm.`, and `overloads` are the types that it ends in.
    Value intrinsic(Type type, std::string_view name, const Values& arguments, const std::vector<Type>& overloads = {});
    /// A line outside the function.
    void declare(std::string text) { declarations_.push_back(std::move(text)); }
    /// What `write` adds goes to the start of the function. It must not branch.
    void inPrologue(const std::function<void()>& write);

    Label label(std::string_view name);
    void start(const Label& block);
    const Label& block() const { return block_; }
    void branch(const Label& to);
    void branch(const Value& condition, const Label& ifTrue, const Label& ifFalse);
    /// Gives the branch that was just written a hint such as `unroll.disable`.
    void markLoop(std::string_view hint);
    Phi phi(Type type);
    void addSource(const Phi& phi, const Value& source, const Label& from);

    std::size_t lineCount() const { return prologue_.size() + body_.size(); }
    /// The whole module. `definition` is the function's line without its brace.
    std::string finish(std::string_view head, std::string_view definition) const;

private:
    struct Line {
        std::string text;
        std::uint32_t site = 0;
    };

    std::vector<Line> prologue_;
    std::vector<Line> body_;
    bool isInPrologue_ = false;
    Label block_{"start"};
    std::uint32_t namesMade_ = 0;
    std::vector<std::string> declarations_;
    std::map<std::string, std::string> intrinsics_;
    std::vector<std::string> metadata_;
};

/// Only the characters that a name in LLVM IR may have without quotes.
std::string plainName(std::string_view name);

// Arithmetic goes by the operands' type. Integer constants are folded, so that offsets stay known.
Value binary(std::string_view opcode, const Value& a, const Value& b);
Value operator+(const Value& a, const Value& b);
Value operator-(const Value& a, const Value& b);
Value operator*(const Value& a, const Value& b);
/// Of floats only.
Value operator/(const Value& a, const Value& b);
Value operator&(const Value& a, const Value& b);
Value operator|(const Value& a, const Value& b);
Value operator^(const Value& a, const Value& b);
Value operator~(const Value& a);
Value operator-(const Value& a);
// A shift takes its count modulo the width, as GPUs do. In LLVM a larger count would give poison.
Value operator<<(const Value& a, const Value& count);
Value operator>>(const Value& a, const Value& count);
Value shiftSigned(const Value& a, const Value& count);

inline Value operator+(const Value& a, double b) {
    return a + a.like(b);
}
inline Value operator-(const Value& a, double b) {
    return a - a.like(b);
}
inline Value operator*(const Value& a, double b) {
    return a * a.like(b);
}
inline Value operator&(const Value& a, std::uint64_t mask) {
    return a & a.writer->constant(a.type, mask);
}
inline Value operator<<(const Value& a, unsigned count) {
    return a << a.like(count);
}
inline Value operator>>(const Value& a, unsigned count) {
    return a >> a.like(count);
}

/// `predicate` is that of `icmp` or `fcmp`.
Value compare(std::string_view predicate, const Value& a, const Value& b);
Value compare(std::string_view predicate, const Value& a, double b);
Value select(const Value& condition, const Value& ifTrue, const Value& ifFalse);
/// An intrinsic whose result has the type of its first operand, and is overloaded on that alone.
Value builtin(std::string_view intrinsic, const Values& operands);

Value convert(std::string_view opcode, const Value& a, Type to);
/// To another width of the same kind of number.
Value resize(const Value& a, Type to, bool isSigned = false);
Value bitcast(const Value& a, Type to);
Value asInteger(const Value& a);

/// One scalar stays itself.
Value vectorOf(std::span<const Value> scalars);
Value laneOf(const Value& vector, unsigned lane);
Values lanesOf(const Value& vector);
/// The two parts of a value whose type has a status.
Value payloadOf(const Value& pair);
Value statusOf(const Value& pair);

/// A scalar as 32-bit words, low first, and back.
Values wordsOf(const Value& scalar);
Value fromWords(std::span<const Value> words, Type type);

/// A pointer some bytes further on.
Value advance(const Value& pointer, const Value& bytes);

} // namespace phiscope::llvm
