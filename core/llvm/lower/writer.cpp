#include "core/llvm/lower/writer.h"

#include "core/base/float_bits.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <iterator>
#include <set>
#include <utility>

namespace phiscope::llvm {
namespace {

/// Nodes below this describe the function, and are the same in every module.
constexpr std::size_t firstFreeNode = 6;

constexpr std::string_view debugNodes = R"(!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: DebugDirectivesOnly)
!1 = !DIFile(filename: "sites", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "shader", file: !1, type: !4, unit: !0, spFlags: DISPFlagDefinition)
!4 = !DISubroutineType(types: !5)
!5 = !{}
)";

std::string floatText(std::uint64_t bits, unsigned width) {
    if (width == 16) {
        return fmt::format("0xH{:04X}", bits);
    }
    if (width == 64) {
        return fmt::format("0x{:016X}", bits);
    }
    // A float is written as the double of the same value. Converting a NaN could change its bits.
    constexpr std::uint64_t exponent = 0x7F800000;
    const double value = decodeFloat(bits, width);
    if ((bits & exponent) == exponent) {
        return fmt::format("0x{:016X}", (bits >> 31U << 63U) | 0x7FFULL << 52U | (bits & 0x7FFFFF) << 29U);
    }
    const std::string decimal = fmt::format("{:#}", value);
    const bool isShort = decimal.size() <= 10 && decimal.find('e') == std::string::npos;
    return isShort ? decimal : fmt::format("0x{:016X}", std::bit_cast<std::uint64_t>(value));
}

std::string typedList(const Values& values) {
    std::string text;
    for (const Value& value : values) {
        text += text.empty() ? "" : ", ";
        text += value.typed();
    }
    return text;
}

bool isInteger(const Value& value, std::uint64_t bits) {
    return value.type.kind == Type::Kind::Int && value.bits == bits;
}

bool areIntegerConstants(const Value& a, const Value& b) {
    return a.type.kind == Type::Kind::Int && a.bits && b.bits;
}

Value shift(std::string_view opcode, const Value& a, const Value& count) {
    const Value kept = resize(count, a.type) & (a.type.bits - 1U);
    return isInteger(kept, 0) ? a : binary(opcode, a, kept);
}

} // namespace

std::string Type::text() const {
    std::string name = "void";
    if (kind == Kind::Int) {
        name = fmt::format("i{}", bits);
    } else if (kind == Kind::Pointer) {
        name = bits == 0 ? "ptr" : fmt::format("ptr addrspace({})", bits);
    } else if (kind == Kind::Float && bits == 16) {
        name = "half";
    } else if (kind == Kind::Float) {
        name = bits == 32 ? "float" : "double";
    }
    if (lanes != 1) {
        name = fmt::format("<{} x {}>", lanes, name);
    }
    return statusBits == 0 ? name : fmt::format("{{ {}, i{} }}", name, statusBits);
}

std::string Type::mangled() const {
    const std::string count = lanes == 1 ? "" : fmt::format("v{}", lanes);
    const char number = isFloat() ? 'f' : 'i';
    const std::string name = fmt::format("{}{}{}", count, kind == Kind::Pointer ? 'p' : number, bits);
    return statusBits == 0 ? name : fmt::format("sl_{}i{}s", name, statusBits);
}

std::string Value::typed() const {
    return fmt::format("{} {}", type.text(), text);
}

Value Value::like(double number) const {
    return writer->number(type, number);
}

Value Writer::constant(Type type, std::uint64_t bits) {
    if (type.kind == Type::Kind::Pointer) {
        return {this, type, "null"};
    }
    bits &= lowBits(type.bits);
    if (type == i1) {
        return {this, type, bits != 0 ? "true" : "false", bits};
    }
    return {this, type, type.isFloat() ? floatText(bits, type.bits) : std::to_string(signExtend(bits, type.bits)),
            bits};
}

