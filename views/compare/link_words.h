#pragma once

#include "core/spirv/listing.h"

#include <QString>

#include <cstdint>
#include <optional>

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

/// Spells the ids of a link as its listings do. Making one names every id of the module, so keep it for many texts.
class LinkNames {
public:
    LinkNames(const ChainSession& session, std::size_t link);

    /// The text with `%68` as `%float_1`, and so on.
    [[nodiscard]] QString in(const QString& text) const;

private:
    /// None for a link that has no module.
    std::optional<spirv::Listing> listing_;
};

} // namespace phiscope::views
