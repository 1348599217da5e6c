// For vector.load and vector.store, MLIR casts the pointer to an array's element to a pointer to a vector, which
// logical addressing forbids. Each such access becomes one for each lane.
import { MemoryAccess, StorageClass } from '../../spirv/enums.generated.ts';
import { build, type OperationParts } from '../dialect/build.ts';
import { chainedType } from '../dialect/memory.ts';
import { arrayAttribute, enumAttribute, integerAttribute } from '../ir/attributes.ts';
import { ENUMS } from '../ir/enums.ts';
import { type Operation, rewrite, usedValues, type Value } from '../ir/operation.ts';
import { lanesOf, same } from '../ir/types.ts';

/** The access chain to the first lane, if the pointer is such a cast. */
function firstLaneOf({ definer: cast, type }: Value): Operation | undefined {
  const chain = cast?.name === 'spirv.Bitcast' ? cast.operands[0].definer : undefined;
  if (chain?.name !== 'spirv.AccessChain' || type.kind !== 'pointer' || type.element.kind !== 'vector')
    return undefined;
  const container = chainedType(chain, chain.values('indices').slice(0, -1));
  if (typeof container === 'string' || (container.kind !== 'array' && container.kind !== 'runtimeArray'))
    return undefined;
  const isLogical = type.storage !== StorageClass.PhysicalStorageBuffer;
  return isLogical && same(container.element, type.element.element) ? chain : undefined;
}

function isVectorAccess({ name, operands }: Operation): boolean {
  return (name === 'spirv.Load' || name === 'spirv.Store') && firstLaneOf(operands[0]) !== undefined;
}

function split(access: Operation): Operation[] {
  const [pointer, stored] = access.operands;
  const { operands: path, result: first } = firstLaneOf(pointer) as Operation;
  const start = path[path.length - 1];
  const vector = access.typeOf<'vector'>('value');
  const mask = (access.number('memory_access') ?? 0) & ~MemoryAccess.Aligned;
  const attributes = { memory_access: mask ? enumAttribute(ENUMS.MemoryAccess, mask) : undefined };
  const made: Operation[] = [];
  const add = (name: string, parts: OperationParts): Value =>
    made[made.push(build(name, access.offset, parts)) - 1].result;
  const addresses = Array.from({ length: lanesOf(vector) }, (_, lane) => {
    const step = add('Constant', { attributes: { value: integerAttribute(lane, start.type) }, result: start.type });
    const index = add('IAdd', { operands: [start, step], result: start.type });
    return add('AccessChain', { operands: [...path.slice(0, -1), index], result: first.type });
  });
  if (!stored) {
    const operands = addresses.map((address) =>
      add('Load', { operands: [address], attributes, result: vector.element }),
    );
    return [...made, build('CompositeConstruct', access.offset, { operands }).takeResult(access.result)];
  }
  for (const [lane, address] of addresses.entries()) {
    const indices = arrayAttribute([integerAttribute(lane)]);
    const value = add('CompositeExtract', { operands: [stored], attributes: { indices }, result: vector.element });
    add('Store', { operands: [address, value], attributes });
  }
  return made;
}

export function splitVectorAccesses(module: Operation): void {
  if (!rewrite(module, isVectorAccess, split)) return;
  const used = usedValues(module);
  rewrite(
    module,
    (op) => op.name === 'spirv.Bitcast' && !used.has(op.result),
    () => [],
  );
}
