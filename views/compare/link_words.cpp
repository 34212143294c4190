#include "views/compare/link_words.h"

#include "views/common/gpu_pane.h"
#include "views/common/styled_painter.h"
#include "views/compare/chain_session.h"

#include <QRegularExpression>

#include <cstdlib>

namespace phiscope::views {

LinkStanding standingOf(const ChainSession& session, std::size_t link) {
    using enum LinkStanding::Kind;
    using State = blame::LinkState::Kind;
    if (!session.link(link).module) {
        return {Bad, "?", ChainSession::tr("missing")};
    }
    if (!session.result()) {
        return {Unknown, {}, ChainSession::tr("not tried yet")};
    }
    const blame::LinkState& state = session.result()->links.at(link);
    const bool isAlone = session.linkCount() == 1;
    const LinkStanding::Kind bad = session.finding() != nullptr && session.finding()->link == link ? Guilty : Bad;
    switch (state.kind) {
    case State::Invalid: return {bad, "✗", ChainSession::tr("invalid: %1").arg(toQString(state.reason))};
    case State::Differs:
        return {bad, "≠",
                isAlone ? ChainSession::tr("valid, but the device and the interpreter disagree")
                        : ChainSession::tr("valid, but behaves otherwise than the first")};
    case State::Same: break;
    case State::Missing:
    case State::NotRun: return {Unknown, {}, ChainSession::tr("valid, and not run")};
    }
    if (link == 0 && !isAlone) {
        return {Good, "✓", ChainSession::tr("valid, and taken to be right")};
    }
    if (session.result()->verdict == blame::Verdict::Inconclusive) {
        return {Unknown, "~", ChainSession::tr("valid, and alike as far as it was tried")};
    }
    return {Good, "✓",
            isAlone ? ChainSession::tr("valid, and the device agrees with the interpreter")
                    : ChainSession::tr("valid, and behaves like the first")};
}

QString titleOf(const ChainSession& session, std::size_t link) {
    const QString name = toQString(session.link(link).name);
    return !name.isEmpty() && name.front().isDigit() ? name : QString::number(link + 1) + ". " + name;
}

QString changeWordsOf(const ChainSession& session, std::size_t link) {
    const auto& module = session.link(link).module;
    if (!module) {
        return toQString(session.link(link).failure).simplified();
    }
    const std::ptrdiff_t count = std::ssize(module->instructions());
    QString words = ChainSession::tr("%L1 instructions").arg(count);
    if (link > 0 && session.link(link - 1).module) {
        if (const std::ptrdiff_t more = count - std::ssize(session.link(link - 1).module->instructions()); more != 0) {
            words += QString(" (%1%L2)").arg(more > 0 ? "+" : "−").arg(std::abs(more));
        }
    }
    const LinkChange* change = session.changeOf(link);
    return words + (change != nullptr ? ". " + asSentence(toQString(change->verdict)) : ".");
}

LinkNames::LinkNames(const ChainSession& session, std::size_t link) {
    if (const auto& module = session.link(link).module) {
        listing_.emplace(*module);
    }
}

QString LinkNames::in(const QString& text) const {
    static const QRegularExpression number(R"(%(\d+))");
    if (!listing_) {
        return text;
    }
    QString named;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& id : number.globalMatch(text)) {
        named += text.mid(done, id.capturedStart() - done) + toQString(listing_->idName(id.captured(1).toUInt()));
        done = id.capturedEnd();
    }
    return named + text.mid(done);
}

} // namespace phiscope::views
