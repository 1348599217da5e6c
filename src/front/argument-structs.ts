// The struct that a kernel's argument is or points to, for reflection.
import type { DataLayout } from '../ir/layout.ts';
import type { Type } from '../ir/type.ts';
import type { Argument } from '../ir/value.ts';
import type { StructField, StructLayout } from '../target/reflection.ts';
import { parseStructLayout, STRUCT_ATTRIBUTE, STRUCT_LIMITS } from '../target/struct-layout.ts';

/** The type of a value that is passed through a pointer. */
export function byValueType({ attributes }: Argument): Type | undefined {
  const type = attributes.get('byval') ?? attributes.get('byref');
  return typeof type === 'object' ? type : undefined;
}

/** Without debug information fields have only their places. Gives up with a type that no layout allows. */
function shapeOf(type: Type, layout: DataLayout, budget: { fields: number }): Omit<StructField, 'name' | 'offset'> {
  if (type.kind === 'array') {
    const element = shapeOf(type.element, layout, budget);
    return { ...element, lengths: [type.length, ...(element.lengths ?? [])] };
  }
  if (type.kind === 'vector') return { type: `${shapeOf(type.element, layout, budget).type}x${type.length}` };
  if (type.kind !== 'struct') {
    const letter = type.kind === 'int' ? 'i' : type.kind === 'float' && type.format !== 'bfloat' ? 'f' : 'u';
    return { type: `${letter}${8 * layout.storeSizeOf(type)}` };
  }
  budget.fields -= type.members.length;
  if (budget.fields < 0) return { type: '' };
  const fields = type.members.map((member, index) => ({
    name: `field${index}`,
    offset: layout.offsetOf(type, index),
    ...shapeOf(member, layout, budget),
  }));
  const name = (type.name ?? '').replace(/^(struct|class|union)\.|\.\d+$/g, '');
  return { type: 'struct', struct: { name, size: layout.sizeOf(type), alignment: layout.alignOf(type), fields } };
}

export function structOfArgument(argument: Argument, layout: DataLayout): StructLayout | undefined {
  const declared = parseStructLayout(argument.attributes.get(STRUCT_ATTRIBUTE));
  const type = byValueType(argument) ?? argument.type;
  if (type.kind !== 'struct') return type.kind === 'pointer' ? declared : undefined;
  if (declared?.size === layout.sizeOf(type)) return declared;
  return parseStructLayout(JSON.stringify(shapeOf(type, layout, { fields: STRUCT_LIMITS.fields }).struct));
}
