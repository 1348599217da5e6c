// A trap can only leave its own function, so this has each caller look whether its callee trapped, and trap in turn.
// The callee says so through a last parameter. An exported function keeps its signature, and loses the news.
import { callersOf } from '../analysis/calls.ts';
import { Builder } from '../ir/builder.ts';
import { buildIf } from '../ir/control.ts';
import { callArguments, calledFunction, type Instruction } from '../ir/instruction.ts';
import type { IrFunction, Module } from '../ir/module.ts';
import { moveBody } from '../ir/move-body.ts';
import { CALLS, CallingConvention, Opcode, Predicate } from '../ir/opcode.ts';
import { rewriteFunction, someInstruction } from '../ir/rewrite.ts';
import { AddressSpace } from '../ir/type.ts';
import type { Value } from '../ir/value.ts';
import { modulePass } from '../pipeline/pass.ts';
import { isTrap } from './intrinsics/trap.ts';
import { isExported, removeUnusedGlobals } from './optimize/unused-globals.ts';

function newFlag(module: Module, fn: IrFunction): Value {
  const builder = new Builder(module, fn);
  const [entry] = fn.blocks;
  const rest = entry.instructions.splice(0);
  builder.block = entry;
  const flag = builder.alloca(module.types.i32);
  builder.store(module.constants.i32(0), flag);
  entry.instructions = entry.instructions.concat(rest);
  return flag;
}

function callWithFlag(builder: Builder, call: Instruction, body: IrFunction, flag: Value): Instruction {
  const checked = builder.append(call.copy(call.type, [...callArguments(call), flag, body]));
  checked.elementType = body.functionType;
  checked.subop = CallingConvention.SpirFunction;
  return checked;
}

function hasTrappingCallee({ functions }: Module): boolean {
  const traps = (call: Instruction): boolean => call.op === Opcode.Call && isTrap(calledFunction(call));
  return functions.some(isTrap) && functions.some((fn) => !fn.isKernel && someInstruction(fn, traps));
}

function propagate(module: Module): void {
  const { types, constants } = module;
  const traps = module.functions.filter(isTrap);
  const callers = callersOf(module);
  const trapping = new Set(traps);
  for (const fn of trapping) for (const caller of callers.get(fn) ?? []) trapping.add(caller);
  const called = [...trapping].filter((fn) => !isTrap(fn) && callers.has(fn) && !fn.functionType.variadic);
  const flagType = types.pointer(AddressSpace.Private);
  const bodies = new Map(called.map((fn) => [fn, moveBody(module, fn, `${fn.name}.checked`, [flagType])]));
  const [trap] = traps;
  for (const fn of trapping) {
    if (isTrap(fn)) continue;
    const body = bodies.get(fn);
    const flag = body?.arguments.at(-1) ?? newFlag(module, fn);
    const passOn = (call: Instruction, builder: Builder): Value | null | undefined => {
      const callee = calledFunction(call);
      if (isTrap(callee)) builder.store(constants.i32(1), flag);
      const checked = callee && bodies.get(callee);
      if (!checked) return undefined;
      const result = callWithFlag(builder, call, checked, flag);
      buildIf(builder, builder.compare(Predicate.Ne, builder.load(types.i32, flag), 0), () => {
        builder.call(
          trap,
          trap.arguments.map(({ type }) => constants.zero(type)),
        );
      });
      return result.type.kind === 'void' ? null : result;
    };
    rewriteFunction(module, body ?? fn, passOn, CALLS);
    if (body) buildWrapper(module, fn, body);
  }
  removeUnusedGlobals(module, (global) => global.kind !== 'function' || !bodies.has(global) || isExported(global));
}

function buildWrapper(module: Module, fn: IrFunction, body: IrFunction): void {
  const builder = new Builder(module, fn);
  const result = builder.call(body, [...fn.arguments, newFlag(module, fn)]);
  builder.ret(result.type.kind === 'void' ? undefined : result);
}

export const propagateTraps = modulePass({
  name: 'propagate-traps',
  requires: ['wrap-called-kernels', 'resolve-aliases'],
  guarantees: 'A function whose callee has trapped traps too.',
  applies: ({ module }) => hasTrappingCallee(module),
  run: ({ module }) => propagate(module),
});
