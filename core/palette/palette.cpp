#include "core/palette/palette.h"

#include "core/cf/tree.h"

namespace phiscope::report {
namespace {

constexpr Palette light = {
    .window = 0xECEEF3,
    .base = 0xFBFCFD,
    .raised = 0xFFFFFF,
    .border = 0xD8DCE5,
    .line = 0x8690A3,
    .text = 0x1F2533,
    .muted = 0x636D80,
    .blue = 0x1C5BC2,
    .teal = 0x0A7279,
    .violet = 0x6A3FC6,
    .magenta = 0xB02A80,
    .orange = 0xA9500A,
    .olive = 0x566F10,
    .error = 0xBF2A1C,
    .accent = 0x2467DB,
    .selectedFill = 0xCFE0FC,
    .relatedFill = 0xE8F0FD,
    .step = 0xC97A00,
    .stepFill = 0xFFF0CC,
    .errorFill = 0xFDE7E3,
    .addedFill = 0xDDF1F6,
    .removedFill = 0xFDEADB,
};

constexpr Palette dark = {
    .window = 0x12151C,
    .base = 0x1A1E28,
    .raised = 0x232836,
    .border = 0x2F3646,
    .line = 0x6E7891,
    .text = 0xDDE2EC,
    .muted = 0x909AAF,
    .blue = 0x82B1FF,
    .teal = 0x5FCFCB,
    .violet = 0xB9A0FF,
    .magenta = 0xF58BCB,
    .orange = 0xF5AC72,
    .olive = 0xB5CE7B,
    .error = 0xFF8A7A,
    .accent = 0x5C9BFF,
    .selectedFill = 0x28426E,
    .relatedFill = 0x202E49,
    .step = 0xF5B83D,
    .stepFill = 0x3D3420,
    .errorFill = 0x42252A,
    .addedFill = 0x173842,
    .removedFill = 0x3E2B20,
};

} // namespace

Rgb Palette::ink(text::Style style) const {
    using enum text::Style;
    switch (style) {
    case Plain:
    case Value: return text;
    case Keyword: return violet;
    case Opcode: return blue;
    case Phi: return magenta;
    case Block: return teal;
    case Number:
    case Carried: return orange;
    case String:
    case Enumerant: return olive;
    case Type:
    case Comment: return muted;
    case Error: return error;
    }
    return text;
}

Rgb Palette::ink(cf::BranchKind kind) const {
    using enum cf::BranchKind;
    switch (kind) {
    case Plain:
    case Merge:
    case Unreachable: return muted;
    case IfBreak:
    case SwitchBreak:
    case LoopBreak: return magenta;
    case Fallthrough: return olive;
    case Continue:
    case BackEdge: return blue;
    case Return:
    case Discard: return violet;
    }
    return muted;
}

const Palette& palette(Scheme scheme) {
    return scheme == Scheme::Dark ? dark : light;
}

} // namespace phiscope::report
