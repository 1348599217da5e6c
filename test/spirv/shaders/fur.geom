#version 450
layout(triangles, invocations = 2) in;
layout(line_strip, max_vertices = 6) out;
layout(location = 0) in vec3 normal[];
layout(location = 0) out float height;

void main() {
  for (int corner = 0; corner < gl_in.length(); corner++) {
    gl_Position = gl_in[corner].gl_Position + vec4(normal[corner], 0) * gl_InvocationID;
    gl_Layer = gl_PrimitiveIDIn;
    height = corner;
    EmitVertex();
  }
  EndPrimitive();
}
