// Gives a buffer's type the offsets and strides of Vulkan's base alignment. What the type already states is kept.
import { alignUp } from '../../ir/layout.ts';
import {
  bitWidth,
  countOf,
  isNumber,
  lanesOf,
  makeType,
  type StructMember,
  type StructType,
  type Type,
} from '../ir/types.ts';

interface LaidOut {
  readonly type: Type;
  readonly size: number;
  readonly alignment: number;
}

function layOutStruct(struct: StructType): LaidOut {
  let size = 0;
  let alignment = 1;
  const members = struct.members.map((member): StructMember => {
    const inner = layOut(member.type);
    const offset = member.offset ?? alignUp(size, inner.alignment);
    size = Math.max(size, offset + inner.size);
    alignment = Math.max(alignment, inner.alignment);
    return { ...member, type: inner.type, offset };
  });
  // A name stands for one body, so a named struct stays as it is.
  const type =
    struct.name === undefined ? makeType({ kind: 'struct', members, decorations: struct.decorations }) : struct;
  return { type, size: alignUp(size, alignment), alignment };
}

function layOut(type: Type): LaidOut {
  if (type.kind === 'struct') return layOutStruct(type);
  if (type.kind !== 'array' && type.kind !== 'runtimeArray' && type.kind !== 'vector' && type.kind !== 'matrix') {
    const size = isNumber(type) ? Math.max(1, Math.ceil(bitWidth(type) / 8)) : 8;
    return { type, size, alignment: size };
  }
  const { type: element, size, alignment } = layOut(type.element);
  if (type.kind === 'vector')
    return { type, size: size * lanesOf(type), alignment: alignment * (lanesOf(type) === 2 ? 2 : 4) };
  if (type.kind === 'matrix') return { type, size: alignUp(size, alignment) * type.columns, alignment };
  const stride = type.stride ?? alignUp(size, alignment);
  return {
    type: makeType({ ...type, element, stride }),
    size: type.kind === 'array' ? stride * Math.max(0, countOf(type.length)) : 0,
    alignment,
  };
}

export function withVulkanLayout(type: Type): Type {
  return type.kind === 'struct' ? layOutStruct(type).type : type;
}
