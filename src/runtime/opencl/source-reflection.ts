// The entry point of a kernel that the driver built from source, from the driver's own account of it.

import { refuse } from '../../support/diagnostic.ts';
import type { EntryPoint, ImageDescription } from '../../target/reflection.ts';
import { declaredType } from '../../tools/reflect/kernel-arguments.ts';
import type { Handle } from '../native.ts';
import { cl, infoNumbers, infoText } from './api.ts';
import type { SourceArgument } from './typedefs.ts';

const KERNEL_NUM_ARGS = 0x1191;
const COMPILE_WORK_GROUP_SIZE = 0x11b1;
const ARG = { addressQualifier: 0x1196, accessQualifier: 0x1197, typeName: 0x1198, name: 0x119a } as const;
const ADDRESS_LOCAL = 0x119c;
const ADDRESS_PRIVATE = 0x119e;
const ACCESS: Readonly<Record<number, ImageDescription['access']>> = {
  4512: 'read',
  4513: 'write',
  4514: 'read-write',
};

function argumentOf(kernel: Handle, index: number): SourceArgument {
  const name = infoText(cl.clGetKernelArgInfo, kernel, index, ARG.name);
  const typeName = infoText(cl.clGetKernelArgInfo, kernel, index, ARG.typeName);
  const [space] = infoNumbers(cl.clGetKernelArgInfo, kernel, index, ARG.addressQualifier);
  if (space === undefined) refuse("the OpenCL driver does not describe the kernel's arguments");
  const [qualifier] = infoNumbers(cl.clGetKernelArgInfo, kernel, index, ARG.accessQualifier);
  const [, rank, variant] = /\bimage(\dd)(_buffer|_array)?_t$/.exec(typeName) ?? [];
  if (rank) {
    const dimension = variant === '_buffer' ? 'buffer' : (rank as ImageDescription['dimension']);
    return { name, kind: 'image', image: { dimension, arrayed: variant === '_array', access: ACCESS[qualifier] } };
  }
  if (typeName === 'sampler_t') return { name, kind: 'sampler' };
  const kind = space === ADDRESS_LOCAL ? 'local' : space === ADDRESS_PRIVATE ? 'value' : 'buffer';
  const type = declaredType(typeName);
  return { name, kind, type, ...(kind === 'value' && !type && { typedef: typeName }) };
}

export function entryPointOf(device: Handle, kernel: Handle, name: string): EntryPoint {
  const [length] = infoNumbers(cl.clGetKernelInfo, kernel, KERNEL_NUM_ARGS);
  const [x, y, z] = infoNumbers(cl.clGetKernelWorkGroupInfo, kernel, device, COMPILE_WORK_GROUP_SIZE);
  return {
    name,
    executionModel: 'Kernel',
    ...(x > 0 && { workGroupSize: [x, y, z] }),
    arguments: Array.from({ length }, (_, index) => argumentOf(kernel, index)),
    bindings: [],
  };
}
