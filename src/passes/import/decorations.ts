// `!spirv.Decorations` and `!spirv.ParameterDecorations`, moved from metadata to the `decorations` fields.
import {
  type Attachments,
  type Decoration,
  type Metadata,
  metadataInt,
  metadataOperands,
} from '../../ir/annotation.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { GlobalValue, Module } from '../../ir/module.ts';
import { recordProblem, unsupported } from '../../ir/problem.ts';
import { OperandKind, Decoration as SpirvDecoration } from '../../spirv/enums.generated.ts';
import { enumerants } from '../../spirv/grammar.ts';

/** Intel's compilers write the numbers that these had before they were registered. */
const PROVISIONAL_NUMBERS: ReadonlyMap<number, SpirvDecoration> = new Map([
  [6147, SpirvDecoration.HostAccessINTEL],
  [6148, SpirvDecoration.InitModeINTEL],
  [6149, SpirvDecoration.ImplementInRegisterMapINTEL],
]);

function isId(kind: OperandKind | undefined): boolean {
  return kind === OperandKind.IdRef || kind === OperandKind.IdScope;
}

/** An integer becomes a number unless the grammar asks for an id there. */
function decorationOf(node: Metadata): Decoration {
  const [first, ...rest] = metadataOperands(node);
  const number = metadataInt(first) ?? unsupported('a SPIR-V decoration must start with its number');
  const decoration = PROVISIONAL_NUMBERS.get(number) ?? number;
  const entry = enumerants(OperandKind.Decoration).get(decoration);
  if (!entry) unsupported(`${decoration} is not a SPIR-V decoration`);
  const required = entry.operands.filter(({ quantifier }) => quantifier === '').length;
  if (rest.length < required) unsupported(`the ${entry.name} decoration needs ${required} operands`);
  const operands = rest.map((operand, index) => {
    if (typeof operand === 'string') return operand;
    if (operand === null || operand.kind === 'node') unsupported(`${entry.name} takes only constants and strings`);
    return operand.kind === 'int' && !isId(entry.operands[index]?.kind) ? Number(operand.value) : operand;
  });
  return { decoration, operands };
}

function decorationsIn(list: Metadata | undefined): Decoration[] | undefined {
  const nodes = metadataOperands(list);
  return nodes.length > 0 ? nodes.map(decorationOf) : undefined;
}

export function importDecorations(module: Module): void {
  const read = (list: Metadata | undefined, global: GlobalValue, at?: Instruction): Decoration[] | undefined => {
    try {
      return decorationsIn(list);
    } catch (error) {
      recordProblem(module.problems, error, global, at);
      return undefined;
    }
  };
  const listOf = (metadata: Attachments): Metadata | undefined => metadata.get('spirv.Decorations');
  for (const global of [...module.variables, ...module.functions]) {
    global.decorations ??= read(listOf(global.metadata), global);
  }
  for (const fn of module.functions) {
    const lists = metadataOperands(fn.metadata.get('spirv.ParameterDecorations'));
    for (const argument of fn.arguments) argument.decorations ??= read(lists[argument.id], fn);
    for (const block of fn.blocks) {
      for (const instruction of block.instructions) {
        if (instruction.metadata) instruction.decorations ??= read(listOf(instruction.metadata), fn, instruction);
      }
    }
  }
}
