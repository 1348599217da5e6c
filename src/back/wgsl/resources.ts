// The module-scope variables of one function: its buffers, argument block, images, local memory and tables.

import { addressOperand, ordersAccesses } from '../../analysis/accesses.ts';
import type { Constant } from '../../ir/constant.ts';
import { decodeFloat, encodeFloat } from '../../ir/float-bits.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { GlobalVariable } from '../../ir/module.ts';
import { Flag, Opcode } from '../../ir/opcode.ts';
import { forEachInstruction } from '../../ir/rewrite.ts';
import { AddressSpace, type ArrayType, addressSpaceOf, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { type LaunchLength, ShaderSpace } from '../../shader/shader-module.ts';
import { Decoration, Op } from '../../spirv/enums.generated.ts';
import type { Binding } from '../../target/reflection.ts';
import { ArgumentStruct } from './argument-struct.ts';
import { constantExpression, hasLiteral } from './constants.ts';
import { variableOf } from './flow-facts.ts';
import type { FunctionWriter } from './function-writer.ts';
import type { Texture } from './images.ts';
import type { ModuleWriter } from './module-writer.ts';
import { identifierFor } from './names.ts';
import { shapedName } from './types.ts';

export interface ArrayVariable {
  readonly name: string;
  /** Its elements as they are declared. `atomic`: each lane is an `atomic<u32>` of its own. */
  readonly stored: string;
}

export function bindingOf({ decorations }: GlobalVariable): number {
  return Number(decorations?.find(({ decoration }) => decoration === Decoration.Binding)?.operands[0]);
}

export function isBuffer({ type }: Value): boolean {
  return addressSpaceOf(type) === ShaderSpace.StorageBuffer;
}

export function isTable({ type }: Value): boolean {
  return addressSpaceOf(type) === ShaderSpace.Private;
}

/** A half has the bits of the float that it equals. */
function bitsOfFloats(owner: ModuleWriter, constant: Constant, type: Type): Constant {
  const { constants, types } = owner.module;
  if (constant.kind === 'float') {
    const isHalf = constant.type === types.f16;
    const bits = isHalf ? encodeFloat(types.f32, decodeFloat(types.f16, constant.bits)) : constant.bits;
    return constants.int(types.i32, bits);
  }
  if (constant.kind !== 'composite') return constants.zero(type);
  const { element } = type as ArrayType;
  return constants.composite(
    type,
    constant.elements.map((each) => bitsOfFloats(owner, each, element)),
  );
}

export class Resources {
  readonly declarations: string[] = [];
  readonly bindings: Binding[] = [];
  /** By binding. */
  readonly textures = new Map<number, Texture>();
  /** The position of the first write to a buffer, and to an image. */
  firstBufferWrite = Infinity;
  firstImageWrite = Infinity;
  hasLocalMemory = false;
  private readonly writer: FunctionWriter;
  private readonly arrays = new Map<Value, ArrayVariable>();
  /** Those that other work-items may change while one looks at them. */
  private readonly atomic = new Set<Value>();
  private readonly indexedAtRunTime = new Set<Value>();
  private isOrdered = false;
  private knownStruct: ArgumentStruct | undefined = undefined;

  constructor(writer: FunctionWriter) {
    this.writer = writer;
    forEachInstruction(writer.fn, (instruction) => this.note(instruction));
  }

  addName(wish: string): string {
    const { owner, fn } = this.writer;
    const name = identifierFor(wish, 'memory');
    return owner.addName(owner.names.has(name) ? `${owner.functionName(fn)}_${name}` : name);
  }

  declareBinding(variable: GlobalVariable, kind: Binding['kind'], name: string, type: string): void {
    const binding = bindingOf(variable);
    const storage = `<storage, ${variable.isConstant ? 'read' : 'read_write'}>`;
    const space = kind === 'storage-buffer' ? storage : kind === 'uniform-buffer' ? '<uniform>' : '';
    this.bindings.push({ name, set: 0, binding, kind });
    this.declarations.push(`@group(0) @binding(${binding}) var${space} ${name}: ${type};`);
  }

  array(variable: GlobalVariable): ArrayVariable {
    const array = this.arrays.get(variable) ?? this.declareArray(variable);
    this.arrays.set(variable, array);
    return array;
  }

  argumentBlock(variable: GlobalVariable): ArgumentStruct {
    this.knownStruct ??= new ArgumentStruct(this.writer, variable, this.indexedAtRunTime.has(variable));
    return this.knownStruct;
  }

  private note(instruction: Instruction): void {
    const { op, subop, operands, flags, id } = instruction;
    this.isOrdered ||= ordersAccesses(instruction);
    if (op === Opcode.Spirv && subop === Op.ImageWrite) this.firstImageWrite = Math.min(this.firstImageWrite, id);
    if (op === Opcode.GetElementPtr && operands[1].kind !== 'int') this.indexedAtRunTime.add(operands[0]);
    const at = addressOperand(instruction);
    if (at < 0) return;
    const variable = variableOf(operands[at]);
    this.hasLocalMemory ||= addressSpaceOf(variable.type) === AddressSpace.Local;
    if (op === Opcode.Spirv || flags & Flag.Volatile) this.atomic.add(variable);
    if (op === Opcode.Load) return;
    if (isBuffer(variable)) this.firstBufferWrite = Math.min(this.firstBufferWrite, id);
  }

  private declareArray(variable: GlobalVariable): ArrayVariable {
    const { owner } = this.writer;
    const name = this.addName(variable.name);
    const { element, length } = variable.valueType as ArrayType;
    if (isTable(variable)) return this.declareTable(name, variable.initializer as Constant, element);
    if (variable.valueType.kind !== 'array') {
      this.declarations.push(`var<workgroup> ${name}: ${owner.typeName(variable.valueType)};`);
      return { name, stored: owner.typeName(variable.valueType) };
    }
    // WGSL has no fences. Atomic accesses at least are never cached, merged or moved by a driver.
    const isAtomic = !variable.isConstant && (this.atomic.has(variable) || this.isOrdered);
    const stored = isAtomic ? 'atomic' : owner.typeName(element);
    const declared = isAtomic ? 'atomic<u32>' : stored;
    if (isBuffer(variable)) {
      this.declareBinding(variable, 'storage-buffer', name, `array<${declared}>`);
      return { name, stored };
    }
    const elementBytes = isAtomic ? 4 : owner.module.layout.sizeOf(element);
    const launchLength = owner.program.launchLengths.get(variable);
    const count = launchLength
      ? this.declareLength(name, launchLength, elementBytes)
      : (length * owner.module.layout.sizeOf(element)) / elementBytes;
    this.declarations.push(`var<workgroup> ${name}: array<${declared}, ${count}>;`);
    return { name, stored };
  }

  /** A table with a value that has no literal holds the bits of its floats. */
  private declareTable(name: string, contents: Constant, element: Type): ArrayVariable {
    const { owner } = this.writer;
    const { types } = owner.module;
    const words = types.array(types.shapedLike(element, types.i32), (contents.type as ArrayType).length);
    const table = hasLiteral(contents) ? contents : bitsOfFloats(owner, contents, words);
    this.declarations.push(`const ${name} = ${constantExpression(owner, table).text};`);
    return { name, stored: table === contents ? owner.typeName(element) : shapedName(element, 'u32') };
  }

  private declareLength(array: string, { fixedBytes, sizes, align }: LaunchLength, elementBytes: number): string {
    const { owner } = this.writer;
    const terms = sizes.map(({ scale, specIds }) => {
      const factors = [...(scale === 1 ? [] : [`${scale}u`]), ...specIds.map((id) => owner.abiOverride(id))];
      return `(${factors.join(' * ')} + ${align - 1}u) / ${align}u * ${align / elementBytes}u`;
    });
    const name = owner.addName(`${array}_length`);
    const sum = [...(fixedBytes > 0 ? [`${fixedBytes / elementBytes}u`] : []), ...terms].join(' + ');
    this.declarations.push(`override ${name}: u32 = max(${sum}, 1u);`);
    return name;
  }
}
