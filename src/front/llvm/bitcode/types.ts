// The type table.
import { unsupported } from '../../../ir/problem.ts';
import type { FloatFormat, SimpleType, StructType, Type } from '../../../ir/type.ts';
import { mapped } from '../../../support/arrays.ts';
import { SCALABLE_VECTOR } from '../normalize.ts';
import { checkedAddressSpace, checkedType, checkNesting } from '../type-checks.ts';
import type { Reader } from './reader.ts';

export enum TypeCode {
  Count = 1,
  Opaque = 6,
  Integer = 7,
  TypedPointer = 8,
  Array = 11,
  Vector = 12,
  LiteralStruct = 18,
  Name = 19,
  NamedStruct = 20,
  Function = 21,
  Pointer = 25,
  Target = 26,
  Byte = 27,
}

export const SIMPLE_TYPES: Readonly<Record<number, SimpleType['kind']>> = {
  2: 'void',
  5: 'label',
  16: 'metadata',
  22: 'token',
};
export const FLOAT_TYPES: Readonly<Record<number, FloatFormat>> = {
  3: 'float',
  4: 'double',
  10: 'half',
  13: 'x86_fp80',
  14: 'fp128',
  15: 'ppc_fp128',
  23: 'bfloat',
};

class TypeTableReader {
  private readonly reader: Reader;
  /** Only a named struct can be used before its record. */
  private readonly forward = new Map<number, StructType>();
  /** For the next named type. */
  private name = '';

  constructor(reader: Reader) {
    this.reader = reader;
  }

  read(): void {
    const { reader } = this;
    while (reader.nextRecord()) {
      const { code } = reader.stream;
      if (code === TypeCode.Name) this.name = reader.text();
      else if (code !== TypeCode.Count) reader.typeTable.push(checkedType(this.record(code)));
    }
    for (const number of this.forward.keys()) unsupported(`type ${number} is used before it is defined`);
    checkNesting(reader.typeTable, (_, message) => unsupported(message));
  }

  private part(number = this.reader.next()): Type {
    const known = this.reader.typeTable[number] ?? this.forward.get(number);
    if (known) return known;
    const struct = this.reader.types.namedStruct('');
    this.forward.set(number, struct);
    return struct;
  }

  private parts(): Type[] {
    return this.reader.list(() => this.part());
  }

  private takeName(): string {
    const { name } = this;
    this.name = '';
    return name;
  }

  private namedStruct(isOpaque: boolean): StructType {
    const { reader } = this;
    const number = reader.typeTable.length;
    const struct = this.part(number) as StructType;
    struct.name = this.takeName();
    struct.opaque = isOpaque;
    struct.packed = reader.next() !== 0;
    struct.members = isOpaque ? [] : this.parts();
    this.forward.delete(number);
    return struct;
  }

  private functionType(): Type {
    const { reader } = this;
    const variadic = reader.next() !== 0;
    const result = this.part();
    const numbers = reader.list(() => reader.next());
    const pointees = reader.pointees.size > 0 && numbers.map((number) => reader.pointees.get(number));
    if (pointees) reader.parameterPointees.set(reader.typeTable.length, pointees);
    const parameters = mapped(numbers, (number) => this.part(number));
    return reader.types.function(result, parameters, variadic);
  }

  private sequence(isVector: boolean): Type {
    const { reader } = this;
    const length = reader.unsigned();
    const element = this.part();
    if (!isVector) return reader.types.array(element, length);
    return reader.optional() ? unsupported(SCALABLE_VECTOR) : reader.types.vector(element, length);
  }

  private targetType(): Type {
    const { reader } = this;
    const parts: Type[] = [];
    for (let count = reader.next(); count > 0; count--) parts.push(this.part());
    const literals = reader.list(() => reader.next() >>> 0);
    return reader.types.target(this.takeName(), parts, literals);
  }

  private record(code: number): Type {
    const { reader } = this;
    const { types } = reader;
    if (SIMPLE_TYPES[code]) return types.simple(SIMPLE_TYPES[code]);
    if (FLOAT_TYPES[code]) return types.float(FLOAT_TYPES[code]);
    switch (code) {
      case TypeCode.Byte:
      case TypeCode.Integer:
        reader.hasByteTypes ||= code === TypeCode.Byte;
        return types.int(reader.unsigned());
      case TypeCode.TypedPointer:
        reader.pointees.set(reader.typeTable.length, this.part());
        return types.pointer(checkedAddressSpace(reader.optional()));
      case TypeCode.Pointer:
        return types.pointer(checkedAddressSpace(reader.next()));
      case TypeCode.Array:
      case TypeCode.Vector:
        return this.sequence(code === TypeCode.Vector);
      case TypeCode.LiteralStruct: {
        const packed = reader.next() !== 0;
        return types.struct(this.parts(), packed);
      }
      case TypeCode.Opaque:
      case TypeCode.NamedStruct:
        return this.namedStruct(code === TypeCode.Opaque);
      case TypeCode.Function:
        return this.functionType();
      case TypeCode.Target:
        return this.targetType();
      default:
        return unsupported(`unknown kind of type ${code}`);
    }
  }
}

export function readTypes(reader: Reader): void {
  new TypeTableReader(reader).read();
}
