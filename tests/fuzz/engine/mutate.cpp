#include "tests/fuzz/engine/mutate.h"

#include "core/spirv/module.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <random>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t capacity);

namespace phiscope::fuzz {
namespace {

using spirv::Id;
using spirv::Word;
using spirv::WordKind;
using spv::Op;

constexpr std::size_t generatorWord = 2;
constexpr std::size_t boundWord = 3;

/// Holds a module's instructions as words to be changed. What they were tells what each word is.
class Mutator {
public:
    Mutator(const spirv::Module& module, unsigned seed) : module_(module), random_(seed), bound_(module.idBound()) {
        for (const spirv::Instruction& instruction : module.instructions()) {
            lines_.emplace_back(instruction.words().begin(), instruction.words().end());
        }
    }

    std::vector<Word> run() {
        static constexpr std::array changes = {&Mutator::changeId,     &Mutator::changeId,      &Mutator::changeId,
                                               &Mutator::changeTarget, &Mutator::changeLiteral, &Mutator::changeOpcode,
                                               &Mutator::changeLength, &Mutator::copyAndUse,    &Mutator::moveOrDrop};
        for (std::size_t count = 1 + below(2); count > 0; --count) {
            (this->*changes[below(changes.size())])(below(lines_.size()));
        }
        std::vector<Word> words(module_.words().begin(), module_.words().begin() + spirv::headerWords);
        words[generatorWord] = below(3) == 0 ? static_cast<Word>(random_()) : words[generatorWord];
        words[boundWord] = bound_;
        for (std::size_t at = 0; at < lines_.size(); ++at) {
            const auto [first, last] = inserted_.equal_range(at);
            std::for_each(first, last, [&](const auto& entry) { append(words, entry.second); });
            append(words, lines_[at]);
        }
        return words;
    }

private:
    using Line = std::vector<Word>;

    static void append(std::vector<Word>& words, Line line) {
        if (!line.empty()) {
            line[0] = (line[0] & spv::OpCodeMask) | static_cast<Word>(line.size()) << spv::WordCountShift;
            words.insert(words.end(), line.begin(), line.end());
        }
    }

    std::size_t below(std::size_t count) { return random_() % count; }
    const spirv::Instruction& original(std::size_t at) const { return module_.instructions()[at]; }

    /// The first instruction from a random place on that passes a test, or else the one at that place.
    template <typename Test>
    std::size_t anyThat(Test test) {
        const std::size_t start = below(lines_.size());
        for (std::size_t offset = 0; offset < lines_.size(); ++offset) {
            if (const std::size_t at = (start + offset) % lines_.size(); test(original(at))) {
                return at;
            }
        }
        return start;
    }

    /// One of an instruction's operand words that is an id, or that is not. Null if it has none.
    Word* anyOperand(std::size_t at, bool isId) {
        const auto kinds = original(at).operandKinds();
        const std::size_t first = original(at).words().size() - kinds.size();
        std::vector<std::size_t> places;
        for (std::size_t index = 0; index < kinds.size() && first + index < lines_[at].size(); ++index) {
            if ((kinds[index] == WordKind::Id) == isId) {
                places.push_back(first + index);
            }
        }
        return places.empty() ? nullptr : &lines_[at][places[below(places.size())]];
    }

    /// Mostly one that could stand in its place.
    Id idLike(Id id) {
        const spirv::Instruction* old = module_.find(id);
        const bool isFree = old == nullptr || below(4) == 0;
        const auto fits = [&](const spirv::Instruction& other) {
            const bool isLabel = other.opcode() == Op::OpLabel;
            return other.result() != 0 && other.result() != id &&
                   (isFree || (other.type() == old->type() && isLabel == (old->opcode() == Op::OpLabel)));
        };
        return below(50) == 0 ? bound_ : original(anyThat(fits)).result();
    }

    void changeId(std::size_t at) {
        const bool changesType = original(at).type() != 0 && lines_[at].size() > 2 && below(4) == 0;
        if (Word* word = changesType ? &lines_[at][below(20) == 0 ? 2 : 1] : anyOperand(at, true)) {
            *word = idLike(*word);
        }
    }

