#include "tests/support/random_shader.h"

#include "tests/support/random_flow.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>

namespace phiscope::test {
namespace {

constexpr std::size_t smallConstants = 32;

constexpr std::string_view preamble = R"(; Version: 1.3
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %lane
OpExecutionMode %main LocalSize 16 1 1
OpDecorate %lane BuiltIn LocalInvocationIndex
OpDecorate %words ArrayStride 4
OpDecorate %Buffer Block
OpMemberDecorate %Buffer 0 Offset 0
OpDecorate %buffer DescriptorSet 0
OpDecorate %buffer Binding 0
%void = OpTypeVoid
%bool = OpTypeBool
%uint = OpTypeInt 32 0
{}%odd = OpConstant %uint 2654435761
%uvec2 = OpTypeVector %uint 2
%Pair = OpTypeArray %uint %c2
%Record = OpTypeStruct %uint %uvec2 %Pair
%words = OpTypeRuntimeArray %uint
%Buffer = OpTypeStruct %words
%in_uint = OpTypePointer Input %uint
%to_Buffer = OpTypePointer StorageBuffer %Buffer
%to_word = OpTypePointer StorageBuffer %uint
%to_uint = OpTypePointer Function %uint
%to_Pair = OpTypePointer Function %Pair
%to_Record = OpTypePointer Function %Record
%main_type = OpTypeFunction %void
%helper_type = OpTypeFunction %uint %uint %to_uint %Record
%some_bool = OpConstantTrue %bool
%some_uint = OpConstant %uint 1000
%some_uvec2 = OpConstantComposite %uvec2 %c3 %c5
%some_Pair = OpConstantComposite %Pair %c7 %c11
%some_Record = OpConstantComposite %Record %c13 %some_uvec2 %some_Pair
%lane = OpVariable %in_uint Input
%buffer = OpVariable %to_Buffer StorageBuffer
)";

constexpr std::string_view mainFunction = R"(%main = OpFunction %void None %main_type
%entry = OpLabel
%shared = OpVariable %to_uint Function %c1
%index = OpLoad %uint %lane
%slot = OpAccessChain %to_word %buffer %c0 %index
%given = OpLoad %uint %slot
%hashed = OpFunctionCall %uint %f{} %given %shared %some_Record
%left = OpLoad %uint %shared
%both = OpIAdd %uint %hashed %left
OpStore %slot %both
OpReturn
OpFunctionEnd
)";

/// The last cannot be a phi, so it has to be made again wherever lowering takes it out of sight.
enum Type : std::uint8_t { Uint, Bool, Vector, Record, Pointer };
constexpr std::array typeNames = {"uint", "bool", "uvec2", "Record", "to_uint"};
constexpr std::array phiTypes = {Uint, Uint, Bool, Vector, Record};
constexpr std::array recordLeaves = {"0", "1 0", "1 1", "2 0", "2 1"};
constexpr std::array recordChains = {"%c0", "%c1 %c0", "%c1 %c1", "%c2 %c0", "%c2 %c1"};

/// Fills a random flow with instructions: `uint fN(uint seed, inout uint out, Record given)`.
class FunctionWriter {
public:
    FunctionWriter(Dice& dice, std::size_t number, std::size_t constructs)
        : dice_(dice), name_(fmt::format("%f{}", number)), callees_(number), callsLeft_(number),
          flow_(randomFlow(dice, constructs)), blocks_(flow_.blocks.size()) {}

    std::string write() {
        for (const std::size_t block : flow_.order) {
            at_ = block;
            block == 0 ? openFunction() : addPhis();
            for (std::size_t left = dice_.below(4); left > 0; --left) {
                addInstruction();
            }
            observe(dice_.pick(phiTypes));
            addTerminator();
        }
        std::string text =
            fmt::format("{0} = OpFunction %uint None %helper_type\n{0}_seed = OpFunctionParameter %uint\n"
                        "{0}_out = OpFunctionParameter %to_uint\n"
                        "{0}_given = OpFunctionParameter %Record\n",
                        name_);
        for (const std::size_t block : dice_.oneIn(3) ? shuffledOrder(dice_, flow_) : flow_.order) {
            text += label(block) + " = OpLabel\n" + phisOf(block) + blocks_[block].text;
        }
        return text + "OpFunctionEnd\n";
    }

private:
    struct Block {
        std::array<std::vector<std::string>, typeNames.size()> values;
        std::vector<std::pair<std::string, Type>> phis;
        /// Phis of a loop's header, each with the one that it takes on the back edge.
        std::map<std::string, std::string> rotation;
        std::string text;
    };

