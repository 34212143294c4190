#include "core/translate/formulas/formulas.h"

namespace phiscope::translator::formulas {

Value length(Value x) {
    return x.lanes() == 1 ? abs(x) : sqrt(dot(x, x));
}

Value distance(Value a, Value b) {
    return length(a - b);
}

Value normalize(Value x) {
    return x.lanes() == 1 ? sign(x) : x * inverseSqrt(dot(x, x));
}

Value cross(Value a, Value b) {
    require(a, a.shape().withLanes(3));
    return a.swizzle("yzx") * b.swizzle("zxy") - b.swizzle("yzx") * a.swizzle("zxy");
}

Value faceForward(Value normal, Value incident, Value reference) {
    return select(dot(reference, incident) < 0.0, normal, -normal);
}

Value reflect(Value incident, Value normal) {
    return incident - 2.0 * dot(normal, incident) * normal;
}

Value refract(Value incident, Value normal, Value eta) {
    require(normal, incident.shape());
    // Of all operands of GLSL.std.450, only this one may have a width of its own.
    eta = convert(eta, incident.shape());
    require(eta, incident.shape().scalar());
    const Value cosine = dot(normal, incident);
    const Value k = 1.0 - eta * eta * (1.0 - cosine * cosine);
    return select(k < 0.0, 0.0, eta * incident - (eta * cosine + sqrt(k)) * normal);
}

} // namespace phiscope::translator::formulas
