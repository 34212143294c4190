#define SPEED 2.0
uniform float iTime; // Declared here, unlike the others.
void mainImage(out vec4 pixel, in vec2 place) { pixel = texture(iChannel0, place / iResolution.xy + iTime * SPEED); }
