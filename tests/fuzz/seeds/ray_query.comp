#version 460
#extension GL_EXT_ray_query : require
layout(binding = 0) buffer Data { float nearest; };
layout(binding = 1) uniform accelerationStructureEXT scene;

void main() {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, 0, 255, vec3(0), 0.0, vec3(1), 9.0);
    while (rayQueryProceedEXT(query)) nearest = rayQueryGetIntersectionTEXT(query, false);
}
