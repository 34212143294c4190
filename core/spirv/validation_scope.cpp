#include "core/spirv/validation_scope.h"

#include <utility>

namespace phiscope::spirv {
namespace {

thread_local const ValidationScope::Delegate* innermostDelegate = nullptr;

} // namespace

ValidationScope::ValidationScope(Delegate delegate)
    : delegate_(std::move(delegate)), outer_(std::exchange(innermostDelegate, &delegate_)) {}

ValidationScope::~ValidationScope() {
    innermostDelegate = outer_;
}

const ValidationScope::Delegate* ValidationScope::delegateFor(const Module& module) {
    constexpr std::size_t mostQuickInstructions = 1000;
    return module.instructions().size() > mostQuickInstructions ? innermostDelegate : nullptr;
}

} // namespace phiscope::spirv
