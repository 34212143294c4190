#include "core/source/dialect.h"
#include "core/source/foreign.h"
#include "core/source/hlsl_entry.h"
#include "core/source/sections.h"
#include "core/source/stage.h"
#include "core/source/tac/tac.h"
#include "core/spirv/assemble.h"
#include "core/spirv/embedded_source.h"
#include "core/spirv/listing.h"
#include "core/spirv/pasted_text.h"
#include "core/spirv/program_kind.h"
#include "core/spirv/specialize.h"
#include "core/spirv/word_text.h"
#include "tests/fuzz/targets.h"

#include <algorithm>
#include <optional>

namespace phiscope::fuzz {
namespace {

/// All that is asked of source before glslang gets it.
void recognize(std::string_view text) {
    source::explainForeignBinary(text);
    source::explainForeignText(text, "shader");
    if (source::usesHlslTypes(text)) {
        source::guessHlslEntryPoint(text, source::guessHlslStage(text));
    }
    const source::Job job{.text = std::string(text), .options = {.stage = std::string(source::evidentStage(text, {}))}};
    if (source::isOldDialect(text)) {
        source::Dialect(job, text).respell(text);
    }
    if (const std::string_view stage = source::mainSectionStage(text); !stage.empty()) {
        source::sectionFor(text, stage);
    }
}

std::optional<spirv::Module> moduleOf(std::span<const std::byte> bytes) {
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    try {
        if (spirv::looksLikeBinary(bytes)) {
            return spirv::readBinary(bytes);
        }
        if (spirv::looksLikeAssembly(text) || spirv::holdsInstructions(text)) {
            // Without a version, the validator would be run to find one.
            return spirv::assemble(spirv::listingIn(text).value_or(std::string(text)) + "\n; Version: 1.6\n");
        }
        recognize(text);
        source::looksLikeTac(text);
        if (source::Compiled tac = source::compileTac(text, "a.tac"); !tac.words.empty()) {
            spirv::Module module(std::move(tac.words));
            require(module.problems().empty(), "three-address code makes a whole module");
            const auto twin = spirv::structuredTwin(module);
            require(!twin || spirv::Module(*twin).problems().empty(), "and so is its twin");
            return module;
        }
        return spirv::readWordText(text);
    } catch (const Error&) {
        return std::nullopt;
    }
}

void list(const spirv::Module& module) {
    const spirv::Listing listing(module);
    spirv::SourcePosition last;
    for (spirv::InstructionId id(0); id.index < module.instructions().size(); ++id.index) {
        require(!listing.line(id).text().empty(), "every instruction has a line");
        if (const spirv::BlockId block = module.blockOf(id)) {
            require(module[block].function == module.functionOf(id), "a block lies in its function");
        }
        last = module.sourcePosition(id).line != 0 ? module.sourcePosition(id) : last;
    }
    spirv::sourceLineAt(module, last);
}

void specialize(const spirv::Module& module) {
    try {
        require(spirv::specialize(module, {{0, "1"}}).words().size() == module.words().size(),
                "specializing keeps the size");
    } catch (const Error&) {
        // Most modules have no such constant.
    }
}

} // namespace

bool read(std::span<const std::byte> bytes) {
    const std::optional<spirv::Module> module = moduleOf(bytes);
    if (!module) {
        return false;
    }
    list(*module);
    specialize(*module);
    if (spirv::looksLikeBinary(bytes)) {
        const std::vector<spirv::Word> written = spirv::writeBinary(*module);
        const std::size_t whole = bytes.size() - bytes.size() % sizeof(spirv::Word);
        require(std::ranges::equal(std::as_bytes(std::span(written)), bytes.first(whole)),
                "a binary is written back word for word");
    }
    return true;
}

} // namespace phiscope::fuzz
