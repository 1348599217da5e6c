// The globals through which LLVM speaks to its linker. Annotations become decorations, constructors and destructors
// become the module's Initializer and Finalizer, and the lists themselves go.
import { metadataNode } from '../../../ir/annotation.ts';
import { Builder } from '../../../ir/builder.ts';
import type { Constant } from '../../../ir/constant.ts';
import type { GlobalVariable, Module } from '../../../ir/module.ts';
import { CallingConvention } from '../../../ir/opcode.ts';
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

/** Each entry starts with a priority and a function. C++ for OpenCL lists kernels, which the host is to launch. */
function importStructors(module: Module, list: GlobalVariable): void {
  const { types, constants, namedMetadata } = module;
  const isInitializer = list.name === 'llvm.global_ctors';
  const priority = ([first]: readonly Constant[]): number => (first?.kind === 'int' ? first.signed : 0);
  const entries = entriesOf(list).sort((a, b) => priority(a) - priority(b));
  const functions = entries.flatMap((entry) => {
    const fn = globalIn(entry[1]);
    return fn?.kind === 'function' && !fn.isKernel && fn.arguments.length === 0 ? [fn] : [];
  });
  if (functions.length === 0) return;
  const kernel = module.addFunction(
    isInitializer ? 'volute.initialize' : 'volute.finalize',
    types.function(types.void, []),
  );
  kernel.callingConvention = CallingConvention.SpirKernel;
  const builder = new Builder(module, kernel);
  for (const fn of isInitializer ? functions : functions.reverse()) builder.call(fn, []);
  builder.ret();
  const mode = constants.i32(isInitializer ? ExecutionMode.Initializer : ExecutionMode.Finalizer);
  namedMetadata.set('spirv.ExecutionMode', [
    ...(namedMetadata.get('spirv.ExecutionMode') ?? []),
    metadataNode([kernel, mode]),
  ]);
}

const LISTS = new Map<string, ((module: Module, list: GlobalVariable) => void) | undefined>([
  ['llvm.used', undefined],
  ['llvm.compiler.used', undefined],
  ['llvm.global.annotations', importAnnotations],
  ['llvm.global_ctors', importStructors],
  ['llvm.global_dtors', importStructors],
]);

export function hasLinkerLists({ variables }: Module): boolean {
  return variables.some(({ name }) => LISTS.has(name));
}

export function importLinkerLists(module: Module): void {
  for (const variable of module.variables) LISTS.get(variable.name)?.(module, variable);
  module.variables = module.variables.filter(({ name }) => !LISTS.has(name));
}
