// The `volute` entry point. Whatever is exported here must keep working in every later release.
export { type CompileOptions, type CompileResult, compile } from './api/compile.ts';
export { reflect } from './reflect/index.ts';
export { assemble } from './spirv/text/assemble.ts';
export { disassemble } from './spirv/text/disassemble.ts';
export { type Diagnostic, type SourceLocation, VoluteError } from './support/diagnostic.ts';
