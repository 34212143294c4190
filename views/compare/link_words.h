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

/// Whether it has the same words as the link before it.
bool isUnchanged(const ChainSession& session, std::size_t link);

/// `8. --ccp`.
QString titleOf(const ChainSession& session, std::size_t link);

/// `212 instructions (−14). Differs: in the code, 2 lines changed…`
QString changeWordsOf(const ChainSession& session, std::size_t link);

} // namespace phiscope::views
