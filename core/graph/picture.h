#pragma once

#include "core/cf/faults.h"
#include "core/graph/layout.h"
#include "core/graph/stage.h"
#include "core/graph/values.h"

namespace phiscope::graph {

enum class Mode : std::uint8_t { Input, Blocks, Values };

/// A finished translation, none of which may change while it is being read.
struct Finished {
    const trace::History& history;
    const ir::Module& ir;
    const report::Links& links;
};

/// Everything that decides a picture.
struct Request {
    std::shared_ptr<const spirv::Module> module;
    /// Null for the input, which needs none.
    std::shared_ptr<const Finished> finished;
    Mode mode = Mode::Input;
    spirv::FunctionId function;
    Stage stage;
    Folds folds;
    Neighbourhood neighbourhood;
    bool withStructure = false;
    /// For the input. May be null.
    std::shared_ptr<const std::vector<cf::Fault>> faults;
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

private:
    Diagram diagramFor(const Request& request);

    Request last_;
    std::shared_ptr<const spirv::Listing> listing_;
    std::optional<StageIr> stageIr_;
    EngineCache cache_;
};

/// Composes away from the caller's thread, and answers on it. An answer to any but the newest request is dropped.
using PictureService = std::function<void(Request request, std::function<void(Picture)> done,
                                          std::function<void(const std::string& message)> failed)>;

} // namespace phiscope::graph
