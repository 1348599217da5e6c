kernel void by_argument(read_only image2d_t image, sampler_t sampler, global const float2 *at, global float4 *out) {
  out[get_global_id(0)] = read_imagef(image, sampler, at[get_global_id(0)]);
}

constant sampler_t BORDER = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST, EDGE = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant sampler_t SMOOTH = CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;

kernel void by_constants(read_only image2d_t image, read_only image1d_t line, global const float2 *at, global float4 *out) {
  float2 place = at[get_global_id(0)];
  int2 index = convert_int2(place);
  out[get_global_id(0)] = read_imagef(image, BORDER, index) + 2 * read_imagef(image, EDGE, index) +
                          4 * read_imagef(image, EDGE, place - 1e-4f) + 8 * read_imagef(image, SMOOTH, place) +
                          16 * read_imagef(line, SMOOTH, place.x);
}
