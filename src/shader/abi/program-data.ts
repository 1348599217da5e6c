// Gives program-scope variables a home. Global and constant ones share one buffer that the host fills, and private
// ones become allocas. Requires inlined kernels. Guarantees that only tables, local variables and shader resources
// are still named.

import { variablesIn } from '../../analysis/uses.ts';
import { notDefined } from '../../front/builtins/source-names.ts';
import type { Builder } from '../../ir/builder.ts';
import { alignUp } from '../../ir/layout.ts';
import type { GlobalVariable, IrFunction, Module } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { recordProblem, unsupported } from '../../ir/problem.ts';
import { AddressSpace } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { LIMITS } from '../../support/limits.ts';
import type { ProgramData, ProgramVariable } from '../../target/reflection.ts';
import { type ConstantBytes, writeConstant } from '../constant-bytes.ts';
import { type Kernel, type ShaderModule, ShaderSpace } from '../shader-module.ts';
import { substituteAtEntry } from '../substitute.ts';
import { mayBeTable, variableUsesIn } from '../tables.ts';
import { describeVariable, isHostVariable } from './host-variables.ts';

const UNUSED_BYTES = 2 ** 20;

/** Whole groups of three, and few enough to be a call's arguments. */
const BASE64_PIECE = 3 << 12;

function toBase64(bytes: Uint8Array): string {
  let text = '';
  for (let start = 0; start < bytes.length; start += BASE64_PIECE) {
    text += btoa(Reflect.apply(String.fromCharCode, undefined, bytes.subarray(start, start + BASE64_PIECE)));
  }
  return text;
}

function isBoundImage({ valueType, decorations }: GlobalVariable): boolean {
  return valueType.kind === 'target' && decorations !== undefined;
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

  /** One that no kernel uses must not be what the module is refused for, so it is left out unless small and plain. */
  expose(variable: GlobalVariable): ProgramVariable[] {
    const described = describeVariable(this.module, variable);
    const isPlain = variable.initializer?.kind === 'null' || described.type !== 'struct';
    const hasPlace = this.offsets.has(variable) || (isPlain && this.size + described.size <= UNUSED_BYTES);
    return hasPlace ? [{ ...described, offset: this.offsetOf(variable) }] : [];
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
    if (!initializer) unsupported(notDefined(name));
    if (this.offsetOf(variable) + layout.sizeOf(valueType) > data.bytes.length) {
      unsupported(`program-scope variables are over the limit of ${LIMITS.programDataBytes} bytes`);
    }
    writeConstant(data, this.offsetOf(variable), initializer, layout, (other) => this.offsetOf(other));
  }
}

export class ProgramVariables {
  private readonly program: ShaderModule;
  private readonly segment: DataSegment;
  private readonly possibleTables: ReadonlySet<GlobalVariable>;
  private readonly hasPrivate: boolean;

  constructor(program: ShaderModule) {
    const { module } = program;
    this.program = program;
    this.segment = new DataSegment(module);
    this.possibleTables = new Set(module.variables.filter((variable) => mayBeTable(module, variable)));
    this.hasPrivate = module.variables.some(({ type }) => type.addressSpace === ShaderSpace.Private);
  }

  /** Each work-item has its own copy of a private variable. So it has of a shader's, which has no buffer for them. */
  localizePrivate({ fn, isShader }: Kernel): void {
    if (!isShader && !this.hasPrivate) return;
    const holders = new Set(this.program.module.namedMetadata.get('hlsl.cbs')?.map(({ operands }) => operands[0]));
    this.substitute(fn, (variable, builder) => {
      const { initializer, type, isConstant } = variable;
      const isShaderStatic = isShader && type.addressSpace === AddressSpace.Private && !isConstant;
      const isPrivate = type.addressSpace === ShaderSpace.Private || isShaderStatic;
      if (!initializer || !isPrivate || holders.has(variable)) return undefined;
      const copy = builder.alloca(variable.valueType, variable.align || undefined);
      builder.store(initializer, copy);
      return builder.cast(Opcode.AddrSpaceCast, copy, type);
    });
  }

  place(kernel: Kernel): void {
    const { module } = this.program;
    if (module.variables.every(({ type }) => type.addressSpace === AddressSpace.Local)) return;
    this.substitute(kernel.fn, (variable, builder) => {
      const space = variable.type.addressSpace;
      const isBuffer = space === ShaderSpace.StorageBuffer || space === ShaderSpace.Uniform;
      if (isBuffer && !variable.decorations) module.problems.push({ message: 'it has no binding', global: variable });
      if (space >= ShaderSpace.StorageBuffer) return undefined;
      if (kernel.isShader) {
        module.problems.push({ message: 'a shader can only index and read a small global constant', global: variable });
      }
      const base = kernel.implicitValue('program-data', module.types.pointer(AddressSpace.Global));
      const address = builder.offsetPointer(base, this.segment.offsetOf(variable));
      return builder.cast(Opcode.AddrSpaceCast, address, variable.type);
    });
  }

  finish(): void {
    const { program, segment } = this;
    program.variables = program.module.variables.filter(isHostVariable).flatMap((variable) => segment.expose(variable));
    program.programData = segment.finish();
  }

  /** Offers every variable of the function but tables, images and local memory. */
  private substitute(fn: IrFunction, replace: (variable: GlobalVariable, builder: Builder) => Value | undefined): void {
    const offered = new Set<Value>();
    for (const [variable, isOnlyRead] of variableUsesIn(fn)) {
      const stays = isBoundImage(variable) || variable.type.addressSpace === AddressSpace.Local;
      if (!stays && !(isOnlyRead && this.possibleTables.has(variable))) offered.add(variable);
    }
    if (offered.size === 0) return;
    substituteAtEntry(this.program.module, fn, (value, builder) =>
      value.kind === 'variable' && offered.has(value) ? replace(value, builder) : undefined,
    );
  }
}
