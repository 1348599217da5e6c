// How the IR speaks of the machine: calls of `emulator.NAME`, and pointers in address spaces of the emulator's own.
import { metadataNode } from '../../ir/annotation.ts';
import type { Builder, Operand } from '../../ir/builder.ts';
import { calledFunction, type Instruction } from '../../ir/instruction.ts';
import { GlobalVariable, type IrFunction, type Module } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { AddressSpace, addressSpaceOf, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import type { Host } from './machine.ts';

/** Accesses in these spaces are not checked. */
export enum Space {
  /** Keeps its value while a work-item lives, so that it can be loaded again at each use. */
  Fixed = 100,
  Internal,
  /** Of a pointer that has been checked, and whose memory may be uninitialized. */
  Shadowed,
  /** Of one that has been checked, and is known to point into a buffer. */
  Buffer,
}

/**
 * These need no host. `wait` suspends the work-item, `unset` is the zero that an uninitialized variable holds, `settled`
 * is its operand counted as initialized, and `site` is the number of its own site. `keep` only holds a value for a while.
 */
const INTERNAL = ['wait', 'unset', 'settled', 'site', 'keep'] as const;

export type CallName = keyof Host | (typeof INTERNAL)[number];

export function isImported(name: CallName): boolean {
  return !INTERNAL.some((internal) => internal === name);
}

const PREFIX = 'emulator.';
const PURE: readonly CallName[] = ['unset', 'settled', 'site'];
const LABEL = 'emulator.label';

/** Pseudo-variables: address 0, and the record of the running work-item. */
export const MEMORY = `${PREFIX}memory`;
export const RECORD = `${PREFIX}record`;

const declarations = new WeakMap<Module, Map<string, IrFunction | GlobalVariable>>();

/** A search of the module at every access would take quadratic time. */
function declared<T extends IrFunction | GlobalVariable>(module: Module, name: string, make: () => T): T {
  const known = declarations.get(module) ?? new Map([...module.functions, ...module.variables].map((g) => [g.name, g]));
  declarations.set(module, known);
  const global = known.get(name) ?? make();
  known.set(name, global);
  return global as T;
}

/** A number is an `i32`. If the first operand is an `i1`, it says whether the call is made, and is not passed. */
export function callHost(builder: Builder, name: CallName, result: Type, operands: readonly Operand[]): Instruction {
  const { module, types } = builder;
  const args = operands.map((operand) => builder.operand(operand, types.i32));
  const type = types.function(
    result,
    args.map((argument) => argument.type),
  );
  const symbol = `${PREFIX}${name}.${type.id}`;
  const callee = declared(module, symbol, () => {
    const fn = module.addFunction(symbol, type);
    if (PURE.includes(name)) fn.attributes = new Map(['readnone', 'willreturn'].map((key) => [key, true]));
    return fn;
  });
  return builder.call(callee, args);
}

export function hostCallOf(instruction: Instruction): CallName | undefined {
  const callee = calledFunction(instruction);
  if (!callee?.name.startsWith(PREFIX) || !callee.isDeclaration) return undefined;
  return callee.name.slice(PREFIX.length, callee.name.lastIndexOf('.')) as CallName;
}

/** Unlike its name, an instruction's label survives inlining. */
export function withLabel(instruction: Instruction, label: string): Instruction {
  instruction.metadata = new Map(instruction.metadata).set(LABEL, metadataNode([label]));
  return instruction;
}

export function labelOf({ metadata }: Instruction): string {
  return String(metadata?.get(LABEL)?.operands[0] ?? '');
}

function pointerFrom(builder: Builder, base: string, offset: number, space: Space): Value {
  const { module, types } = builder;
  const variable = declared(module, base, () => {
    const made = new GlobalVariable(base, types.pointer(Space.Internal), types.i8);
    module.variables.push(made);
    return made;
  });
  const pointer = builder.offsetPointer(variable, offset);
  return space === Space.Internal ? pointer : builder.emit(Opcode.AddrSpaceCast, types.pointer(space), [pointer]);
}

/** A pointer to one of the machine's addresses. */
export function at(builder: Builder, address: number, space = Space.Internal): Value {
  return pointerFrom(builder, MEMORY, address, space);
}

/** A pointer into the running work-item's record. */
export function inRecord(builder: Builder, offset: number, space = Space.Internal): Value {
  return pointerFrom(builder, RECORD, offset, space);
}

/** The pointer to use once the host has checked `pointer` and given `address`. */
export function checkedPointer(builder: Builder, pointer: Value, address: Value): Value {
  const space = addressSpaceOf(pointer.type);
  const isBuffer = space === AddressSpace.Global || space === AddressSpace.Constant;
  return builder.cast(Opcode.IntToPtr, address, builder.types.pointer(isBuffer ? Space.Buffer : Space.Shadowed));
}

/** The math library's functions are pure, end, and need no checks. */
export function isLibraryFunction({ name }: IrFunction): boolean {
  return name.startsWith('volute.');
}
