// Which types are legal, and which stage deals with those that are not.
import { DataLayout, defaultDataLayout } from '../../ir/layout.ts';
import type { Module } from '../../ir/module.ts';
import { type FloatType, isBool, scalarOf, type Type } from '../../ir/type.ts';
import { filled } from '../../support/arrays.ts';
import type { LegalityRules } from './rules.ts';

/** What a type, an instruction or a function needs done. */
export enum Work {
  Expressions = 1 << 0,
  Accesses = 1 << 2,
  FloatArithmetic = 1 << 3,
  BitCasts = 1 << 4,
  Vectors = 1 << 5,
  Booleans = 1 << 6,
  MemoryTypes = 1 << 7,
  Floats = 1 << 8,
  Integers = 1 << 9,
  Empties = 1 << 10,
  /** Any stage that gives values another type. */
  Retyping = Vectors | Floats | Integers | Empties,
}

const UNKNOWN = -1;

export class Legality {
  readonly module: Module;
  readonly rules: LegalityRules;
  /** How drivers lay out SPIR-V's types. */
  private readonly naturalLayout: DataLayout;
  /** By type id. */
  private readonly work: number[];
  private readonly plain: boolean[] = [];

  constructor(module: Module, rules: LegalityRules) {
    this.module = module;
    this.rules = rules;
    this.work = filled(module.types.all.length, UNKNOWN);
    this.naturalLayout = new DataLayout(defaultDataLayout(module.layout.pointerBits() === 32 ? 'spir' : 'spir64'));
  }

  /** What values of the type need. */
  workOf(type: Type): number {
    const known = type.id < this.work.length ? this.work[type.id] : UNKNOWN;
    return known === UNKNOWN ? this.learn(type) : known;
  }

  isLegal(type: Type): boolean {
    return (this.workOf(type) & Work.Retyping) === 0;
  }

  /** Whether the type can be in memory as it is: it is legal, has no bools, and drivers lay it out as the module does. */
  isPlain(type: Type): boolean {
    this.plain[type.id] ??= this.isLegal(type) && this.hasNaturalLayout(type);
    return this.plain[type.id];
  }

  private learn(type: Type): number {
    while (this.work.length <= type.id) this.work.push(UNKNOWN);
    this.work[type.id] = this.classify(type);
    return this.work[type.id];
  }

  private classify(type: Type): number {
    const { integerWidths, anyIntegerWidth, nibbles, vectorLengths } = this.rules;
    switch (type.kind) {
      case 'int':
        if (nibbles && type.bits === 4) return 0;
        return type.bits === 1 || anyIntegerWidth || integerWidths.includes(type.bits) ? 0 : Work.Integers;
      case 'float':
        return this.classifyFloat(type);
      case 'vector': {
        const isWhole = vectorLengths.includes(type.length) && this.isLegalLane(type.element);
        return this.workOf(type.element) | (isWhole ? 0 : Work.Vectors);
      }
      case 'array':
        return type.length === 0 ? Work.Empties : this.workOf(type.element);
      case 'struct':
        if (type.members.length === 0) return type.opaque ? 0 : Work.Empties;
        return type.members.reduce((work, member) => work | this.workOf(member), 0);
      case 'function':
        return type.parameters.reduce((work, parameter) => work | this.workOf(parameter), this.workOf(type.result));
      default:
        return 0;
    }
  }

  isLegalLane(element: Type): boolean {
    return (element.kind === 'int' || element.kind === 'float') && this.isLegal(element);
  }

  private classifyFloat({ format, bits }: FloatType): number {
    if (format === 'bfloat') return Work.FloatArithmetic | (this.rules.bfloat ? 0 : Work.Floats);
    if (format === 'half') return this.rules.half ? 0 : Work.FloatArithmetic | Work.Floats;
    return bits > 64 || (bits === 64 && !this.rules.double) ? Work.Floats : 0;
  }

  private hasNaturalLayout(type: Type): boolean {
    const { layout } = this.module;
    if (isBool(scalarOf(type)) || layout.sizeOf(type) !== this.naturalLayout.sizeOf(type)) return false;
    if (type.kind === 'array') return this.isPlain(type.element);
    if (type.kind !== 'struct') return true;
    return type.members.every(
      (member, index) =>
        this.isPlain(member) && layout.offsetOf(type, index) === this.naturalLayout.offsetOf(type, index),
    );
  }
}
