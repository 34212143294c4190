#pragma once

#include "core/spirv/module.h"
#include "views/source/highlight.h"

#include <unordered_set>

// Which line of a text an instruction comes from. Lines count from 1, and zero is none.

namespace phiscope::views {

/// A text that a module was made from.
struct SourceText {
    /// As the module's OpString has it.
    QString name;
    QString text;
    Language language = Language::CLike;
};

class SourceLines {
public:
    SourceLines() = default;
    SourceLines(std::shared_ptr<const spirv::Module> module, const SourceText& source);

    int lineOf(spirv::InstructionId instruction) const;
    std::vector<text::Ref> instructionsOn(int line) const;
    /// The first line of a function.
    int lineOf(spirv::FunctionId function) const;

private:
    std::shared_ptr<const spirv::Module> module_;
    bool isAssembly_ = false;
    /// The OpStrings that name the text.
    std::unordered_set<spirv::Id> names_;
};

/// Where two versions of a text differ: in one stretch, between a common start and a common end.
class TextChange {
public:
    TextChange() = default;
    TextChange(QStringView before, QStringView after);

    /// In characters.
    qsizetype commonStart() const { return commonStart_; }
    qsizetype commonEnd() const { return commonEnd_; }
    /// A line within the stretch has a counterpart only if the stretch kept its number of lines.
    int lineAfter(int lineBefore) const { return follow(lineBefore, lastBefore_, lastAfter_); }
    int lineBefore(int lineAfter) const { return follow(lineAfter, lastAfter_, lastBefore_); }

private:
    int follow(int line, int lastHere, int lastThere) const;

    qsizetype commonStart_ = 0;
    qsizetype commonEnd_ = 0;
    /// The lines on which the stretch starts and ends.
    int first_ = 0;
    int lastBefore_ = 0;
    int lastAfter_ = 0;
    /// It starts at the start of a line, so that line belongs with what follows.
    bool startsLine_ = false;
};

} // namespace phiscope::views
