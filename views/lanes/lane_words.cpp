#include "views/lanes/lane_words.h"

#include "views/common/styled_painter.h"
#include "views/results/device_run.h"

#include <QRegularExpression>

#include <cmath>

namespace phiscope::views {
namespace {

QString roundedNumber(double number, int digits) {
    static const QRegularExpression paddedExponent(QStringLiteral(R"(e\+?(-?)0*)"));
    const QString general = QString::number(number, 'g', digits).replace(paddedExponent, QStringLiteral(R"(e\1)"));
    const QString whole = QString::number(number, 'f', 0);
    const bool isAsPrecise = std::abs(number) >= std::pow(10, digits - 1);
    return isAsPrecise && whole.size() <= general.size() ? whole : general;
}

} // namespace

using eval::WaveRecording;

text::StyledText momentText(const WaveRecording& wave, WaveRecording::Time time) {
    const ir::Module& module = wave.module();
    const eval::Moment& moment = wave.moments()[time];
    switch (moment.kind) {
    case eval::Moment::Kind::Instruction: return ir::printInstruction(module, moment.value, false);
    case eval::Moment::Kind::Returned:
        return styled("back from ", text::Style::Comment).add(module.calleeOf(moment.value).name + "()");
    case eval::Moment::Kind::Test: {
        const ir::Node construct = module[moment.construct];
        const char* loopWords = construct.exitsWhen ? "leave if " : "repeat if ";
        return styled(construct.kind == ir::NodeKind::If ? "if " : loopWords, text::Style::Keyword)
            .add(ir::printExpression(module, module.condition(moment.construct)));
    }
    case eval::Moment::Kind::End: break;
    }
    return styled("the wave has ended", text::Style::Comment);
}

std::uint32_t lineOfMoment(const Executed& executed, WaveRecording::Time time) {
    const eval::Moment& moment = executed.replay->wave.moments()[time];
    const ir::ValueId value = moment.construct ? executed.ir->condition(moment.construct) : moment.value;
    const bool hasPlace = value && (*executed.ir)[value].op != ir::Op::Phi;
    const spirv::InstructionId origin = hasPlace ? (*executed.ir)[value].origin : spirv::InstructionId();
    return origin ? executed.source->positionOf(origin).line : 0;
}

QString valueOf(const WaveRecording& wave, WaveRecording::Time time, std::uint32_t lane,
                eval::Recording::Digits digits) {
    if (wave.moments()[time].kind == eval::Moment::Kind::Test) {
        return wave.choiceOf(time, lane).value_or(0) != 0 ? "true" : "false";
    }
    const std::string text = wave.textOf(time, lane, digits);
    return text.empty() && digits == eval::Recording::Digits::Few ? QString("·") : toQString(text);
}

QString roundedTo(const QString& value, int digits) {
    static const QRegularExpression number(QStringLiteral(R"((?<![\w.])-?\d+(\.\d*)?(e[-+]?\d+)?(?![\w.]))"));
    QString rounded;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : number.globalMatch(value)) {
        rounded += value.mid(done, match.capturedStart() - done) + roundedNumber(match.captured().toDouble(), digits);
        done = match.capturedEnd();
    }
    rounded += value.mid(done);
    return rounded.remove(u' ');
}

QString fittedTo(const QString& value, int characters) {
    for (const int digits : {4, 3, 2}) {
        if (const QString rounded = roundedTo(value, digits); rounded.size() <= characters) {
            return rounded;
        }
    }
    for (const int digits : {3, 2, 1}) {
        const QString rounded = roundedTo(value, digits);
        if (rounded.size() <= characters) {
            return rounded;
        }
        if (const qsizetype comma = rounded.left(characters - 1).lastIndexOf(u','); comma > 0) {
            return rounded.left(comma + 1) + u'…';
        }
    }
    return QStringLiteral("…");
}

QString edgeOf(const WaveRecording& wave, WaveRecording::Time time, std::uint32_t lane) {
    const ir::ValueId value = wave.moments()[time].value;
    const std::optional<std::uint32_t> source = value ? wave.choiceOf(time, lane) : std::nullopt;
    return source ? toQString(ir::blockName(wave.module(), wave.module().phiPredecessor(value, *source))) : QString();
}

QString shortNameOf(WaveRecording::Idle why) {
    using enum WaveRecording::Idle;
    switch (why) {
    case OtherArm:
    case OtherCase:
    case Continued: return Execution::tr("waits");
    case LeftLoop:
    case LeftSwitch: return Execution::tr("left");
    case Returned: return Execution::tr("done");
    case Discarded: return Execution::tr("killed");
    case Unused: return Execution::tr("none");
    case No: break;
    }
    return {};
}

QString laneSentence(const Executed& executed, WaveRecording::Time time, std::uint32_t lane) {
    const WaveRecording& wave = executed.replay->wave;
    if (lane >= wave.invocations().size()) {
        return Execution::tr("Lane %1 is unused: there are too few invocations to fill the wave.").arg(lane);
    }
    const WaveRecording::Lanes& lanes = wave.lanesAt(time);
    const gpu::Pick pick = executed.replay->invocations.at(wave.invocations()[lane]);
    const QString who = (lanes.helpers[lane] && lanes.active[lane] ? Execution::tr("Lane %1, a helper at %2,")
                                                                   : Execution::tr("Lane %1, %2,"))
                            .arg(lane)
                            .arg(toQString(gpu::nameOf(pick, executed.run->shader.value().stage())));
    if (!lanes.active[lane]) {
        const WaveRecording::Lanes::Waiting idle = wave.idlenessOf(lane, lanes);
        const bool isAtIf = idle.construct && wave.module()[idle.construct].kind == ir::NodeKind::If;
        const std::string place = isAtIf ? eval::atLine(wave.module(), wave.module().condition(idle.construct)) : "";
        return Execution::tr("%1 is off: %2%3.")
            .arg(who, toQString(eval::nameOf(idle.why)), place.empty() ? "" : toQString(" of the branch" + place));
    }
    const QString value = valueOf(wave, time, lane, eval::Recording::Digits::All);
    if (const QString edge = edgeOf(wave, time, lane); !edge.isEmpty()) {
        return Execution::tr("%1 came from %2 with %3.").arg(who, edge, value);
    }
    return value.isEmpty() ? Execution::tr("%1 runs it.").arg(who) : Execution::tr("%1 has %2.").arg(who, value);
}

} // namespace phiscope::views
