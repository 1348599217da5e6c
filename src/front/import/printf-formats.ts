// Targets want the format of each printf when the kernel is compiled. A call whose format is known only at run time
// becomes one call for each string that it may be. Comes before builtins are lowered, which for CUDA reads the format.
import { allStrings, conversionsOf, literalsAt, type StringPlace, stringAt } from '../../analysis/strings.ts';
import { baseOf } from '../../ir/address.ts';
import type { Builder } from '../../ir/builder.ts';
import { calledFunction, type Instruction } from '../../ir/instruction.ts';
import { Block, type IrFunction, type Module } from '../../ir/module.ts';
import { CALLS, Opcode, Predicate } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { rewriteFunction } from '../../ir/rewrite.ts';
import { addString } from '../../ir/strings.ts';
import { AddressSpace, addressSpaceOf, scalarOf } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import type { Pass } from '../../pipeline/pass.ts';

const WELL_FORMED = /^(\*|%[-+ #0]*(\d*|\*)(\.(\d*|\*))?(v\d+)?(hh|hl|ll?|[hzjt])?[diouxXfFeEgGaAcsp])$/;

function isPrintf(fn: IrFunction | undefined): boolean {
  return fn?.isDeclaration === true && /^(v?printf$|(_Z\d+)?__spirv_ocl_printf|_Z6printf)/.test(fn.name);
}

function kindTakenBy(conversion: string): string {
  return /[sp]$/.test(conversion) ? 'pointer' : /[aefg]$/i.test(conversion) ? 'float' : 'int';
}

/** `vprintf` has its arguments in a buffer, which shows no types. */
function suits(call: Instruction, format: Uint8Array): boolean {
  const args = calledFunction(call)?.name === 'vprintf' ? undefined : call.operands.slice(1, -1);
  return conversionsOf(format).every(
    (conversion, index) =>
      WELL_FORMED.test(conversion) &&
      (!args || (index < args.length && scalarOf(args[index].type).kind === kindTakenBy(conversion))),
  );
}

function candidatesFor(call: Instruction, module: Module): StringPlace[] {
  const [format] = call.operands;
  const base = baseOf(format);
  const isOnStack = base.kind === 'instruction' && base.op === Opcode.Alloca;
  const isGiven = base.kind === 'argument' && addressSpaceOf(base.type) === AddressSpace.Global;
  const places = allStrings(module).filter(({ variable }) => base.kind !== 'variable' || variable === base);
  const fitting = isOnStack || isGiven ? [] : places.filter((place) => suits(call, stringAt(place, module.layout)));
  return fitting.length > 0
    ? fitting
    : unsupported("the format of printf must be one of the module's constant strings");
}

function split(call: Instruction, builder: Builder): Value | null | undefined {
  const { module } = builder;
  const [format, ...rest] = call.operands;
  if (!isPrintf(calledFunction(call)) || format.type.kind !== 'pointer') return undefined;
  const traced = literalsAt(format, module.layout);
  if (traced?.length === 1 && traced[0].offset === 0 && baseOf(format) === traced[0].variable) return undefined;
  const pointerTo = (variable: Value, offset = 0): Value =>
    builder.cast(Opcode.AddrSpaceCast, builder.offsetPointer(variable, offset), format.type);
  const merge = new Block();
  const [results, ends]: [Value[], Block[]] = [[], []];
  const print = (text: string | Uint8Array): void => {
    results.push(builder.append(call.copy(call.type, [pointerTo(addString(module, text)), ...rest])));
    ends.push(builder.block);
    builder.branch(merge);
  };
  const places = traced ?? candidatesFor(call, module);
  for (const place of traced ? places.slice(1) : places) {
    const [match, other] = [new Block(), new Block()];
    builder.branchIf(builder.compare(Predicate.Eq, format, pointerTo(place.variable, place.offset)), match, other);
    builder.enter(match);
    print(stringAt(place, module.layout));
    builder.enter(other);
  }
  print(traced ? stringAt(traced[0], module.layout) : '(the format is not a constant string)\n');
  builder.enter(merge);
  return call.type.kind === 'void' ? null : builder.phi(call.type, results, ends);
}

export const splitPrintfFormats: Pass = {
  name: 'split-printf-formats',
  requires: ['import-nvptx'],
  guarantees: 'The format of each call of printf is one literal.',
  start: ({ module }) =>
    module.functions.some(isPrintf) ? (fn) => rewriteFunction(module, fn, split, CALLS) : undefined,
};
