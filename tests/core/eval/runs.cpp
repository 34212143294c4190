#include "tests/core/eval/runs.h"

#include "core/analysis/moves.h"
#include "core/ir/validate.h"
#include "core/passes/passes.h"
#include "core/source/glsl.h"
#include "core/source/glslang/compile.h"

#include <algorithm>

namespace phiscope::eval::test {

Translation translateChecked(std::shared_ptr<const spirv::Module> module, std::string_view passes, bool keepHistory) {
    Translation translation = translate(
        std::move(module), {.passes = passes::parsePassList(passes), .keepHistory = keepHistory, .validateIr = true});
    if (hasError(translation.diagnostics)) {
        throw std::runtime_error(formatDiagnostic("translating", translation.diagnostics.front()));
    }
    return translation;
}

ir::Module fromGlsl(const std::string& stage, const std::string& source, std::string_view passes) {
    source::Compiled compiled =
        source::compileGlsl("#version 460\n" + source, "test." + stage, {}, {}, source::compileInProcess);
    if (compiled.words.empty()) {
        throw std::runtime_error(formatDiagnostic("compiling", compiled.diagnostics.at(0)));
    }
    return translateChecked(std::make_shared<spirv::Module>(std::move(compiled.words)), passes).ir;
}

ir::Module withMoves(ir::Module module) {
    ir::Builder builder(module);
    analysis::replacePhisByMoves(builder);
    if (const auto faults = ir::validate(module); !faults.empty()) {
        throw std::runtime_error("with moves for phis: " + faults.front());
    }
    for (const ir::NodeId block : module.blocksIn(ir::Module::root())) {
        if (const ir::ValueId first = module[block].firstValue; first && module[first].op == ir::Op::Phi) {
            throw std::runtime_error("a phi is left beside the moves");
        }
    }
    return module;
}

Bytes toBytes(const Words& words) {
    const auto* first = reinterpret_cast<const std::uint8_t*>(words.data());
    return {first, first + std::span(words).size_bytes()};
}

Words toWords(const Bytes& bytes) {
    Words words(bytes.size() / sizeof(std::uint32_t));
    std::copy_n(bytes.begin(), std::span(words).size_bytes(), reinterpret_cast<std::uint8_t*>(words.data()));
    return words;
}

Words interpret(const ir::Module& module, const Words& buffer) {
    Resources resources{.buffers = {{{}, toBytes(buffer)}}};
    runWorkgroup(module, resources);
    return toWords(resources.buffers[{}]);
}

} // namespace phiscope::eval::test
