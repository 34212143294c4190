#pragma once

#include "core/text/styled_text.h"

#include <map>
#include <unordered_map>
#include <unordered_set>
#include <vector>

// What a graph shows, before anything has a position.

namespace phiscope::graph {

using BoxId = Handle<struct BoxTag>;

enum class RowKind : std::uint8_t {
    /// Always reads as `text`.
    Fixed,
    /// The value `ref` in full, followed by `text`.
    Instruction,
    /// Its name and type.
    Result,
    /// Its op and operands.
    Operation,
    /// The values of one formula as a single call: the result `ref`, the name `text` and the `arguments`.
    Formula,
    /// The same without its result.
    FormulaCall,
    /// What the phi `ref` takes from the block `predecessor`.
    PhiSource,
    /// The if or loop `ref`, its condition, and then `text`.
    Construct,
    /// A line of the compact form, which reads as `text` and stands for the values `arguments` as well as for `ref`.
    Compact,
    /// Reads as its `readings` say.
    Timed,
};

/// How a timed row reads from a step on.
struct Reading {
    trace::StepId from;
    /// Empty while the row is not there.
    text::StyledText text;
    bool isRemoved = false;
    bool isWrong = false;
};

/// One line of a box. Most are printed on demand, since names and operands change from step to step.
struct Row {
    RowKind kind = RowKind::Fixed;
    text::Ref ref;
    text::StyledText text;
    std::vector<ir::ValueId> arguments;
    /// A formula is there from when this is.
    ir::ValueId firstPart;
    ir::NodeId predecessor;
    /// What names this row in `Folds`, if it can be folded or unfolded.
    text::Ref fold;
    bool isFolded = false;
    /// An instruction at fault, or a line of the words about it.
    bool isFaulty = false;
    /// In the order of their steps.
    std::vector<Reading> readings;

    /// Null before the first.
    const Reading* readingAt(trace::StepId step) const;
    /// Whether it is a line of the compact form that has a value folded into it.
    bool hasPart(const text::Ref& part) const;
};

enum class BoxKind : std::uint8_t {
    /// A title and the instructions under it.
    Block,
    Value,
    /// A value that comes from outside: a load or a parameter.
    Input,
    /// An instruction that is there for what it does, or a condition.
    Effect,
    /// Stands for the neighbours of the value `ref` that are left out.
    More,
    /// A node of a graph of interference. These follow all other boxes.
    Bead,
    /// Text on an edge.
    Label,
    // Constructs, whose one row is their title. Unless that row is folded they hold other boxes.
    If,
    Loop,
    OneTripLoop,
    /// Holds other boxes and is not drawn.
    Group,
};

struct Box {
    BoxKind kind = BoxKind::Block;
    BoxId parent;
    text::Ref ref;
    std::vector<Row> rows;
    /// The width of its text, in characters.
    int columns = 0;
    bool isUnreachable = false;
    bool isFaulty = false;

    bool isConstruct() const { return kind >= BoxKind::If && kind <= BoxKind::OneTripLoop; }
    bool isFrame() const { return isConstruct() && !rows.front().isFolded; }
    bool holdsBoxes() const { return kind == BoxKind::Group || isFrame(); }
};

enum class EdgeKind : std::uint8_t {
    Flow,
    Break,
    Continue,
    /// A loop's back edge, or a value that a phi takes from the last trip.
    Back,
    /// To a block that a merge instruction names, or down the dominator tree. No run takes it.
    Structure,
    Use,
    /// A branch that a fault is about.
    Fault,
    /// What a fault is about where there is no branch: from a phi's wrong parent, or from a definition to its use.
    Claim,
    /// Between two beads, with no direction. These follow all other edges.
    Interference,
};

struct Edge {
    BoxId from;
    BoxId to;
    EdgeKind kind = EdgeKind::Flow;
    BoxId label;
    /// The label stands by the target, not by the source.
    bool isLabelledAtHead = false;
    /// Its source is the immediate dominator of its target, and that is to be shown.
    bool isOfDominatorTree = false;
    /// The blocks or values at its ends, which differ from the boxes' own where something is folded.
    text::Ref source;
    text::Ref target;
    /// For an edge of interference.
    trace::StepId madeAt;
    trace::StepId removedAt;

    bool isTaken() const { return kind != EdgeKind::Structure && kind != EdgeKind::Claim; }
};

struct Place {
    BoxId box;
    std::uint32_t row = 0;

    friend auto operator<=>(Place, Place) = default;
};

/// What a step of an algorithm is about. Any part may be none.
struct Spot {
    Place place;
    BoxId bead;
    /// The ends of an edge.
    BoxId from;
    BoxId to;
};

/// One number for each different reference.
std::uint64_t keyOf(const text::Ref& ref);

/// Boxes stand in reading order, each after its parent and with its descendants straight after it; labels may stand
/// anywhere. An edge to the same or an earlier box runs upwards.
struct Diagram {
    /// Control flow is drawn with right angles, and data flow with curves.
    bool isDataFlow = false;
    /// Its rows may be as long as `maxCompactColumns`.
    bool isCompact = false;
    std::vector<Box> boxes;
    std::vector<Edge> edges;
    /// How many values are left out because the function is too large to show whole.
    std::size_t omitted = 0;
    /// What the picture as a whole has to say.
    std::string caption;
    /// A step that has one lights it, and not its subjects.
    std::map<trace::StepId, Spot> spots;

    const Box& operator[](BoxId id) const { return boxes[id.index]; }
    Box& operator[](BoxId id) { return boxes[id.index]; }

    /// Adds a box, which becomes the place of its `ref` unless that has one.
    BoxId add(BoxKind kind, BoxId parent, const text::Ref& ref = {});
    /// Adds a row that needs `columns` characters, which becomes the place of its `ref` unless that has one.
    Place addRow(BoxId box, Row row, int columns);
    Place addFixedRow(BoxId box, text::StyledText text, const text::Ref& ref = {});
    /// Makes `place` stand for something that has no row of its own.
    void cover(const text::Ref& ref, Place place);
    /// Its box is none if the diagram does not show it.
    Place placeOf(const text::Ref& ref) const;

private:
    std::unordered_map<std::uint64_t, Place> places_;
};

/// What the user has switched from its usual state: constructs are open, and formulas and long blocks folded.
class Folds {
public:
    /// If there is one, blocks are in the compact form, but for what it and the steps that it opens concern.
    /// See `topicOf`.
    trace::StepId topic;

    void toggle(const text::Ref& ref);
    bool isToggled(const text::Ref& ref) const { return toggled_.contains(keyOf(ref)); }
    bool operator==(const Folds&) const = default;

private:
    std::unordered_set<std::uint64_t> toggled_;
};

/// Longer rows are cut short when they are drawn.
constexpr int maxColumns = 52;
constexpr int maxValueColumns = 34;
constexpr int maxCompactColumns = 72;

int columnsOf(const text::StyledText& text);

/// One line of at most so many characters, which ends in an ellipsis if it had more.
text::StyledText cutTo(const text::StyledText& text, int columns);

/// Broken at spaces to fit a box, under a mark that tells it from the instructions. Plain text takes `style`.
std::vector<text::StyledText> wrapUnderMark(std::string_view mark, const text::StyledText& text, text::Style style,
                                            int width, std::size_t mostLines);

} // namespace phiscope::graph
