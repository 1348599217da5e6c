#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Out { vec4 results[]; };
layout(binding = 1) readonly buffer In { vec4 given[]; };
uint next;
void put(vec4 value) { results[next++ * 4 + gl_LocalInvocationIndex] = value; }
void main() {
  next = 0;
  vec4 a = given[gl_LocalInvocationID.x] / 8 - 0.7, b = given[4] / 32, c = a.wzyx * a;
  mat3 m = mat3(a.xyz, b.zyx, c.yzw) + mat3(2);
  mat4 square = outerProduct(a, b) + mat4(3);
  put(vec4(m * a.xyz, determinant(m)));
  put(vec4(a.xyz * inverse(m * m), determinant(mat2(c))));
  put(inverse(square) * (transpose(square) * 0.5)[2]);
  put(mix(a, b, c * 3) + fract(a * 5) + sign(a) + abs(a) + floor(a * 3) + ceil(a) + trunc(a * 4) + roundEven(a * 7));
  put(clamp(a, -0.2, 0.3) + min(a, b) + max(a, c) + step(b, a) + smoothstep(-1, 2, a) + mod(a, b) + fma(a, b, c));
  put(sin(a) + cos(a) + tan(b) + asin(b) + acos(b) + atan(a) + atan(a, b) + radians(a) + degrees(b));
  put(sinh(a) + cosh(a) + tanh(a) + asinh(a) + acosh(b + 1) + atanh(b));
  put(pow(b, a) + exp(a) + log(b) + exp2(a) + log2(b) + sqrt(b) + inversesqrt(b));
  put(vec4(cross(a.xyz, b.xyz), length(a) + distance(a, b) + dot(a, c)) + normalize(a));
  put(reflect(a, b) + refract(normalize(a), normalize(b), 1.1) + faceforward(a, b, c));
  vec4 whole;
  ivec4 exponent;
  put(modf(a * 9, whole) + frexp(a, exponent));
  put(whole + ldexp(b, exponent));
  put(unpackSnorm4x8(packSnorm4x8(a)) + unpackUnorm4x8(packUnorm4x8(a)));
  put(vec4(unpackSnorm2x16(packSnorm2x16(a.xy)) + unpackUnorm2x16(packUnorm2x16(a.zw)), unpackHalf2x16(packHalf2x16(b.xy))));
  ivec4 n = ivec4(a * 1000) * ivec4(1, 0, -1, 8);
  int width = int(gl_LocalInvocationID.x) * 3;
  put(vec4(findLSB(n) + 40 * findMSB(n) + sign(n)));
  put(vec4(findMSB(uvec4(n)) + 40 * bitCount(n)));
  put(vec4(bitfieldExtract(n, 2, width) + ivec4(bitfieldExtract(uvec4(n), 23, width))));
  put(vec4(bitfieldInsert(n, n.wzyx, 1, width) + (bitfieldReverse(n) >> 24)));
  uvec4 carry, high, low;
  umulExtended(uvec4(n), uvec4(77), high, low);
  put(vec4(uaddCarry(uvec4(n), uvec4(900), carry) % 100 + carry + high));
  put(vec4(any(lessThan(a, b)), all(lessThan(a, b)), isnan(a.x), isinf(a.y)));
}
