// What the target triple says: perhaps a SPIR-V version.
import type { Module } from '../../ir/module.ts';
import { parseVersion, type Version } from '../../spirv/version.ts';
import { TargetEnvironment } from '../../target/environment.ts';

/** The version in a triple such as `spirv64v1.2`. */
export function versionOfTriple(triple: string): Version | undefined {
  return parseVersion(/^spirv(?:32v|64v)?(1\.\d)(-|$)/.exec(triple)?.[1] ?? '');
}

/** A version in the triple lowers the target's. */
export function environmentForTriple({ triple }: Module, target: TargetEnvironment): TargetEnvironment {
  const version = versionOfTriple(triple);
  if (version === undefined || version >= target.version) return target;
  return new TargetEnvironment({ ...target, name: triple, limits: target.statedLimits, version });
}
