// Gives program-scope variables a home. Global and constant ones share one buffer that the host fills, and private
// ones become allocas. Requires inlined kernels. Guarantees that only tables, local variables and shader resources
// are still named.
import { alignUp } from '../ir/layout.ts';
import type { GlobalVariable, Module } from '../ir/module.ts';
import { Opcode } from '../ir/opcode.ts';
import { recordProblem, unsupported } from '../ir/problem.ts';
import { AddressSpace } from '../ir/type.ts';
import { LIMITS } from '../support/limits.ts';
import type { ProgramData } from '../target/reflection.ts';
import { type ConstantBytes, variablesIn, writeConstant } from './constant-bytes.ts';
import { type Program, ShaderSpace } from './program.ts';
import { substituteAtEntry } from './substitute.ts';
import { findTables } from './tables.ts';

function toBase64(bytes: Uint8Array): string {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
}

class DataSegment {
  private readonly module: Module;
  private readonly offsets = new Map<GlobalVariable, number>();
  private size = 0;
  private alignment = 16;

  constructor(module: Module) {
    this.module = module;
  }

  offsetOf(variable: GlobalVariable): number {
    const known = this.offsets.get(variable);
    if (known !== undefined) return known;
    const { layout } = this.module;
    const align = Math.max(variable.align, layout.alignOf(variable.valueType), 4);
    const offset = alignUp(this.size, align);
    this.offsets.set(variable, offset);
    this.size = offset + layout.sizeOf(variable.valueType);
    this.alignment = Math.max(this.alignment, align);
    return offset;
  }

  finish(): ProgramData | undefined {
    if (this.offsets.size === 0) return undefined;
    // The loop also visits the variables that it adds.
    for (const { initializer } of this.offsets.keys()) {
      for (const variable of initializer ? variablesIn(initializer) : []) this.offsetOf(variable);
    }
    const size = alignUp(Math.max(this.size, 1), 4);
    const data: ConstantBytes = { bytes: new Uint8Array(Math.min(size, LIMITS.programDataBytes)), relocations: [] };
    for (const variable of this.offsets.keys()) {
      try {
        this.write(data, variable);
      } catch (error) {
        recordProblem(this.module.problems, error, variable);
      }
    }
    const used = data.bytes.subarray(0, data.bytes.findLastIndex((byte) => byte !== 0) + 1);
    return { size, alignment: this.alignment, bytes: toBase64(used), relocations: data.relocations };
  }

  private write(data: ConstantBytes, variable: GlobalVariable): void {
    const { name, initializer, type, valueType } = variable;
    const { layout } = this.module;
    if (type.addressSpace === AddressSpace.Local) unsupported(`an initializer holds the address of local '${name}'`);
    if (!initializer) unsupported(`'${name}' is declared but not defined, and Vulkan does not link modules`);
    if (this.offsetOf(variable) + layout.sizeOf(valueType) > data.bytes.length) {
      unsupported(`program-scope variables are over the limit of ${LIMITS.programDataBytes} bytes`);
    }
    writeConstant(data, this.offsetOf(variable), initializer, layout, (other) => this.offsetOf(other));
  }
}

/** Each work-item has its own copy of a private variable. So it has of a shader's, which has no buffer for them. */
export function localizePrivateVariables({ module, kernels }: Program): void {
  const isPrivate = ({ type }: GlobalVariable): boolean => type.addressSpace === ShaderSpace.Private;
  if (!kernels.some(({ isShader }) => isShader) && !module.variables.some(isPrivate)) return;
  const tables = findTables(module);
  const holders = new Set(module.namedMetadata.get('hlsl.cbs')?.map(({ operands }) => operands[0]));
  for (const { fn, isShader } of kernels) {
    substituteAtEntry(module, fn, (variable, builder) => {
      if (variable.kind !== 'variable' || tables.has(variable) || holders.has(variable) || !variable.initializer)
        return undefined;
      const isShaderStatic = isShader && variable.type.addressSpace === AddressSpace.Private && !variable.isConstant;
      if (!isPrivate(variable) && !isShaderStatic) return undefined;
      const copy = builder.alloca(variable.valueType, variable.align || undefined);
      builder.store(variable.initializer, copy);
      return builder.cast(Opcode.AddrSpaceCast, copy, variable.type);
    });
  }
}

export function placeProgramVariables(program: Program): void {
  const { module } = program;
  const tables = findTables(module);
  const segment = new DataSegment(module);
  const isPlaced = (variable: GlobalVariable): boolean => !tables.has(variable) && variable.valueType.kind !== 'target';
  if (!module.variables.some(isPlaced)) return;
  for (const kernel of program.kernels) {
    substituteAtEntry(module, kernel.fn, (variable, builder) => {
      if (variable.kind !== 'variable' || !isPlaced(variable)) return undefined;
      const space = variable.type.addressSpace;
      const isBuffer = space === ShaderSpace.StorageBuffer || space === ShaderSpace.Uniform;
      if (isBuffer && !variable.decorations) module.problems.push({ message: 'it has no binding', global: variable });
      if (space === AddressSpace.Local || space >= ShaderSpace.StorageBuffer) return undefined;
      if (kernel.isShader) {
        module.problems.push({ message: 'a shader can only index and read a small global constant', global: variable });
      }
      const base = kernel.implicitValue('program-data', module.types.pointer(AddressSpace.Global));
      return builder.cast(Opcode.AddrSpaceCast, builder.offsetPointer(base, segment.offsetOf(variable)), variable.type);
    });
  }
  program.programData = segment.finish();
}
