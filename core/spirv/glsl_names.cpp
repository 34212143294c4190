#include "core/spirv/glsl_names.h"

#include <array>

namespace phiscope::spirv {

bool isGlslInstruction(const Module& module, const Instruction& instruction) {
    const Instruction* set = instruction.opcode() == spv::Op::OpExtInst ? module.find(instruction.operand(0)) : nullptr;
    return set != nullptr && set->string(0) == "GLSL.std.450";
}

std::string operationName(const Module& module, const Instruction& instruction) {
    static constexpr std::array names = {"Bad",
                                         "Round",
                                         "RoundEven",
                                         "Trunc",
                                         "FAbs",
                                         "SAbs",
                                         "FSign",
                                         "SSign",
                                         "Floor",
                                         "Ceil",
                                         "Fract",
                                         "Radians",
                                         "Degrees",
                                         "Sin",
                                         "Cos",
                                         "Tan",
                                         "Asin",
                                         "Acos",
                                         "Atan",
                                         "Sinh",
                                         "Cosh",
                                         "Tanh",
                                         "Asinh",
                                         "Acosh",
                                         "Atanh",
                                         "Atan2",
                                         "Pow",
                                         "Exp",
                                         "Log",
                                         "Exp2",
                                         "Log2",
                                         "Sqrt",
                                         "InverseSqrt",
                                         "Determinant",
                                         "MatrixInverse",
                                         "Modf",
                                         "ModfStruct",
                                         "FMin",
                                         "UMin",
                                         "SMin",
                                         "FMax",
                                         "UMax",
                                         "SMax",
                                         "FClamp",
                                         "UClamp",
                                         "SClamp",
                                         "FMix",
                                         "IMix",
                                         "Step",
                                         "SmoothStep",
                                         "Fma",
                                         "Frexp",
                                         "FrexpStruct",
                                         "Ldexp",
                                         "PackSnorm4x8",
                                         "PackUnorm4x8",
                                         "PackSnorm2x16",
                                         "PackUnorm2x16",
                                         "PackHalf2x16",
                                         "PackDouble2x32",
                                         "UnpackSnorm2x16",
                                         "UnpackUnorm2x16",
                                         "UnpackHalf2x16",
                                         "UnpackSnorm4x8",
                                         "UnpackUnorm4x8",
                                         "UnpackDouble2x32",
                                         "Length",
                                         "Distance",
                                         "Cross",
                                         "Normalize",
                                         "FaceForward",
                                         "Reflect",
                                         "Refract",
                                         "FindILsb",
                                         "FindSMsb",
                                         "FindUMsb",
                                         "InterpolateAtCentroid",
                                         "InterpolateAtSample",
                                         "InterpolateAtOffset",
                                         "NMin",
                                         "NMax",
                                         "NClamp"};
    if (isGlslInstruction(module, instruction) && instruction.operand(1) < names.size()) {
        return names[instruction.operand(1)];
    }
    return opcodeName(instruction.opcode()).substr(2);
}

} // namespace phiscope::spirv
