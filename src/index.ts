// The `volute` entry point. Whatever is exported here must keep working in every later release.
export { type CompileOptions, type CompileResult, compile } from './api/compile.ts';
export { reflect } from './reflect/index.ts';
export { assemble } from './spirv/text/assemble.ts';
export { disassemble } from './spirv/text/disassemble.ts';
export { type Diagnostic, type SourceLocation, VoluteError } from './support/diagnostic.ts';
export type { CRecord, CType } from './target/calling-convention/c-types.ts';
export { classifySignature } from './target/calling-convention/classify.ts';
export type { Classification, Convention, Passing, Signature } from './target/calling-convention/passing.ts';
export type { Binding, EntryPoint, KernelArgument, Reflection } from './target/reflection.ts';
