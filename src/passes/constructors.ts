// Makes one kernel of `llvm.global_ctors`, which a host launches before any other: see `isInitializer`. It does its
// work only once, since a driver or an older host may launch it too.
import { Builder } from '../ir/builder.ts';
import type { Constant } from '../ir/constant.ts';
import { buildIf } from '../ir/control.ts';
import { GlobalVariable, type IrFunction, type Module } from '../ir/module.ts';
import { moveBody } from '../ir/move-body.ts';
import { CallingConvention, Predicate } from '../ir/opcode.ts';
import { AddressSpace } from '../ir/type.ts';
import { modulePass } from '../pipeline/pass.ts';
import { INITIALIZER, isInitializer } from '../target/reflection.ts';

const CONSTRUCTORS = 'llvm.global_ctors';

function functionIn(constant: Constant | undefined): IrFunction[] {
  if (constant?.kind === 'expression') return functionIn(constant.operands[0]);
  return constant?.kind === 'function' && constant.arguments.length === 0 ? [constant] : [];
}

/** The functions of a list of constructors or destructors, by priority. */
export function listedFunctions({ initializer }: GlobalVariable): IrFunction[] {
  const entries = initializer?.kind === 'composite' ? initializer.elements : [];
  const pairs = entries.map((entry) => (entry.kind === 'composite' ? entry.elements : []));
  const priority = ([first]: readonly Constant[]): number => (first?.kind === 'int' ? first.signed : 0);
  return pairs.sort((a, b) => priority(a) - priority(b)).flatMap((pair) => functionIn(pair[1]));
}

function buildOnce(module: Module, kernel: IrFunction, constructors: readonly IrFunction[]): void {
  const { types, constants } = module;
  const done = new GlobalVariable('volute.initialized', types.pointer(AddressSpace.Global), types.i32);
  done.initializer = constants.i32(0);
  done.linkage = 'internal';
  module.variables.push(done);
  const builder = new Builder(module, kernel);
  buildIf(builder, builder.compare(Predicate.Eq, builder.load(types.i32, done), 0), () => {
    builder.store(constants.i32(1), done);
    for (const fn of constructors) builder.call(fn, []);
  });
  builder.ret();
}

function gather(module: Module): void {
  const { types } = module;
  const listed = module.variables.filter(({ name }) => name === CONSTRUCTORS).flatMap(listedFunctions);
  module.variables = module.variables.filter(({ name }) => name !== CONSTRUCTORS);
  if (listed.length === 0) return;
  // C++ for OpenCL lists kernels. The first keeps its name, for the hosts that launch it by that.
  const kernels = new Set(listed.filter((fn) => fn.isKernel && !fn.isDeclaration && isInitializer(fn.name)));
  const bodies = new Map([...kernels].map((fn) => [fn, moveBody(module, fn, `${fn.name}.body`)]));
  const [kernel = module.addFunction(INITIALIZER, types.function(types.void, []))] = kernels;
  kernel.callingConvention = CallingConvention.SpirKernel;
  kernel.linkage = 'external';
  module.functions = [...module.functions.filter((fn) => fn !== kernel && !kernels.has(fn)), kernel];
  buildOnce(
    module,
    kernel,
    listed.map((fn) => bodies.get(fn) ?? fn),
  );
}

export const gatherConstructors = modulePass({
  name: 'gather-constructors',
  requires: ['import-offload'],
  guarantees: 'One kernel runs the global constructors, and their list is gone.',
  applies: ({ module }) => module.variables.some(({ name }) => name === CONSTRUCTORS),
  run: ({ module }) => gather(module),
});
