#pragma once

#include "core/llvm/site.h"

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

namespace phiscope::ir {
class Module;
struct EntryPoint;
} // namespace phiscope::ir

namespace phiscope::llvm {

class Target;

/// Past this many lines of LLVM IR, with every call inlined, a shader is refused.
constexpr std::size_t maxLines = 500'000;
/// The most scalars in one value. Memory can hold more.
constexpr std::uint64_t maxScalars = 65'536;
/// The most computed scalars that one store may put in a local array that is indexed. LLVM takes minutes over more.
constexpr std::size_t maxCopiedScalars = 4096;
/// How deep calls, types and constants may nest.
constexpr std::uint32_t maxDepth = 255;

/// A decision of the lowering: a sentence that starts with the name of its subject.
struct Note {
    ir::ValueId subject;
    std::string predicate;
    /// Not one that every shader has many of.
    bool isRemarkable = false;
};

struct Placeholder {
    std::uint32_t site = 0;
    /// `OpTraceRayKHR`
    std::string name;
    /// Empty where the instruction itself is what has no lowering.
    std::string reason;
};

struct Lowered {
    std::string text;
    Sites sites;
    std::vector<Note> notes;
    std::vector<Placeholder> placeholders;
};

bool hasBody(const ir::Module& module, const ir::EntryPoint& entry);
/// The first that has a body for an empty name. Throws Error, with the names that there are.
const ir::EntryPoint& findEntryPoint(const ir::Module& module, std::string_view name);

/// One function of LLVM IR for an entry point, with vectors split into scalars and every call inlined. The IR must be
/// whole. It may ask for a second target and start again. Throws Error at a limit, and for IR that makes no sense.
Lowered lower(const ir::Module& module, const ir::EntryPoint& entry,
              const std::function<std::unique_ptr<Target>()>& makeTarget,
              const std::map<std::uint32_t, double>& specValues = {});

} // namespace phiscope::llvm
