// Follows uninitialized bits through values and through private and local memory, and reports those that decide a
// branch, an address or a store to a buffer. Requires checked accesses.
//
// A value that may have such bits gets a mask of them, and an origin to name in the finding. Memory has a mask for each
// byte. An aggregate in a register, and the arguments of calls that are not inlined, count as initialized.
import type { Builder } from '../../../ir/builder.ts';
import { callArguments, calledFunction, type Instruction } from '../../../ir/instruction.ts';
import type { IrFunction, Module } from '../../../ir/module.ts';
import { isCast, Opcode, Predicate } from '../../../ir/opcode.ts';
import { forEachInstruction, rewriteFunction } from '../../../ir/rewrite.ts';
import { addressSpaceOf, type IntType, scalarBits, type Type } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import {
  at,
  type CallName,
  callHost,
  hostCallOf,
  isLibraryFunction,
  labelOf,
  Space,
  withLabel,
} from '../host-calls.ts';
import { Address, Use } from '../machine.ts';

interface Shadow {
  readonly mask: Value;
  /** See `Host.uninitialized`. */
  readonly origin: Value;
}

const ADDRESS_TAKERS: readonly (CallName | undefined)[] = ['load', 'store', 'atomic', 'sample', 'fetch', 'write'];
const HOST_MATH: readonly (CallName | undefined)[] = ['exp2', 'log2', 'sin', 'cos', 'tan'];

function isSource(instruction: Instruction): boolean {
  const { op, operands } = instruction;
  return op === Opcode.Load ? addressSpaceOf(operands[0].type) === Space.Shadowed : hostCallOf(instruction) === 'unset';
}

/** The scalars that were put into an aggregate; a scalar itself. */
function partsOf(value: Value): Value[] {
  return value.kind === 'instruction' && value.op === Opcode.InsertValue ? value.operands.flatMap(partsOf) : [value];
}

/** The values whose uninitialized bits reach the result. The math library takes and gives vectors as aggregates. */
function inputsOf(instruction: Instruction): readonly Value[] {
  const { op, operands } = instruction;
  const callee = calledFunction(instruction);
  const [first] = operands;
  if (callee) {
    const isMath = isLibraryFunction(callee) || HOST_MATH.includes(hostCallOf(instruction));
    return isMath ? operands.flatMap(partsOf) : [];
  }
  if (op === Opcode.ExtractValue)
    return first.kind === 'instruction' && first.op === Opcode.Call ? inputsOf(first) : [];
  return op === Opcode.Load ? [] : operands;
}

function hasMask({ type }: Value): boolean {
  return type.kind === 'int' || type.kind === 'float' || type.kind === 'pointer';
}

/** The values that may have uninitialized bits. */
function suspectsIn(fn: IrFunction): Set<Value> {
  const suspects = new Set<Value>();
  const users = new Map<Value, Instruction[]>();
  forEachInstruction(fn, (instruction) => {
    if (!hasMask(instruction)) return;
    if (isSource(instruction)) suspects.add(instruction);
    for (const operand of inputsOf(instruction)) {
      if (operand.kind === 'instruction' && !users.get(operand)?.push(instruction)) users.set(operand, [instruction]);
    }
  });
  for (const suspect of suspects) for (const user of users.get(suspect) ?? []) suspects.add(user);
  return suspects;
}

class Tracker {
  readonly #builder: Builder;
  readonly #shadows: ReadonlyMap<Value, Shadow>;

  constructor(builder: Builder, shadows: ReadonlyMap<Value, Shadow>) {
    this.#builder = builder;
    this.#shadows = shadows;
  }

  of(value: Value): Shadow {
    const { constants } = this.#builder;
    return this.#shadows.get(value) ?? { mask: constants.zero(this.#maskType(value.type)), origin: constants.i32(0) };
  }

