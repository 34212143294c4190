#include "core/base/diagnostic.h"
#include "core/workbench/table.h"

#include <fmt/format.h>

#include <algorithm>

namespace phiscope::workbench {
namespace {

constexpr std::size_t longestQuote = 40;

/// Calls `visit(line, number)` for each line that is neither blank nor a comment.
template <typename Visit>
void forEachRow(std::string_view text, Visit visit) {
    for (std::uint32_t number = 1; !text.empty(); ++number) {
        const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
        const std::string_view line = text.substr(0, end);
        text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
        const bool isBlank = line.find_first_not_of(" \t,;|\"\x1A") == std::string_view::npos;
        if (!isBlank && !trimmed(line).starts_with('#')) {
            visit(line, number);
        }
    }
}

/// Without their quotes, and without the empty ones at the end.
std::vector<std::string_view> cellsOf(std::string_view line, char separator) {
    std::vector<std::string_view> cells;
    bool isQuoted = false;
    for (std::size_t at = 0, start = 0; at <= line.size(); ++at) {
        if (at < line.size() && (line[at] != separator || isQuoted)) {
            isQuoted = isQuoted != (line[at] == '"');
            continue;
        }
        std::string_view cell = trimmed(line.substr(start, at - start));
        if (cell.size() >= 2 && cell.front() == '"' && cell.back() == '"') {
            cell = trimmed(cell.substr(1, cell.size() - 2));
        }
        if (!cell.empty() || separator != ' ') {
            cells.push_back(cell);
        }
        start = at + 1;
    }
    while (!cells.empty() && cells.back().empty()) {
        cells.pop_back();
    }
    return cells;
}

/// Even a mistyped number starts like one, so its row is not taken for a header and lost.
bool startsLikeNumber(std::string_view cell) {
    const std::size_t first = cell.find_first_not_of("+-.\"'([");
    return parseNumber(cell) || (first != std::string_view::npos && cell[first] >= '0' && cell[first] <= '9');
}

/// By the last row, which is data whatever stands above.
char separatorOf(std::string_view text) {
    std::string_view last;
    forEachRow(text, [&](std::string_view line, std::uint32_t) { last = line; });
    for (const char separator : {';', '\t', '|', ','}) {
        if (last.find(separator) != std::string_view::npos) {
            return separator;
        }
    }
    return cellsOf(last, ' ').size() > 1 ? ' ' : ',';
}

bool isDigits(std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

class CsvReader {
public:
    CsvReader(const std::string& origin, char separator) : table_{.origin = origin}, separator_(separator) {}

    void addRow(std::string_view line, std::uint32_t number) {
        line_ = number;
        const std::vector<std::string_view> cells = cellsOf(line, separator_);
        if (table_.lineOfRow.empty()) {
            if (isAboveData(cells)) {
                table_.header.assign(cells.begin(), cells.end());
                return;
            }
            table_.columns = cells.size();
            table_.mayHaveDecimalCommas = separator_ == ',' && cells.size() == 2;
        }
        if (cells.size() != table_.columns) {
            fail(fmt::format("this row has {} cells, and the first has {}{}", cells.size(), table_.columns,
                             separator_ == ',' ? "; a number must have no comma in it" : ""));
        }
        table_.mayHaveDecimalCommas = table_.mayHaveDecimalCommas && isDigits(cells[1]) &&
                                      isDigits(cells[0].substr(cells[0].starts_with('-') ? 1 : 0));
        table_.lineOfRow.push_back(number);
        for (const std::string_view cell : cells) {
            table_.numbers.push_back(numberIn(cell));
        }
    }

    Table finish() {
        if (table_.numbers.empty()) {
            throw Error(table_.origin + ": there is no row of numbers in it");
        }
        if (table_.header.size() != table_.columns) {
            table_.header.clear();
        }
        return std::move(table_);
    }

private:
    /// A data frame that was never given names is headed `,0,1,2`.
    static bool isAboveData(const std::vector<std::string_view>& cells) {
        bool countsColumns = cells.size() > 1 && cells.front().empty();
        for (std::size_t at = 1; at < cells.size() && countsColumns; ++at) {
            countsColumns = cells[at] == std::to_string(at - 1);
        }
        return countsColumns || std::ranges::none_of(cells, startsLikeNumber);
    }

    Number numberIn(std::string_view cell) {
        const bool hasComma = cell.find(',') != std::string_view::npos;
        seenComma_ = seenComma_ || hasComma;
        seenPoint_ = seenPoint_ || cell.find('.') != std::string_view::npos;
        // Only where commas do not part the cells can one be taken for a decimal mark.
        if (hasComma && separator_ == ',') {
            fail(fmt::format("'{}' has a comma, which may be a decimal mark or may group digits; write numbers as "
                             "1234.5, or part the cells with semicolons",
                             cell.substr(0, longestQuote)));
        }
        if (seenComma_ && seenPoint_) {
            fail(fmt::format("with '{}', the numbers have both points and commas; use one decimal mark, and do not "
                             "group digits",
                             cell.substr(0, longestQuote)));
        }
        std::string spelling(cell);
        std::ranges::replace(spelling, ',', '.');
        const std::optional<Number> number = parseNumber(spelling);
        if (!number) {
            fail(cell.empty()
                     ? "a cell is empty; write 0 or nan in it"
                     : fmt::format("'{}' is not a number such as 7, -0.5 or 2e3", cell.substr(0, longestQuote)));
        }
        return *number;
    }

    [[noreturn]] void fail(const std::string& message) const {
        throw Error(fmt::format("{}:{}: {}", table_.origin, line_, message));
    }

    Table table_;
    char separator_;
    std::uint32_t line_ = 0;
    bool seenComma_ = false;
    bool seenPoint_ = false;
};

} // namespace

Table readCsv(std::string_view text, const std::string& origin) {
    CsvReader reader(origin, separatorOf(text));
    forEachRow(text, [&](std::string_view line, std::uint32_t number) { reader.addRow(line, number); });
    return reader.finish();
}

} // namespace phiscope::workbench
