// Requires a verified spirv.module. MLIR makes spirv.IsFinite for any target, but only kernels have the instruction.
import { MemoryModel } from '../../spirv/enums.generated.ts';
import { build } from '../dialect/build.ts';
import { findAll, type Operation } from '../ir/operation.ts';

function expand(op: Operation): Operation[] {
  if (op.name !== 'spirv.IsFinite') return [op];
  const { offset, operands, result } = op;
  const tests = ['IsNan', 'IsInf'].map((name) => build(name, offset, { operands, result: result.type }));
  const either = build('LogicalOr', offset, { operands: tests.map((test) => test.result), result: result.type });
  const neither = build('LogicalNot', offset, { operands: [either.result] });
  neither.results.push(Object.assign(result, { owner: neither }));
  return [...tests, either, neither];
}

export function expandIsFinite(module: Operation): void {
  if (module.number('memory_model') === MemoryModel.OpenCL) return;
  for (const block of new Set(findAll(module, ({ name }) => name === 'spirv.IsFinite').map((op) => op.block))) {
    block?.replaceOperations(block.operations.flatMap(expand));
  }
}