Value Writer::number(Type type, double value) {
    return constant(type, type.isFloat() ? encodeFloat(value, type.bits)
                                         : static_cast<std::uint64_t>(static_cast<std::int64_t>(value)));
}

Value Writer::add(Type type, std::string_view text) {
    Value result{this, type};
    std::vector<Line>& lines = isInPrologue_ ? prologue_ : body_;
    if (type == none) {
        lines.push_back({fmt::format("  {}", text), site});
    } else {
        result.text = fmt::format("%{}_{}", stem.empty() ? "v" : stem, ++namesMade_);
        lines.push_back({fmt::format("  {} = {}", result.text, text), site});
    }
    return result;
}

Value Writer::call(Type type, std::string_view name, const Values& arguments) {
    const bool takesFlags = type.isFloat() && type.statusBits == 0;
    return add(type,
               fmt::format("call {}{} @{}({})", takesFlags ? floatFlags : "", type.text(), name, typedList(arguments)));
}

Value Writer::intrinsic(Type type, std::string_view name, const Values& arguments, const std::vector<Type>& overloads) {
    std::string whole = fmt::format("llvm.{}", name);
    for (const Type overload : overloads) {
        whole += "." + overload.mangled();
    }
    if (std::string& declaration = intrinsics_[whole]; declaration.empty()) {
        std::string types;
        for (const Value& argument : arguments) {
            types += (types.empty() ? "" : ", ") + argument.type.text();
        }
        declaration = fmt::format("declare {} @{}({})", type.text(), whole, types);
    }
    return call(type, whole, arguments);
}

void Writer::inPrologue(const std::function<void()>& write) {
    struct Restorer {
        bool& flag;
        bool before;
        ~Restorer() { flag = before; }
    };
    const Restorer restorer{isInPrologue_, std::exchange(isInPrologue_, true)};
    write();
}

Label Writer::label(std::string_view name) {
    return {fmt::format("{}_{}", name, ++namesMade_)};
}

void Writer::start(const Label& block) {
    block_ = block;
    body_.push_back({fmt::format("\n{}:", block.name)});
}

void Writer::branch(const Label& to) {
    add(none, fmt::format("br label %{}", to.name));
}

void Writer::branch(const Value& condition, const Label& ifTrue, const Label& ifFalse) {
    add(none, fmt::format("br {}, label %{}, label %{}", condition.typed(), ifTrue.name, ifFalse.name));
}

void Writer::markLoop(std::string_view hint) {
    const std::size_t node = firstFreeNode + metadata_.size();
    metadata_.push_back(fmt::format("distinct !{{!{}, !{{!\"llvm.loop.{}\"}}}}", node, hint));
    body_.back().text += fmt::format(", !llvm.loop !{}", node);
}

Phi Writer::phi(Type type) {
    return {add(type, fmt::format("phi {}", type.text())), body_.size() - 1};
}

void Writer::addSource(const Phi& phi, const Value& source, const Label& from) {
    std::string& text = body_[phi.line].text;
    text += fmt::format("{} [ {}, %{} ]", text.ends_with(']') ? "," : "", source.text, from.name);
}

std::string Writer::finish(std::string_view head, std::string_view definition) const {
    std::string text(head);
    const auto out = std::back_inserter(text);
    for (const std::string& declaration : declarations_) {
        fmt::format_to(out, "{}\n", declaration);
    }
    const std::size_t firstSiteNode = firstFreeNode + metadata_.size();
    std::set<std::uint32_t> sites;
    fmt::format_to(out, "\n{} !dbg !3 {{\nstart:\n", definition);
    for (const std::vector<Line>* lines : {&prologue_, &body_}) {
        for (const Line& line : *lines) {
            text += line.text;
            if (line.site != 0) {
                fmt::format_to(out, ", !dbg !{}", firstSiteNode + line.site);
                sites.insert(line.site);
            }
            text += '\n';
        }
    }
    text += "}\n\n";
    for (const auto& [name, declaration] : intrinsics_) {
        fmt::format_to(out, "{}\n", declaration);
    }
    fmt::format_to(out, "\n{}", debugNodes);
    for (std::size_t index = 0; index < metadata_.size(); ++index) {
        fmt::format_to(out, "!{} = {}\n", firstFreeNode + index, metadata_[index]);
    }
    for (const std::uint32_t each : sites) {
        fmt::format_to(out, "!{} = !DILocation(line: {}, scope: !3)\n", firstSiteNode + each, each);
    }
    return text;
}

