// Writes a verified spirv.module that has its `requires` as a binary.
import { ModuleBuilder, Section } from '../../spirv/builder.ts';
import { Capability, Op, OperandKind } from '../../spirv/enums.generated.ts';
import type { FeaturePolicy } from '../../spirv/needs.ts';
import { VoluteError } from '../../support/diagnostic.ts';
import { LAYOUT } from '../dialect/instructions.ts';
import { elementsOf, numbersOf, textOf } from '../ir/attributes.ts';
import { fail } from '../ir/failure.ts';
import type { Operation } from '../ir/operation.ts';
import { usedGlobals } from '../passes/used-globals.ts';
import { layoutEntry } from './constants.ts';
import { Context } from './context.ts';
import { writeFunction } from './function.ts';

export interface SerializeOptions {
  /** With one, what the module needs beyond its `requires` is declared too, if the policy allows it. */
  readonly policy?: FeaturePolicy;
  /** Puts each operation's offset in an OpLine, so that an instruction can be traced back to the text. */
  readonly marksOffsets?: boolean;
}

/** The interface is completed, since the version that decides what it must list is known only at the end. */
function writeEntryPoint(context: Context, op: Operation): void {
  const func = context.symbols.find(op, op.text('fn')) as Operation;
  const listed = elementsOf(op.attributes.get('interface')).map((name) => context.idOfName(textOf(name)));
  const used = usedGlobals(func, context.symbols).map((variable) => context.idOfSymbol(variable));
  const name = op.text('entry_name') ?? func.symbolName;
  context.builder.entryPoint(op.number('execution_model') ?? 0, context.idOfSymbol(func), name, listed.concat(used));
}

function writeExecutionMode(context: Context, op: Operation): void {
  const operands = [
    context.idOfName(op.text('fn')),
    op.number('execution_mode') ?? 0,
    ...numbersOf(op.attributes.get('values')),
  ];
  context.builder.section(Section.ExecutionModes).effectList(Op.ExecutionMode, operands);
}

function writeExecutionModeId(context: Context, op: Operation): void {
  const operands = elementsOf(op.attributes.get(LAYOUT)).map((entry) => layoutEntry(context, entry));
  context.builder.section(Section.ExecutionModes).effectList(Op.ExecutionModeId, operands);
}

const WRITERS: Readonly<Record<string, (context: Context, op: Operation) => void>> = {
  'spirv.func': writeFunction,
  'spirv.EntryPoint': writeEntryPoint,
  'spirv.ExecutionMode': writeExecutionMode,
  'spirv.ExecutionModeId': writeExecutionModeId,
};

/** The builder's refusals have no place. */
function placed<Result>(culprit: () => Operation, write: () => Result): Result {
  try {
    return write();
  } catch (error) {
    if (error instanceof VoluteError) fail(culprit().offset, error.diagnostics[0].message);
    throw error;
  }
}

function startModule(module: Operation, policy: FeaturePolicy | undefined): ModuleBuilder {
  const triple =
    module.attribute('vce_triple', 'vce') ?? module.fail("must have 'vce_triple' attribute to be serializeable");
  const builder = new ModuleBuilder(policy, module.number('addressing_model') ?? 0, module.number('memory_model') ?? 0);
  builder.needs.declare(triple.version, triple.capabilities, triple.extensions);
  for (const capability of triple.capabilities) builder.needs.requireEnumerant(OperandKind.Capability, capability);
  if (!module.body.some(({ name }) => name === 'spirv.EntryPoint')) {
    builder.needs.requireCapability(Capability.Linkage, 'a module without an entry point');
  }
  return builder;
}

function writeContents(context: Context, module: Operation): Uint8Array {
  for (const op of module.body) {
    context.current = op;
    if (op.name in WRITERS) WRITERS[op.name](context, op);
    else context.idOfSymbol(op);
  }
  context.current = module;
  return context.builder.finish();
}

export function serialize(module: Operation, { policy, marksOffsets = false }: SerializeOptions = {}): Uint8Array {
  const builder = placed(
    () => module,
    () => startModule(module, policy),
  );
  const context = new Context(builder, module, marksOffsets);
  return placed(
    () => context.current,
    () => writeContents(context, module),
  );
}
