// The part of OpenCL's C interface that we call. Names and numbers are those of cl.h.
import { refuse } from '../../support/diagnostic.ts';
import { bindFunctions, cString, type Handle, loadLibrary, type NativeFunction } from '../native.ts';

const loader = loadLibrary(
  {
    win32: ['OpenCL.dll'],
    darwin: ['/System/Library/Frameworks/OpenCL.framework/OpenCL'],
    // Android's comes with the vendor's drivers.
    default: ['libOpenCL.so.1', 'libOpenCL.so', '/vendor/lib64/libOpenCL.so'],
  },
  "install the OpenCL loader (ocl-icd-libopencl1 on Debian) and your device's driver",
);

const INFO = 'u32 size ptr ptr';
const EVENTS = 'u32 ptr ptr';

/** Functions that return an error code. */
export const cl = bindFunctions(loader, 'i32', {
  clGetPlatformIDs: 'u32 ptr ptr',
  clGetDeviceIDs: 'ptr u64 u32 ptr ptr',
  clGetPlatformInfo: `ptr ${INFO}`,
  clGetDeviceInfo: `ptr ${INFO}`,
  clGetProgramInfo: `ptr ${INFO}`,
  clGetProgramBuildInfo: `ptr ptr ${INFO}`,
  clGetKernelInfo: `ptr ${INFO}`,
  clGetKernelArgInfo: `ptr u32 ${INFO}`,
  clGetKernelWorkGroupInfo: `ptr ptr ${INFO}`,
  clGetEventProfilingInfo: `ptr ${INFO}`,
  clBuildProgram: 'ptr u32 ptr str ptr ptr',
  clSetKernelArg: 'ptr u32 size ptr',
  clSetKernelArgSVMPointer: 'ptr u32 ptr',
  clSVMFree: 'ptr ptr',
  clEnqueueNDRangeKernel: `ptr ptr u32 ptr ptr ptr ${EVENTS}`,
  clEnqueueFillBuffer: `ptr ptr ptr size size size ${EVENTS}`,
  clEnqueueCopyBuffer: `ptr ptr ptr size size size ${EVENTS}`,
  clEnqueueReadBuffer: `ptr ptr u32 size size ptr ${EVENTS}`,
  clEnqueueWriteBuffer: `ptr ptr u32 size size ptr ${EVENTS}`,
  clEnqueueReadImage: `ptr ptr u32 ptr ptr size size ptr ${EVENTS}`,
  clEnqueueWriteImage: `ptr ptr u32 ptr ptr size size ptr ${EVENTS}`,
  clEnqueueMarkerWithWaitList: `ptr ${EVENTS}`,
  clGetEventInfo: `ptr ${INFO}`,
  clWaitForEvents: 'u32 ptr',
  clFlush: 'ptr',
  clReleaseContext: 'ptr',
  clReleaseCommandQueue: 'ptr',
  clReleaseProgram: 'ptr',
  clReleaseKernel: 'ptr',
  clReleaseMemObject: 'ptr',
  clReleaseSampler: 'ptr',
  clRetainEvent: 'ptr',
  clReleaseEvent: 'ptr',
});

/** Functions that return an object, and whose last parameter receives an error code. */
export const clCreate = bindFunctions(loader, 'ptr', {
  clCreateContext: 'ptr u32 ptr ptr ptr ptr',
  clCreateCommandQueue: 'ptr ptr u64 ptr',
  clCreateBuffer: 'ptr u64 size ptr ptr',
  clCreateSubBuffer: 'ptr u64 u32 ptr ptr',
  clCreateImage: 'ptr u64 ptr ptr ptr ptr',
  clCreateSampler: 'ptr u32 u32 u32 ptr',
  clCreateProgramWithIL: 'ptr ptr size ptr',
  clCreateProgramWithBinary: 'ptr u32 ptr ptr ptr ptr ptr',
  clCreateProgramWithSource: 'ptr u32 strs ptr ptr',
  clCreateKernel: 'ptr str ptr',
});

