#pragma once

#include "views/execution/execution.h"

// What there is to say of a wave's moments and lanes, in words.

namespace phiscope::views {

/// The instruction, or the test.
text::StyledText momentText(const eval::WaveRecording& wave, eval::WaveRecording::Time time);
/// In the source, or else in the listing. Zero if it has none.
std::uint32_t lineOfMoment(const Executed& executed, eval::WaveRecording::Time time);

/// What a lane that is on gave, or how its test came out.
QString valueOf(const eval::WaveRecording& wave, eval::WaveRecording::Time time, std::uint32_t lane,
                eval::Recording::Digits digits);
/// A value's text with no blanks, and each number as short as it can be with so many significant digits.
QString roundedTo(const QString& value, int digits);
/// In at most so many characters. It gives up precision, and then the last components, but never cuts a number.
QString fittedTo(const QString& value, int characters);
/// At a phi, the block that a lane came from. Otherwise empty.
QString edgeOf(const eval::WaveRecording& wave, eval::WaveRecording::Time time, std::uint32_t lane);
/// For a cell with no room for `eval::nameOf`.
QString shortNameOf(eval::WaveRecording::Idle why);

/// `Lane 5, pixel (3, 4), is off: left the loop at line 12.`
QString laneSentence(const Executed& executed, eval::WaveRecording::Time time, std::uint32_t lane);

} // namespace phiscope::views
