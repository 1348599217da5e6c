// Finds the allocas whose every use is an access at a constant offset, so that their contents can become values.
import { addressSumOf } from '../../ir/address.ts';
import { calledFunction, type Instruction } from '../../ir/instruction.ts';
import type { DataLayout } from '../../ir/layout.ts';
import type { IrFunction } from '../../ir/module.ts';
import { Flag, Opcode } from '../../ir/opcode.ts';
import { numberValues } from '../../ir/rewrite.ts';
import { isAggregate, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';

export interface Access {
  readonly offset: number;
  readonly type: Type;
}

export interface Local {
  readonly alloca: Instruction;
  readonly size: number;
  /** Its loads and stores of scalars and vectors. */
  readonly accesses: Access[];
  /** Whether it is copied or set as bytes, or loaded or stored as an aggregate. */
  hasBulkAccess: boolean;
  staysInMemory: boolean;
}

/** Where a pointer points. */
export interface Place {
  readonly local: Local;
  readonly offset: number;
}

export type MemoryCall = 'copy' | 'set' | 'lifetime';

/** Past this, an access is left to the loop that the target makes of it. */
const MAX_BULK_BYTES = 512;

export function memoryCallKind(instruction: Instruction): MemoryCall | undefined {
  const name = calledFunction(instruction)?.name ?? '';
  if (!name.startsWith('llvm.')) return undefined;
  if (name.startsWith('llvm.lifetime.')) return 'lifetime';
  const { operands } = instruction;
  const isPlain =
    operands.length === 5 && operands[2].kind === 'int' && operands[3].kind === 'int' && !operands[3].value;
  if (!isPlain || operands[0].type.kind !== 'pointer') return undefined;
  const second = operands[1].type;
  if (/^llvm\.mem(cpy|move)\./.test(name)) return second.kind === 'pointer' ? 'copy' : undefined;
  return name.startsWith('llvm.memset.') && second.kind === 'int' && second.bits === 8 ? 'set' : undefined;
}

/** Requires a copy or a set. */
export function byteCountOf({ operands }: Instruction): number {
  return operands[2].kind === 'int' ? Number(operands[2].value) : Infinity;
}

/** Numbers the function's values. */
export class AllocaUses {
  readonly locals: Local[] = [];
  private readonly layout: DataLayout;
  /** By value id. */
  private readonly places: (Place | undefined)[];

  constructor(fn: IrFunction, layout: DataLayout) {
    this.layout = layout;
    this.places = new Array<Place | undefined>(numberValues(fn)).fill(undefined);
    const phis: Instruction[] = [];
    for (const block of fn.blocks) {
      for (const instruction of block.instructions) {
        if (instruction.op === Opcode.Phi) phis.push(instruction);
        else this.visit(instruction);
      }
    }
    for (const phi of phis) this.escapeOperands(phi);
  }

  /** Undefined unless the value points into an alloca that need not stay in memory. */
  placeOf(value: Value): Place | undefined {
    const place = value.kind === 'instruction' && value.id >= 0 ? this.places[value.id] : undefined;
    return place && !place.local.staysInMemory ? place : undefined;
  }

  private escape(value: Value): void {
    const place = this.placeOf(value);
    if (place) place.local.staysInMemory = true;
  }

  private escapeOperands({ operands }: Instruction): void {
    for (const operand of operands) this.escape(operand);
  }

  private visit(instruction: Instruction): void {
    const { op, operands } = instruction;
    if (op === Opcode.Alloca) this.addLocal(instruction);
    else if (op === Opcode.Load) this.addAccess(instruction, operands[0], instruction.type);
    else if (op === Opcode.Store) {
      this.escape(operands[0]);
      this.addAccess(instruction, operands[1], operands[0].type);
    } else if (op === Opcode.GetElementPtr || op === Opcode.AddrSpaceCast || op === Opcode.BitCast)
      this.derive(instruction);
    else if (op === Opcode.Call) this.addCall(instruction);
    else this.escapeOperands(instruction);
  }

  private addLocal(alloca: Instruction): void {
    const [count] = alloca.operands;
    if (count.kind !== 'int') return;
    const size = this.layout.sizeOf(alloca.elementType as Type) * Number(count.value);
    const local: Local = { alloca, size, accesses: [], hasBulkAccess: false, staysInMemory: false };
    this.locals.push(local);
    this.places[alloca.id] = { local, offset: 0 };
  }

  private derive(instruction: Instruction): void {
    const base = this.placeOf(instruction.operands[0]);
    if (!base) return;
    const sum = instruction.op === Opcode.GetElementPtr ? addressSumOf(instruction, this.layout) : undefined;
    const offset = base.offset + Number(sum?.offset ?? 0);
    const isFixed = instruction.type.kind === 'pointer' && !sum?.terms.length && Math.abs(offset) < 2 ** 31;
    if (isFixed) this.places[instruction.id] = sum ? { local: base.local, offset } : base;
    else base.local.staysInMemory = true;
  }

  /** The place, if the bytes lie within its alloca. */
  private reach(pointer: Value, size: number, isBulk: boolean): Place | undefined {
    const place = this.placeOf(pointer);
    if (!place) return undefined;
    const { local, offset } = place;
    local.hasBulkAccess ||= isBulk;
    local.staysInMemory = offset < 0 || offset + size > local.size || (isBulk && size > MAX_BULK_BYTES);
    return place;
  }

  private addAccess({ flags, atomic }: Instruction, pointer: Value, type: Type): void {
    if (flags & Flag.Volatile || atomic) this.escape(pointer);
    if (!this.placeOf(pointer)) return;
    const place = this.reach(pointer, this.layout.storeSizeOf(type), isAggregate(type));
    if (place && !isAggregate(type)) place.local.accesses.push({ offset: place.offset, type });
  }

  private addCall(call: Instruction): void {
    if (!call.operands.some((operand) => this.placeOf(operand))) return;
    const kind = memoryCallKind(call);
    if (kind === 'copy' || kind === 'set')
      for (const operand of call.operands) this.reach(operand, byteCountOf(call), true);
    else if (kind !== 'lifetime' || call.type.kind !== 'void') this.escapeOperands(call);
  }
}
