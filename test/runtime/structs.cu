#include <cuda_fp16.h>

struct Base { int id; };
template <class T> struct Item : Base {
  static constexpr int LIMIT = 3;
  T weight;
  bool isLive;
  int low : 3;
  unsigned high : 9;
  __device__ int sum() const { return id + low + high; }
};

__global__ void update(Item<__half> *items, float2 by) {
  Item<__half> &item = items[threadIdx.x];
  item.id = item.sum();
  item.weight = __float2half(__half2float(item.weight) * by.y);
  item.isLive = !item.isLive;
  item.low = -4;
}
