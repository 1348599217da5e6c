// Writes IR text that LLVM 22 reads. Source locations and SPIR-V decorations are not written.
// Printing a function numbers its blocks and values, as `numberBlocks` and `numberValues` do.
import type { Instruction } from '../../ir/instruction.ts';
import type { Block, GlobalAlias, GlobalValue, GlobalVariable, IrFunction, Module } from '../../ir/module.ts';
import { printAddressSpace, printOperation } from './instructions.ts';
import { printMetadataName, printString } from './names.ts';
import { Printer, printCallingConvention } from './printer.ts';
import { printStructBody } from './types.ts';

export { printType } from './types.ts';

function linkageOf({ linkage }: GlobalValue): string {
  return linkage === 'external' ? '' : ` ${linkage}`;
}

function printHeader({ sourceFileName, layout, triple, assembly }: Module): string[] {
  const fields = { source_filename: sourceFileName, 'target datalayout': layout.text, 'target triple': triple };
  const lines = Object.entries(fields).flatMap(([key, text]) => (text ? [`${key} = ${printString(text)}`] : []));
  if (assembly) lines.push(`module asm ${printString(assembly.replace(/\n$/, ''))}`);
  return lines;
}

function printVariable(printer: Printer, variable: GlobalVariable): string {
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
    printer.attributes(variable.attributes),
  ].join('');
}

function printAlias(printer: Printer, alias: GlobalAlias): string {
  const { aliasee } = alias;
  const target = aliasee.kind === 'expression' ? printer.value(aliasee) : printer.operand(aliasee);
  return `${printer.value(alias)} =${linkageOf(alias)} alias ${printer.type(alias.valueType)}, ${target}`;
}

function printSignature(printer: Printer, fn: IrFunction): string {
  const parameters = fn.arguments.map((argument) => {
    const name = fn.isDeclaration ? '' : ` ${printer.value(argument)}`;
    return `${printer.type(argument.type)}${printer.attributes(argument.attributes)}${name}`;
  });
  if (fn.functionType.variadic) parameters.push('...');
  return [
    linkageOf(fn),
    printCallingConvention(fn.callingConvention),
    printer.attributes(fn.resultAttributes),
    ` ${printer.type(fn.functionType.result)} ${printer.value(fn)}(${parameters.join(', ')})`,
    printAddressSpace(fn.type),
    printer.attributes(fn.attributes),
    fn.section && ` section ${printString(fn.section)}`,
  ].join('');
}

/** By block id. A predecessor is listed once for each edge. */
function incomingEdges(fn: IrFunction): Block[][] {
  const edges = fn.blocks.map((): Block[] => []);
  for (const block of fn.blocks) {
    for (const { id } of block.instructions.at(-1)?.targets ?? []) edges[id]?.push(block);
  }
  return edges;
}

function printDefinition(printer: Printer, fn: IrFunction): string {
  printer.enter(fn);
  const edges = incomingEdges(fn);
  const lines = [`define${printSignature(printer, fn)}${printer.attachments(fn.metadata, ' ')} {`];
  for (const block of fn.blocks) {
    lines.push(`${block === fn.blocks[0] ? '' : '\n'}${printer.blockName(block)}:`);
    const predecessors = edges[block.id];
    for (const instruction of block.instructions) {
      lines.push(
        `  ${printOperation(printer, instruction, predecessors)}${printer.attachments(instruction.metadata, ', ')}`,
      );
    }
  }
  lines.push('}');
  return lines.join('\n');
}

function printFunctionWith(printer: Printer, fn: IrFunction): string {
  if (!fn.isDeclaration) return printDefinition(printer, fn);
  return `declare${printer.attachments(fn.metadata, ' ')}${printSignature(printer, fn)}`;
}

/** Writing a node may name further ones, which the loop then meets. */
function printMetadata(printer: Printer): string[] {
  const lines = Array.from(printer.module.namedMetadata, ([name, nodes]) => {
    return `${printMetadataName(name)} = !{${nodes.map((node) => printer.metadata(node)).join(', ')}}`;
  });
  for (const [node, number] of printer.nodes) {
    const operands = node.operands.map((operand) => printer.metadata(operand)).join(', ');
    lines.push(`!${number} = ${node.operands[0] === node ? 'distinct ' : ''}!{${operands}}`);
  }
  return lines;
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
  private readonly definitions = new Map<IrFunction, string>();

  constructor(module: Module) {
    this.printer = new Printer(module);
  }

  /** Prints the function now, so that its blocks may be dropped. */
  define(fn: IrFunction): void {
    this.definitions.set(fn, printDefinition(this.printer, fn));
  }

  finish(): string {
    const { printer } = this;
    const { module } = printer;
    const variables = module.variables.map((variable) => printVariable(printer, variable));
    const aliases = module.aliases.map((alias) => printAlias(printer, alias));
    const functions = module.functions.map((fn) => [this.definitions.get(fn) ?? printFunctionWith(printer, fn)]);
    const metadata = printMetadata(printer);
    const sections = [printHeader(module), printStructs(printer), variables, aliases, ...functions, metadata];
    return sections.flatMap((lines) => (lines.length > 0 ? [`${lines.join('\n')}\n`] : [])).join('\n');
  }
}

export function printModule(module: Module): string {
  return new ModuleWriter(module).finish();
}

export function printFunction(module: Module, fn: IrFunction): string {
  return printFunctionWith(new Printer(module), fn);
}

/** Prints instructions for messages. It numbers a function's values once for a run of its instructions. */
export function instructionPrinter(module: Module): (fn: IrFunction, instruction: Instruction) => string {
  const printer = new Printer(module);
  let entered: IrFunction | undefined;
  return (fn, instruction) => {
    if (fn !== entered) printer.enter(fn);
    entered = fn;
    return printOperation(printer, instruction);
  };
}

export function printInstruction(module: Module, fn: IrFunction, instruction: Instruction): string {
  return instructionPrinter(module)(fn, instruction);
}
