// The core grammar and the two standard extended sets. The tables only remember what they have decoded, so sharing
// them between compilations shares no state.
import { type Capability, type Op, OpClass, OperandKind } from './enums.generated.ts';
import {
  EXTENSION_NAMES,
  GLSL_STD_ROWS,
  INSTRUCTION_ROWS,
  KIND_SOURCES,
  OPENCL_STD_ROWS,
} from './grammar.generated.ts';
import { type GrammarEntry, GrammarTable } from './grammar-table.ts';

export type { GrammarEntry, GrammarTable, Operand, Requirements } from './grammar-table.ts';

const KIND_TABLES: (GrammarTable | undefined)[] = new Array(KIND_SOURCES.length).fill(undefined);

/** `enumerants(OperandKind.BuiltIn).named('WorkDim')`. Empty for ids and literals. */
export function enumerants(kind: OperandKind): GrammarTable {
  KIND_TABLES[kind] ??= new GrammarTable(KIND_SOURCES[kind], enumerantsIfAny);
  return KIND_TABLES[kind];
}

export function enumerantsIfAny(kind: OperandKind): GrammarTable | undefined {
  return KIND_SOURCES[kind]?.[2] ? enumerants(kind) : undefined;
}

/** Core instructions, named with their prefix: `INSTRUCTIONS.named('OpIAdd')`. */
export const INSTRUCTIONS = /* @__PURE__ */ new GrammarTable(['Op', false, INSTRUCTION_ROWS], enumerantsIfAny);
export const OPENCL_STD = /* @__PURE__ */ new GrammarTable(['OpenCL.std', false, OPENCL_STD_ROWS], enumerantsIfAny);
export const GLSL_STD = /* @__PURE__ */ new GrammarTable(['GLSL.std.450', false, GLSL_STD_ROWS], enumerantsIfAny);

/** For an opcode that is known to exist; `INSTRUCTIONS.get` is for one from the input. */
export function instructionOf(op: Op): GrammarEntry {
  const entry = INSTRUCTIONS.get(op);
  if (!entry) throw new RangeError(`opcode ${op} is not in the grammar`);
  return entry;
}

export function declaresType(op: Op): boolean {
  const entry = instructionOf(op);
  return entry.hasResult && entry.name.startsWith('OpType');
}

export function declaresConstant(op: Op): boolean {
  const entry = instructionOf(op);
  return entry.class === OpClass.ConstantCreation || /^Op(Spec)?Constant/.test(entry.name);
}

/** Finds an extended set by the name that a module imports. */
export type ExtendedSetLookup = (name: string) => GrammarTable | undefined;

/** OpenCL.std and GLSL.std.450. `anyExtendedSet` of extended-sets.ts knows the rest too, at the cost of its tables. */
export function standardExtendedSet(name: string): GrammarTable | undefined {
  return [OPENCL_STD, GLSL_STD].find((set) => set.name === name);
}

export function capabilityName(capability: Capability): string {
  return enumerants(OperandKind.Capability).nameOf(capability);
}

/** The capabilities with all that they implicitly declare: Geometry gives Shader, which gives Matrix. */
export function capabilityClosure(capabilities: Iterable<Capability>): Set<Capability> {
  const table = enumerants(OperandKind.Capability);
  const closure = new Set(capabilities);
  for (const capability of closure) {
    for (const implied of table.get(capability)?.capabilities ?? []) closure.add(implied);
  }
  return closure;
}

/** Every extension that the grammar mentions. */
export function grammarExtensions(): string[] {
  return EXTENSION_NAMES.split('\n');
}
