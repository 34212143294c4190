#include "app/files/text_file.h"

#include "core/compare/align.h"

#include <QHash>
#include <QStringConverter>

namespace phiscope::app {
namespace {

QStringConverter::Encoding encodingOf(const QByteArray& bytes) {
    return QStringConverter::encodingForData(bytes).value_or(QStringConverter::Utf8);
}

QString decodeKeepingLineEnds(const QByteArray& bytes) {
    return QStringDecoder(encodingOf(bytes)).decode(bytes);
}

struct EndedLine {
    QStringView text;
    /// Empty for the last.
    QStringView end;
};

std::vector<EndedLine> endedLinesOf(QStringView text) {
    std::vector<EndedLine> lines;
    qsizetype start = 0;
    for (qsizetype at = 0; at < text.size(); ++at) {
        if (text[at] == u'\n' || text[at] == u'\r') {
            const qsizetype length = text.sliced(at).startsWith(u"\r\n") ? 2 : 1;
            lines.push_back({text.sliced(start, at - start), text.sliced(at, length)});
            at += length - 1;
            start = at + 1;
        }
    }
    lines.push_back({text.sliced(start), {}});
    return lines;
}

/// The lines that an edit left alone, as their numbers after and before it, followed by the two counts.
std::vector<compare::Pair> keptLines(std::span<const EndedLine> now, std::span<const EndedLine> before) {
    const compare::Pair counts{static_cast<std::uint32_t>(now.size()), static_cast<std::uint32_t>(before.size())};
    // Lines that repeat must pair up from the outside in, or an edit would shift their ends.
    const std::uint32_t fewer = std::min(counts[0], counts[1]);
    std::vector<compare::Pair> pairs;
    std::uint32_t head = 0;
    for (; head < fewer && now[head].text == before[head].text; ++head) {
        pairs.push_back({head, head});
    }
    std::uint32_t tail = 0;
    while (head + tail < fewer && now[counts[0] - tail - 1].text == before[counts[1] - tail - 1].text) {
        ++tail;
    }
    for (; tail > 0; --tail) {
        pairs.push_back({counts[0] - tail, counts[1] - tail});
    }
    compare::alignGaps(pairs, counts, [&](compare::Side side, std::uint32_t line) {
        return compare::hashOf(qHash((side == compare::First ? now : before)[line].text));
    });
    pairs.push_back(counts);
    return pairs;
}

QString withLineEndsOf(const QString& text, const QString& original) {
    const std::vector<EndedLine> now = endedLinesOf(text);
    const std::vector<EndedLine> before = endedLinesOf(original);
    QString result;
    QStringView end = before.front().end.isEmpty() ? u"\n" : before.front().end;
    compare::Pair at{};
    for (const compare::Pair kept : keptLines(now, before)) {
        for (; at[0] <= kept[0] && at[0] < now.size(); ++at[0], ++at[1]) {
            const bool isKept = at[0] == kept[0];
            const std::uint32_t model = isKept ? kept[1] : at[1];
            if ((isKept || model < kept[1]) && !before[model].end.isEmpty()) {
                end = before[model].end;
            }
            result += now[at[0]].text;
            if (!now[at[0]].end.isEmpty()) {
                // The two would read as one line end.
                result += end == u"\n" && result.endsWith(u'\r') ? u"\r" : end;
            }
        }
        at[1] = kept[1] + 1;
    }
    return result;
}

} // namespace

QString decodeText(const QByteArray& bytes) {
    return decodeKeepingLineEnds(bytes).replace("\r\n", "\n").replace('\r', '\n');
}

bool decodesWithoutLoss(const QByteArray& bytes) {
    return encodingOf(bytes) != QStringConverter::Utf8 || bytes.isValidUtf8();
}

QByteArray encodeTextLike(const QString& text, const QByteArray& original) {
    const bool hasMark = QStringConverter::encodingForData(original).has_value();
    QStringEncoder encoder(encodingOf(original),
                           hasMark ? QStringConverter::Flag::WriteBom : QStringConverter::Flag::Default);
    return encoder.encode(withLineEndsOf(text, decodeKeepingLineEnds(original)));
}

} // namespace phiscope::app
