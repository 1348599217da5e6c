// The CRC of each 64-byte record, with a table in local memory.
kernel void crc32(global const uchar *records, global uint *output) {
  local uint table[256];
  uint entry = get_local_id(0);
  for (int bit = 0; bit < 8; bit++) entry = entry >> 1 ^ (entry & 1 ? 0xedb88320 : 0);
  table[get_local_id(0)] = entry;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint crc = ~0u;
  for (int i = 0; i < 64; i++) crc = crc >> 8 ^ table[(crc ^ records[64 * get_global_id(0) + i]) & 255];
  output[get_global_id(0)] = ~crc;
}