std::string plainName(std::string_view name) {
    constexpr std::size_t longest = 40;
    std::string plain;
    for (const char letter : name.substr(0, longest)) {
        const bool isAscii = static_cast<unsigned char>(letter) < 0x80;
        if (isAscii && (std::isalnum(letter) != 0 || letter == '_')) {
            plain += letter;
        } else if (!plain.empty() && plain.back() != '.') {
            plain += '.';
        }
    }
    if (plain.ends_with('.')) {
        plain.pop_back();
    }
    return plain.empty() || std::isdigit(plain[0]) != 0 ? "v" + plain : plain;
}

Value binary(std::string_view opcode, const Value& a, const Value& b) {
    return a.writer->add(
        a.type, fmt::format("{} {}{}, {}", opcode, a.type.isFloat() ? a.writer->floatFlags : "", a.typed(), b.text));
}

Value operator+(const Value& a, const Value& b) {
    if (areIntegerConstants(a, b)) {
        return a.writer->constant(a.type, *a.bits + *b.bits);
    }
    if (isInteger(a, 0) || isInteger(b, 0)) {
        return isInteger(a, 0) ? b : a;
    }
    return binary(a.type.isFloat() ? "fadd" : "add", a, b);
}

Value operator-(const Value& a, const Value& b) {
    if (areIntegerConstants(a, b)) {
        return a.writer->constant(a.type, *a.bits - *b.bits);
    }
    return binary(a.type.isFloat() ? "fsub" : "sub", a, b);
}

Value operator*(const Value& a, const Value& b) {
    if (areIntegerConstants(a, b)) {
        return a.writer->constant(a.type, *a.bits * *b.bits);
    }
    return isInteger(b, 1) ? a : binary(a.type.isFloat() ? "fmul" : "mul", a, b);
}

Value operator/(const Value& a, const Value& b) {
    return binary("fdiv", a, b);
}

Value operator&(const Value& a, const Value& b) {
    return areIntegerConstants(a, b) ? a.writer->constant(a.type, *a.bits & *b.bits) : binary("and", a, b);
}

Value operator|(const Value& a, const Value& b) {
    return binary("or", a, b);
}

Value operator^(const Value& a, const Value& b) {
    return binary("xor", a, b);
}

Value operator~(const Value& a) {
    return a ^ a.like(-1);
}

Value operator-(const Value& a) {
    return a.type.isFloat() ? a.writer->add(a.type, fmt::format("fneg {}", a.typed())) : a.like(0) - a;
}

Value operator<<(const Value& a, const Value& count) {
    return shift("shl", a, count);
}

Value operator>>(const Value& a, const Value& count) {
    return shift("lshr", a, count);
}

Value shiftSigned(const Value& a, const Value& count) {
    return shift("ashr", a, count);
}

Value compare(std::string_view predicate, const Value& a, const Value& b) {
    return a.writer->add(i1,
                         fmt::format("{} {} {}, {}", a.type.isFloat() ? "fcmp" : "icmp", predicate, a.typed(), b.text));
}

Value compare(std::string_view predicate, const Value& a, double b) {
    return compare(predicate, a, a.like(b));
}

