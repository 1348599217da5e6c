// Before anything is simplified: marks what the checks must still see afterwards.
import type { Builder } from '../../../ir/builder.ts';
import { buildFor } from '../../../ir/control.ts';
import { calledFunction, type Instruction } from '../../../ir/instruction.ts';
import type { IrFunction, Module } from '../../../ir/module.ts';
import { CALLS, Opcode, Predicate } from '../../../ir/opcode.ts';
import { forEachInstruction, rewriteFunction } from '../../../ir/rewrite.ts';
import { isAggregate, memberCount, memberType, scalarBits, scalarOf, type Type } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import { callHost, hostCallOf, withLabel } from '../host-calls.ts';
import { DIVISIONS } from '../lower/primitives.ts';
import { Fault } from '../machine.ts';
import { isSpelledPadding, sourceName } from '../variables.ts';

/** A longer array stays in memory anyway. */
const UNROLLED_ELEMENTS = 64;

function unsetValue(builder: Builder, type: Type, name: string): Value | undefined {
  const scalar = scalarOf(type);
  const bits = scalar.kind === 'pointer' ? 64 : scalarBits(scalar);
  if (bits === 0 || bits > 64) return undefined;
  const marker = builder.resize(
    withLabel(callHost(builder, 'unset', builder.types.i64, []), name),
    builder.types.int(bits),
  );
  return builder.splat(
    builder.cast(scalar.kind === 'pointer' ? Opcode.IntToPtr : Opcode.BitCast, marker, scalar),
    type,
  );
}

/** Stores an uninitialized value in each member. Padding stays as it is, so that a struct may be copied whole. */
function storeUnset(builder: Builder, pointer: Value, type: Type, name: string, align: number): void {
  const { layout } = builder.module;
  if (!isAggregate(type)) {
    const value = unsetValue(builder, type, name);
    if (value) builder.store(value, pointer, 1);
  } else if (type.kind === 'array' && layout.sizeOf(type) > UNROLLED_ELEMENTS * 8) {
    const [first, end, step] = [0, type.length, 1].map((index) => builder.constants.i32(index));
    buildFor(builder, first, end, step, (index) =>
      storeUnset(builder, builder.gep(type.element, pointer, [index]), type.element, name, align),
    );
  } else {
    for (let index = 0; index < memberCount(type); index++) {
      const member = memberType(type, index);
      const start = builder.offsetPointer(pointer, layout.offsetOf(type, index));
      const memberName = type.kind === 'array' && name ? `${name}[${index}]` : name;
      if (!isSpelledPadding(type, member, align)) storeUnset(builder, start, member, memberName, align);
    }
  }
}

function allocaBehind(pointer: Value): Instruction | undefined {
  if (pointer.kind !== 'instruction') return undefined;
  if (pointer.op === Opcode.AddrSpaceCast) return allocaBehind(pointer.operands[0]);
  return pointer.op === Opcode.Alloca && pointer.operands[0].kind === 'int' ? pointer : undefined;
}

function calls(instruction: Instruction, pattern: RegExp): boolean {
  return pattern.test(calledFunction(instruction)?.name ?? '');
}

function lifeStartedBy(call: Instruction): Instruction | undefined {
  return calls(call, /^llvm\.lifetime\.start/) ? allocaBehind(call.operands[call.operands.length - 2]) : undefined;
}

/**
 * The instructions that clear a bit field before it is set, by clang's name for them. The bits beside it then count as
 * initialized, since some may belong to no field.
 */
function bitFieldUpdatesIn(fn: IrFunction): Set<Value> {
  const updates = new Set<Value>();
  forEachInstruction(fn, ({ name, operands: [cleared] }) => {
    if (name.startsWith('bf.set') && cleared?.kind === 'instruction' && cleared.op === Opcode.And) updates.add(cleared);
  });
  return updates;
}

/** A variable is uninitialized where its life starts, or else from its alloca on. */
export function markUninitialized(module: Module, fn: IrFunction): void {
  const withLifetime = new Set<Instruction | undefined>();
  forEachInstruction(fn, (call) => withLifetime.add(lifeStartedBy(call)), CALLS);
  const bitFieldUpdates = bitFieldUpdatesIn(fn);
  let made: Instruction | undefined;
  rewriteFunction(module, fn, (instruction, builder) => {
    const unset = (alloca: Instruction): void =>
      storeUnset(builder, alloca, alloca.elementType as Type, sourceName(alloca.name), alloca.align);
    if (instruction.op === Opcode.Alloca) withLabel(instruction, sourceName(instruction.name));
    if (made && !withLifetime.has(made)) unset(made);
    made = instruction.op === Opcode.Alloca ? allocaBehind(instruction) : undefined;
    if (bitFieldUpdates.has(instruction)) {
      instruction.operands[0] = callHost(builder, 'settled', instruction.type, [instruction.operands[0]]);
    }
    const started = lifeStartedBy(instruction);
    if (started) unset(started);
    return calls(instruction, /^llvm\.lifetime\./) ? null : undefined;
  });
}

/** Traps, and divisions by zero. What is left of a failed assertion is a trap in a function named for it. */
export function checkFaults(module: Module, fn: IrFunction): void {
  rewriteFunction(module, fn, (instruction, builder) => {
    const { op, subop, operands } = instruction;
    const isTrap = calls(instruction, /^llvm\.(ubsan)?trap$/) || (op === Opcode.Spirv && subop === Op.AbortKHR);
    const report = (...details: (Value | Fault)[]): unknown => callHost(builder, 'fault', builder.types.void, details);
    if (isTrap) report(/assert/i.test(fn.name) ? Fault.Assertion : Fault.Trap);
    if (op === Opcode.Unreachable) report(Fault.Unreachable);
    for (const divisor of DIVISIONS[op] ? builder.members(operands[1]) : []) {
      if (divisor.kind !== 'int' || !divisor.value)
        report(builder.compare(Predicate.Eq, divisor, 0), Fault.DivisionByZero);
    }
    return isTrap ? null : undefined;
  });
}

/** A load may be out of bounds even if nothing uses its value. A pointer is not held, lest its variable stay in memory. */
export function holdLoads(module: Module, fn: IrFunction): void {
  let load: Instruction | undefined;
  rewriteFunction(module, fn, (instruction, builder) => {
    if (load) callHost(builder, 'keep', builder.types.void, [load]);
    const { op, type, operands } = instruction;
    load = op === Opcode.Load && scalarBits(type) > 0 && !allocaBehind(operands[0]) ? instruction : undefined;
    return undefined;
  });
}

/** Nothing may remove dead code from here until the accesses are checked. */
export function releaseLoads(module: Module, fn: IrFunction): void {
  rewriteFunction(module, fn, (call) => (hostCallOf(call) === 'keep' ? null : undefined), CALLS);
}
