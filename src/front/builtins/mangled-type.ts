// C++ types as an Itanium-mangled name gives them. They keep what the IR has lost: signedness and pointees.
import type { Type, TypeTable } from '../../ir/type.ts';
import { opaqueTypeNamed } from './opaque-types.ts';

export type MangledType =
  /** `code` is as mangled: `i`, `Dh`, `v`. */
  | { readonly kind: 'scalar'; readonly code: string }
  | { readonly kind: 'vector'; readonly length: number; readonly element: MangledType }
  /** A reference too. */
  | { readonly kind: 'pointer'; readonly pointee: MangledType }
  /** `qualifiers` is as mangled: `U3AS1VK`, `U7_Atomic`. */
  | { readonly kind: 'qualified'; readonly qualifiers: string; readonly type: MangledType }
  /**
   * A class, an enum or an OpenCL type; with an empty name, any type that Volute has no use for.
   * `spelling` is as in source, for what is more than its name: a template's instance, a value or a pack.
   */
  | { readonly kind: 'named'; readonly name: string; readonly spelling?: string };

/** The signed and then the unsigned codes of each width. */
export const INTEGER_CODES: ReadonlyMap<number, readonly [signed: string, unsigned: string]> = new Map([
  [8, ['ca', 'h']],
  [16, ['s', 't']],
  [32, ['i', 'j']],
  [64, ['lx', 'my']],
  [128, ['n', 'o']],
]);

export const FLOAT_CODES = [
  ['Dh', 'half'],
  ['DF16_', 'half'],
  ['DF16b', 'bfloat'],
  ['f', 'float'],
  ['d', 'double'],
] as const;

export function unqualified(type: MangledType): MangledType {
  return type.kind === 'qualified' ? unqualified(type.type) : type;
}

/** Looks through pointers and vectors. */
export function isUnsigned(type: MangledType | undefined): boolean {
  const bare = type && unqualified(type);
  if (bare?.kind === 'pointer') return isUnsigned(bare.pointee);
  if (bare?.kind === 'vector') return isUnsigned(bare.element);
  return bare?.kind === 'scalar' && /^[bhtjmyo]$/.test(bare.code);
}

export function mangledPointee(type: MangledType | undefined): MangledType | undefined {
  const bare = type && unqualified(type);
  return bare?.kind === 'pointer' ? unqualified(bare.pointee) : undefined;
}

function scalarType(code: string, types: TypeTable): Type | undefined {
  const format = FLOAT_CODES.find(([known]) => known === code)?.[1];
  if (format) return types.float(format);
  for (const [bits, codes] of INTEGER_CODES) if (codes.join('').includes(code)) return types.int(bits);
  return undefined;
}

/** Undefined where the name does not tell: for `void`, a class or an enum. */
export function irTypeOf(type: MangledType | undefined, types: TypeTable): Type | undefined {
  const bare = type && unqualified(type);
  switch (bare?.kind) {
    case 'scalar':
      return scalarType(bare.code, types);
    case 'vector': {
      const element = irTypeOf(bare.element, types);
      return (element?.kind === 'int' || element?.kind === 'float') && bare.length > 0
        ? types.vector(element, bare.length)
        : undefined;
    }
    case 'named':
      return bare.name.startsWith('__spirv_') ? undefined : opaqueTypeNamed(bare.name, types);
    case 'pointer': {
      // SPIR-V-friendly names spell an opaque type as a pointer to a class.
      const pointee = unqualified(bare.pointee);
      return pointee.kind === 'named' && pointee.name.startsWith('__spirv_')
        ? opaqueTypeNamed(pointee.name, types)
        : undefined;
    }
    default:
      return undefined;
  }
}

/** A class or an enum, or a pointer to one. */
export function isClass(type: MangledType): boolean {
  const pointee = mangledPointee(type);
  return pointee ? isClass(pointee) : unqualified(type).kind === 'named';
}

const SCALAR_NAMES: Readonly<Record<string, string>> = {
  v: 'void',
  b: 'bool',
  c: 'char',
  a: 'signed char',
  h: 'unsigned char',
  s: 'short',
  t: 'unsigned short',
  i: 'int',
  j: 'unsigned int',
  l: 'long',
  m: 'unsigned long',
  x: 'long long',
  y: 'unsigned long long',
  n: '__int128',
  o: 'unsigned __int128',
  f: 'float',
  d: 'double',
  DF16_: '_Float16',
  DF16b: '__bf16',
};

/** What stands in a spelling for a part that could not be read. */
export const UNSPELLED = '?';

/** As C++ source has it. */
export function spell(type: MangledType): string {
  switch (type.kind) {
    case 'scalar':
      return SCALAR_NAMES[type.code] ?? UNSPELLED;
    case 'pointer':
      return `${spell(type.pointee)}*`;
    case 'qualified':
      return type.qualifiers.endsWith('K') ? `const ${spell(type.type)}` : spell(type.type);
    case 'named':
      return type.spelling ?? (type.name || UNSPELLED);
    default:
      return UNSPELLED;
  }
}
