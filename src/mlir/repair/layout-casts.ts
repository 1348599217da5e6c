// Removes the casts between a buffer's type with and without its layout, which ABI lowering leaves and logical
// addressing forbids, and gives the access chains after them their new types.
import { chainedType } from '../dialect/memory.ts';
import { type Operation, rewrite, type Value, walk } from '../ir/operation.ts';
import { pointerType, same } from '../ir/types.ts';
import { withVulkanLayout } from '../passes/layout.ts';

function isLayoutCast({ name, operands, results }: Operation): boolean {
  if (name !== 'spirv.Bitcast' || operands[0].definer?.name !== 'spirv.mlir.addressof') return false;
  const to = results[0].type;
  return to.kind === 'pointer' && same(operands[0].type, pointerType(withVulkanLayout(to.element), to.storage));
}

export function foldLayoutCasts(module: Operation): void {
  const sources = new Map<Value, Value>();
  walk(module, (op) => {
    if (isLayoutCast(op)) sources.set(op.result, op.operands[0]);
    if (sources.size === 0) return;
    op.mapOperands((value) => sources.get(value) ?? value);
    const element = op.name === 'spirv.AccessChain' ? chainedType(op) : '';
    if (typeof element !== 'string') op.result.type = pointerType(element, op.typeOf<'pointer'>('result').storage);
  });
  if (sources.size > 0)
    rewrite(
      module,
      (op) => sources.has(op.result),
      () => [],
    );
}
