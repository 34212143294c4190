#include "core/gpu/reflect/declarations.h"

#include "core/translate/interface.h"

namespace phiscope::gpu {

Declarations::Declarations(std::shared_ptr<const spirv::Module> source)
    : module_(translator::readInterface(std::move(source))),
      memory_(module_, [this](ir::ValueId length) -> std::optional<std::uint64_t> {
          const std::optional<double> count = constantValue(module_.source(), module_.spirvIdOf(length));
          if (!count || *count < 1 || *count > UINT32_MAX) {
              return std::nullopt;
          }
          return static_cast<std::uint64_t>(*count);
      }) {}

// The input is asked, since the IR does not look into a float of another encoding, which the preview can still fill.
std::optional<VectorType> Declarations::vectorOf(ir::TypeId type) const {
    return vectorType(module_.source(), (*this)[type].spirvId);
}

ir::TypeId Declarations::heldBy(ir::ValueId variable) const {
    const ir::TypeId pointee = module_.typeOf(variable).element;
    return pointee ? pointee : module_.types.withSpirvId(pointeeType(module_.source(), module_.spirvIdOf(variable)));
}

std::string_view Declarations::nameOf(ir::TypeId type) const {
    return module_.source().name((*this)[type].spirvId);
}

} // namespace phiscope::gpu
