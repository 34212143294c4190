#include "core/exports/blame_page.h"

#include "core/blame/report.h"
#include "core/exports/markup.h"
#include "core/gpu/verdict/results.h"
#include "core/spirv/listing.h"

#include <fmt/format.h>

namespace phiscope::exports {
namespace {

class BlamePage {
public:
    BlamePage(const blame::Chain& chain, const blame::Result& result, const EmbedPicture& embed)
        : chain_(chain), result_(result), embed_(embed) {}

    std::string write(const std::optional<blame::BothOutcomes>& outcomes) {
        if (!result_.finding) {
            page_.element("h1", {}, fmt::format("{}: {}", blame::nameOf(result_.verdict), result_.reason));
            writeChain();
            return page_.written();
        }
        const blame::Finding& finding = *result_.finding;
        writeSummary(finding);
        if (outcomes) {
            writeResults(*outcomes, finding);
        }
        writeListings(finding);
        writeChain();
        if (outcomes) {
            writeInputs(outcomes->plan, finding);
        }
        return page_.written();
    }

private:
    void row(std::initializer_list<std::string_view> cells, std::string_view style = {}) {
        page_.open("tr", {{"class", style}});
        for (const std::string_view& cell : cells) {
            page_.element(&cell == cells.begin() ? "th" : "td", {}, cell);
        }
        page_.close();
    }

    void siteRow(std::string_view label, const blame::Site& site, std::string_view anchor) {
        page_.open("tr").element("th", {}, label).open("td");
        page_.element("a", {{"href", fmt::format("#{}{}", anchor, site.instruction.index + 1)}},
                      fmt::format("instruction {}", site.instruction.index + 1));
        page_.text(" ").element("code", {}, site.text);
        if (site.sourceLine != 0) {
            page_.open("div", {{"class", "note"}})
                .text(fmt::format("{}:{} ", site.sourceFile, site.sourceLine))
                .element("code", {}, site.sourceText)
                .close();
        }
        page_.close().close();
    }

    void writeSummary(const blame::Finding& finding) {
        const auto [reference, guilty] = blame::sideNames(chain_, finding);
        page_.element("h1", {}, blame::headline(finding)).open("table", {{"class", "facts"}});
        row({"Guilty", guilty});
        for (const blame::Site& site : finding.suspects) {
            siteRow(&site == finding.suspects.data() ? "At" : "Less likely", site, "guilty");
        }
        if (finding.kind != blame::Finding::Kind::Invalid) {
            for (const blame::Operand& operand : finding.operands) {
                row({&operand == finding.operands.data() ? "Operands" : "",
                     fmt::format("{} = {}", operand.name, operand.value)});
            }
            row({"Reference", reference});
            if (finding.counterpart) {
                siteRow("There", *finding.counterpart, "reference");
            }
            row({"In", fmt::format("{} of {}, {}", blame::describeInvocation(finding), finding.entry.name,
                                   finding.isFromDevice ? "on the device" : "in the interpreter")});
            row({"Result", finding.symptom});
        }
        page_.close();
    }

    void figure(std::string_view caption, const gpu::Picture& picture, const blame::Finding& finding,
                std::string_view numbers) {
        page_.open("figure").open("div", {{"class", "picture"}});
        page_.element("img", {{"src", embed_(picture)}, {"alt", caption}});
        if (finding.entry.stage == gpu::Stage::Fragment) {
            page_.element("i", {{"style", fmt::format("left:{:.2f}%;top:{:.2f}%",
                                                      (finding.invocation[0] + 0.5) * 100 / picture.width,
                                                      (finding.invocation[1] + 0.5) * 100 / picture.height)}});
        }
        page_.close().open("figcaption").text(caption).element("code", {{"class", "note"}}, numbers).close().close();
    }

