#include "core/explain/sentence_pattern.h"

#include <stdexcept>
#include <string>

namespace phiscope::report {
namespace {

void tellDetail(Phrase& say, const Translation& translation, const trace::Step& step) {
    switch (trace::info(step.kind).detail) {
    case trace::Detail::Diagnostic:
        say.add(translation.diagnostics.at(step.diagnosticIndex()).message, text::Style::Error, step.instruction);
        break;
    case trace::Detail::Narration:
        // Without history, only the latest sentence is kept.
        if (step.narrationIndex() < translation.history.narrations.size()) {
            for (const trace::Word& word : translation.history.narrations[step.narrationIndex()]) {
                say.addWord(word);
            }
        }
        break;
    case trace::Detail::Block: say << step.block(); break;
    case trace::Detail::Symbol: say << step.symbol(); break;
    default: say << std::to_string(step.detail);
    }
}

void tellField(Phrase& say, const Translation& translation, const trace::Step& step, std::string_view field) {
    if (field == "instruction") {
        say << step.instruction;
    } else if (field == "construct") {
        say << step.construct;
    } else if (field == "node") {
        say << step.node;
    } else if (field == "asker") {
        say << step.asker;
    } else if (field == "value") {
        say << step.value;
    } else if (field == "value in full") {
        say.addWord(trace::InFull{step.value});
    } else if (field == "other") {
        say << step.other;
    } else if (field == "detail") {
        tellDetail(say, translation, step);
    } else {
        throw std::logic_error("a step has no field called " + std::string(field));
    }
}

} // namespace

void tellFromTable(Phrase& say, const Translation& translation, const trace::Step& step, trace::Family family) {
    const trace::StepInfo& row = trace::info(step.kind);
    if (row.family != family) {
        return;
    }
    std::string_view rest = row.sentence;
    for (std::size_t open = rest.find('{'); open != std::string_view::npos; open = rest.find('{')) {
        const std::size_t close = rest.find('}', open);
        say << rest.substr(0, open);
        tellField(say, translation, step, rest.substr(open + 1, close - open - 1));
        rest.remove_prefix(close + 1);
    }
    say << rest;
}

} // namespace phiscope::report
