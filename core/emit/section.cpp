#include "core/emit/section.h"

#include "core/base/diagnostic.h"

#include <fmt/format.h>

namespace phiscope::emitter {

void Section::append(std::string_view text) {
    const std::size_t first = words_.size();
    words_.resize(first + spirv::wordsOfString(text));
    for (std::size_t at = 0; at < text.size(); ++at) {
        words_[first + at / 4] |= spirv::Word{static_cast<unsigned char>(text[at])} << (8 * (at % 4));
    }
}

void Section::end() {
    const std::size_t count = words_.size() - start_;
    if (count > UINT16_MAX) {
        throw Error(fmt::format("an {} would need {} words, and SPIR-V's limit is {}",
                                spirv::opcodeName(static_cast<spv::Op>(words_[start_])), count, UINT16_MAX));
    }
    words_[start_] |= static_cast<spirv::Word>(count) << spv::WordCountShift;
}

} // namespace phiscope::emitter
