#include "core/exports/worksheet_problem.h"

#include "core/exports/drawing.h"
#include "core/quiz/words.h"

#include <fmt/format.h>

namespace phiscope::exports {
namespace {

void addQuestionText(Markup& page, const text::StyledText& words) {
    for (const text::Span& span : words.spans()) {
        if (quiz::isCode(span.style)) {
            page.element("code", {}, words.textOf(span));
        } else if (span.style == text::Style::Keyword) {
            page.element("b", {}, words.textOf(span));
        } else {
            page.text(words.textOf(span));
        }
    }
}

void addReason(Markup& page, const text::StyledText& why) {
    if (!why.empty()) {
        addQuestionText(page.text(" ").open("span", {{"class", "reason"}}), why);
        page.close();
    }
}

void addChoices(Markup& page, const quiz::Problem& problem, Sheet sheet) {
    const bool isKey = sheet == Sheet::Answers;
    const std::string_view shape = problem.form == quiz::Problem::Form::Tick ? "square" : "round";
    page.open("ul", {{"class", "choices"}});
    for (const quiz::Option& option : problem.options) {
        const bool isMarked = isKey && option.isRight;
        page.open("li", {{"class", isMarked ? "right" : ""}}).element("span", {{"class", shape}}, isMarked ? "✓" : "");
        addQuestionText(page.open("span"), option.text);
        if (isKey) {
            addReason(page, option.why);
        }
        page.close().close();
    }
    page.close();
}

void addTypedAnswers(Markup& page, const quiz::Problem& problem) {
    page.open("ul", {{"class", "choices"}});
    for (const bool isRight : {true, false}) {
        for (const quiz::Option& option : problem.options) {
            if (option.isRight == isRight) {
                page.open("li", {{"class", isRight ? "right" : ""}});
                addQuestionText(page.element("span", {{"class", "sign"}}, isRight ? "✓" : "✗").open("span"),
                                option.text);
                addReason(page, option.why);
                page.close().close();
            }
        }
    }
    if (!problem.otherwise.empty()) {
        page.open("li").element("span", {{"class", "sign"}}, "✗").open("span").text("anything else");
        addReason(page, problem.otherwise);
        page.close().close();
    }
    page.close();
}

} // namespace

Markup sheetHeading(std::string_view title, Sheet sheet) {
    Markup page;
    if (sheet == Sheet::Answers) {
        return page.element("h1", {}, fmt::format("Answers: {}", title));
    }
    return page.element("h1", {}, title)
        .element("p", {{"class", "signature"}}, "Name: ________________________________");
}

Markup printedProblem(const quiz::Problem& problem, std::string_view number, Sheet sheet) {
    Markup page;
    page.open("div", {{"class", "problem"}}).open("p").element("b", {}, number).text(" ");
    addQuestionText(page, problem.prompt);
    if (problem.form == quiz::Problem::Form::Tick) {
        page.text(" ").element("span", {{"class", "given"}}, "Tick all that apply.");
    }
    page.close();
    if (!problem.code.empty()) {
        page.element("pre", {}, problem.code);
    }
    if (!problem.isTyped()) {
        addChoices(page, problem, sheet);
    } else if (sheet == Sheet::Answers) {
        addTypedAnswers(page, problem);
    } else {
        page.element("div", {{"class", "rule"}});
    }
    return page.close();
}

/// The style sheet needs the size, to keep a large graph from shrinking past what can be read.
Markup printedGraph(const Subject& subject, const graph::Picture& picture) {
    constexpr int widestUpright = 700;
    const graph::Layout& layout = picture.layout;
    Markup page;
    page.open("div", {{"class", layout.width > widestUpright ? "wide" : ""},
                      {"style", fmt::format("--width:{}px;--height:{}px", layout.width, layout.height)}});
    return page.add(toSvg(subject, picture)).close();
}

} // namespace phiscope::exports
