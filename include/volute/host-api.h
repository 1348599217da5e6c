#pragma once
enum cudaError { cudaSuccess };
typedef cudaError cudaError_t;
typedef struct CUstream_st *cudaStream_t;
enum cudaMemcpyKind { cudaMemcpyHostToHost, cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice, cudaMemcpyDefault };
cudaError_t cudaMalloc(...), cudaFree(...), cudaMemcpy(...), cudaMemset(...), cudaDeviceSynchronize(), cudaGetLastError();
const char *cudaGetErrorString(cudaError_t);
