// Sobel's filter: each pixel lights up where its neighbours differ.
// Drop a photo on this page, and the filter works on that.
constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void edges(read_only image2d_t picture, write_only image2d_t outline,
                  float strength) {
  int2 centre = (int2)(get_global_id(0), get_global_id(1));
  float3 across = 0, down = 0;
  for (int y = -1; y <= 1; y++) {
    for (int x = -1; x <= 1; x++) {
      float3 colour = read_imagef(picture, edge, centre + (int2)(x, y)).xyz;
      across += (float)(x * (2 - y * y)) * colour;
      down += (float)(y * (2 - x * x)) * colour;
    }
  }
  float3 glow = 0.5f * strength * sqrt(across * across + down * down);
  write_imagef(outline, centre, (float4)(glow, 1));
}
