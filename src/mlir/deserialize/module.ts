// Reads a binary as a spirv.module. Debug and non-semantic instructions are left out, but for debugPrintf.

import { Op, OpClass } from '../../spirv/enums.generated.ts';
import { instructionOf } from '../../spirv/grammar.ts';
import type { SpirvModule } from '../../spirv/module.ts';
import type { Id } from '../../spirv/words.ts';
import { refuse } from '../../support/diagnostic.ts';
import { build } from '../dialect/build.ts';
import { definitionOf } from '../dialect/index.ts';
import { ARGUMENT_DECORATIONS, LAYOUT, shortNameOf } from '../dialect/instructions.ts';
import { holdsBufferPointers } from '../dialect/memory.ts';
import {
  type Attribute,
  type Attributes,
  arrayAttribute,
  dictionaryAttribute,
  enumAttribute,
  integerAttribute,
  stringAttribute,
  symbolAttribute,
  textOf,
  typeAttribute,
  UNIT,
} from '../ir/attributes.ts';
import { decorationNamed, ENUMS } from '../ir/enums.ts';
import type { Operation } from '../ir/operation.ts';
import { NONE, type Type } from '../ir/types.ts';
import { decorationAttributes, operandPositions } from './decorations.ts';
import { readBody } from './function.ts';
import { addSymbol, asLayoutEntry, leaf, readGlobal } from './globals.ts';
import { layoutEntryAt } from './instructions.ts';
import { Source } from './source.ts';
import { readForwardPointer, readType } from './types.ts';

/** The module's instructions outside functions, and each function's from its OpFunction on. */
interface Outline {
  readonly top: number[];
  readonly functions: number[][];
}

function isLeftOut(binary: SpirvModule, at: number): boolean {
  const opcode = binary.opcode(at);
  const set =
    opcode === Op.ExtInst || opcode === Op.ExtInstWithForwardRefsKHR
      ? binary.extendedSets.get(binary.words[at + 3])
      : undefined;
  if (set) return /^NonSemantic\.(?!DebugPrintf)|DebugInfo|^SPIRV\.debug/.test(set.name);
  const group = instructionOf(opcode).class;
  return opcode === Op.Nop || group === OpClass.Debug || group === OpClass.Annotation;
}

function outline(binary: SpirvModule): Outline {
  const top: number[] = [];
  const functions: number[][] = [];
  let current = top;
  for (const at of binary.instructions) {
    const opcode = binary.opcode(at);
    if (opcode === Op.Function) {
      current = [];
      functions.push(current);
    }
    if (opcode === Op.FunctionEnd) current = top;
    else if (!isLeftOut(binary, at)) current.push(at);
  }
  return { top, functions };
}

function startModule(binary: SpirvModule): Operation {
  const at = binary.all(Op.MemoryModel)[0] ?? refuse('the module has no OpMemoryModel', { file: binary.file });
  const capabilities = [...new Set(binary.all(Op.Capability).map((declaration) => binary.words[declaration + 1]))];
  const extensions = [...new Set(binary.all(Op.Extension).map((declaration) => binary.string(declaration + 1)))];
  const attributes = {
    addressing_model: enumAttribute(ENUMS.AddressingModel, binary.words[at + 1]),
    memory_model: enumAttribute(ENUMS.MemoryModel, binary.words[at + 2]),
    vce_triple: { kind: 'vce', version: binary.version, capabilities, extensions } as const,
  };
  const module = build('module', at, { attributes });
  module.addRegion().append();
  return module;
}

/** In the dialect an entry point is named by its function, so those functions choose first. */
function nameFunctions(source: Source, functions: readonly number[][]): void {
  const { binary, annotations, globals, symbolNames } = source;
  const name = (id: Id, wanted: string): void => {
    if (binary.opcodeOf(id) === Op.Function && !globals.has(id))
      globals.set(id, leaf(NONE, symbolAttribute(symbolNames.claim(wanted))));
  };
  for (const at of binary.all(Op.EntryPoint)) name(binary.words[at + 2], binary.string(at + 3));
  for (const id of functions.map(([at]) => binary.resultId(at))) name(id, annotations.nameOf(id) || `spirv_fn_${id}`);
}

/** One plain decoration goes in `spirv.decoration`; a buffer pointer that has none may alias, and must say so there. */
function argumentAttributes(decorations: Attributes, type: Type | undefined): Attribute {
  const plain = [...decorations.keys()].filter((name) => decorations.get(name) === UNIT);
  const pointee = type?.kind === 'pointer' ? type.element : NONE;
  const isIndirect = pointee.kind === 'pointer';
  const mustSay = type !== undefined && holdsBufferPointers(isIndirect || pointee.kind === 'array' ? pointee : type);
  const fallback = mustSay ? `aliased${isIndirect ? '_pointer' : ''}` : plain[0];
  const chosen: string | undefined = plain.find((name) => /^(aliased|restrict)/.test(name)) ?? fallback;
  const entries: Attributes = new Map();
  if (chosen) entries.set('spirv.decoration', enumAttribute(ENUMS.Decoration, decorationNamed(chosen) ?? 0));
  decorations.delete(chosen);
  if (decorations.size > 0) entries.set(ARGUMENT_DECORATIONS, dictionaryAttribute(decorations));
  return dictionaryAttribute(entries);
}

