#version 450
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in ivec4 joints;
layout(location = 3) in mat3 frame;
layout(location = 0) out Surface { vec3 normal; vec2 uv; flat int material; } surface;
layout(set = 0, binding = 0) uniform Camera { mat4 view; layout(row_major) mat4x3 model; float planes[3]; } camera;
layout(set = 0, binding = 1) readonly buffer Bones { mat4 bones[]; };
layout(push_constant) uniform Push { vec2 scale; int base; } push;
out gl_PerVertex { vec4 gl_Position; float gl_PointSize; float gl_ClipDistance[1]; };

void main() {
  mat4 skin = mat4(0.0);
  for (int i = 0; i < 4; i++) skin += bones[joints[i] + push.base] * 0.25;
  vec3 world = camera.model * (skin * vec4(position, 1.0));
  surface.normal = normalize(transpose(inverse(frame)) * normal) * outerProduct(normal, position);
  surface.uv = position.xy * push.scale + determinant(frame);
  surface.material = gl_InstanceIndex % 3 + gl_VertexIndex;
  gl_Position = camera.view * vec4(world, 1.0);
  gl_PointSize = 1.5;
  gl_ClipDistance[0] = dot(world, vec3(camera.planes[0], camera.planes[1], -0.0));
}