    void changeTarget(std::size_t /*at*/) {
        changeId(anyThat([](const spirv::Instruction& instruction) {
            return instruction.opcode() >= Op::OpPhi && instruction.opcode() <= Op::OpSwitch &&
                   instruction.opcode() != Op::OpLabel;
        }));
    }

    void changeLiteral(std::size_t at) {
        static constexpr auto edges =
            std::to_array<Word>({0, 1, 2, 3, 4, 8, 16, 32, 64, 65, 0xFFFF, 0x7F800000, 0x7FFFFFFF, 0x80000000, ~0U});
        if (Word* word = anyOperand(at, false)) {
            *word = below(2) == 0 ? edges[below(edges.size())] : static_cast<Word>(below(90));
        }
    }

    /// Opcodes that lie close together tend to take the same operands.
    void changeOpcode(std::size_t at) {
        constexpr std::size_t coreOpcodes = 404;
        if (!lines_[at].empty()) {
            lines_[at][0] = static_cast<Word>(below(2) == 0 ? below(coreOpcodes) : lines_[at][0] + below(13) - 6);
        }
    }

    void changeLength(std::size_t at) {
        Line& line = lines_[at];
        const std::size_t count = 1 + below(2);
        if (line.size() > count && below(2) == 0) {
            line.resize(line.size() - count);
        } else if (line.size() > count) {
            const Line tail(line.end() - static_cast<std::ptrdiff_t>(count), line.end());
            line.insert(line.end(), tail.begin(), tail.end());
        }
    }

    /// A copy with an id of its own, which takes over one use. It may take the original as an operand, and so nest.
    void copyAndUse(std::size_t at) {
        Line copy = lines_[at];
        const Id result = original(at).result();
        const std::size_t resultAt = original(at).type() != 0 ? 2 : 1;
        if (result != 0 && resultAt < copy.size()) {
            copy[resultAt] = bound_++;
            if (copy.size() > resultAt + 1 && below(3) == 0) {
                copy[resultAt + 1 + below(copy.size() - resultAt - 1)] = result;
            }
            const std::size_t user = anyThat([&](const spirv::Instruction& other) {
                return other.result() != result && std::ranges::count(other.words().subspan(1), result) != 0;
            });
            std::ranges::replace(lines_[user], result, copy[resultAt]);
        }
        inserted_.emplace(below(4) == 0 ? below(lines_.size()) : at + 1, std::move(copy));
    }

    void moveOrDrop(std::size_t at) {
        if (below(2) == 0) {
            inserted_.emplace(below(2) == 0 ? below(lines_.size()) : at + below(9) - 4, lines_[at]);
        }
        lines_[at].clear();
    }

    const spirv::Module& module_;
    std::minstd_rand random_;
    Id bound_;
    std::vector<Line> lines_;
    /// By the instruction that they go in front of.
    std::multimap<std::size_t, Line> inserted_;
};

std::vector<Word> changedModule(std::span<const std::byte> bytes, unsigned seed) {
    try {
        const spirv::Module module = spirv::readBinary(bytes);
        return module.instructions().empty() ? std::vector<Word>() : Mutator(module, seed).run();
    } catch (const Error&) {
        return {};
    }
}

} // namespace

std::size_t mutate(std::uint8_t* data, std::size_t size, std::size_t capacity, unsigned seed) {
    const auto bytes = std::as_bytes(std::span(data, size));
    const auto words =
        seed % 5 != 0 && spirv::looksLikeBinary(bytes) ? changedModule(bytes, seed) : std::vector<Word>();
    const std::size_t newSize = words.size() * sizeof(Word);
    if (newSize == 0 || newSize > capacity) {
        return LLVMFuzzerMutate(data, size, capacity);
    }
    std::memcpy(data, words.data(), newSize);
    return newSize;
}

} // namespace phiscope::fuzz
