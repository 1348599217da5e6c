// Every thread says who it is. They may do so in any order.
#include <hip/hip_runtime.h>

__global__ void hello() {
  printf("Hello from thread %d of block %d\n", threadIdx.x, blockIdx.x);
}

int main() {
  hello<<<2, 4>>>();
}