Value select(const Value& condition, const Value& ifTrue, const Value& ifFalse) {
    if (condition.bits) {
        return *condition.bits != 0 ? ifTrue : ifFalse;
    }
    if (ifTrue.text == ifFalse.text) {
        return ifTrue;
    }
    return condition.writer->add(ifTrue.type,
                                 fmt::format("select {}, {}, {}", condition.typed(), ifTrue.typed(), ifFalse.typed()));
}

Value builtin(std::string_view intrinsic, const Values& operands) {
    const Value& first = operands.at(0);
    return first.writer->intrinsic(first.type, intrinsic, operands, {first.type});
}

Value convert(std::string_view opcode, const Value& a, Type to) {
    return a.writer->add(to, fmt::format("{} {} to {}", opcode, a.typed(), to.text()));
}

Value resize(const Value& a, Type to, bool isSigned) {
    if (a.type == to) {
        return a;
    }
    if (to.isFloat()) {
        return convert(to.bits > a.type.bits ? "fpext" : "fptrunc", a, to);
    }
    if (a.bits) {
        return a.writer->constant(to, isSigned ? signExtend(*a.bits, a.type.bits) : *a.bits);
    }
    if (to.bits < a.type.bits) {
        return convert("trunc", a, to);
    }
    return convert(isSigned ? "sext" : "zext", a, to);
}

Value bitcast(const Value& a, Type to) {
    if (a.type == to) {
        return a;
    }
    return a.bits && to.lanes == 1 ? a.writer->constant(to, *a.bits) : convert("bitcast", a, to);
}

Value asInteger(const Value& a) {
    return bitcast(a, Type::integer(a.type.bits).times(a.type.lanes));
}

Value vectorOf(std::span<const Value> scalars) {
    if (scalars.size() == 1) {
        return scalars[0];
    }
    Writer& writer = *scalars.front().writer;
    Value vector = writer.undefined(scalars[0].type.times(scalars.size()));
    for (std::size_t lane = 0; lane < scalars.size(); ++lane) {
        vector = writer.add(vector.type,
                            fmt::format("insertelement {}, {}, i32 {}", vector.typed(), scalars[lane].typed(), lane));
    }
    return vector;
}

Value laneOf(const Value& vector, unsigned lane) {
    if (vector.type.lanes == 1) {
        return vector;
    }
    return vector.writer->add(vector.type.scalar(), fmt::format("extractelement {}, i32 {}", vector.typed(), lane));
}

Values lanesOf(const Value& vector) {
    Values lanes;
    for (unsigned lane = 0; lane < vector.type.lanes; ++lane) {
        lanes.push_back(laneOf(vector, lane));
    }
    return lanes;
}

Value payloadOf(const Value& pair) {
    return pair.writer->add(pair.type.withStatus(0), fmt::format("extractvalue {}, 0", pair.typed()));
}

Value statusOf(const Value& pair) {
    return pair.writer->add(Type::integer(pair.type.statusBits), fmt::format("extractvalue {}, 1", pair.typed()));
}

Values wordsOf(const Value& scalar) {
    if (scalar.type.kind == Type::Kind::Pointer) {
        return {convert("ptrtoint", scalar, i32)};
    }
    if (scalar.type.bits == 64) {
        return lanesOf(bitcast(scalar, i32.times(2)));
    }
    return {resize(asInteger(scalar), i32)};
}

Value fromWords(std::span<const Value> words, Type type) {
    if (type.kind == Type::Kind::Pointer) {
        return convert("inttoptr", words[0], type);
    }
    if (type.bits == 64) {
        return bitcast(vectorOf(words.first(2)), type);
    }
    return bitcast(resize(words[0], Type::integer(type.bits)), type);
}

Value advance(const Value& pointer, const Value& bytes) {
    if (isInteger(bytes, 0)) {
        return pointer;
    }
    return pointer.writer->add(pointer.type,
                               fmt::format("getelementptr inbounds i8, {}, {}", pointer.typed(), bytes.typed()));
}

} // namespace phiscope::llvm
