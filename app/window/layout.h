#pragma once

#include <QtGlobal>

#include <array>
#include <cstdint>

namespace phiscope::app {

/// An arrangement of the window for one task, or for the first start.
enum class Layout : std::uint8_t { Translate, Debug, Compare, Machine, Learn, Welcome };

/// Panes lie in three columns of two stacks. A stack with no open pane leaves its room to the others.
enum class Stack : std::uint8_t { TopLeft, BottomLeft, TopMiddle, BottomMiddle, TopRight, BottomRight };

struct LayoutSpec {
    struct Column {
        /// In percent of the window's width.
        int width;
        /// The top stack's share of the height, in percent.
        int top;
    };

    Layout layout;
    /// Its key in the settings.
    const char* name;
    const char* title;
    const char* question;
    std::array<Column, 3> columns;
    /// Whether the panes of the other tasks open in it too.
    bool admitsAll = false;
};

inline constexpr std::array<LayoutSpec, 6> layoutSpecs{{
    {Layout::Translate,
     "translate",
     QT_TRANSLATE_NOOP("Layout", "Translate"),
     QT_TRANSLATE_NOOP("Layout", "How does this become SSA?"),
     {{{25, 56}, {50, 65}, {25, 44}}}},
    {Layout::Debug,
     "debug",
     QT_TRANSLATE_NOOP("Layout", "Debug"),
     QT_TRANSLATE_NOOP("Layout", "Why is this pixel or number wrong?"),
     {{{35, 56}, {42, 64}, {23, 46}}}},
    {Layout::Compare,
     "compare",
     QT_TRANSLATE_NOOP("Layout", "Compare"),
     QT_TRANSLATE_NOOP("Layout", "What did my compiler change, and where is it first wrong?"),
     {{{24, 60}, {69, 60}, {31, 58}}}},
    {Layout::Machine,
     "machine",
     QT_TRANSLATE_NOOP("Layout", "Machine"),
     QT_TRANSLATE_NOOP("Layout", "What does the chip get, and what does it cost?"),
     {{{38, 60}, {27, 65}, {35, 65}}}},
    {Layout::Learn,
     "learn",
     QT_TRANSLATE_NOOP("Layout", "Learn"),
     QT_TRANSLATE_NOOP("Layout", "Lessons and questions"),
     {{{26, 58}, {47, 65}, {27, 48}}},
     true},
    {Layout::Welcome, "welcome", "", "", {{{46, 100}, {54, 60}, {0, 100}}}},
}};

} // namespace phiscope::app
