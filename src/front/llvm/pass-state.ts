// What passes keep in fields that LLVM's syntax has no place for. Printed IR has it as metadata of these kinds.
import {
  type Attachments,
  type Decoration,
  type Metadata,
  metadataInt,
  metadataOperands,
} from '../../ir/annotation.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { DeviceRequirements, GlobalValue, IrFunction, Module } from '../../ir/module.ts';
import { forEachInstruction } from '../../ir/rewrite.ts';
import type { Type } from '../../ir/type.ts';
import { refuse, type SourceLocation } from '../../support/diagnostic.ts';

export enum StateKind {
  /** Pairs of a name and JSON. As named metadata, it also marks the module as one that has such state. */
  Facts = 'volute.facts',
  /** JSON. */
  Requires = 'volute.requires',
  /** A file, a line and a column. */
  Location = 'volute.location',
  /** A node for each decoration: its number, then its operands. An integer that stays a constant is in a node. */
  Decorations = 'volute.decorations',
  /** A poison value of the type that a pointer points to. */
  Pointee = 'volute.pointee',
  /** For each argument, a node of its pointee and its decorations. */
  Arguments = 'volute.arguments',
}

/** IR text has no short escape for a double quote, so in JSON the two kinds of quote change places. */
export function swapQuotes(text: string): string {
  return text.replace(/["']/g, (quote) => (quote === '"' ? "'" : '"'));
}

function decorationOperand(operand: Metadata): Decoration['operands'] {
  const [wrapped] = metadataOperands(operand);
  const value = metadataInt(operand) ?? wrapped ?? operand;
  return value === null || (typeof value === 'object' && value.kind === 'node') ? [] : [value];
}

function decorationsIn(list: Metadata | undefined): Decoration[] | undefined {
  if (!list) return undefined;
  return metadataOperands(list).map((node) => {
    const [number, ...operands] = metadataOperands(node);
    return { decoration: metadataInt(number) ?? 0, operands: operands.flatMap(decorationOperand) };
  });
}

function pointeeIn(node: Metadata | undefined): Type | undefined {
  const [sample] = metadataOperands(node);
  return sample && typeof sample === 'object' && sample.kind !== 'node' ? sample.type : undefined;
}

function locationIn(node: Metadata | undefined): SourceLocation | undefined {
  const [file, line, column] = metadataOperands(node);
  return typeof file === 'string'
    ? { file, line: metadataInt(line) ?? 0, column: metadataInt(column) ?? 0 }
    : undefined;
}

function take(attachments: Attachments | undefined, kind: StateKind): Metadata | undefined {
  const node = attachments?.get(kind);
  attachments?.delete(kind);
  return node;
}

class Restorer {
  private readonly module: Module;

  constructor(module: Module) {
    this.module = module;
  }

  facts(node: Metadata | undefined): Map<string, unknown> | undefined {
    const parts = metadataOperands(node);
    const facts = new Map<string, unknown>();
    for (let at = 0; at < parts.length; at += 2) facts.set(String(parts[at]), this.json(parts[at + 1]));
    return node ? facts : undefined;
  }

  global(global: GlobalValue): void {
    const { metadata } = global;
    global.facts = this.facts(take(metadata, StateKind.Facts));
    global.location ??= locationIn(take(metadata, StateKind.Location));
    global.decorations = decorationsIn(take(metadata, StateKind.Decorations));
  }

  function(fn: IrFunction): void {
    this.global(fn);
    const [requires] = metadataOperands(take(fn.metadata, StateKind.Requires));
    if (requires) fn.requires = { ...(this.json(requires) as DeviceRequirements) };
    const nodes = metadataOperands(take(fn.metadata, StateKind.Arguments));
    for (const argument of fn.arguments) {
      const [pointee, decorations] = metadataOperands(nodes[argument.id]);
      argument.pointeeHint ??= pointeeIn(pointee);
      argument.decorations = decorationsIn(decorations);
    }
    forEachInstruction(fn, (instruction) => this.instruction(instruction));
  }

  private instruction(instruction: Instruction): void {
    const { metadata } = instruction;
    instruction.location ??= locationIn(take(metadata, StateKind.Location));
    instruction.decorations = decorationsIn(take(metadata, StateKind.Decorations));
    instruction.elementType ??= pointeeIn(take(metadata, StateKind.Pointee));
    if (metadata?.size === 0) instruction.metadata = undefined;
  }

  private json(text: Metadata | undefined): unknown {
    try {
      return JSON.parse(swapQuotes(String(text)));
    } catch {
      return refuse(`a string in !${StateKind.Facts} or !${StateKind.Requires} is not JSON`, {
        file: this.module.file,
      });
    }
  }
}

/** Moves the state from a module's metadata back into its fields, if it has any. */
export function restorePassState(module: Module): void {
  const nodes = module.namedMetadata.get(StateKind.Facts);
  if (!nodes) return;
  module.namedMetadata.delete(StateKind.Facts);
  const restorer = new Restorer(module);
  module.facts = restorer.facts(nodes[0]);
  for (const variable of module.variables) restorer.global(variable);
  for (const fn of module.functions) restorer.function(fn);
}
