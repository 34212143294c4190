#pragma once

#include "core/drawing/moment.h"
#include "core/graph/picture.h"
#include "core/graph/trail.h"

#include <map>
#include <optional>

namespace phiscope::drawing {

/// In rising order of precedence.
enum class Light : std::uint8_t { None, Related, Walked, Selected, Step };

/// What a question is about: an edge between two blocks, or with no `to` a block alone.
struct AskedEdge {
    text::Ref from;
    text::Ref to;

    bool operator==(const AskedEdge&) const = default;
};

/// What the selection and the current step light up in one picture.
class Lighting {
public:
    /// A word beside a block: the answer that the phi walk got there, or how a branch was classified.
    struct Badge {
        text::StyledText text;
        bool isOpen = false;
        /// The box that asked, on the edge to which it hangs.
        graph::BoxId asker;
    };
    /// The walk went from one block to a dominator without taking an edge.
    struct Leap {
        graph::BoxId from;
        graph::BoxId to;
        bool isOpen = false;
    };

    Lighting() = default;
    /// What is `asked` is lit in place of the step.
    Lighting(const graph::Picture& picture, const Moment& moment, const std::optional<AskedEdge>& asked = {});

    /// Whether the colour of an edge would answer a question.
    bool hidesKinds() const { return hidesKinds_; }

    Light of(graph::Place place) const;
    /// The strongest of its rows.
    Light of(graph::BoxId box) const;
    Light of(const graph::Edge& edge) const;

    /// Where the selection or its closest relative is, and where the current step works.
    graph::Place selected() const { return selected_; }
    graph::Place current() const { return current_; }
    const std::map<graph::BoxId, Badge>& badges() const { return badges_; }
    const std::vector<Leap>& leaps() const { return leaps_; }

private:
    using Ends = std::pair<graph::BoxId, graph::BoxId>;

    graph::Place light(const Moment& moment, std::span<const text::Ref> refs, Light light);
    void lightEdge(Ends ends, Light light);
    void lightSpot(const graph::Spot& spot);
    void lightQuestion(const AskedEdge& asked);
    void lightWalk(const Translation& translation);
    void lightRun(std::span<const RunEdge> run);
    void findSelectedEdges(const spirv::Module& module, const Moment& moment);

    const graph::Diagram* diagram_ = nullptr;
    std::map<graph::Place, Light> places_;
    std::map<Ends, Light> edges_;
    /// The boxes whose arriving and leaving edges belong to the selection.
    graph::BoxId entered_;
    graph::BoxId left_;
    graph::Place selected_;
    graph::Place current_;
    std::map<graph::BoxId, Badge> badges_;
    std::vector<Leap> leaps_;
    bool hidesKinds_ = false;
};

} // namespace phiscope::drawing