export const clAddress = bindFunctions<'clSVMAlloc' | 'clGetExtensionFunctionAddressForPlatform', bigint | null>(
  loader,
  'ptr',
  {
    clSVMAlloc: 'ptr u64 size u32',
    clGetExtensionFunctionAddressForPlatform: 'ptr str',
  },
);

export const HANDLE_BYTES = 8;
export const READ_WRITE = 1;

const ERRORS: Readonly<Record<number, string>> = {
  [-2]: 'the device is not available (CL_DEVICE_NOT_AVAILABLE)',
  [-3]: 'the driver has no compiler (CL_COMPILER_NOT_AVAILABLE)',
  [-4]: 'the device is out of memory (CL_MEM_OBJECT_ALLOCATION_FAILURE)',
  [-5]: 'the device ran out of resources or was lost, as after a stray memory access (CL_OUT_OF_RESOURCES)',
  [-6]: 'the host is out of memory (CL_OUT_OF_HOST_MEMORY)',
  [-10]: 'the device has no images of that format (CL_IMAGE_FORMAT_NOT_SUPPORTED)',
  [-11]: 'the build failed (CL_BUILD_PROGRAM_FAILURE)',
  [-14]: 'an earlier command failed, as after a stray memory access (CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)',
  [-30]: 'the driver finds a value invalid (CL_INVALID_VALUE)',
  [-36]: 'the device was lost, as after a stray memory access; open it again (CL_INVALID_COMMAND_QUEUE)',
  [-39]: 'the device has no images of that format (CL_INVALID_IMAGE_FORMAT_DESCRIPTOR)',
  [-40]: "the image is over the device's limits (CL_INVALID_IMAGE_SIZE)",
  [-42]: 'the driver finds the module invalid (CL_INVALID_BINARY)',
  [-43]: 'the build options are invalid (CL_INVALID_BUILD_OPTIONS)',
  [-46]: 'the built program has no such kernel (CL_INVALID_KERNEL_NAME)',
  [-50]: 'the value is of another kind (CL_INVALID_ARG_VALUE)',
  [-51]: 'the value has another size (CL_INVALID_ARG_SIZE)',
  [-54]: 'the local size does not suit the kernel (CL_INVALID_WORK_GROUP_SIZE)',
  [-59]: 'the device does not support it (CL_INVALID_OPERATION)',
  [-61]: "the size is over the device's limit (CL_INVALID_BUFFER_SIZE)",
  [-63]: "the global size is over the device's limit (CL_INVALID_GLOBAL_WORK_SIZE)",
};

/** `action` completes "OpenCL could not …". */
export function failureText(code: number, action: string): string {
  return `OpenCL could not ${action}: ${ERRORS[code] ?? `error ${code}`}`;
}

export function check(code: number, action: string): void {
  if (code !== 0) refuse(failureText(code, action));
}

export function create(action: string, callee: (...args: unknown[]) => unknown, ...args: unknown[]): Handle {
  const code = new Int32Array(1);
  const handle = callee(...args, code);
  check(code[0], action);
  return handle as Handle;
}

/** Calls a `clGet…Info` function. Gives no bytes where the driver does not know the query. */
function infoBytes(callee: NativeFunction, args: readonly unknown[]): Uint8Array {
  const size = new BigUint64Array(1);
  if (callee(...args, 0, null, size) !== 0) return new Uint8Array(0);
  const bytes = new Uint8Array(Number(size[0]));
  callee(...args, bytes.length, bytes, null);
  return bytes;
}

export function infoText(callee: NativeFunction, ...args: unknown[]): string {
  return cString(infoBytes(callee, args)).trim();
}

/** A result of one 32-bit integer, or of several 64-bit ones. */
export function infoNumbers(callee: NativeFunction, ...args: unknown[]): number[] {
  const { buffer } = infoBytes(callee, args);
  return buffer.byteLength === 4 ? [...new Uint32Array(buffer)] : [...new BigUint64Array(buffer)].map(Number);
}
