// What the target triple says: whether this is GPU code at all, and perhaps a SPIR-V version.
import type { Module } from '../ir/module.ts';
import { parseVersion, type Version } from '../spirv/version.ts';
import { refuse } from '../support/diagnostic.ts';
import { TargetEnvironment } from '../target/environment.ts';

const DEVICE_ARCHITECTURES = /^(spir|spir64|spirv(32|64)?(v?1\.\d)?|nvptx|nvptx64|unknown|)$/;

/** The version in a triple such as `spirv64v1.2`. */
export function versionOfTriple(triple: string): Version | undefined {
  return parseVersion(/^spirv(?:32v|64v)?(1\.\d)(-|$)/.exec(triple)?.[1] ?? '');
}

/** Refuses host IR. A version in the triple lowers the target's. */
export function environmentForTriple({ triple, layout, file }: Module, target: TargetEnvironment): TargetEnvironment {
  if (!DEVICE_ARCHITECTURES.test(triple.split('-')[0])) {
    refuse(`the IR is for '${triple}', not for a GPU that SPIR-V describes; make it with --target=spir64`, { file });
  }
  if (layout.bigEndian) refuse('the data layout is big-endian, and OpenCL SPIR-V is little-endian', { file });
  if (layout.pointerBits() !== 32 && layout.pointerBits() !== 64) {
    refuse(`the data layout has ${layout.pointerBits()}-bit pointers, and SPIR-V's have 32 or 64 bits`, { file });
  }
  const version = versionOfTriple(triple);
  if (version === undefined || version >= target.version) return target;
  return new TargetEnvironment({ ...target, name: triple, limits: target.statedLimits, version });
}