  /** Builds it in front of the instruction. A phi's operands come later. */
  shadowOf(instruction: Instruction): Shadow {
    const builder = this.#builder;
    const { i32 } = builder.types;
    const { op, operands, targets } = instruction;
    const type = this.#maskType(instruction.type);
    if (op === Opcode.Phi) return { mask: builder.phi(type, [], targets), origin: builder.phi(i32, [], targets) };
    if (op === Opcode.Load) {
      const { pointer, offset } = this.#inShadow(operands[0], Address.ShadowOfDefined);
      return { mask: builder.load(type, pointer), origin: offset };
    }
    if (isSource(instruction)) {
      const site = withLabel(callHost(builder, 'site', i32, []), labelOf(instruction));
      return { mask: builder.constants.int(type, -1), origin: builder.not(site) };
    }
    if (op === Opcode.Select) {
      const [condition, first, second] = operands.map((operand) => this.of(operand));
      const chosen = (part: keyof Shadow): Value => builder.select(operands[0], first[part], second[part]);
      return {
        mask: builder.or(chosen('mask'), this.#everywhere(condition.mask, type)),
        origin: builder.select(condition.mask, condition.origin, chosen('origin')),
      };
    }
    const shadows = inputsOf(instruction).flatMap((operand) => this.#shadows.get(operand) ?? []);
    const anywhere = (): Value =>
      shadows.map(({ mask }) => this.#everywhere(mask, type)).reduce((all, mask) => builder.or(all, mask));
    const { origin } = shadows.reduce((first, second) => ({
      mask: second.mask,
      origin: builder.select(this.#isAny(second.mask), second.origin, first.origin),
    }));
    return { mask: this.#exactMask(instruction, type) ?? anywhere(), origin };
  }

  checkUses(instruction: Instruction): void {
    const { op, operands } = instruction;
    if (op === Opcode.CondBr || op === Opcode.Switch) this.#report(operands[0], Use.Branch);
    else if (op === Opcode.Store) this.#store(operands[0], operands[1]);
    else if (ADDRESS_TAKERS.includes(hostCallOf(instruction))) {
      for (const argument of callArguments(instruction)) this.#report(argument, Use.Address);
    }
  }

  /** For the operations that put values together from parts, of which some may be unset and never used. */
  #exactMask({ op, operands, subop }: Instruction, type: IntType): Value | undefined {
    const builder = this.#builder;
    const [x, y] = operands;
    const mask = (value: Value): Value => this.of(value).mask;
    const spread = (bits: Value): Value => builder.or(bits, builder.sub(builder.constants.zero(type), bits));
    if (isCast(op) && (op <= Opcode.SExt || op >= Opcode.PtrToInt))
      return builder.resize(mask(x), type, op === Opcode.SExt);
    switch (op) {
      case Opcode.And:
      case Opcode.Or: {
        const open = (value: Value): Value => builder.or(op === Opcode.And ? value : builder.not(value), mask(value));
        return builder.and(builder.or(mask(x), mask(y)), builder.and(open(x), open(y)));
      }
      case Opcode.Xor:
        return builder.or(mask(x), mask(y));
      case Opcode.Add:
      case Opcode.Sub:
      case Opcode.Mul:
        return spread(builder.or(mask(x), mask(y)));
      case Opcode.Shl:
      case Opcode.LShr:
      case Opcode.AShr:
        return builder.or(builder.binary(op, mask(x), y), this.#everywhere(mask(y), type));
      case Opcode.ICmp: {
        if (subop > Predicate.Ne) return undefined;
        const unknown = builder.or(mask(x), mask(y));
        const differs = this.#isAny(builder.and(builder.xor(x, y), builder.not(unknown)));
        return builder.and(this.#isAny(unknown), builder.not(differs));
      }
      default:
        return undefined;
    }
  }

  #store(value: Value, pointer: Value): void {
    const builder = this.#builder;
    const space = addressSpaceOf(pointer.type);
    if (space === Space.Buffer) this.#report(value, Use.Store);
    if (space !== Space.Shadowed) return;
    const shadow = this.#inShadow(pointer, Address.ShadowSink);
    builder.store(this.of(value).mask, shadow.pointer);
    this.#report(value, Use.Store, builder.not(shadow.isInArea));
  }

  #inShadow(pointer: Value, elsewhere: Address): { pointer: Value; offset: Value; isInArea: Value } {
    const builder = this.#builder;
    const { types } = builder;
    const [start, size] = [Address.AreaStart, Address.AreaSize].map((field) =>
      builder.load(types.i32, at(builder, field, Space.Fixed)),
    );
    const address = builder.cast(Opcode.PtrToInt, pointer, types.i32);
    const offset = builder.sub(address, start);
    const isInArea = builder.compare(Predicate.Ult, offset, size);
    const shadow = builder.select(isInArea, builder.add(address, size), elsewhere);
    return { pointer: builder.cast(Opcode.IntToPtr, shadow, types.pointer(Space.Internal)), offset, isInArea };
  }

  #report(value: Value, use: Use, only?: Value): void {
    const builder = this.#builder;
    const shadow = this.#shadows.get(value);
    if (!shadow) return;
    const isUnset = this.#isAny(shadow.mask);
    callHost(builder, 'uninitialized', builder.types.void, [
      only ? builder.and(isUnset, only) : isUnset,
      use,
      shadow.origin,
    ]);
  }

  #maskType(type: Type): IntType {
    const { types, module } = this.#builder;
    return types.int(scalarBits(type) || module.layout.bitsOf(type));
  }

  #isAny(mask: Value): Value {
    return scalarBits(mask.type) === 1 ? mask : this.#builder.compare(Predicate.Ne, mask, 0);
  }

  #everywhere(mask: Value, type: Type): Value {
    return this.#builder.resize(this.#isAny(mask), type, true);
  }
}

export function trackUninitialized(module: Module, fn: IrFunction): void {
  const suspects = suspectsIn(fn);
  const shadows = new Map<Value, Shadow>();
  let tracker: Tracker | undefined;
  rewriteFunction(module, fn, (instruction, builder) => {
    tracker ??= new Tracker(builder, shadows);
    tracker.checkUses(instruction);
    if (suspects.has(instruction)) shadows.set(instruction, tracker.shadowOf(instruction));
    return undefined;
  });
  for (const [value, shadow] of shadows) {
    if (value.kind !== 'instruction' || value.op !== Opcode.Phi) continue;
    for (const part of ['mask', 'origin'] as const) {
      (shadow[part] as Instruction).operands = value.operands.map((operand) => (tracker as Tracker).of(operand)[part]);
    }
  }
}
