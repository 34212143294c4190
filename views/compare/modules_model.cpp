#include "views/compare/modules_model.h"

#include "views/common/gpu_pane.h"
#include "views/common/styled_painter.h"
#include "views/compare/chain_session.h"
#include "views/compare/link_words.h"

#include <algorithm>

namespace phiscope::views {

ModulesModel::ModulesModel(Workspace& workspace, ChainSession& session) : LineModel(workspace), session_(session) {
    connect(&session, &ChainSession::chainChanged, this, &ModulesModel::refresh);
    for (const auto signal : {&ChainSession::resultChanged, &ChainSession::described}) {
        connect(&session, signal, this, &ModulesModel::invalidate);
    }
    connect(&session, &ChainSession::currentChanged, this, [this] {
        if (lineCount() > 0) {
            Q_EMIT lineWanted(
                static_cast<int>(std::ranges::find(rows_, session_.current(), &Row::link) - rows_.begin()));
        }
    });
}

int ModulesModel::rebuild() {
    rows_.clear();
    for (std::size_t link = 0; link < session_.linkCount(); ++link) {
        rows_.push_back({link, true});
        if (!isUnchanged(session_, link)) {
            rows_.push_back({link, false});
        }
    }
    return static_cast<int>(rows_.size());
}

Line ModulesModel::lineAt(int index) const {
    const auto [link, isTitle] = rows_[index];
    const LinkStanding standing = standingOf(session_, link);
    Line line{.isProse = true, .wraps = true};
    if (link == session_.current()) {
        line.tone = Tone::Selected;
    } else if (standing.kind == LinkStanding::Kind::Guilty) {
        line.tone = Tone::Error;
    }
    if (!isTitle) {
        line.depth = 1;
        line.text.add((asSentence(standing.words) + ' ' + changeWordsOf(session_, link)).toStdString(),
                      text::Style::Comment);
        return line;
    }
    line.gutter = standing.mark;
    line.text.add(titleOf(session_, link).toStdString());
    if (index + 1 == std::ssize(rows_) || rows_[index + 1].isTitle) {
        line.text.add(tr(" changed nothing").toStdString(), text::Style::Comment);
    }
    return line;
}

void ModulesModel::select(int index) {
    session_.goTo(rows_[index].link);
}

} // namespace phiscope::views
