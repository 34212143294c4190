#include "core/gpu/patch/pass_through.h"

#include "core/spirv/assemble.h"

#include <fmt/format.h>

#include <map>
#include <set>

namespace phiscope::gpu {
namespace {

/// Writes the assembly of a stage that copies inputs to outputs.
class StageWriter {
public:
    /// A variable's side of a copy. `decorations` has a line for each, less the `OpDecorate %id`.
    struct Side {
        Scalar scalar;
        std::uint32_t count = 4;
        std::vector<std::string> decorations;
    };

    void copy(const Side& from, const Side& to) {
        const std::size_t n = copies_++;
        body_ += fmt::format("%loaded{} = OpLoad {} {}\n", n, type(from.scalar, from.count), declare("Input", n, from));
        std::string value = fmt::format("%loaded{}", n);
        if (to.count < from.count) {
            body_ += to.count == 1
                         ? fmt::format("%part{} = OpCompositeExtract {} {} 0\n", n, type(from.scalar, 1), value)
                         : fmt::format("%part{0} = OpVectorShuffle {1} {2} {2} {3}\n", n, type(from.scalar, to.count),
                                       value, to.count == 2 ? "0 1" : "0 1 2");
            value = fmt::format("%part{}", n);
        }
        if (to.scalar != from.scalar) {
            const char letter = to.scalar.isReal() ? 'F' : to.scalar.numeric == Numeric::Int ? 'S' : 'U';
            body_ += fmt::format("%sized{} = Op{}Convert {} {}\n", n, letter, type(to.scalar, to.count), value);
            value = fmt::format("%sized{}", n);
        }
        body_ += fmt::format("OpStore {} {}\n", declare("Output", n, to), value);
    }

    [[nodiscard]] Program finish(Stage stage) const {
        const bool fragment = stage == Stage::Fragment;
        const spirv::Module module = spirv::assemble(
            fmt::format("; Version: 1.3\nOpCapability Shader\n{}OpMemoryModel Logical GLSL450\nOpEntryPoint {} %main "
                        "\"main\"{}\n{}{}"
                        "%void = OpTypeVoid\n%function = OpTypeFunction %void\n{}"
                        "%main = OpFunction %void None %function\n%entry = OpLabel\n{}OpReturn\nOpFunctionEnd\n",
                        capabilities_, fragment ? "Fragment" : "Vertex", interface_,
                        fragment ? "OpExecutionMode %main OriginUpperLeft\n" : "", decorations_, globals_, body_));
        return {stage, {module.words().begin(), module.words().end()}, "main"};
    }

private:
    std::string type(Scalar scalar, std::uint32_t count) {
        std::string name = '%' + typeName(scalar, count);
        if (!declared_.insert(name).second) {
            return name;
        }
        const std::string definition =
            count > 1         ? fmt::format("OpTypeVector {} {}", type(scalar, 1), count)
            : scalar.isReal() ? fmt::format("OpTypeFloat {}", scalar.bits)
                              : fmt::format("OpTypeInt {} {:d}", scalar.bits, scalar.numeric == Numeric::Int);
        globals_ += fmt::format("{} = {}\n", name, definition);
        if (scalar.bits != 32 && count == 1) {
            capabilities_ += scalar.bits == 16
                                 ? "OpCapability StorageInputOutput16\n"
                                 : fmt::format("OpCapability {}{}\n", scalar.isReal() ? "Float" : "Int", scalar.bits);
        }
        return name;
    }

    std::string declare(std::string_view storage, std::size_t n, const Side& side) {
        std::string& name = variables_[{storage, side.decorations}];
        if (!name.empty()) {
            return name;
        }
        name = fmt::format("%{}{}", storage, n);
        const std::string pointee = type(side.scalar, side.count);
        globals_ += fmt::format("{0}Pointer = OpTypePointer {1} {2}\n{0} = OpVariable {0}Pointer {1}\n", name, storage,
                                pointee);
        interface_ += ' ' + name;
        for (const std::string& decoration : side.decorations) {
            decorations_ += fmt::format("OpDecorate {} {}\n", name, decoration);
        }
        return name;
    }

    std::size_t copies_ = 0;
    std::set<std::string> declared_;
    std::map<std::pair<std::string_view, std::vector<std::string>>, std::string> variables_;
    std::string capabilities_;
    std::string interface_;
    std::string decorations_;
    std::string globals_;
    std::string body_;
};

StageWriter::Side sideAt(Scalar scalar, std::uint32_t count, std::size_t location, std::uint32_t component = 0) {
    return {scalar, count, {fmt::format("Location {}", location), fmt::format("Component {}", component)}};
}

} // namespace

Program vertexStageFor(std::span<const Varying> fragmentInputs, std::span<const std::uint32_t> attributes) {
    StageWriter writer;
    writer.copy(sideAt({}, 4, 0), {{}, 4, {"BuiltIn Position"}});
    for (std::size_t at = 0; at < fragmentInputs.size(); ++at) {
        const Varying& input = fragmentInputs[at];
        writer.copy(sideAt({input.scalar.numeric, 32}, 4, attributes[at]),
                    sideAt(input.scalar, input.count, input.location, input.component));
    }
    return writer.finish(Stage::Vertex);
}

Program fragmentStageFor(std::span<const Varying> vertexOutputs) {
    StageWriter writer;
    for (std::size_t at = 0; at < vertexOutputs.size(); ++at) {
        const Varying& output = vertexOutputs[at];
        writer.copy(sideAt({}, output.count, output.location, output.component), sideAt({}, output.count, at));
    }
    return writer.finish(Stage::Fragment);
}

} // namespace phiscope::gpu
