#include "tests/support/shaders.h"

#include "core/source/glsl.h"
#include "core/source/glslang/compile.h"
#include "core/spirv/assemble.h"

#include <QDir>
#include <QFile>
#include <fmt/format.h>

namespace phiscope::test {
namespace {

ModulePointer compiledAs(const std::string& text, const std::string& fileName) {
    source::Compiled result = source::compileGlsl(text, fileName, {}, {}, source::compileInProcess);
    if (result.words.empty()) {
        throw Error(result.diagnostics.front().message);
    }
    return std::make_shared<spirv::Module>(std::move(result.words));
}

} // namespace

std::string assemblyWith(std::string_view body, std::string_view after) {
    std::string constants;
    for (int value = 0; value < 10; ++value) {
        constants += fmt::format("%u{0} = OpConstant %uint {0}\n", value);
    }
    return fmt::format(R"(; Version: 1.3
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %words ArrayStride 4
OpDecorate %Data Block
OpMemberDecorate %Data 0 Offset 0
OpDecorate %data DescriptorSet 0
OpDecorate %data Binding 0
%void = OpTypeVoid
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%pair = OpTypeStruct %uint %uint
%signature = OpTypeFunction %void
%words = OpTypeRuntimeArray %uint
%Data = OpTypeStruct %words
%toData = OpTypePointer StorageBuffer %Data
%toWord = OpTypePointer StorageBuffer %uint
%toLocal = OpTypePointer Function %uint
%data = OpVariable %toData StorageBuffer
{}%main = OpFunction %void None %signature
%entry = OpLabel
%local = OpVariable %toLocal Function
%out = OpAccessChain %toWord %data %u0 %u0
%in = OpAccessChain %toWord %data %u0 %u1
%x = OpLoad %uint %out
%y = OpLoad %uint %in
%p = OpINotEqual %bool %x %u0
%q = OpINotEqual %bool %y %u0
{}
OpFunctionEnd
{})",
                       constants, body, after);
}

ModulePointer moduleWith(std::string_view body, std::string_view after) {
    return std::make_shared<spirv::Module>(spirv::assemble(assemblyWith(body, after)));
}

const char* const unstructuredFragmentShader = R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main "main" %position %grey
    OpExecutionMode %main OriginUpperLeft
    OpDecorate %position BuiltIn FragCoord
    OpDecorate %grey Location 0
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %bool = OpTypeBool
    %float = OpTypeFloat 32
    %vec4 = OpTypeVector %float 4
    %in = OpTypePointer Input %vec4
    %out = OpTypePointer Output %float
    %position = OpVariable %in Input
    %grey = OpVariable %out Output
    %zero = OpConstant %float 0
    %two = OpConstant %float 2
    %main = OpFunction %void None %signature
    %entry = OpLabel
    %xyzw = OpLoad %vec4 %position
    %x = OpCompositeExtract %float %xyzw 0
    %isLeft = OpFOrdLessThan %bool %x %two
    OpBranchConditional %isLeft %left %join
    %left = OpLabel
    OpBranch %join
    %join = OpLabel
    %shade = OpPhi %float %two %left %zero %entry
    OpStore %grey %shade
    OpReturn
    OpFunctionEnd)";

ModulePointer compiled(const std::string& source, const std::string& stage) {
    return compiledAs("#version 450\n" + source, "test." + stage);
}

QStringList exampleNames() {
    return QDir(":/examples").entryList({"*.frag", "*.vert", "*.comp", "*.spvasm"});
}

ModulePointer example(const QString& name) {
    QFile file(":/examples/" + name);
    if (!file.open(QIODevice::ReadOnly)) {
        throw Error("there is no such example");
    }
    const std::string text = file.readAll().toStdString();
    return name.endsWith(".spvasm") ? std::make_shared<spirv::Module>(spirv::assemble(text))
                                    : compiledAs(text, name.toStdString());
}

} // namespace phiscope::test
