// What the launch form needs to know of a kernel: its reflection, and what its code shows of its habits.
import { jobOf } from '../../src/api/compile.ts';
import { withRunner } from '../../src/api/pipeline.ts';
import { IMPORT_PASSES } from '../../src/front/import/index.ts';
import type { Reflection } from '../../src/index.ts';
import type { Module } from '../../src/ir/module.ts';
import { Opcode } from '../../src/ir/opcode.ts';
import { forEachInstruction, someInstruction } from '../../src/ir/rewrite.ts';
import { AddressSpace, type Type } from '../../src/ir/type.ts';
import { isShader } from '../../src/runtime/parameters.ts';
import { BuiltIn } from '../../src/spirv/enums.generated.ts';
import { isInitializer } from '../../src/target/reflection.ts';
import { hasHostCode } from '../languages.ts';
import { product } from '../launch/keys.ts';
import type { Content, Habits } from '../messages.ts';
import type { Request } from '../work.ts';
import { choose } from './choice.ts';
import { hostLaunchOf } from './host-launch.ts';
import type { Input } from './input.ts';

const WARP_SIZE = 32;
const NO_KERNEL =
  'There is no kernel to run. A CUDA template becomes one once it is launched or instantiated, as in: template __global__ void name<float>(float *);';

/** The axes of a built-in variable that the module reads. */
function axesOf(module: Module, ...builtIns: BuiltIn[]): number[] {
  const axes: number[] = [];
  for (const fn of module.definitions) {
    forEachInstruction(fn, ({ op, operands: [vector, index] }) => {
      if (op !== Opcode.ExtractElement || vector.kind !== 'instruction' || vector.op !== Opcode.BuiltIn) return;
      if (builtIns.includes(vector.subop)) axes.push(index.kind === 'int' ? Math.min(index.signed, 2) : 0);
    });
  }
  return axes;
}

function lengthsOf(type: Type | undefined): number[] {
  return type?.kind === 'array' && type.length > 0 ? [type.length, ...lengthsOf(type.element)] : [];
}

/** Requires a module of that kernel alone, after the import passes. */
function habitsOf(module: Module): Habits {
  const inLaunch = axesOf(module, BuiltIn.GlobalInvocationId, BuiltIn.WorkgroupId);
  const inGroup = axesOf(module, BuiltIn.LocalInvocationId);
  // Code that reads all three is usually only working out a rank.
  const shaping = inGroup.includes(2) ? inLaunch : [...inLaunch, ...inGroup];
  const shared = module.variables.filter(({ type }) => type.addressSpace === AddressSpace.Local);
  const tile = shared.map(({ valueType }) => lengthsOf(valueType)).find(({ length }) => length > 0) ?? [];
  const usesWarps = module.definitions.some((fn) => someInstruction(fn, ({ op }) => op === Opcode.Warp));
  const kernel = module.definitions.find(({ isKernel, name }) => isKernel && !isInitializer(name));
  return {
    dimensions: Math.max(0, ...new Set(shaping)) + 1,
    hasGroups: inLaunch.length > 0,
    // Beside warp operations, a short array has an element for each warp.
    tile: usesWarps && product(tile) <= WARP_SIZE ? [] : tile,
    outputs: kernel?.arguments.map(({ attributes }) => attributes.has('writeonly')) ?? [],
  };
}

export function launchView(input: Input, request: Request, { entryPoints, variables = [] }: Reflection): Content {
  const kernels = entryPoints.filter(({ name }) => !isInitializer(name));
  if (kernels.length === 0) return { whyNot: NO_KERNEL };
  const { choice, index } = choose('kernel', kernels, ({ name, sourceName }) => sourceName ?? name, request.kernel);
  const entry = kernels[index];
  if (isShader(entry)) return { whyNot: 'A shader runs here only from SPIR-V: download it, and open that.', choice };
  const job = jobOf(input.code, { file: input.file, extensions: '+all', kernels: [entry.name] });
  const { module } = withRunner(job, (runner) => {
    runner.run(IMPORT_PASSES);
    runner.settle();
  });
  const isCuda = hasHostCode(input.language);
  const host = isCuda ? hostLaunchOf(request.text, entry) : { values: [] };
  return { launchable: { entry, variables, isCuda, habits: habitsOf(module), host }, choice };
}
