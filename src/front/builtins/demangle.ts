// Reads the Itanium-mangled names of functions, as far as builtins need: the name, and the types of the signature.
import { LIMITS } from '../../support/limits.ts';
import { type MangledType, spell, UNSPELLED } from './mangled-type.ts';

export interface Signature {
  /** With its scopes, as in `std::abs`, and without template arguments. */
  readonly name: string;
  /** With them, as in `reduce<float, 256>`, unless one cannot be read. */
  readonly spelling: string;
  readonly isMangled: boolean;
  /** They stop short at one that cannot be read. */
  readonly parameters: readonly MangledType[];
  /** Only a template's name holds it. */
  readonly result: MangledType | undefined;
}

type Named = Extract<MangledType, { kind: 'named' }>;

const OTHER: Named = { kind: 'named', name: '' };
const ANONYMOUS = '_GLOBAL__N_1';
/** Substitutions let a short name spell a very long one. */
const LONGEST_SPELLING = 1000;
const SCALAR = /[a-jl-oqs-tv-z]|D[hnisu]|DF\d+[_b]/y;
/** The length says where an address space's number ends: a class's name may follow, as in `U3AS14List`. */
const QUALIFIERS = /(?:U3AS\d|U4AS\d\d|U\d+CL(?:global|local|constant|private|generic))?r?V?K?/y;
const SUBSTITUTION = /S([0-9A-Z]*)_/y;
const TEMPLATE_PARAMETER = /T(\d*)_/y;
const VECTOR = /Dv(\d+)_/y;
const ARRAY = /A\d*_/y;
const LENGTH = /L?(\d+)/y;
const LITERAL_VALUE = /(n?)([0-9a-f]*)E/y;

function spellList(list: readonly MangledType[]): string {
  const text = list
    .map(spell)
    .filter((part) => part !== '')
    .join(', ');
  return text.length > LONGEST_SPELLING ? UNSPELLED : text;
}

function memberOf(scope: Named, member: string): Named {
  if (scope.name === '' || scope.name === ANONYMOUS) return { kind: 'named', name: member };
  const name = `${scope.name}::${member}`;
  return scope.spelling ? { kind: 'named', name, spelling: `${scope.spelling}::${member}` } : { kind: 'named', name };
}

function instanceOf(template: Named, list: readonly MangledType[]): Named {
  return { ...template, spelling: `${spell(template)}<${spellList(list)}>` };
}

/** Each method gives undefined at what it cannot read. */
class Demangler {
  private readonly text: string;
  private at = 2;
  private depth = 0;
  private readonly substitutions: MangledType[] = [];
  /** Those of the function itself. */
  private templateArguments: MangledType[] = [];
  private isTemplate = false;

  constructor(text: string) {
    this.text = text;
  }

  signature(): Signature | undefined {
    const named = this.name(true);
    if (!named) return undefined;
    const { name } = named;
    const spelling = spell(named).includes(UNSPELLED) ? name : spell(named);
    const result = this.isTemplate ? this.type() : undefined;
    const parameters: MangledType[] = [];
    if (!this.isTemplate || result) for (let type = this.type(); type; type = this.type()) parameters.push(type);
    if (parameters[0]?.kind === 'scalar' && parameters[0].code === 'v') parameters.length = 0;
    return { name, spelling, isMangled: true, parameters, result };
  }

  private eat(prefix: string): boolean {
    const found = this.text.startsWith(prefix, this.at);
    if (found) this.at += prefix.length;
    return found;
  }

