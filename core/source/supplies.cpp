#include "core/source/supplies.h"

namespace phiscope::source {
namespace {

using enum Supply::Host;

constexpr std::string_view vertexOnly = "vertex";
constexpr std::string_view fragmentOnly = "fragment";
constexpr std::string_view uniformMatrix = "uniform mat4 @;";

constexpr Supply supplyTable[] = {
    // An array of no length gets that which its indices need.
    {OpenGl, fragmentOnly, "gl_FragColor", "out vec4 @;"},
    {OpenGl, fragmentOnly, "gl_FragData", "out vec4 @[];"},
    {OpenGl, vertexOnly, "gl_Vertex", "in vec4 @;"},
    {OpenGl, vertexOnly, "gl_Normal", "in vec3 @;"},
    {OpenGl, "", "gl_Color", "in vec4 @;"},
    {OpenGl, "", "gl_SecondaryColor", "in vec4 @;"},
    {OpenGl, vertexOnly, "gl_MultiTexCoord0", "in vec4 @;"},
    {OpenGl, vertexOnly, "gl_MultiTexCoord1", "in vec4 @;"},
    {OpenGl, vertexOnly, "gl_MultiTexCoord2", "in vec4 @;"},
    {OpenGl, vertexOnly, "gl_MultiTexCoord3", "in vec4 @;"},
    {OpenGl, vertexOnly, "gl_MultiTexCoord4", "in vec4 @;"},
    {OpenGl, vertexOnly, "gl_MultiTexCoord5", "in vec4 @;"},
    {OpenGl, vertexOnly, "gl_MultiTexCoord6", "in vec4 @;"},
    {OpenGl, vertexOnly, "gl_MultiTexCoord7", "in vec4 @;"},
    {OpenGl, vertexOnly, "gl_FogCoord", "in float @;"},
    {OpenGl, vertexOnly, "gl_FrontColor", "out vec4 @;"},
    {OpenGl, vertexOnly, "gl_FrontSecondaryColor", "out vec4 @;"},
    {OpenGl, vertexOnly, "gl_TexCoord", "out vec4 @[];"},
    {OpenGl, fragmentOnly, "gl_TexCoord", "in vec4 @[];"},
    {OpenGl, vertexOnly, "gl_FogFragCoord", "out float @;"},
    {OpenGl, fragmentOnly, "gl_FogFragCoord", "in float @;"},
    {OpenGl, vertexOnly, "gl_BackColor", "out vec4 @;"},
    {OpenGl, vertexOnly, "gl_BackSecondaryColor", "out vec4 @;"},
    {OpenGl, vertexOnly, "gl_ClipVertex", "vec4 @;"},
    {OpenGl, "", "gl_MaxLights", "const int @ = 8;"},
    {OpenGl, "", "gl_ModelViewMatrix", uniformMatrix},
    {OpenGl, "", "gl_ProjectionMatrix", uniformMatrix},
    {OpenGl, "", "gl_ModelViewProjectionMatrix", uniformMatrix},
    {OpenGl, "", "gl_ModelViewMatrixInverse", uniformMatrix},
    {OpenGl, "", "gl_ProjectionMatrixInverse", uniformMatrix},
    {OpenGl, "", "gl_ModelViewProjectionMatrixInverse", uniformMatrix},
    {OpenGl, "", "gl_ModelViewMatrixTranspose", "#define @ transpose(gl_ModelViewMatrix)"},
    {OpenGl, "", "gl_ModelViewMatrixInverseTranspose", "#define @ transpose(gl_ModelViewMatrixInverse)"},
    {OpenGl, "", "gl_NormalMatrix", "uniform mat3 @;"},
    {OpenGl, "", "gl_TextureMatrix", "uniform mat4 @[8];"},
    {OpenGl, "", "gl_LightSource",
     "struct gl_LightSourceParameters { vec4 ambient, diffuse, specular, position, halfVector; vec3 spotDirection; "
     "float spotExponent, spotCutoff, spotCosCutoff, constantAttenuation, linearAttenuation, quadraticAttenuation; }; "
     "uniform gl_LightSourceParameters @[8];"},
    {OpenGl, "", "gl_FrontMaterial",
     "struct gl_MaterialParameters { vec4 emission, ambient, diffuse, specular; float shininess; }; "
     "uniform gl_MaterialParameters @;"},
    {OpenGl, "", "gl_BackMaterial", "#define @ gl_FrontMaterial"},
    {OpenGl, "", "gl_LightModel", "uniform struct gl_LightModelParameters { vec4 ambient; } @;"},
    {OpenGl, "", "gl_FrontLightModelProduct", "uniform struct gl_LightModelProducts { vec4 sceneColor; } @;"},
    {OpenGl, "", "gl_FrontLightProduct", "uniform struct gl_LightProducts { vec4 ambient, diffuse, specular; } @[8];"},
    {OpenGl, "", "gl_Fog", "uniform struct gl_FogParameters { vec4 color; float density, start, end, scale; } @;"},
    {OpenGl, "", "gl_DepthRange", "uniform struct gl_DepthRangeParameters { float near, far, diff; } @;"},
    {OpenGl, vertexOnly, "ftransform", "#define @() (gl_ModelViewProjectionMatrix * gl_Vertex)"},
    {OpenGl, "", "shadow2D", "#define @(s, p) vec4(vec3(texture(s, p)), 1.0)"},
    {OpenGl, "", "shadow2DProj", "#define @(s, p) vec4(vec3(textureProj(s, p)), 1.0)"},
    {OpenGl, "", "shadow2DLod", "#define @(s, p, lod) vec4(vec3(textureLod(s, p, lod)), 1.0)"},
    {OpenGl, "", "texture2DRect", "#define @(s, p) textureLod(s, (p) / vec2(textureSize(s, 0)), 0.0)"},
    // For turning gl_FragCoord the way up that OpenGL has it.
    {OpenGl, fragmentOnly, "gl_WindowHeight", "uniform float @;"},

    {Shadertoy, "", "iResolution", "uniform vec3 @;"},
    {Shadertoy, "", "iTime", "uniform float @;"},
    {Shadertoy, "", "iGlobalTime", "uniform float @;"},
    {Shadertoy, "", "iTimeDelta", "uniform float @;"},
    {Shadertoy, "", "iFrame", "uniform int @;"},
    {Shadertoy, "", "iFrameRate", "uniform float @;"},
    {Shadertoy, "", "iMouse", "uniform vec4 @;"},
    {Shadertoy, "", "iDate", "uniform vec4 @;"},
    {Shadertoy, "", "iSampleRate", "uniform float @;"},
    {Shadertoy, "", "iChannelTime", "uniform float @[4];"},
    {Shadertoy, "", "iChannelResolution", "uniform vec3 @[4];"},
    {Shadertoy, "", "iChannel0", "uniform sampler2D @;"},
    {Shadertoy, "", "iChannel1", "uniform sampler2D @;"},
    {Shadertoy, "", "iChannel2", "uniform sampler2D @;"},
    {Shadertoy, "", "iChannel3", "uniform sampler2D @;"},

    {ThreeJs, vertexOnly, "position", "in vec3 @;"},
    {ThreeJs, vertexOnly, "normal", "in vec3 @;"},
    {ThreeJs, vertexOnly, "uv", "in vec2 @;"},
    {ThreeJs, vertexOnly, "modelMatrix", uniformMatrix},
    {ThreeJs, vertexOnly, "modelViewMatrix", uniformMatrix},
    {ThreeJs, vertexOnly, "projectionMatrix", uniformMatrix},
    {ThreeJs, "", "viewMatrix", uniformMatrix},
    {ThreeJs, vertexOnly, "normalMatrix", "uniform mat3 @;"},
    {ThreeJs, "", "cameraPosition", "uniform vec3 @;"},
};

} // namespace

std::span<const Supply> supplies() {
    return supplyTable;
}

} // namespace phiscope::source
