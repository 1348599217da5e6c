// Full debug information. Within a body all of it hangs on the locations of instructions, so it is neither an
// instruction nor a use, and no pass can decide anything by it.
import type { SourceLocation } from '../support/diagnostic.ts';
import type { Operation } from './debug-expression.ts';
import type { Instruction } from './instruction.ts';
import type { GlobalValue } from './module.ts';
import type { Value } from './value.ts';

/** LLVM's names, without their `DI`. */
export type DebugKind =
  | 'Unknown'
  | 'File'
  | 'CompileUnit'
  | 'BasicType'
  | 'DerivedType'
  | 'CompositeType'
  | 'SubroutineType'
  | 'Subrange'
  | 'Enumerator'
  | 'TemplateTypeParameter'
  | 'TemplateValueParameter'
  | 'Subprogram'
  | 'LexicalBlock'
  | 'LexicalBlockFile'
  | 'Namespace'
  | 'Module'
  | 'GlobalVariable'
  | 'GlobalVariableExpression'
  | 'LocalVariable'
  | 'Expression'
  | 'Location';

/** The fields by what they hold, under their names in IR text. */
export const DEBUG_FIELDS = {
  text: ['name', 'linkageName', 'identifier', 'filename', 'directory', 'checksum', 'source', 'producer'],
  number: [
    ...['tag', 'line', 'column', 'scopeLine', 'arg', 'size', 'offset', 'encoding', 'flags', 'spFlags'],
    ...['language', 'emissionKind', 'checksumkind', 'dwarfAddressSpace', 'isLocal', 'isDefinition', 'isOptimized'],
  ],
  integer: ['count', 'lowerBound', 'upperBound', 'value', 'extraData'],
  entry: ['file', 'scope', 'type', 'baseType', 'unit', 'declaration', 'var', 'expr', 'inlinedAt'],
  list: ['elements', 'types', 'templateParams', 'enums', 'retainedTypes', 'globals', 'retainedNodes'],
} as const;

export type FieldOf<Form extends keyof typeof DEBUG_FIELDS> = (typeof DEBUG_FIELDS)[Form][number];

/**
 * One of LLVM's debug nodes. Sizes and offsets count bits. Nothing checks the input's nodes, so a field may be absent,
 * be of the wrong kind, or lead in a circle.
 */
export interface DebugEntry
  extends Partial<Record<FieldOf<'text'>, string>>,
    Partial<Record<FieldOf<'number'>, number>>,
    Partial<Record<FieldOf<'integer'>, bigint>>,
    Partial<Record<FieldOf<'entry'>, DebugEntry>>,
    Partial<Record<FieldOf<'list'>, (DebugEntry | undefined)[]>> {
  kind: DebugKind;
  /** Of an expression. */
  operations?: readonly Operation[];
}

export class DebugInfo {
  readonly units: DebugEntry[] = [];
  /** A function's subprogram, and a variable's expression. */
  readonly globals = new Map<GlobalValue, DebugEntry>();

  join({ units, globals }: DebugInfo): DebugInfo {
    for (const unit of units) this.units.push(unit);
    for (const [global, entry] of globals) this.globals.set(global, entry);
    return this;
  }
}

/** Says where a variable is, from one point of a body on. */
export interface VariableRecord {
  readonly variable: DebugEntry;
  readonly operations: readonly Operation[];
  /** It may since have been replaced or dropped. Undefined where the variable is nowhere. */
  readonly value: Value | undefined;
  /** Whether the value is the address at which the variable stays. */
  readonly isAddress: boolean;
  readonly place: DebugEntry;
  /** How many instructions of its block came before it. */
  readonly index: number;
}

/** What an alloca that a pass has dropped would hold from here on. */
export interface StoreRecord {
  readonly alloca: Value;
  readonly offset: number;
  readonly value: Value;
  readonly index: number;
  /** Whether it only repeats, as a phi, what the stores before it have said. */
  readonly isMerge?: boolean;
}

export interface DebugBlock {
  /** In a further round of a loop, the block that this one repeats. */
  readonly repeated?: DebugBlock;
  readonly predecessors: readonly number[];
  records: (VariableRecord | StoreRecord)[];
}

/** A body as it was read. Each inlined copy, and each unrolled round of a loop, has one of its own. */
export interface DebugBody {
  readonly blocks: readonly DebugBlock[];
  readonly call: DebugLocation | undefined;
}

/** Every instruction that is read with debug information has its own, with line 0 if it stands for no line. */
export interface DebugLocation extends SourceLocation {
  /** A `Location`, whose scopes are sound. */
  readonly place: DebugEntry | undefined;
  readonly body: DebugBody;
  readonly block: number;
  readonly index: number;
}

export function debugLocationOf({ location }: Instruction): DebugLocation | undefined {
  return location && 'body' in location ? (location as DebugLocation) : undefined;
}