    std::string label(std::size_t block) const { return fmt::format("{}_b{}", name_, block); }
    std::string local(std::string_view name) const { return fmt::format("{}_{}", name_, name); }
    std::string small(std::size_t limit = smallConstants) { return fmt::format("%c{}", dice_.below(limit)); }
    std::string newName() { return fmt::format("{}_v{}", name_, names_++); }

    /// Operands come as a braced list, since only that fixes the order in which they throw their dice.
    void put(const std::vector<std::string>& words) { blocks_[at_].text += fmt::format("{}\n", fmt::join(words, " ")); }

    std::string make(Type type, const std::string& opcode, std::vector<std::string> operands) {
        const std::string name = newName();
        operands.insert(operands.begin(), {name, "=", opcode, std::string("%") + typeNames[type]});
        put(operands);
        return blocks_[at_].values[type].emplace_back(name);
    }

    /// From any block that dominates this one, however deep in a construct that has ended.
    std::string valueAt(std::size_t block, Type type) {
        std::string found = type == Pointer ? local("out") : std::string("%some_") + typeNames[type];
        for (; block != noBlock; block = flow_.blocks[block].dominator) {
            if (!blocks_[block].values[type].empty()) {
                found = dice_.pick(blocks_[block].values[type]);
                if (dice_.oneIn(2)) {
                    break;
                }
            }
        }
        return found;
    }

    std::string any(Type type) { return valueAt(at_, type); }

    void openFunction() {
        put({local("hash"), "= OpVariable %to_uint Function"});
        put({local("plain"), "= OpVariable %to_uint Function", small()});
        put({local("lent"), "= OpVariable %to_uint Function", small()});
        put({local("record"), "= OpVariable %to_Record Function %some_Record"});
        put({local("indexed"), "= OpVariable %to_Pair Function %some_Pair"});
        put({"OpStore", local("hash"), local("seed")});
        blocks_[0].values[Uint] = {local("seed")};
        blocks_[0].values[Record] = {local("given")};
    }

    void addPhis() {
        Block& block = blocks_[at_];
        for (std::size_t left = flow_.blocks[at_].predecessors.empty() ? 0 : dice_.below(3); left > 0; --left) {
            const Type type = dice_.pick(phiTypes);
            block.phis.emplace_back(block.values[type].emplace_back(newName()), type);
        }
        if (flow_.blocks[at_].continueTarget != noBlock) {
            put({label(at_) + "_next", "= OpIAdd %uint", label(at_) + "_trips", "%c1"});
            addRotation();
        }
        for (const auto& [name, type] : block.phis) {
            mix(name, type);
        }
    }

    void addRotation() {
        Block& block = blocks_[at_];
        const Type type = dice_.pick(phiTypes);
        std::vector<std::string> circle(dice_.oneIn(3) ? 2 + dice_.below(2) : 0);
        std::ranges::generate(circle, [&] { return newName(); });
        for (std::size_t index = 0; index < circle.size(); ++index) {
            block.phis.emplace_back(block.values[type].emplace_back(circle[index]), type);
            block.rotation[circle[index]] = circle[(index + 1) % circle.size()];
        }
    }

    /// The sources are chosen last, when the blocks behind a back edge have their values too.
    std::string phisOf(std::size_t block) {
        const std::vector<std::size_t>& parents = flow_.blocks[block].predecessors;
        std::string text;
        if (flow_.blocks[block].continueTarget != noBlock) {
            text = fmt::format("{0}_trips = OpPhi %uint %c0 {1} {0}_next {2}\n", label(block), label(parents[0]),
                               label(parents[1]));
        }
        for (const auto& [name, type] : blocks_[block].phis) {
            text += fmt::format("{} = OpPhi %{}", name, typeNames[type]);
            for (const std::size_t parent : parents) {
                const bool rotates = parent != parents.front() && blocks_[block].rotation.contains(name);
                text += fmt::format(" {} {}", rotates ? blocks_[block].rotation[name] : valueAt(parent, type),
                                    label(parent));
            }
            text += '\n';
        }
        return text;
    }

    void addInstruction() {
        constexpr std::array arithmetic = {"OpIAdd", "OpISub", "OpIMul", "OpBitwiseXor"};
        const auto lowestBit = [&] { return make(Uint, "OpBitwiseAnd", {any(Uint), "%c1"}); };
        switch (dice_.below(13)) {
        case 0: {
            const Type type = dice_.oneIn(3) ? Vector : Uint;
            const char* opcode = dice_.pick(arithmetic);
            make(type, opcode, {any(type), any(type)});
            break;
        }
        case 1: make(Bool, "OpULessThan", {any(Uint), any(Uint)}); break;
        case 2: make(Uint, "OpSelect", {any(Bool), any(Uint), small()}); break;
        case 3: make(Vector, "OpCompositeConstruct", {any(Uint), any(Uint)}); break;
        case 4: make(Record, "OpCompositeInsert", {any(Uint), any(Record), dice_.pick(recordLeaves)}); break;
        case 5: make(Record, "OpLoad", {local("record")}); break;
        case 6: put({"OpStore", local("record"), any(Record)}); break;
        case 7: make(Pointer, "OpAccessChain", {local("record"), dice_.pick(recordChains)}); [[fallthrough]];
        case 8: put({"OpStore", any(Pointer), any(Uint)}); break;
        case 9: make(Pointer, "OpAccessChain", {local("indexed"), lowestBit()}); [[fallthrough]];
        case 10: mix(make(Uint, "OpLoad", {dice_.oneIn(2) ? any(Pointer) : local("plain")}), Uint); break;
        case 11: put({"OpStore", local("plain"), any(Uint)}); break;
        default: addCall();
        }
    }

