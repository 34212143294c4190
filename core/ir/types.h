#pragma once

#include "core/base/ids.h"
#include "core/ir/interface.h"

#include <deque>
#include <map>
#include <span>
#include <spirv/unified1/spirv.hpp11>
#include <string>
#include <tuple>
#include <vector>

namespace phiscope::ir {

/// An aggregate with more leaves than this stays whole.
constexpr std::uint32_t maxLeaves = 64;

enum class TypeKind : std::uint8_t {
    Void,
    Bool,
    Int,
    Float,
    Vector,
    Matrix,
    Array,
    RuntimeArray,
    Struct,
    Pointer,
    Image,
    Sampler,
    SampledImage,
    /// Any type that the IR does not look into.
    Opaque,
};

/// Whether and how a value of some type can flow through a phi.
enum class PhiRule : std::uint8_t {
    Allowed,
    /// An 8- or 16-bit value that the module may only store: it crosses a phi at 32 bits.
    Widened,
    /// A logical pointer, image, sampler or the like: it is rebuilt where it is used.
    Forbidden,
};

/// The operands of an OpTypeImage, less its sampled type, which is the type's `element`.
struct ImageInfo {
    spv::Dim dim = spv::Dim::Dim2D;
    bool isDepth = false;
    bool isArrayed = false;
    bool isMultisampled = false;
    /// Read and written without a sampler.
    bool isStorage = false;
    spv::ImageFormat format = spv::ImageFormat::Unknown;
};

/// What a struct says of a member besides its type.
struct Member {
    /// Empty if the module gives none.
    std::string name;
    Decorations decorations;
};

struct Type {
    TypeKind kind = TypeKind::Void;
    /// In bits, of a number or of each lane of a vector.
    std::uint32_t width = 0;
    bool isSigned = false;
    /// The lane, column, element or pointee. An untyped pointer has none.
    TypeId element;
    /// Lanes, columns, elements or members. For an array sized by a specialization constant it is zero.
    std::uint32_t count = 0;
    /// The constant or specialization constant that sizes an array.
    ValueId length;
    std::vector<TypeId> members;
    spv::StorageClass storage = spv::StorageClass::Max;
    /// Where the module declares it. Zero if translation made it.
    spirv::Id spirvId = 0;
    /// As it is printed: `vec3`, `float[4]`, `Light`.
    std::string name;
    /// How many scalars, vectors and opaque values it splits into. It is 1 for a type that stays whole.
    std::uint32_t leaves = 1;
    bool splits = false;
    /// The longest path to a leaf.
    std::uint32_t depth = 0;
    PhiRule phiRule = PhiRule::Allowed;
    /// Of an array or a pointer its stride, and of a struct whether it is a block.
    Decorations decorations;
    /// As many as `members`; `Types::declare` fills in those that are left out.
    std::vector<Member> memberInfo;
    ImageInfo image;
    /// It is an image, a sampler or both, or has such a part.
    bool holdsImages = false;
    /// It has a member, at any depth, that is decorated Volatile.
    bool holdsVolatile = false;

    bool isArray() const { return kind == TypeKind::Array || kind == TypeKind::RuntimeArray; }
    bool isAggregate() const { return kind == TypeKind::Matrix || kind == TypeKind::Array || kind == TypeKind::Struct; }
    /// The type of a lane, column, element or member.
    TypeId part(std::uint32_t index) const { return kind == TypeKind::Struct ? members[index] : element; }
};

/// What a module's capabilities let flow through a phi.
struct PhiCapabilities {
    bool int8 = true;
    bool int16 = true;
    bool float16 = true;
    bool storageBufferPointers = false;
    bool workgroupPointers = false;
    bool allPointers = false;
};

/// A module's types. References to them stay valid as more are added.
/// Numbers, vectors and matrices exist once. Others exist once for each declaration, since decorations tell them apart.
class Types {
public:
    explicit Types(PhiCapabilities capabilities = {}) : capabilities_(capabilities) {}

    const Type& operator[](TypeId id) const { return types_[id.index]; }
    std::size_t size() const { return types_.size(); }
    /// Whether some member of some struct is decorated Volatile.
    bool hasVolatile() const { return hasVolatile_; }

    /// Adds a declared type, working out `name`, `leaves`, `splits` and `phiRule` where they follow from the rest.
    TypeId declare(Type type);
    /// The type that the module declares under an id, or none.
    TypeId withSpirvId(spirv::Id id) const;
    /// Completes a pointer that was declared ahead of its pointee.
    void setPointee(TypeId pointer, TypeId pointee);

    TypeId voidType();
    TypeId boolean();
    TypeId integer(std::uint32_t width = 32, bool isSigned = false);
    TypeId floating(std::uint32_t width = 32);
    /// One lane gives the scalar itself.
    TypeId vector(TypeId scalar, std::uint32_t lanes);
    TypeId matrix(TypeId column, std::uint32_t columns);
    TypeId pointer(spv::StorageClass storage, TypeId pointee);
    /// The result of `add_carry` and its kin.
    TypeId pair(TypeId member);

    /// A vector's lane type; any other type itself.
    TypeId scalarOf(TypeId id) const { return (*this)[id].kind == TypeKind::Vector ? (*this)[id].element : id; }
    /// The element of an array of any depth; any other type itself.
    TypeId withoutArrays(TypeId id) const;
    TypeKind scalarKind(TypeId id) const { return (*this)[scalarOf(id)].kind; }
    /// 1 for anything but a vector.
    std::uint32_t lanes(TypeId id) const { return (*this)[id].kind == TypeKind::Vector ? (*this)[id].count : 1; }

    /// One leaf of an aggregate, and the indices that lead to it.
    struct Leaf {
        TypeId type;
        std::vector<spirv::Word> path;
    };
    /// In order. A type that stays whole is its own leaf, with an empty path.
    std::vector<Leaf> leavesOf(TypeId id) const;
    /// The number of the first leaf of a part of a type that splits.
    std::uint32_t firstLeafOfPart(TypeId id, std::uint32_t index) const;

private:
    using Key = std::tuple<TypeKind, std::uint32_t, std::uint32_t>;

    TypeId intern(Type type);
    void noteContents(Type& type) const;
    void countLeaves(Type& type) const;
    PhiRule phiRuleOf(const Type& type) const;
    std::string nameOf(const Type& type) const;

    PhiCapabilities capabilities_;
    std::deque<Type> types_;
    std::map<Key, TypeId> interned_;
    std::map<spirv::Id, TypeId> declared_;
    bool hasVolatile_ = false;
};

} // namespace phiscope::ir
