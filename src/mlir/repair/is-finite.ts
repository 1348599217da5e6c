// MLIR makes spirv.IsFinite for any target, but only kernels have the instruction.
import { build } from '../dialect/build.ts';
import { type Operation, rewrite } from '../ir/operation.ts';

function expand({ offset, operands, result }: Operation): Operation[] {
  const tests = ['IsNan', 'IsInf'].map((name) => build(name, offset, { operands, result: result.type }));
  const either = build('LogicalOr', offset, { operands: tests.map((test) => test.result), result: result.type });
  return [...tests, either, build('LogicalNot', offset, { operands: [either.result] }).takeResult(result)];
}

export function expandIsFinite(module: Operation): void {
  rewrite(module, ({ name }) => name === 'spirv.IsFinite', expand);
}
