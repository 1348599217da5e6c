// From packed RGB bytes to one gray byte.
kernel void grayscale(global const uchar *rgb, global uchar *gray) {
  size_t i = get_global_id(0);
  gray[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
}
