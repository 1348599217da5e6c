// Facts attached to values: attributes, metadata and SPIR-V decorations.
import type { Constant } from './constant.ts';
import type { Type } from './type.ts';

/**
 * By name as written: `noalias` is `true`, `align` a number, `byval` a type, `"hlsl.numthreads"` a string.
 * Readers keep every string attribute, and those keyword attributes that Volute has a use for.
 */
export type Attributes = ReadonlyMap<string, true | number | string | Type>;

export const NO_ATTRIBUTES: Attributes = new Map();

export interface CallAttributes {
  readonly function: Attributes;
  readonly result: Attributes;
  /** May be shorter than the argument list. */
  readonly parameters: readonly Attributes[];
}

/** How a node that is no tuple is written. The caller says how another piece of metadata is referred to. */
export interface NodeSyntax {
  text(print: (metadata: Metadata) => string): string;
  record(reference: (metadata: Metadata) => number): { code: number; fields: (number | bigint)[] };
}

/** A tuple. Nodes may form cycles. A debug-info node is read as an empty tuple. */
export interface MetadataNode {
  readonly kind: 'node';
  readonly operands: Metadata[];
  /** Of a debug node that is to be written. Its operands are then all that it refers to. */
  readonly syntax?: NodeSyntax;
}

export type Metadata = MetadataNode | string | Constant | null;

/** By kind without the `!`, such as `llvm.loop`. */
export type Attachments = Map<string, MetadataNode>;

export interface Decoration {
  /** SPIR-V's number. */
  readonly decoration: number;
  readonly operands: readonly (number | string | Constant)[];
}

export function metadataNode(operands: Metadata[]): MetadataNode {
  return { kind: 'node', operands };
}

export function metadataInt(metadata: Metadata | undefined): number | undefined {
  return typeof metadata === 'object' && metadata?.kind === 'int' ? Number(metadata.value) : undefined;
}

/** A tuple's operands; nothing for other metadata. */
export function metadataOperands(metadata: Metadata | undefined): readonly Metadata[] {
  return typeof metadata === 'object' && metadata?.kind === 'node' ? metadata.operands : [];
}
