// The globals through which LLVM speaks to its linker. Annotations become decorations, destructors become the
// module's Finalizer, and the lists themselves go.
import { metadataNode } from '../../../ir/annotation.ts';
import { Builder } from '../../../ir/builder.ts';
import type { Constant } from '../../../ir/constant.ts';
import type { GlobalVariable, Module } from '../../../ir/module.ts';
import { CallingConvention } from '../../../ir/opcode.ts';
import { listedFunctions } from '../../../passes/constructors.ts';
import { ExecutionMode } from '../../../spirv/enums.generated.ts';
import { annotate, globalIn } from './annotations.ts';

function entriesOf({ initializer }: GlobalVariable): (readonly Constant[])[] {
  const entries = initializer?.kind === 'composite' ? initializer.elements : [];
  return entries.map((entry) => (entry.kind === 'composite' ? entry.elements : []));
}

/** Each entry starts with the global and its text. */
function importAnnotations(_: Module, list: GlobalVariable): void {
  for (const entry of entriesOf(list)) {
    const target = globalIn(entry[0]);
    if (target) annotate(target, entry);
  }
}

function importDestructors(module: Module, list: GlobalVariable): void {
  const { types, constants, namedMetadata } = module;
  const functions = listedFunctions(list).filter((fn) => !fn.isKernel);
  if (functions.length === 0) return;
  const kernel = module.addFunction('volute.finalize', types.function(types.void, []));
  kernel.callingConvention = CallingConvention.SpirKernel;
  const builder = new Builder(module, kernel);
  for (const fn of functions.reverse()) builder.call(fn, []);
  builder.ret();
  const mode = constants.i32(ExecutionMode.Finalizer);
  namedMetadata.set('spirv.ExecutionMode', [
    ...(namedMetadata.get('spirv.ExecutionMode') ?? []),
    metadataNode([kernel, mode]),
  ]);
}

const LISTS = new Map<string, ((module: Module, list: GlobalVariable) => void) | undefined>([
  ['llvm.used', undefined],
  ['llvm.compiler.used', undefined],
  ['llvm.global.annotations', importAnnotations],
  ['llvm.global_dtors', importDestructors],
]);

export function hasLinkerLists({ variables }: Module): boolean {
  return variables.some(({ name }) => LISTS.has(name));
}

export function importLinkerLists(module: Module): void {
  for (const variable of module.variables) LISTS.get(variable.name)?.(module, variable);
  module.variables = module.variables.filter(({ name }) => !LISTS.has(name));
}
