#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_debug_printf : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_KHR_memory_scope_semantics : require
#pragma use_vulkan_memory_model
layout(local_size_x = 32) in;
layout(buffer_reference) buffer Node;
layout(buffer_reference, buffer_reference_align = 8) buffer Node {
  Node next;
  float16_t weight;
  int8_t tag;
  i16vec2 pair;
  float sum;
  double wide;
  uint64_t visits;
};
layout(push_constant) uniform Push { Node head; } push;

void main() {
  [[dont_unroll]] for (Node node = push.head; uint64_t(node) != 0ul; node = node.next) {
    [[flatten]] if (node.tag < int8_t(-3)) node.weight *= 1.5hf;
    node.pair = node.pair.yx << int16_t(2);
    node.wide = fma(node.wide, 0.1lf, double(atomicAdd(node.sum, 1.0e-20)));
    atomicAdd(node.visits, 0x100000000ul, gl_ScopeQueueFamily, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease);
    debugPrintfEXT("tag \"%d\"\n", int(node.tag));
  }
}