    void writeResults(const blame::BothOutcomes& outcomes, const blame::Finding& finding) {
        constexpr std::size_t mostNumbers = 32;
        const auto& [plan, expected, actual] = outcomes;
        page_.element("h2", {}, "Results");
        for (const gpu::Difference& difference : gpu::compare(plan, expected, actual)) {
            const gpu::Output& output = plan.outputs[difference.output];
            page_.element("p", {}, gpu::describe(plan, difference) + " differ.");
            if (!output.isImage) {
                continue;
            }
            const gpu::Picture right = gpu::pictureOf(plan, output, expected);
            const auto [x, y, z] = finding.invocation;
            const bool hasPixel = finding.entry.stage == gpu::Stage::Fragment && x < right.width && y < right.height;
            const std::size_t pixel = std::size_t{y} * right.width + x;
            page_.open("div", {{"class", "pictures"}});
            figure("Expected", right, finding, hasPixel ? gpu::describePixel(plan, output, expected, pixel) : "");
            figure("Actual", gpu::pictureOf(plan, output, actual), finding,
                   hasPixel ? gpu::describePixel(plan, output, actual, pixel) : "");
            figure("Where they differ", gpu::differencePicture(plan, output, expected, actual), finding,
                   hasPixel ? blame::describeInvocation(finding) : "");
            page_.close();
        }
        if (const std::vector<blame::WrongNumber> numbers = blame::wrongNumbers(outcomes, mostNumbers);
            !numbers.empty()) {
            page_.open("table", {{"class", "numbers"}});
            row({"", "Expected", "Actual"}, "head");
            for (const blame::WrongNumber& number : numbers) {
                row({number.name, number.expected, number.actual});
            }
            page_.close();
        }
    }

    /// `marked` has the one that matters first.
    void listing(std::string_view title, std::string_view anchor, const spirv::Module& module,
                 std::span<const blame::Site> marked) {
        const spirv::Listing lines(module);
        page_.open("section").element("h3", {}, title).open("ol", {{"class", "listing"}});
        for (std::size_t at = 0; at < module.instructions().size(); ++at) {
            const spirv::InstructionId id(at);
            const std::string line = lines.line(id, spirv::IdSpelling::Numbers).text();
            const std::string_view text =
                std::string_view(line).substr(std::min(line.find_first_not_of(' '), line.size()));
            const auto mark = std::ranges::find(marked, id, &blame::Site::instruction);
            if (mark == marked.end()) {
                page_.element("li", {}, text);
            } else {
                page_.element("li",
                              {{"id", fmt::format("{}{}", anchor, at + 1)},
                               {"class", mark == marked.begin() ? anchor : "suspect"}},
                              text);
            }
        }
        page_.close().close();
    }

    void writeListings(const blame::Finding& finding) {
        const auto [reference, guilty] = blame::sideNames(chain_, finding);
        page_.element("h2", {}, "Code").open("div", {{"class", "sides"}});
        if (finding.referenceLink != finding.link && chain_[finding.referenceLink].module) {
            listing(reference, "reference", *chain_[finding.referenceLink].module,
                    finding.counterpart ? std::span(&*finding.counterpart, 1) : std::span<const blame::Site>());
        }
        listing(guilty, "guilty", *chain_[finding.link].module, finding.suspects);
        page_.close();
    }

    void writeChain() {
        page_.element("h2", {}, "Modules").open("table", {{"class", "chain"}});
        for (std::size_t link = 0; link < chain_.size(); ++link) {
            const blame::LinkState& state = result_.links.at(link);
            const bool isFirst = link == 0 && chain_.size() > 1 && state.kind == blame::LinkState::Kind::Same;
            row({std::to_string(link + 1), chain_[link].name, isFirst ? "first" : blame::nameOf(state.kind),
                 state.isUnchanged ? "unchanged" : state.reason},
                result_.finding && result_.finding->link == link ? "guilty" : "");
        }
        page_.close();
    }

    void writeInputs(const gpu::Plan& plan, const blame::Finding& finding) {
        constexpr std::size_t mostInputs = 400;
        page_.element("h2", {}, "Inputs").open("table", {{"class", "numbers"}});
        for (const blame::Operand& input : blame::inputsOf(plan, finding, mostInputs)) {
            row({input.name, input.value});
        }
        page_.close();
    }

    const blame::Chain& chain_;
    const blame::Result& result_;
    const EmbedPicture& embed_;
    Markup page_;
};

} // namespace

std::string blamePageBody(const blame::Chain& chain, const blame::Result& result,
                          const std::optional<blame::BothOutcomes>& outcomes, const EmbedPicture& embed) {
    return BlamePage(chain, result, embed).write(outcomes);
}

} // namespace phiscope::exports
