// The `volute` entry point. Whatever is exported here must keep working in every later release.
export { type CompileOptions, compile } from './api/compile.ts';
export { type LiftOptions, lift } from './api/lift.ts';
export type { CompileResult } from './api/result.ts';
export { type TargetEnvironment, targetEnvironment } from './api/target-environment.ts';
export { type AssembleOptions, assemble } from './spirv/text/assemble.ts';
export { type DisassembleOptions, disassemble } from './spirv/text/disassemble.ts';
export { type Diagnostic, type SourceLocation, VoluteError } from './support/diagnostic.ts';
export type { CRecord, CType } from './target/calling-convention/c-types.ts';
export { classifySignature } from './target/calling-convention/classify.ts';
export type { Classification, Convention, Passing, Signature } from './target/calling-convention/passing.ts';
export type { DeviceDescription } from './target/device-description.ts';
export type { Binding, EntryPoint, KernelArgument, Reflection } from './target/reflection.ts';
export type { TargetChoice } from './target/resolve.ts';
export { type LinkOptions, link } from './tools/link/index.ts';
export { type ReflectOptions, reflect } from './tools/reflect/index.ts';
export { type ValidateOptions, validate } from './tools/validate/index.ts';