  private match(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text);
    if (!match?.[0]) return undefined;
    this.at += match[0].length;
    return match;
  }

  private identifier(): string | undefined {
    const length = Number(this.match(LENGTH)?.[1]);
    if (!(this.at + length <= this.text.length)) return undefined;
    this.at += length;
    return this.text.slice(this.at - length, this.at);
  }

  private substitution(): MangledType | undefined {
    const digits = this.match(SUBSTITUTION)?.[1];
    if (digits === undefined) return undefined;
    return this.substitutions[digits ? Number.parseInt(digits, 36) + 1 : 0] ?? OTHER;
  }

  /** Every prefix of a name can be substituted later; the caller records the whole of it. */
  private name(isFunction: boolean): Named | undefined {
    const isNested = this.eat('N');
    if (isNested) this.match(QUALIFIERS);
    const prefix = this.eat('St') ? { ...OTHER, name: 'std' } : isNested ? this.substitution() : undefined;
    let named = prefix?.kind === 'named' ? prefix : OTHER;
    let isRecorded = true;
    do {
      if (!isRecorded) this.substitutions.push(named);
      isRecorded = false;
      const hasArguments = this.text[this.at] === 'I';
      if (isFunction) this.isTemplate = hasArguments;
      const part = hasArguments ? this.argumentList() : this.identifier();
      // Template arguments that cannot be read do not hide a function's name.
      if (part === undefined) return isFunction && hasArguments ? named : undefined;
      if (typeof part === 'string') named = memberOf(named, part);
      else named = instanceOf(named, part);
      if (isFunction && typeof part !== 'string') this.templateArguments = part;
    } while (isNested ? !this.eat('E') : this.text[this.at] === 'I');
    return named;
  }

  /** Template arguments, a pack or a function type: the types between a letter and its `E`. */
  private argumentList(): MangledType[] | undefined {
    this.at++;
    const list: MangledType[] = [];
    while (!this.eat('E')) {
      const type = this.type();
      if (!type) return undefined;
      list.push(type);
    }
    return list;
  }

  private type(): MangledType | undefined {
    const code = this.match(SCALAR)?.[0];
    if (code) return { kind: 'scalar', code };
    if (this.depth >= LIMITS.nesting) return undefined;
    this.depth++;
    const known = this.substitution() ?? this.templateOnlyArgument();
    const type =
      known && this.text[this.at] !== 'I' ? known : this.record(known ? this.instance(known) : this.compound());
    this.depth--;
    return type;
  }

  private templateOnlyArgument(): MangledType | undefined {
    if (this.text[this.at] === 'J') {
      const pack = this.argumentList();
      return pack && { ...OTHER, spelling: spellList(pack) };
    }
    const type = this.eat('L') ? this.type() : undefined;
    const [literal, sign, digits] = (type && this.match(LITERAL_VALUE)) ?? [];
    if (!type || !literal) return undefined;
    const value = spell(type) === 'bool' ? String(digits !== '0') : `${sign && '-'}${digits}`;
    return { ...OTHER, spelling: value || UNSPELLED };
  }

  private instance(template: MangledType): MangledType | undefined {
    const list = this.argumentList();
    return list && { ...instanceOf(template.kind === 'named' ? template : OTHER, list), name: '' };
  }

  private record(type: MangledType | undefined): MangledType | undefined {
    if (type) this.substitutions.push(type);
    return type;
  }

  private compound(): MangledType | undefined {
    if (this.eat('P') || this.eat('R') || this.eat('O')) {
      const pointee = this.type();
      return pointee && { kind: 'pointer', pointee };
    }
    const length = this.match(VECTOR)?.[1];
    if (length) {
      const element = this.type();
      return element && { kind: 'vector', length: Number(length), element };
    }
    const qualifiers = this.match(QUALIFIERS)?.[0] ?? (this.eat('U') ? this.identifier() : undefined);
    if (qualifiers) {
      const type = this.type();
      return type && { kind: 'qualified', qualifiers, type };
    }
    const index = this.match(TEMPLATE_PARAMETER)?.[1];
    if (index !== undefined) return this.templateArguments[index ? Number(index) + 1 : 0] ?? OTHER;
    if (this.text[this.at] === 'F') return this.argumentList() && OTHER;
    if (this.match(ARRAY) || this.eat('Dp')) return this.type() && OTHER;
    if (!this.eat('u')) return this.name(false);
    const name = this.identifier();
    return name === undefined ? undefined : { kind: 'named', name };
  }
}

/** A name that is not mangled, or whose start cannot be read, stands for itself. */
export function demangle(symbol: string): Signature {
  const signature = symbol.startsWith('_Z') ? new Demangler(symbol).signature() : undefined;
  return signature ?? { name: symbol, spelling: symbol, isMangled: false, parameters: [], result: undefined };
}
