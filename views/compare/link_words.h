#pragma once

#include <QString>

#include <cstdint>

// What the views say of one link of a chain.

namespace phiscope::views {

class ChainSession;

struct LinkStanding {
    enum class Kind : std::uint8_t { Unknown, Good, Bad, Guilty };

    Kind kind = Kind::Unknown;
    /// One character, so that colour is not the only sign.
    QString mark;
    /// `valid, and behaves like the first`.
    QString words;
};

LinkStanding standingOf(const ChainSession& session, std::size_t link);

/// `8. spirv-opt --ccp`. A dump that has a number in front keeps just that.
QString titleOf(const ChainSession& session, std::size_t link);

/// `212 instructions (−14). Differs: in the code, 2 lines changed…`
QString changeWordsOf(const ChainSession& session, std::size_t link);

/// A text with each id of a link spelled as its listings spell it: `%68` as `%float_1`.
QString namesIn(const ChainSession& session, std::size_t link, const QString& text);

} // namespace phiscope::views
