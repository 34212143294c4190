#include "views/compare/finding_model.h"

#include "views/common/gpu_pane.h"
#include "views/common/styled_painter.h"
#include "views/compare/chain_session.h"
#include "views/compare/link_words.h"

namespace phiscope::views {

FindingModel::FindingModel(Workspace& workspace, ChainSession& session) : LineModel(workspace), session_(session) {
    for (const auto signal : {&ChainSession::chainChanged, &ChainSession::resultChanged}) {
        connect(&session, signal, this, &FindingModel::refresh);
    }
}

QString FindingModel::placeholder() const {
    return session_.isActive() ? QString() : tr("The guilty module and its first wrong value will be named here.");
}

void FindingModel::addHeading(const QString& text) {
    rows_.push_back({{.text = styled(text.toStdString()), .tone = Tone::Heading}});
}

void FindingModel::addProse(const QString& text) {
    for (const QString& paragraph : text.split('\n', Qt::SkipEmptyParts)) {
        rows_.push_back({{.text = styled(paragraph.toStdString()), .isProse = true, .wraps = true}});
    }
}

void FindingModel::addSite(std::size_t link, const LinkNames& names, const blame::Site& site, Tone tone) {
    const QString tip = tr("Instruction %1 of %2").arg(site.instruction.index + 1).arg(titleOf(session_, link));
    rows_.push_back(
        {{.text = styled(names.in(toQString(site.text)).toStdString()), .tone = tone, .wraps = true, .tip = tip},
         link,
         site.instruction});
}

void FindingModel::addFinding(const blame::Finding& finding) {
    const bool isOfDevice = finding.link == finding.referenceLink;
    const LinkNames names(session_, finding.link);
    if (!finding.suspects.empty()) {
        const blame::Site& suspect = finding.suspects.front();
        addSite(finding.link, names, suspect, Tone::Error);
        for (const blame::Operand& operand : finding.operands) {
            const QString name = names.in(toQString(operand.name).section(' ', 0, 0));
            Line line{.text = styled(name.toStdString(), text::Style::Value), .depth = 1, .wraps = true};
            line.text.add(" = ").add(operand.value, text::Style::Number);
            rows_.push_back({std::move(line)});
        }
        // An optimiser often drops the lines that the reference still has.
        const blame::Site& located = suspect.sourceLine == 0 && finding.counterpart ? *finding.counterpart : suspect;
        if (located.sourceLine != 0) {
            const std::string file = located.sourceFile.substr(located.sourceFile.rfind('/') + 1);
            addHeading(
                tr("Line %1 of %2").arg(located.sourceLine).arg(file.empty() ? tr("the source") : toQString(file)));
        }
        if (!located.sourceText.empty()) {
            rows_.push_back({{.text = styled(located.sourceText), .wraps = true}, finding.link, suspect.instruction});
        }
    }
    if (finding.kind == blame::Finding::Kind::Invalid) {
        return;
    }
    if (finding.counterpart && !isOfDevice) {
        addHeading(tr("It is right in %1").arg(titleOf(session_, finding.referenceLink)));
        addSite(finding.referenceLink, LinkNames(session_, finding.referenceLink), *finding.counterpart, Tone::Normal);
    }
    addHeading(tr("Seen in %1 of %2, %3")
                   .arg(toQString(blame::describeInvocation(finding)), toQString(finding.entry.name),
                        finding.isFromDevice ? tr("on the device") : tr("in the interpreter")));
    addProse(asSentence(toQString(finding.symptom)));
    if (finding.suspects.size() > 1) {
        addHeading(tr("Less likely"));
        for (const blame::Site& site : std::span(finding.suspects).subspan(1)) {
            addSite(finding.link, names, site, Tone::Normal);
        }
    }
}

int FindingModel::rebuild() {
    rows_.clear();
    const auto& result = session_.result();
    if (!result) {
        return 0;
    }
    if (result->finding) {
        addFinding(*result->finding);
    } else {
        addProse(asSentence(toQString(result->reason)));
    }
    for (std::size_t link = 0; link < session_.linkCount(); ++link) {
        if (const blame::Link& own = session_.link(link); !own.module && own.failure != result->reason) {
            addHeading(tr("%1 is missing").arg(titleOf(session_, link)));
            addProse(toQString(own.failure));
        }
    }
    return static_cast<int>(rows_.size());
}

void FindingModel::select(int index) {
    if (const Row row = rows_[index]; row.instruction) {
        session_.goTo(row.link);
        session_.follow(row.link, row.instruction);
    }
}

} // namespace phiscope::views
