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

const ValidationScope::Delegate* ValidationScope::innermost() {
    return innermostDelegate;
}

} // namespace phiscope::spirv
