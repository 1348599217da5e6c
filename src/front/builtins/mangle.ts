// Writes the Itanium-mangled name of a function outside any namespace.
import type { MangledType } from './mangled-type.ts';

function spell(type: MangledType, inner: (part: MangledType) => string): string {
  switch (type.kind) {
    case 'scalar':
      return type.code;
    case 'vector':
      return `Dv${type.length}_${inner(type.element)}`;
    case 'pointer':
      return `P${inner(type.pointee)}`;
    case 'qualified':
      return type.qualifiers + inner(type.type);
    case 'named':
      return `${type.name.length}${type.name}`;
  }
}

/** Without substitutions. */
export function mangleType(type: MangledType): string {
  return spell(type, mangleType);
}

export function mangle(name: string, parameters: readonly MangledType[]): string {
  // A type that has been written is written again as its number in this list.
  const written: string[] = [];
  const substituted = (type: MangledType): string => {
    if (type.kind === 'scalar') return type.code;
    const whole = mangleType(type);
    const index = written.indexOf(whole);
    if (index >= 0) return `S${index > 0 ? (index - 1).toString(36).toUpperCase() : ''}_`;
    const text = spell(type, substituted);
    written.push(whole);
    return text;
  };
  return `_Z${name.length}${name}${parameters.map(substituted).join('') || 'v'}`;
}
