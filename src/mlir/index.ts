// MLIR's spirv dialect: to and from text, and to and from SPIR-V.
export { type CompileMlirOptions, compileMlir } from './compile.ts';
export { disassembleToMlir } from './disassemble.ts';
export { type MlirOptions, type MlirResult, transformMlir } from './transform.ts';
