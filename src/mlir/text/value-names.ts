// Names for values and blocks, chosen as MLIR chooses them. A region goes on from where the one around it stopped.
import { integerValue } from '../ir/attributes.ts';
import type { Block, Operation, Region, Value } from '../ir/operation.ts';
import { isBool, lanesOf } from '../ir/types.ts';

interface Counters {
  value: number;
  argument: number;
  conflict: number;
}

function constantName(op: Operation): string {
  const { type } = op.result;
  const value = op.attribute('value', 'number');
  if (value && isBool(type)) return String(value.bits === 1n);
  const number = value && value.type.kind !== 'float' ? integerValue(type, value.bits) : '';
  if (op.name === 'arith.constant')
    return number === '' ? 'cst' : `c${number}${type.kind === 'integer' ? `_${type.key}` : ''}`;
  if (type.kind === 'vector') return `cst_vec_${lanesOf(type)}x${type.element.key}`;
  return value ? `cst${number}_${type.key}` : 'cst';
}

function suggestedName(op: Operation): string | undefined {
  if (op.name === 'spirv.Constant' || op.name === 'arith.constant') return constantName(op);
  if (op.name !== 'spirv.mlir.addressof') return undefined;
  return `${op.text('variable')}_addr`.replace(/[^\w$.-]/g, '_').replace(/^\d/, '_$&');
}

export function nameValues(root: Operation, usesSuggestions: boolean): Map<Value | Block, string> {
  const names = new Map<Value | Block, string>();
  const taken = new Set<string>();
  const nameRegion = (region: Region, counters: Counters): void => {
    const own: string[] = [];
    const unique = (wanted: string): string => {
      let name = wanted;
      while (taken.has(name)) name = `${wanted}_${counters.conflict++}`;
      taken.add(name);
      own.push(name);
      return name;
    };
    region.blocks.forEach((block, position) => {
      names.set(block, `^bb${position}`);
      for (const value of block.arguments)
        names.set(value, `%${position === 0 ? `arg${counters.argument++}` : counters.value++}`);
      for (const op of block.operations) {
        if (op.results.length === 0) continue;
        const suggestion = usesSuggestions ? suggestedName(op) : undefined;
        const name = `%${suggestion ? unique(suggestion) : counters.value++}`;
        for (const [index, value] of op.results.entries())
          names.set(value, op.results.length > 1 ? `${name}#${index}` : name);
      }
    });
    for (const block of region.blocks) {
      for (const op of block.operations) for (const inner of op.regions) nameRegion(inner, { ...counters });
    }
    for (const name of own) taken.delete(name);
  };
  for (const region of root.regions) nameRegion(region, { value: 0, argument: 0, conflict: 0 });
  return names;
}