    void addCall() {
        // Few, or the loops around calls would multiply past what a driver allows one invocation.
        if (callsLeft_ > 0) {
            --callsLeft_;
            const std::string callee = fmt::format("%f{}", dice_.below(callees_));
            const std::string pointer = local(dice_.oneIn(2) ? "lent" : "out");
            mix(make(Uint, "OpFunctionCall", {callee, any(Uint), pointer, any(Record)}), Uint);
            mix(make(Uint, "OpLoad", {pointer}), Uint);
        }
    }

    std::string mix(const std::string& value, Type type) {
        std::string word = value;
        if (type == Bool) {
            word = make(Uint, "OpSelect", {value, "%c17", "%c29"});
        } else if (type != Uint) {
            word = make(Uint, "OpCompositeExtract",
                        {value, type == Record   ? dice_.pick(recordLeaves)
                                : dice_.oneIn(2) ? "0"
                                                 : "1"});
        }
        const std::string sum = make(Uint, "OpIAdd", {make(Uint, "OpLoad", {local("hash")}), word});
        hash_ = make(Uint, "OpIMul", {make(Uint, "OpBitwiseXor", {sum, small()}), "%odd"});
        put({"OpStore", local("hash"), hash_});
        return hash_;
    }

    void observe(Type type) { mix(any(type), type); }

    /// A product's high bits are its most random.
    std::string highBits(std::size_t count) {
        return make(Uint, "OpShiftRightLogical", {hash_, fmt::format("%c{}", 32 - count)});
    }

    void addTerminator() {
        using End = FlowBlock::End;
        const FlowBlock& block = flow_.blocks[at_];
        std::vector<std::string> words;
        switch (block.end) {
        case End::Unreachable: words = {"OpUnreachable"}; break;
        case End::Return:
            mix(make(Record, "OpLoad", {local("record")}), Record);
            words = {"OpReturnValue", mix(make(Uint, "OpLoad", {local("plain")}), Uint)};
            break;
        case End::Branch: words = {"OpBranch"}; break;
        case End::Either:
            words = {"OpBranchConditional", dice_.oneIn(8) ? any(Bool) : make(Bool, "OpIEqual", {highBits(1), "%c0"})};
            break;
        case End::Count:
            words = {"OpBranchConditional",
                     make(Bool, "OpULessThan", {label(block.counted) + "_trips", dice_.oneIn(4) ? "%c1" : "%c2"})};
            break;
        case End::Switch: words = {"OpSwitch", highBits(3)}; break;
        }
        for (std::size_t index = 0; index < block.targets.size(); ++index) {
            // The literals are distinct, and in no order.
            const bool hasLiteral = block.end == End::Switch && index > 0;
            words.push_back((hasLiteral ? fmt::format("{} ", index * 3 % 10) : "") + label(block.targets[index]));
        }
        if (block.continueTarget != noBlock) {
            put({"OpLoopMerge", label(block.merge), label(block.continueTarget), "None"});
        } else if (block.merge != noBlock) {
            put({"OpSelectionMerge", label(block.merge), "None"});
        }
        put(words);
    }

    Dice& dice_;
    std::string name_;
    std::size_t callees_;
    std::size_t callsLeft_;
    Flow flow_;
    std::vector<Block> blocks_;
    std::size_t at_ = 0;
    std::size_t names_ = 0;
    /// The hash as this block last stored it.
    std::string hash_;
};

} // namespace

std::string randomShader(std::uint32_t seed) {
    Dice dice(seed);
    std::string constants;
    for (std::size_t value = 0; value < smallConstants; ++value) {
        constants += fmt::format("%c{0} = OpConstant %uint {0}\n", value);
    }
    std::string text = fmt::format(preamble, constants);
    const std::size_t last = dice.below(3);
    for (std::size_t number = 0; number <= last; ++number) {
        text += FunctionWriter(dice, number, 1 + dice.below(number == last ? 12 : 4)).write();
    }
    return text + fmt::format(mainFunction, last);
}

} // namespace phiscope::test
