// What the target triple says: perhaps a SPIR-V version.
import type { Module } from '../../ir/module.ts';
import { parseVersion, type Version } from '../../spirv/version.ts';
import { refuse } from '../../support/diagnostic.ts';
import { TargetEnvironment } from '../../target/environment.ts';

/** The version in a triple such as `spirv64v1.2`. */
export function versionOfTriple(triple: string): Version | undefined {
  return parseVersion(/^spirv(?:32v|64v)?(1\.\d)(-|$)/.exec(triple)?.[1] ?? '');
}

/** Refuses a layout that SPIR-V cannot have. A version in the triple lowers the target's. */
export function environmentForTriple({ triple, layout, file }: Module, target: TargetEnvironment): TargetEnvironment {
  if (layout.bigEndian) refuse('the data layout is big-endian, and OpenCL SPIR-V is little-endian', { file });
  if (layout.pointerBits() !== 32 && layout.pointerBits() !== 64) {
    refuse(`the data layout has ${layout.pointerBits()}-bit pointers, and SPIR-V's have 32 or 64 bits`, { file });
  }
  const version = versionOfTriple(triple);
  if (version === undefined || version >= target.version) return target;
  return new TargetEnvironment({ ...target, name: triple, limits: target.statedLimits, version });
}
