// The type table. A type gets its number, after those of its parts, when it is first used.
import type { Type } from '../../../ir/type.ts';
import { BlockId } from '../bitcode/codes.ts';
import { FLOAT_TYPES, SIMPLE_TYPES, TypeCode } from '../bitcode/types.ts';
import { Namespace } from '../print/names.ts';
import { type BitBlock, type BitRecord, bytesOf, record } from './bitstream.ts';
import { codesOf, Numbering } from './numbering.ts';

const simpleCode = codesOf(SIMPLE_TYPES);
const floatCode = codesOf(FLOAT_TYPES);

export class TypeWriter {
  private readonly numbers = new Numbering<Type>();
  private readonly records: BitRecord[] = [];
  private readonly structNames = new Namespace();

  number(type: Type): number {
    if (!this.numbers.has(type)) {
      const definition = this.definition(type);
      const name = type.kind === 'struct' && type.name ? this.structNames.unique(type.name) : '';
      if (name || type.kind === 'target')
        this.records.push(record(TypeCode.Name, bytesOf(type.kind === 'target' ? type.name : name)));
      this.records.push(definition);
    }
    return this.numbers.of(type);
  }

  block(): BitBlock {
    return { id: BlockId.Types, entries: [record(TypeCode.Count, [this.numbers.all.length]), ...this.records] };
  }

  private definition(type: Type): BitRecord {
    const numbers = (parts: readonly Type[]): number[] => parts.map((part) => this.number(part));
    switch (type.kind) {
      case 'int':
        return record(TypeCode.Integer, [type.bits]);
      case 'float':
        return record(floatCode(type.format), []);
      case 'pointer':
        return record(TypeCode.Pointer, [type.addressSpace]);
      case 'vector':
      case 'array':
        return record(type.kind === 'array' ? TypeCode.Array : TypeCode.Vector, [
          type.length,
          this.number(type.element),
        ]);
      case 'struct': {
        const named = type.opaque ? TypeCode.Opaque : TypeCode.NamedStruct;
        const code = type.name === undefined ? TypeCode.LiteralStruct : named;
        return record(code, [Number(type.packed), ...numbers(type.members)]);
      }
      case 'function':
        return record(TypeCode.Function, [Number(type.variadic), ...numbers([type.result, ...type.parameters])]);
      case 'target':
        return record(TypeCode.Target, [type.types.length, ...numbers(type.types), ...type.literals]);
      default:
        return record(simpleCode(type.kind), []);
    }
  }
}
