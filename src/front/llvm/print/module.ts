// Writes IR text. Without canonical instructions, LLVM 22 reads it.

import type { Metadata } from '../../../ir/annotation.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { Block, GlobalAlias, GlobalValue, GlobalVariable, IrFunction, Module } from '../../../ir/module.ts';
import { pack, TextBuffer } from '../../../support/text-buffer.ts';
import { COMMA, InstructionWriter, NOTHING, printAddressSpace, SPACE } from './instructions.ts';
import { printMetadataName, printString } from './names.ts';
import { StatePrinter } from './pass-state.ts';
import { Printer, printCallingConvention } from './printer.ts';
import { printStructBody } from './types.ts';

export { printType } from './types.ts';

const INDENT = pack('\n ');

interface Span {
  readonly start: number;
  readonly end: number;
}

function linkageOf({ linkage }: GlobalValue): string {
  return linkage === 'external' ? '' : ` ${linkage}`;
}

function printHeader({ sourceFileName, layout, triple, assembly }: Module): string[] {
  const fields = { source_filename: sourceFileName, 'target datalayout': layout.text, 'target triple': triple };
  const lines = Object.entries(fields).flatMap(([key, text]) => (text ? [`${key} = ${printString(text)}`] : []));
  if (assembly) lines.push(`module asm ${printString(assembly.replace(/\n$/, ''))}`);
  return lines;
}

function printVariable(printer: Printer, variable: GlobalVariable, state: string): string {
  const { initializer, section, align } = variable;
  return [
    `${printer.value(variable)} =`,
    linkageOf(variable) || (initializer ? '' : ' external'),
    printAddressSpace(variable.type),
    variable.isConstant ? ' constant ' : ' global ',
    initializer ? printer.operand(initializer) : printer.type(variable.valueType),
    section && `, section ${printString(section)}`,
    align ? `, align ${align}` : '',
    printer.attachments(variable.metadata, ', '),
    state,
    printer.attributes(variable.attributes),
  ].join('');
}

function printAlias(printer: Printer, alias: GlobalAlias): string {
  const { aliasee } = alias;
  const target = aliasee.kind === 'expression' ? printer.value(aliasee) : printer.operand(aliasee);
  return `${printer.value(alias)} =${linkageOf(alias)} alias ${printer.type(alias.valueType)}, ${target}`;
}

/** A predecessor is listed once for each edge. */
export function incomingEdges(fn: IrFunction): Map<Block, Block[]> {
  const edges = new Map(fn.blocks.map((block): [Block, Block[]] => [block, []]));
  for (const block of fn.blocks) {
    if (block.instructions.length > 0) for (const target of block.successors) edges.get(target)?.push(block);
  }
  return edges;
}

/** A pass may take a global out of the module while metadata or an unused initializer still names it. */
function printUnlisted(printer: Printer, global: GlobalValue): string {
  if (global.kind !== 'function')
    return `${printer.value(global)} = external${printAddressSpace(global.type)} global ${printer.type(global.valueType)}`;
  const { result, parameters, variadic } = global.functionType;
  const list = [...parameters.map((parameter) => printer.type(parameter)), ...(variadic ? ['...'] : [])].join(', ');
  return `declare ${printer.type(result)} ${printer.value(global)}(${list})${printAddressSpace(global.type)}`;
}

export interface PrintOptions {
  readonly expectedBytes?: number;
  /** Whether to write what LLVM's own syntax has no place for, so that Volute reads the same IR back. */
  readonly withPassState?: boolean;
}

function printStructs(printer: Printer): string[] {
  const lines: string[] = [];
  for (const struct of printer.structs) {
    lines.push(`${printer.type(struct)} = type ${printStructBody(struct, (member) => printer.type(member))}`);
  }
  return lines;
}

/** Prints a module whose bodies need not all exist at once. */
export class ModuleWriter {
  private readonly printer: Printer;
  /** All parts in the order in which they were written, which `finish` puts right. */
  private readonly out: TextBuffer;
  private readonly writer: InstructionWriter;
  private readonly functions = new Map<IrFunction, Span>();
  private readonly state: StatePrinter | undefined;

  constructor(module: Module, { expectedBytes, withPassState }: PrintOptions = {}) {
    this.printer = new Printer(module);
    this.state = withPassState ? new StatePrinter(this.printer) : undefined;
    this.out = new TextBuffer(expectedBytes);
    this.writer = new InstructionWriter(this.printer, this.out);
  }

  /** Prints the function now, so that its blocks may be dropped. */
  function(fn: IrFunction): Span {
    const start = this.out.length;
    if (fn.isDeclaration) {
      this.out.ascii(`declare${this.attachmentsOf(fn)}`);
      this.signature(fn);
    } else this.definition(fn);
    this.out.ascii('\n');
    const span = { start, end: this.out.length };
    this.functions.set(fn, span);
    return span;
  }

