#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x_id = 0, local_size_x = 64, local_size_y = 2) in;
layout(constant_id = 1) const int bins = 16;
layout(binding = 0, rgba8) readonly uniform image2D picture;
layout(binding = 1) buffer Counts { uint total; uint counts[]; };
layout(binding = 2, r32ui) uniform uimage3D volume;
shared uint partial[bins * 2];

void main() {
  uint lane = gl_LocalInvocationIndex;
  if (lane < bins) partial[lane] = 0u;
  barrier();
  ivec2 at = ivec2(gl_GlobalInvocationID.xy);
  do {
    vec4 texel = imageLoad(picture, at);
    if (any(isnan(texel)) || all(lessThan(texel, vec4(0.01)))) continue;
    uint carry;
    uint bin = uaddCarry(bitfieldExtract(floatBitsToUint(texel.r), 20, 4), lane, carry);
    if (bin > 99u) break;
    atomicAdd(partial[bin >> 1], subgroupAdd(carry) + bitCount(subgroupBallot(bin > 2u).x) + findMSB(bin));
  } while ((at.x += int(gl_WorkGroupSize.x)) < imageSize(picture).x);
  memoryBarrierShared();
  barrier();
  while (subgroupAny(lane < counts.length())) {
    if (atomicCompSwap(counts[lane], 0u, subgroupShuffle(partial[lane], 1u)) == 0u) return;
    lane += gl_NumWorkGroups.x;
  }
  if (subgroupElect()) imageStore(volume, ivec3(at, 0), uvec4(imageAtomicMax(volume, ivec3(0), atomicExchange(total, 1u))));
}
