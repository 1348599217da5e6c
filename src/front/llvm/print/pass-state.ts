// Writes the metadata that ../pass-state.ts reads back.
import type { Decoration } from '../../../ir/annotation.ts';
import type { FactOwner } from '../../../ir/facts.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { GlobalValue, GlobalVariable, IrFunction } from '../../../ir/module.ts';
import { isCanonical, Opcode } from '../../../ir/opcode.ts';
import type { Type } from '../../../ir/type.ts';
import type { SourceLocation } from '../../../support/diagnostic.ts';
import { StateKind, swapQuotes } from '../pass-state.ts';
import { printString } from './names.ts';
import type { Printer } from './printer.ts';

type Nodes = Partial<Record<StateKind, string>>;

function node(operands: readonly (string | undefined)[]): string {
  return `!{${operands.map((operand) => operand ?? 'null').join(', ')}}`;
}

function text(value: string): string {
  return `!${printString(value)}`;
}

function json(value: unknown): string {
  return text(swapQuotes(JSON.stringify(value)));
}

function facts({ facts: all }: FactOwner): string | undefined {
  return all && node([...all].flatMap(([name, value]) => (value === undefined ? [] : [text(name), json(value)])));
}

function location(place: SourceLocation | undefined): string | undefined {
  return place && node([text(place.file), `i32 ${place.line}`, `i32 ${place.column}`]);
}

function attachments(nodes: Nodes, separator: string): string {
  return Object.entries(nodes)
    .map(([kind, printed]) => (printed ? `${separator}!${kind} ${printed}` : ''))
    .join('');
}

/** Each method gives the attachments that follow LLVM's own. */
export class StatePrinter {
  private readonly printer: Printer;

  constructor(printer: Printer) {
    this.printer = printer;
  }

  ofModule(): string {
    return `!${StateKind.Facts} = !{${facts(this.printer.module) ?? node([])}}\n`;
  }

  ofVariable(variable: GlobalVariable): string {
    return attachments(this.ofGlobal(variable), ', ');
  }

  ofFunction(fn: IrFunction): string {
    const nodes = this.ofGlobal(fn);
    if (Object.keys(fn.requires).length > 0) nodes[StateKind.Requires] = node([json(fn.requires)]);
    if (fn.arguments.some(({ pointeeHint, decorations }) => pointeeHint || decorations)) {
      nodes[StateKind.Arguments] = node(
        fn.arguments.map((argument) =>
          node([this.pointee(argument.pointeeHint), this.decorations(argument.decorations)]),
        ),
      );
    }
    return attachments(nodes, ' ');
  }

  ofInstruction({ op, elementType, decorations, location: place }: Instruction): string {
    const isUnwritten = op === Opcode.IntToPtr || (isCanonical(op) && elementType?.kind !== 'function');
    const nodes = {
      [StateKind.Pointee]: isUnwritten ? this.pointee(elementType) : undefined,
      [StateKind.Decorations]: this.decorations(decorations),
      [StateKind.Location]: location(place),
    };
    return attachments(nodes, ', ');
  }

  private ofGlobal(global: GlobalValue): Nodes {
    return {
      [StateKind.Facts]: facts(global),
      [StateKind.Decorations]: this.decorations(global.decorations),
      [StateKind.Location]: location(global.location),
    };
  }

  private pointee(type: Type | undefined): string | undefined {
    return type && type.kind !== 'function' ? node([`${this.printer.type(type)} poison`]) : undefined;
  }

  private decorations(list: readonly Decoration[] | undefined): string | undefined {
    const operand = (value: Decoration['operands'][number]): string => {
      if (typeof value === 'number') return `i64 ${value}`;
      return typeof value === 'string' ? text(value) : node([this.printer.operand(value)]);
    };
    return list && node(list.map(({ decoration, operands }) => node([`i32 ${decoration}`, ...operands.map(operand)])));
  }
}
