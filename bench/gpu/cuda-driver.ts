// As much of a device as the benchmark needs, over NVIDIA's CUDA driver. It runs what nvcc has built.
import koffi from 'koffi';

const SIGNATURES = {
  cuInit: 'uint',
  cuDevicePrimaryCtxRetain: 'void *, int',
  cuCtxSetCurrent: 'uint64',
  cuModuleLoadData: 'void *, void *',
  cuModuleUnload: 'uint64',
  cuModuleGetFunction: 'void *, uint64, str',
  cuMemAlloc_v2: 'void *, size_t',
  cuMemFree_v2: 'uint64',
  cuMemcpyHtoD_v2: 'uint64, void *, size_t',
  cuMemcpyDtoH_v2: 'void *, uint64, size_t',
  cuLaunchKernel: 'uint64, uint, uint, uint, uint, uint, uint, uint, uint64, void *, void *',
  cuEventCreate: 'void *, uint',
  cuEventRecord: 'uint64, uint64',
  cuEventSynchronize: 'uint64',
  cuEventElapsedTime: 'void *, uint64, uint64',
};

/** A whole number is an `int`, and any other a `float`. */
function parameter(value) {
  if (typeof value !== 'number') return BigUint64Array.of(value.address);
  return (Number.isInteger(value) ? Int32Array : Float32Array).of(value);
}

const triple = (sizes) => [0, 1, 2].map((axis) => [sizes].flat()[axis] ?? 1);

export function openCuda() {
  const library = koffi.load('libcuda.so.1');
  const functions = new Map(
    Object.entries(SIGNATURES).map(([name, types]) => [name, library.func(`int ${name}(${types})`)]),
  );
  const call = (name, ...args) => {
    const status = functions.get(name)(...args);
    if (status !== 0) throw new Error(`${name} gave error ${status}`);
  };
  const make = (name, ...args) => {
    const handle = new BigUint64Array(1);
    call(name, handle, ...args);
    return handle[0];
  };
  call('cuInit', 0);
  call('cuCtxSetCurrent', make('cuDevicePrimaryCtxRetain', 0));
  return {
    info: { name: 'CUDA device 0', driver: 'nvcc' },
    load(cubin) {
      const module = make('cuModuleLoadData', cubin);
      return {
        launch(kernel, { global, local }, args) {
          const block = triple(local);
          const grid = triple(global).map((size, axis) => size / block[axis]);
          const values = args.map(parameter);
          const addresses = BigUint64Array.from(values, (value) => koffi.address(value));
          call('cuLaunchKernel', make('cuModuleGetFunction', module, kernel), ...grid, ...block, 0, 0, addresses, null);
        },
        [Symbol.dispose]: () => call('cuModuleUnload', module),
      };
    },
    buffer(data) {
      const address = make('cuMemAlloc_v2', data.byteLength);
      call('cuMemcpyHtoD_v2', address, data, data.byteLength);
      return {
        address,
        read() {
          const result = new data.constructor(data.length);
          call('cuMemcpyDtoH_v2', result, address, data.byteLength);
          return result;
        },
        dispose: () => call('cuMemFree_v2', address),
      };
    },
    async time(run) {
      const [start, end] = [make('cuEventCreate', 0), make('cuEventCreate', 0)];
      call('cuEventRecord', start, 0);
      run();
      call('cuEventRecord', end, 0);
      // The other runs of the round are queued meanwhile.
      await Promise.resolve();
      call('cuEventSynchronize', end);
      const ms = new Float32Array(1);
      call('cuEventElapsedTime', ms, start, end);
      return ms[0];
    },
    dispose() {},
  };
}
