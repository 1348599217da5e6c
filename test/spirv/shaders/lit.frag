#version 450
layout(location = 0) in Surface { vec3 normal; vec2 uv; flat int material; } surface;
layout(location = 0) out vec4 colour;
layout(set = 1, binding = 0) uniform sampler2D albedo[2];
layout(set = 1, binding = 1) uniform sampler2DArrayShadow shadow;
layout(set = 1, binding = 2) uniform textureCube sky;
layout(set = 1, binding = 3) uniform sampler nearest;
layout(set = 1, binding = 4) uniform isampler2DMS ids;
layout(set = 1, binding = 5, input_attachment_index = 0) uniform subpassInput behind;
layout(set = 1, binding = 6) uniform samplerBuffer palette;
layout(constant_id = 3) const bool fog = true;
layout(constant_id = 4) const float density = 0.1;

struct Light { vec3 direction; float power[2]; };

float shade(Light light, inout vec3 normal) {
  normal = faceforward(normal, light.direction, normal);
  if (light.power[0] <= 0.0) return 0.0;
  return pow(max(dot(reflect(light.direction, normal), normal), 1e-5), light.power[1]);
}

void main() {
  vec4 base = texture(albedo[1], surface.uv, 0.5) + textureProjLod(albedo[0], surface.normal, 1.0);
  if (base.a < 0.1 || !gl_FrontFacing) discard;
  vec3 normal = surface.normal;
  switch (surface.material) {
    case -1: base += textureGrad(albedo[0], surface.uv, dFdx(surface.uv), dFdyFine(surface.uv));
    case 0: base += textureGatherOffset(albedo[0], surface.uv, ivec2(1, -1), 2); break;
    case 1:
    case 2: base += texture(samplerCube(sky, nearest), normal) + subpassLoad(behind); break;
    default: base += vec4(texelFetch(ids, ivec2(gl_FragCoord.xy), gl_SampleID)) + texelFetch(palette, 3);
  }
  base.rg += vec2(textureSize(albedo[0], 0)) + textureQueryLod(albedo[0], surface.uv) + textureQueryLevels(albedo[0]);
  float whole;
  int power;
  base.b += modf(base.r, whole) + frexp(base.g, power) + ldexp(whole, power) + unpackHalf2x16(packUnorm4x8(base)).x;
  base *= shade(Light(vec3(0, 1, 0), float[](1.0, 8.0)), normal) * texture(shadow, vec4(surface.uv, 0, 0.5));
  colour = fog ? mix(base, vec4(1), exp(-density * fwidth(gl_FragCoord.z))) : base;
  gl_FragDepth = smoothstep(0.0, 1.0, length(cross(normal, base.rgb)));
}
