// Readable names for ids, as SPIRV-Tools makes them: from OpName, built-ins, and the shapes of types and constants.
import { BuiltIn, Decoration, FPEncoding, Op, OperandKind } from '../enums.generated.ts';
import { enumerants } from '../grammar.ts';
import type { SpirvModule } from '../module.ts';
import type { Id } from '../words.ts';
import { numberText, numberTypeOf } from './numbers.ts';

const INTEGER_NAMES: Readonly<Record<number, string>> = { 8: 'char', 16: 'short', 32: 'int', 64: 'long' };
const FLOAT_NAMES: Readonly<Record<number, string>> = { 16: 'half', 32: 'float', 64: 'double' };

const ENCODING_NAMES: Readonly<Record<FPEncoding, string>> = {
  [FPEncoding.BFloat16KHR]: 'bfloat16',
  [FPEncoding.Float8E4M3EXT]: 'fp8e4m3',
  [FPEncoding.Float8E5M2EXT]: 'fp8e5m2',
};

const FIXED_NAMES: Readonly<Partial<Record<Op, string>>> = {
  [Op.TypeVoid]: 'void',
  [Op.TypeBool]: 'bool',
  [Op.TypeEvent]: 'Event',
  [Op.TypeDeviceEvent]: 'DeviceEvent',
  [Op.TypeReserveId]: 'ReserveId',
  [Op.TypeQueue]: 'Queue',
  [Op.TypePipeStorage]: 'PipeStorage',
  [Op.TypeNamedBarrier]: 'NamedBarrier',
  [Op.ConstantTrue]: 'true',
  [Op.ConstantFalse]: 'false',
};

/** Names of types are built from their parts' names, so a long chain of types must not grow them without end. */
const MAX_PART_LENGTH = 1000;

function builtInName(builtIn: BuiltIn): string | undefined {
  const name = enumerants(OperandKind.BuiltIn).nameOf(builtIn);
  if (builtIn <= BuiltIn.LocalInvocationIndex || builtIn === BuiltIn.VertexIndex || builtIn === BuiltIn.InstanceIndex) {
    return `gl_${name.replace(/Id$/, 'ID').replace('Workgroup', 'WorkGroup')}`;
  }
  if (builtIn <= BuiltIn.SubgroupLocalInvocationId) return name;
  return builtIn >= BuiltIn.SubgroupEqMask && builtIn <= BuiltIn.SubgroupLtMask ? `${name}KHR` : undefined;
}

export class FriendlyNames {
  private readonly module: SpirvModule;
  private readonly names: (string | undefined)[];
  /** Each name in use, with the next suffix to try when it is asked for again. */
  private readonly used = new Map<string, number>();

  constructor(module: SpirvModule) {
    this.module = module;
    this.names = new Array(module.definitions.length);
    const { words, instructions } = module;
    for (let index = 0; index < instructions.length; index++) {
      const at = instructions[index];
      const op = module.opcode(at);
      if (op === Op.Name) this.save(words[at + 1], module.string(at + 2));
      else if (op === Op.Decorate) {
        if (words[at + 2] === Decoration.BuiltIn) this.save(words[at + 1], builtInName(words[at + 3]));
      } else if (op <= Op.Constant || op >= Op.TypePipeStorage) this.save(module.resultId(at), this.describe(op, at));
    }
  }

  /** Nothing for an id that goes by its number. */
  get(id: Id): string | undefined {
    return id < this.names.length ? this.names[id] : undefined;
  }

  private part(id: Id): string {
    const name = this.get(id);
    return name === undefined || name.length > MAX_PART_LENGTH ? String(id) : name;
  }

  private describe(op: Op, at: number): string | undefined {
    const { module } = this;
    const first = module.words[at + 2];
    const second = module.words[at + 3];
    switch (op) {
      case Op.TypeInt:
        return (second ? '' : 'u') + (INTEGER_NAMES[first] ?? `${second ? 'i' : ''}${first}`);
      case Op.TypeFloat:
        return module.end(at) > at + 3 ? ENCODING_NAMES[second as FPEncoding] : (FLOAT_NAMES[first] ?? `fp${first}`);
      case Op.TypeVector:
        return `v${second}${this.part(first)}`;
      case Op.TypeMatrix:
        return `mat${second}${this.part(first)}`;
      case Op.TypeArray:
        return `_arr_${this.part(first)}_${this.part(second)}`;
      case Op.TypeRuntimeArray:
        return `_runtimearr_${this.part(first)}`;
      case Op.TypePointer:
        return `_ptr_${enumerants(OperandKind.StorageClass).nameOf(first)}_${this.part(second)}`;
      case Op.TypeUntypedPointerKHR:
        return `_ptr_${enumerants(OperandKind.StorageClass).nameOf(first)}`;
      case Op.TypePipe:
        return `Pipe${enumerants(OperandKind.AccessQualifier).nameOf(first)}`;
      case Op.TypeOpaque:
        return `Opaque_${module.string(at + 2)}`;
      case Op.TypeStruct:
        return `_struct_${module.resultId(at)}`;
      case Op.Constant: {
        const type = module.resultType(at);
        return `${this.part(type)}_${numberText(module.words, at + 3, numberTypeOf(module, type)).replaceAll('-', 'n')}`;
      }
      default:
        return FIXED_NAMES[op];
    }
  }

  private save(id: Id, wanted: string | undefined): void {
    if (wanted === undefined || id >= this.names.length || this.names[id] !== undefined) return;
    const base = wanted.replace(/\W/gu, (character) => '_'.repeat(new TextEncoder().encode(character).length)) || '_';
    let name = base;
    let suffix = this.used.get(base) ?? 0;
    // A name made of digits could be taken for another id's number.
    while (this.used.has(name) || (/^\d+$/.test(name) && name !== String(id))) name = `${base}_${suffix++}`;
    this.used.set(name, 0).set(base, suffix);
    this.names[id] = name;
  }
}
