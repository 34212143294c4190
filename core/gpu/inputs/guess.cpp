#include "core/gpu/inputs/guess.h"

#include "core/gpu/inputs/guess_rules.h"
#include "core/gpu/reflect/contents.h"
#include "core/gpu/reflect/names.h"
#include "core/spirv/program_kind.h"

#include <algorithm>
#include <cmath>

namespace phiscope::gpu {
namespace {

using scene::Role;

/// The spaces of the scene, in the order that points pass through them. The object is at the world's origin.
enum class Space : std::uint8_t { World, View, Clip };

struct Transform {
    Space from = Space::World;
    Space to = Space::World;
};

/// The last member of a path, or the block's name if the path has none.
std::string ownName(const Field& field, const std::string& block) {
    std::string name = field.path.substr(field.path.rfind('.') + 1);
    name = name.substr(0, name.find('['));
    return name.empty() ? block : name;
}

std::optional<Space> spaceNamed(std::string_view word) {
    const Name name(word);
    if (name.matches("clip|proj|projection|screen|ndc")) {
        return Space::Clip;
    }
    if (name.matches("view|camera|cam|eye")) {
        return Space::View;
    }
    return name.matches("world|local|object|obj|model|translated") ? std::optional(Space::World) : std::nullopt;
}

std::optional<Transform> transformNamed(const Name& name) {
    const std::vector<std::string>& words = name.words();
    for (std::size_t at = 1; at + 1 < words.size(); ++at) {
        const auto before = spaceNamed(words[at - 1]);
        const auto after = spaceNamed(words[at + 1]);
        if (before && after && (words[at] == "to" || words[at] == "from")) {
            return words[at] == "to" ? Transform{*before, *after} : Transform{*after, *before};
        }
    }
    Transform transform;
    const bool projects = name.matches("proj|projection|viewproj|perspective|clip");
    const bool views = name.matches("view|modelview|viewproj|camera|cam|mv");
    if (name.matches("mvp|wvp|vp|pv|pvm|light|shadow") || (projects && views)) {
        transform = {Space::World, Space::Clip};
    } else if (projects) {
        transform = {Space::View, Space::Clip};
    } else if (views) {
        transform = {Space::World, Space::View};
    } else if (!name.matches("model|world|object|local|normal|bone|joint|skin|tex|texture|uv|color|colour|rotation")) {
        return std::nullopt;
    }
    return name.matches("inv|inverse") ? Transform{transform.to, transform.from} : transform;
}

scene::Matrix matrixFor(Transform transform, scene::Vec3 from, double aspect) {
    const bool inverse = transform.from > transform.to;
    const auto [low, high] = std::minmax(transform.from, transform.to);
    const scene::Matrix view = low == Space::World && high > low ? scene::view(from, inverse) : scene::identity();
    const scene::Matrix projection =
        high == Space::Clip && low < high ? scene::projection(aspect, inverse) : scene::identity();
    return inverse ? scene::multiply(view, projection) : scene::multiply(projection, view);
}

bool applies(GuessRule::Applies applies, const Field& field) {
    using enum GuessRule::Applies;
    const bool real = field.scalar.isReal();
    return applies == Any || (applies == Integer && !real) ||
           (real && (applies == Real || applies == (field.rows == 1 ? RealScalar : RealVector)));
}

Texel ruleValue(const GuessRule& rule, const Field& field, const Inputs& inputs, std::uint32_t elementCount) {
    using enum GuessRule::Source;
    const double width = inputs.size.width;
    const double height = inputs.size.height;
    const std::uint32_t index = field.element.value_or(0);
    const auto point = [](scene::Vec3 v, double w) { return Texel{v[0], v[1], v[2], w}; };
    const auto all = [](double value) { return Texel{value, value, value, value}; };
    switch (rule.source) {
    case Time: return all(inputs.time);
    case Frame: return all(std::floor(inputs.time * 60));
    case Resolution: return field.rows == 3 ? Texel{width, height, 1} : Texel{width, height, 1 / width, 1 / height};
    case InverseResolution: return {1 / width, 1 / height, width, height};
    case Width: return all(width);
    case Height: return all(height);
    case Aspect: return all(width / height);
    case Centre: return {width / 2, height / 2, 0, 0};
    case ElementCount: return all(elementCount);
    case LightPosition: return point(scene::lightPosition(index), 1);
    case LightDirection: return point(scene::normalized(scene::lightPosition(index)), 0);
    case LightColour: return point(scene::lightColour(index), 1);
    case Decaying: return all(rule.value[0] * std::pow(1 - rule.value[0], index));
    case Fixed: break;
    }
    return rule.value;
}

std::optional<Role> roleNamed(const Varying& varying) {
    struct Row {
        std::string_view pattern;
        Role role;
        std::uint32_t fewestComponents;
    };
    static constexpr Row rows[] = {
        {"instance scale", Role::One, 1},
        {"instance", Role::Zero, 1},
        {"bitangent|binormal", Role::Bitangent, 3},
        {"tangent", Role::Tangent, 3},
        {"normal|nrm|norm|n", Role::Normal, 3},
        {"clip|screen|shadow|proj pos|position|coord", Role::ClipPosition, 4},
        {"light vec|vector|dir|direction", Role::ToLight, 3},
        {"view|eye|camera vec|vector|dir|direction", Role::ToEye, 3},
        {"camera|cam pos|position", Role::Eye, 3},
        {"pos|position|vertex|world|uvw", Role::Position, 2},
        {"color|colour|col|albedo|diffuse|tint", Role::Colour, 1},
        {"weight", Role::Weights, 1},
    };
    const Name name(varying.name);
    for (const Row& row : rows) {
        if (varying.count >= row.fewestComponents && name.matches(row.pattern)) {
            return row.role;
        }
    }
    // DXC calls nearly everything TEXCOORD, so that name says nothing of three components.
    return varying.count != 3 && name.matches("uv|texcoord|tex|st|tc") ? std::optional(Role::Uv) : std::nullopt;
}

/// What a name like `n` or `count` stands for.
std::uint32_t elementCountFor(const Shader& shader, const Inputs& inputs) {
    if (shader.stage() != Stage::Compute) {
        return 4;
    }
    // A textbook's loop should make few enough trips to follow, and its factorial should fit.
    const bool isShader = spirv::programKindOf(shader.module()) == spirv::ProgramKind::Shader;
    return longestGivenArray(shader.interface(), inputs).value_or(isShader ? runtimeArrayLength : 10);
}

} // namespace

Guesser::Guesser(const Shader& shader, const Inputs& inputs)
    : inputs_(inputs), stage_(shader.stage()), elementCount_(elementCountFor(shader, inputs)),
      initialValues_(spirv::initialValuesOf(shader.module())) {
    if (inputs.vertexShader) {
        initialValues_.merge(spirv::initialValuesOf(inputs.vertexShader->module()));
    }
    const Interface& interface = shader.interface();
    const auto look = [&](const Layout& layout) {
        for (const Field& field : layout.fields) {
            const auto named = field.count() == 16 && !field.element ? transformNamed(Name(field.path)) : std::nullopt;
            if (named && !Name(field.path).matches("light|shadow")) {
                hasModel_ |= named->to == Space::World && Name(field.path).matches("model|world");
                hasView_ |= named->from == Space::World && named->to != Space::World;
                hasProjection_ |= named->to == Space::Clip;
            }
        }
    };
    for (const Interface* stage : {&interface, inputs.vertexShader ? &inputs.vertexShader->interface() : &interface}) {
        look(stage->pushConstants.value_or(Layout()));
        for (const Resource& resource : stage->resources) {
            look(resource.layout);
        }
    }
}

Guess Guesser::guess(const Field& field, InputKey key, const std::string& block, std::span<const std::uint8_t> given) {
    Guess guess{.key = key,
                .group = block,
                .name = field.path.empty() ? block : field.path,
                .type = field.type(),
                .scalar = field.scalar,
                .rows = field.rows,
                .value = std::vector<double>(field.count()),
                .isFromBuffer = !given.empty(),
                .isTransposed = field.isTransposed};
    if (guess.isFromBuffer) {
        guess.meaning = "from the buffer";
        for (std::uint32_t at = 0; at < field.count(); ++at) {
            guess.value[at] = readScalar(field.scalar, given.subspan(field.offsetOf(at)));
        }
    } else if (inputs_.zeroesRest) {
        guess.meaning = "zero";
    } else {
        invent(field, guess);
    }
    if (const auto edit = inputs_.values.find(key); edit != inputs_.values.end()) {
        std::copy_n(edit->second.begin(), std::min(edit->second.size(), guess.value.size()), guess.value.begin());
        guess.edited = true;
        guess.followsTime = false;
    }
    return guess;
}

void Guesser::invent(const Field& field, Guess& guess) {
    const Variation& variation = inputs_.variation;
    const std::uint64_t seed = guess.key.seed() * 16;
    const bool isStated = takeInitialValue(field, guess);
    if (field.columns > 1) {
        if (!isStated) {
            guessMatrix(field, guess);
        }
        // A matrix is only disturbed, so that the object stays in view. Depth lies in the small gap between the z and w
        // of a projection, so those move together; else the front and the back of the object could fight for a pixel.
        for (std::size_t at = 0; at < guess.value.size() && variation.seed != 0; ++at) {
            const bool isW = at % field.rows == 3;
            guess.value[at] += 0.1 * (scene::noise(seed + (isW ? at - 1 : at) + variation.seed) - 0.5);
        }
        return;
    }
    if (!isStated) {
        guessVector(field, guess);
    }
    for (std::size_t at = 0; at < guess.value.size(); ++at) {
        guess.value[at] = withinChoices(vary(guess.value[at], field.scalar, seed + at, variation), field.choices);
    }
    if (field.choices != 0) {
        guess.meaning = "the index of a descriptor";
        guess.minimum = 0;
        guess.maximum = std::max(field.choices - 1, 1U);
    }
}

bool Guesser::takeInitialValue(const Field& field, Guess& guess) const {
    const auto stated = initialValues_.find(field.path);
    if (stated == initialValues_.end() || stated->second.size() != field.count() ||
        !Name(guess.group).matches(looseUniforms)) {
        return false;
    }
    for (std::uint32_t at = 0; at < field.count(); ++at) {
        const std::uint32_t transposed = at % field.rows * field.columns + at / field.rows;
        guess.value[at] = stated->second[field.isTransposed ? transposed : at];
    }
    const auto [least, most] = std::ranges::minmax(guess.value);
    guess.meaning = "its initializer";
    guess.minimum = std::min(2 * least, 0.0);
    guess.maximum = std::max(2 * most, 1.0);
    return true;
}

void Guesser::guessMatrix(const Field& field, Guess& guess) {
    const Name name(ownName(field, guess.group));
    std::optional<Transform> transform = transformNamed(name);
    // Vertices must get from the world to clip space, so a matrix takes on the steps that none is named for.
    if (field.count() == 16 && !field.element.value_or(0) && (stage_ == Stage::Vertex || inputs_.vertexShader)) {
        if (!hasProjection_ && (transform ? transform->to == Space::View || (!hasView_ && hasModel_) : !hasView_)) {
            transform = {Space::World, Space::Clip};
            hasProjection_ = hasView_ = true;
        } else if (!hasView_ && transform && (hasModel_ ? name.matches("model|world") : transform->to == Space::Clip)) {
            transform = {Space::World, std::max(transform->to, Space::View)};
            hasView_ = true;
        }
    }
    const auto [from, to] = transform.value_or(Transform());
    const bool ofLight = Name(field.path).matches("light|shadow");
    const scene::Matrix matrix =
        matrixFor({from, to}, ofLight ? scene::lightPosition(field.element.value_or(0)) : scene::eye,
                  static_cast<double>(inputs_.size.width) / inputs_.size.height);
    for (std::uint32_t at = 0; at < field.count(); ++at) {
        guess.value[at] = matrix.at(at / field.rows).at(at % field.rows);
    }
    constexpr std::array<const char*, 3> spaces{"world", "view", "clip"};
    guess.meaning = from == to ? "identity"
                               : std::string(spaces.at(static_cast<std::size_t>(from))) + " to " +
                                     spaces.at(static_cast<std::size_t>(to)) + (ofLight ? ", from a light" : "");
    guess.minimum = -4;
    guess.maximum = 4;
}

void Guesser::guessVector(const Field& field, Guess& guess) {
    const GuessRule* rule = findRule(field, guess.group);
    if (rule == nullptr) {
        guessUnnamed(field, guess);
        return;
    }
    const Texel value = ruleValue(*rule, field, inputs_, elementCount_);
    for (std::size_t at = 0; at < guess.value.size(); ++at) {
        guess.value[at] = field.scalar.isReal() ? value[at % 4] : std::floor(value[at % 4]);
    }
    guess.meaning = rule->meaning;
    guess.minimum = rule->minimum;
    guess.maximum = rule->maximum;
    guess.followsTime = rule->source == GuessRule::Source::Time || rule->source == GuessRule::Source::Frame;
}

// Distinct values show a swapped pair, and small integers are safe as indices and loop counts.
void Guesser::guessUnnamed(const Field& field, Guess& guess) const {
    const bool real = field.scalar.isReal();
    for (std::size_t at = 0; at < guess.value.size(); ++at) {
        const double noise = scene::noise(guess.key.seed() * 16 + at);
        guess.value[at] =
            real ? std::round(25 + 60 * noise) / 100 : std::floor(field.element ? 8 * noise : 1 + 3 * noise);
    }
    guess.meaning = real ? "mid-range" : "a small number";
    guess.minimum = real ? -1 : 0;
    guess.maximum = real ? 2 : 16;
}

const GuessRule* Guesser::findRule(const Field& field, const std::string& block) {
    std::string stem = block + '.' + field.path;
    std::erase_if(stem, [](char letter) { return letter >= '0' && letter <= '9'; });
    const auto [known, isNew] = rules_.try_emplace(stem + ' ' + field.type(), nullptr);
    if (isNew) {
        const Name own(ownName(field, block));
        const Name whole(stem);
        const auto rules = guessRules();
        const auto rule = std::ranges::find_if(rules, [&](const GuessRule& candidate) {
            return applies(candidate.applies, field) && own.matches(candidate.pattern) &&
                   whole.matches(candidate.context);
        });
        known->second = rule == rules.end() ? nullptr : &*rule;
    }
    return known->second;
}

std::vector<Role> guessRoles(Stage stage, std::span<const Varying> varyings) {
    std::vector<std::optional<Role>> named;
    for (const Varying& varying : varyings) {
        named.push_back(varying.scalar.isInteger() ? Role::Index : roleNamed(varying));
    }
    const auto firstFree = [&](std::initializer_list<Role> choices) {
        const auto* free =
            std::ranges::find_if(choices, [&](Role role) { return std::ranges::count(named, role) == 0; });
        return free == choices.end() ? Role::Ramp : *free;
    };
    std::vector<Role> roles;
    for (std::size_t at = 0; at < varyings.size(); ++at) {
        const std::uint32_t count = varyings[at].count;
        if (named[at]) {
            // Keeps the role that its name gave it.
        } else if (stage == Stage::Vertex && count > 1 && firstFree({Role::Position}) == Role::Position) {
            named[at] = Role::Position;
        } else if (count == 3) {
            named[at] = firstFree({Role::Normal, Role::Position, Role::ToEye, Role::ToLight, Role::Colour});
        } else {
            named[at] = count == 2 ? Role::Uv : count == 4 ? firstFree({Role::Colour, Role::Position}) : Role::Ramp;
        }
        roles.push_back(*named[at]);
    }
    return roles;
}

std::optional<std::uint32_t> longestGivenArray(const Interface& interface, const Inputs& inputs) {
    std::optional<std::uint32_t> longest;
    for (const Resource& resource : interface.resources) {
        const auto given = inputs.buffers.find(resource.key.slot);
        const Series* array = openArrayOf(resource.layout);
        if (given != inputs.buffers.end() && array != nullptr) {
            longest = std::max(longest.value_or(1), elementsWithin(*array, std::span(given->second).size_bytes()));
        }
    }
    return longest;
}

double withinChoices(double value, std::uint32_t choices) {
    return choices == 0 ? value : std::fmod(std::abs(value), choices);
}

double vary(double value, Scalar scalar, std::uint64_t seed, const Variation& variation) {
    if (variation.seed == 0) {
        return value;
    }
    const double noise = scene::noise(seed * 7919 + variation.seed);
    const std::vector<double>& pool = scalar.isReal() ? variation.reals : variation.integers;
    if (!pool.empty()) {
        return pool[static_cast<std::size_t>(noise * static_cast<double>(pool.size()))];
    }
    return scalar.isReal() ? value * (0.5 + noise) + (noise - 0.5) : std::floor(4 * noise);
}

} // namespace phiscope::gpu