  /** ASCII text. */
  finish(): Uint8Array {
    const { printer } = this;
    const { module } = printer;
    const variables = this.lines(
      module.variables.map((variable) => printVariable(printer, variable, this.state?.ofVariable(variable) ?? '')),
    );
    const aliases = this.lines(module.aliases.map((alias) => printAlias(printer, alias)));
    const functions = module.functions.map((fn) => this.functions.get(fn) ?? this.function(fn));
    const metadata = this.metadata();
    const listed = new Set<GlobalValue>([...module.variables, ...module.aliases, ...module.functions]);
    const unlisted = this.lines(
      printer.globals.flatMap((each) => (listed.has(each) ? [] : printUnlisted(printer, each))),
    );
    const [header, structs] = [printHeader(module), printStructs(printer)].map((lines) => this.lines(lines));
    const text = new TextBuffer(this.out.length + functions.length + 8);
    for (const span of [header, structs, variables, aliases, ...functions, unlisted, metadata]) {
      if (span.start === span.end) continue;
      if (text.length > 0) text.ascii('\n');
      text.append(this.bytesOf(span));
    }
    return text.view();
  }

  bytesOf({ start, end }: Span): Uint8Array {
    return this.out.view(start, end);
  }

  private lines(lines: readonly string[]): Span {
    const start = this.out.length;
    for (const line of lines) this.out.ascii(`${line}\n`);
    return { start, end: this.out.length };
  }

  private attachmentsOf(fn: IrFunction): string {
    return this.printer.attachments(fn.metadata, ' ') + (this.state?.ofFunction(fn) ?? '');
  }

  private signature(fn: IrFunction): void {
    const { out, printer, writer } = this;
    const { result, variadic } = fn.functionType;
    out.ascii(linkageOf(fn));
    out.ascii(printCallingConvention(fn.callingConvention));
    out.ascii(printer.attributes(fn.resultAttributes));
    writer.type(SPACE, result);
    out.ascii(` ${printer.value(fn)}(`);
    for (let index = 0; index < fn.arguments.length; index++) {
      const argument = fn.arguments[index];
      writer.type(index === 0 ? NOTHING : COMMA, argument.type);
      out.ascii(printer.attributes(argument.attributes));
      if (!fn.isDeclaration) writer.value(argument);
    }
    if (variadic) out.ascii(fn.arguments.length > 0 ? ', ...' : '...');
    out.ascii(fn.isOptimized ? ') local_unnamed_addr' : ')');
    out.ascii(`${printAddressSpace(fn.type)}${printer.attributes(fn.attributes)}`);
    if (fn.section) out.ascii(` section ${printString(fn.section)}`);
  }

  private definition(fn: IrFunction): void {
    const { out, printer } = this;
    printer.enter(fn);
    const edges = incomingEdges(fn);
    out.ascii('define');
    this.signature(fn);
    out.ascii(this.attachmentsOf(fn));
    out.ascii(' {');
    for (const block of fn.blocks) this.block(block, edges.get(block));
    out.ascii('}');
  }

  private block(block: Block, predecessors: readonly Block[] | undefined): void {
    const { out, printer, writer } = this;
    const { instructions } = block;
    out.ascii('\n');
    writer.name(printer.blockName(block));
    out.ascii(':');
    for (let index = 0; index < instructions.length; index++) {
      const instruction = instructions[index];
      out.put(INDENT);
      writer.operation(instruction, predecessors);
      if (instruction.metadata) out.ascii(printer.attachments(instruction.metadata, ', '));
      if (this.state) out.ascii(this.state.ofInstruction(instruction));
    }
    out.ascii('\n');
  }

  /** Writing a node may name further ones, which the loop then meets. */
  private metadata(): Span {
    const { out, printer } = this;
    const start = out.length;
    if (this.state) out.ascii(this.state.ofModule());
    for (const [name, nodes] of printer.module.namedMetadata) this.node(`${printMetadataName(name)} = !{`, nodes);
    for (let number = 0; number < printer.nodes.length; number++) {
      const node = printer.nodes[number];
      if (node.syntax) out.ascii(`!${number} = ${node.syntax.text((each) => printer.metadata(each))}\n`);
      else this.node(`!${number} = ${node.operands[0] === node ? 'distinct ' : ''}!{`, node.operands);
    }
    return { start, end: out.length };
  }

  private node(opening: string, operands: readonly Metadata[]): void {
    const { out } = this;
    out.ascii(opening);
    for (let index = 0; index < operands.length; index++) {
      if (index > 0) out.ascii(', ');
      out.ascii(this.printer.metadata(operands[index]));
    }
    out.ascii('}\n');
  }
}

export function printModule(module: Module, options?: PrintOptions): string {
  return new TextDecoder().decode(new ModuleWriter(module, options).finish());
}

export function printFunction(module: Module, fn: IrFunction): string {
  const writer = new ModuleWriter(module);
  return new TextDecoder().decode(writer.bytesOf(writer.function(fn))).trimEnd();
}

/** For messages. */
export function printInstruction(module: Module, fn: IrFunction, instruction: Instruction): string {
  const printer = new Printer(module);
  const out = new TextBuffer();
  printer.enter(fn);
  new InstructionWriter(printer, out).operation(instruction, undefined);
  return out.toString().trimStart();
}
