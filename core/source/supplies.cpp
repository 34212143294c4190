#include "core/source/supplies.h"

namespace phiscope::source {
namespace {

using enum Supply::Host;

constexpr std::string_view vertexOnly = "vertex";
constexpr std::string_view fragmentOnly = "fragment";
constexpr std::string_view uniformMatrix = "uniform mat4 @;";
constexpr std::string_view planes = "uniform vec4 @[8];";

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
    {OpenGl, "", "gl_ProjectionMatrixTranspose", "#define @ transpose(gl_ProjectionMatrix)"},
    {OpenGl, "", "gl_ModelViewProjectionMatrixTranspose", "#define @ transpose(gl_ModelViewProjectionMatrix)"},
    {OpenGl, "", "gl_NormalScale", "uniform float @;"},
    {OpenGl, "", "gl_ClipPlane", planes},
    {OpenGl, "", "gl_EyePlaneS", planes},
    {OpenGl, "", "gl_EyePlaneT", planes},
    {OpenGl, "", "gl_EyePlaneR", planes},
    {OpenGl, "", "gl_EyePlaneQ", planes},
    {OpenGl, "", "gl_ObjectPlaneS", planes},
    {OpenGl, "", "gl_ObjectPlaneT", planes},
    {OpenGl, "", "gl_ObjectPlaneR", planes},
    {OpenGl, "", "gl_ObjectPlaneQ", planes},
    {OpenGl, "", "gl_TextureEnvColor", "uniform vec4 @[8];"},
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
    {OpenGl, "", "gl_BackLightModelProduct", "#define @ gl_FrontLightModelProduct"},
    {OpenGl, "", "gl_BackLightProduct", "#define @ gl_FrontLightProduct"},
    {OpenGl, "", "gl_Point",
     "uniform struct gl_PointParameters { float size, sizeMin, sizeMax, fadeThresholdSize, "
     "distanceConstantAttenuation, distanceLinearAttenuation, distanceQuadraticAttenuation; } @;"},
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
    {ThreeJs, vertexOnly, "instanceMatrix", "#define @ mat4(1.0)"},
    {ThreeJs, "", "isOrthographic", "const bool @ = false;"},
    {ThreeJs, fragmentOnly, "luminance", "#define @(c) dot(vec3(0.2126, 0.7152, 0.0722), c)"},
    {ThreeJs, fragmentOnly, "sRGBTransferOETF",
     "#define @(c) vec4(mix(1.055 * pow((c).rgb, vec3(1.0 / 2.4)) - 0.055, 12.92 * (c).rgb, "
     "step((c).rgb, vec3(0.0031308))), (c).a)"},

    {ThreeJsChunk, "", "PI", "#define @ 3.14159265359"},
    {ThreeJsChunk, "", "PI2", "#define @ (2.0 * PI)"},
    {ThreeJsChunk, "", "PI_HALF", "#define @ (0.5 * PI)"},
    {ThreeJsChunk, "", "RECIPROCAL_PI", "#define @ (1.0 / PI)"},
    {ThreeJsChunk, "", "RECIPROCAL_PI2", "#define @ (0.5 / PI)"},
    {ThreeJsChunk, "", "EPSILON", "#define @ 1e-6"},
    {ThreeJsChunk, "", "saturate", "#define @(x) clamp(x, 0.0, 1.0)"},
    {ThreeJsChunk, "", "pow2", "#define @(x) ((x) * (x))"},
    {ThreeJsChunk, "", "pow3", "#define @(x) ((x) * (x) * (x))"},
    {ThreeJsChunk, "", "pow4", "#define @(x) pow2(pow2(x))"},
    {ThreeJsChunk, "", "rand", "#define @(p) fract(43758.5453 * sin(mod(dot(p, vec2(12.9898, 78.233)), PI)))"},
    {ThreeJsChunk, "", "unpackRGBAToDepth",
     "#define @(c) dot(c, vec4(255.0, 255.0, 255.0, 256.0) / exp2(vec4(8.0, 16.0, 24.0, 32.0)))"},
    {ThreeJsChunk, "", "perspectiveDepthToViewZ", "#define @(d, n, f) ((n) * (f) / (((f) - (n)) * (d) - (f)))"},
    {ThreeJsChunk, "", "orthographicDepthToViewZ", "#define @(d, n, f) (-mix(n, f, d))"},
    {ThreeJsChunk, "", "viewZToOrthographicDepth", "#define @(z, n, f) (((z) + (n)) / ((n) - (f)))"},
};

} // namespace

std::span<const Supply> supplies() {
    return supplyTable;
}

} // namespace phiscope::source
