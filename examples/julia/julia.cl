// Paints the Julia set of z² + c, one work-item for each pixel.
kernel void julia(write_only image2d_t picture, float2 c) {
  int2 pixel = (int2)(get_global_id(0), get_global_id(1));
  float2 size = convert_float2(get_image_dim(picture));
  float2 z = 2.2f * (convert_float2(pixel) - 0.5f * size) / size.y;
  int step = 0;
  for (; step < 300 && dot(z, z) < 256.0f; step++) z = (float2)(z.x * z.x - z.y * z.y, 2.0f * z.x * z.y) + c;

  // A fraction of a step, from how far the point got, hides the bands between whole steps.
  float escape = step + 4.0f - log2(log2(dot(z, z)));
  float3 colour = step == 300 ? (float3)(0.0f) : 0.5f + 0.5f * cos(3.0f + 0.05f * escape + (float3)(0.0f, 0.6f, 1.0f));
  write_imagef(picture, pixel, (float4)(colour, 1.0f));
}
