import { type Operation, type SymbolTables, walk } from '../ir/operation.ts';

/** The global variables that a function addresses, and then those of the functions that it calls, each once. */
export function usedGlobals(entry: Operation, symbols: SymbolTables): Operation[] {
  const functions = new Set([entry]);
  const variables = new Set<Operation>();
  for (const func of functions) {
    walk(func, (op) => {
      const isCall = op.name === 'spirv.FunctionCall';
      if (!isCall && op.name !== 'spirv.mlir.addressof') return;
      const target = symbols.find(op, op.text(isCall ? 'callee' : 'variable'));
      if (target) (isCall ? functions : variables).add(target);
    });
  }
  return [...variables];
}
