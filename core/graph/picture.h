#pragma once

#include "core/cf/faults.h"
#include "core/course/phase.h"
#include "core/graph/layout.h"
#include "core/graph/overlays.h"
#include "core/graph/stage.h"
#include "core/graph/values.h"

namespace phiscope::graph {

enum class Mode : std::uint8_t { Input, Blocks, Values, Textbook };

constexpr bool showsIr(Mode mode) {
    return mode == Mode::Blocks || mode == Mode::Values;
}

/// The input is the same at every step.
constexpr bool changesWithSteps(Mode mode) {
    return mode != Mode::Input;
}

/// `input`, `blocks`, `values` or `textbook`. Throws Error for another word.
Mode modeNamed(std::string_view name);
std::string_view nameOf(Mode mode);

/// Blocks, or values for a function that has no branch, or the textbook's picture for three-address code.
Mode modeThatSuits(const ir::Module& finished, spirv::FunctionId function);

/// What a user has asked to see of a function.
struct Choice {
    /// None takes the one that suits it.
    std::optional<Mode> mode;
    /// The declarations of those that the textbook's picture shows. With none of the function's, it shows all.
    std::vector<spirv::InstructionId> variables;
    Overlays overlays;

    bool operator==(const Choice&) const = default;
};

/// The declarations of a function's local variables, and of the parameters that point to one of its caller's.
std::vector<spirv::InstructionId> variablesOf(const spirv::Module& module, spirv::FunctionId function);

/// Those of them that a list with commas names, with or without a `%`. Throws Error with those that there are.
std::vector<spirv::InstructionId> variablesNamed(const spirv::Module& module, const spirv::Listing& listing,
                                                 spirv::FunctionId function, std::string_view names);

/// A finished translation, none of which may change while it is being read.
struct Finished {
    const trace::History& history;
    const ir::Module& ir;
    const report::Links& links;
};

/// Everything that decides a picture.
struct Request {
    std::shared_ptr<const spirv::Module> module;
    /// Null for the input.
    std::shared_ptr<const Finished> finished;
    Mode mode = Mode::Input;
    spirv::FunctionId function;
    Stage stage;
    Folds folds;
    Neighbourhood neighbourhood;
    bool withStructure = false;
    /// For the input. May be null.
    std::shared_ptr<const std::vector<cf::Fault>> faults;
    /// For the textbook's picture: the algorithm that it shows, if not the translation's own walk.
    std::optional<course::Sitting> sitting;
    std::vector<spirv::InstructionId> variables;
    bool blanksPhis = false;
    Overlays overlays;
    std::vector<Remark> remarks;
    Metrics metrics;

    bool operator==(const Request&) const = default;
};

struct Picture {
    Request request;
    Diagram diagram;
    Layout layout;
};

/// Makes pictures, and keeps from one to the next what is slow to work out. Only one thread may use it at a time.
class Composer {
public:
    Picture compose(const Request& request, const Engine& engine);

    /// What a picture shows, with no layout.
    Diagram diagramFor(const Request& request);

private:
    Diagram bareDiagramFor(const Request& request);
    Diagram textbookFor(const Request& request);

    Request last_;
    std::shared_ptr<const spirv::Listing> listing_;
    std::optional<StageIr> stageIr_;
    Stage stageOfIr_;
    std::optional<course::Study> study_;
    EngineCache cache_;
};

/// Composes away from the caller's thread, and answers on it. An answer to any but the newest request is dropped.
using PictureService = std::function<void(Request request, std::function<void(Picture)> done,
                                          std::function<void(const std::string& message)> failed)>;

} // namespace phiscope::graph