function declareFunction(source: Source, [at, ...instructions]: readonly number[]): Operation {
  const { binary } = source;
  const [control, typeId] = binary.operands(at);
  const type = source.type(typeId, at);
  const parameters = instructions.filter((inner) => binary.opcode(inner) === Op.FunctionParameter);
  const attributes = parameters.map((inner, index) =>
    argumentAttributes(
      decorationAttributes(source, binary.resultId(inner)),
      type.kind === 'function' ? type.inputs[index] : undefined,
    ),
  );
  const hasAny = attributes.some((entry) => entry.kind === 'dictionary' && entry.entries.size > 0);
  const func = build('func', at, {
    attributes: {
      ...Object.fromEntries(decorationAttributes(source, binary.resultId(at))),
      sym_name: stringAttribute(textOf(source.global(binary.resultId(at), at).value) ?? ''),
      function_type: typeAttribute(type),
      function_control: enumAttribute(ENUMS.FunctionControl, control),
      arg_attrs: hasAny ? arrayAttribute(attributes) : undefined,
    },
  });
  func.addRegion();
  return source.add(func);
}

function readEntryPoint(source: Source, at: number): Operation {
  const { binary } = source;
  const fn = source.global(binary.words[at + 2], at).value;
  const name = binary.string(at + 3);
  const variables = Array.from(
    binary.words.subarray(binary.stringEnd(at + 3), binary.end(at)),
    (id) => source.global(id, at).value,
  );
  const attributes = {
    execution_model: enumAttribute(ENUMS.ExecutionModel, binary.words[at + 1]),
    fn,
    interface: arrayAttribute(variables),
    entry_name: textOf(fn) === name ? undefined : stringAttribute(name),
  };
  return build('EntryPoint', at, { attributes });
}

function readExecutionMode(source: Source, at: number): Operation {
  const [entry, mode, ...parameters] = source.binary.operands(at);
  const values = arrayAttribute(parameters.map((word) => integerAttribute(word)));
  const attributes = {
    fn: source.global(entry, at).value,
    execution_mode: enumAttribute(ENUMS.ExecutionMode, mode),
    values,
  };
  return build('ExecutionMode', at, { attributes });
}

/** Outside a function there are no values, so constants are written out too. */
function wholeLayout(source: Source, at: number): Attribute {
  const { binary } = source;
  const positions = operandPositions(source, binary.firstOperand(at), binary.end(at));
  return arrayAttribute(
    positions.map(
      (position) => layoutEntryAt(source, position) ?? asLayoutEntry(source.global(binary.words[position], at)),
    ),
  );
}

function readExecutionModeId(source: Source, at: number): Operation {
  return build('ExecutionModeId', at, { attributes: { [LAYOUT]: wholeLayout(source, at) } });
}

/** An instruction that the dialect has no operation for, such as inline assembly, becomes a symbol in generic form. */
function readOtherSymbol(source: Source, at: number): void {
  const { binary } = source;
  const name = shortNameOf({ entry: instructionOf(binary.opcode(at)) });
  const id = binary.resultId(at);
  if (!id || definitionOf(`spirv.${name}`))
    binary.refuse(at, 'the dialect has no place for this instruction outside a function');
  const type = binary.resultType(at) ? source.type(binary.resultType(at), at) : undefined;
  const op = build(name, at, { attributes: { type: type && typeAttribute(type), [LAYOUT]: wholeLayout(source, at) } });
  source.globals.set(id, leaf(type ?? NONE, addSymbol(source, at, 'id', op)));
  source.otherSymbols.add(id);
}

/** These name functions, so they come last. */
const MODE_READERS: Readonly<Partial<Record<Op, (source: Source, at: number) => Operation>>> = {
  [Op.EntryPoint]: readEntryPoint,
  [Op.ExecutionMode]: readExecutionMode,
  [Op.ExecutionModeId]: readExecutionModeId,
};

function readDeclaration(source: Source, at: number): void {
  const { value: opcode, class: group, name, hasResultType } = instructionOf(source.binary.opcode(at));
  const isGlobal = opcode === Op.Variable || opcode === Op.Undef || (hasResultType && name.includes('Constant'));
  if (opcode === Op.TypeForwardPointer) readForwardPointer(source, at);
  else if (name.startsWith('OpType')) readType(source, at);
  else if (isGlobal) readGlobal(source, at);
  else if (group !== OpClass.ModeSetting && opcode !== Op.Extension && opcode !== Op.ExtInstImport) {
    readOtherSymbol(source, at);
  }
}

/** The result is not yet verified. */
export function deserialize(binary: SpirvModule): Operation {
  const source = new Source(binary, startModule(binary));
  const { top, functions } = outline(binary);
  nameFunctions(source, functions);
  for (const at of top) readDeclaration(source, at);
  const declared = functions.map((instructions) => declareFunction(source, instructions));
  for (const [index, func] of declared.entries()) readBody(source, func, functions[index].slice(1));
  for (const at of top) {
    const op = MODE_READERS[binary.opcode(at)]?.(source, at);
    if (op) source.add(op);
  }
  return source.module;
}
