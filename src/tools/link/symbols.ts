// Matches imports with exports, and reports every symbol that is missing, duplicated or of another type.
import { Decoration, LinkageType, Op, OperandKind, type StorageClass } from '../../spirv/enums.generated.ts';
import { enumerants, instructionOf } from '../../spirv/grammar.ts';
import type { Id } from '../../spirv/words.ts';
import { type Diagnostic, VoluteError } from '../../support/diagnostic.ts';
import type { Unit } from './unit.ts';

export interface LinkSymbol {
  readonly unit: Unit;
  readonly id: Id;
  readonly name: string;
  readonly linkage: LinkageType | undefined;
}

/** A function or variable that its users see with other pointee types than its definition has. */
export interface Adapted {
  readonly declared: LinkSymbol;
  readonly defined: LinkSymbol;
}

const MAX_DESCRIBED_DEPTH = 4;

/** A built-in variable is imported too, but from the driver. */
function symbolsOf(unit: Unit): LinkSymbol[] {
  const { module, annotations } = unit;
  return [...annotations.decorations.keys()].flatMap((id) => {
    const applied = annotations.find(id, Decoration.LinkageAttributes);
    const op = module.opcodeOf(id);
    const isLinkable = op === Op.Function || op === Op.Variable || op === Op.UntypedVariableKHR;
    if (!applied || !isLinkable || annotations.has(id, Decoration.BuiltIn)) return [];
    const name = module.string(applied.parameters);
    const linkage = annotations.linkageOf(id);
    // llc and llvm-spirv export their expansion of an intrinsic from every module that needs it.
    const isMergeable = linkage === LinkageType.Export && (name.startsWith('spirv.llvm_') || unit.mergeable.has(name));
    return { unit, id, name, linkage: isMergeable ? LinkageType.LinkOnceODR : linkage };
  });
}

function typeOfSymbol({ unit: { module }, id }: LinkSymbol): Id {
  return module.opcodeOf(id) === Op.Function ? module.operands(module.definition(id))[1] : module.typeOf(id);
}

/** A function's result type and parameter types, as ids of its own module. Nothing for a variable. */
export function signatureOf(symbol: LinkSymbol): Id[] {
  const { module } = symbol.unit;
  const type = module.definition(typeOfSymbol(symbol));
  return module.opcode(type) === Op.TypeFunction ? [...module.operands(type)] : [];
}

function storageOf({ module }: Unit, type: Id): StorageClass | undefined {
  const op = module.opcodeOf(type);
  return op === Op.TypePointer || op === Op.TypeUntypedPointerKHR
    ? module.operands(module.definition(type))[0]
    : undefined;
}

/** LLVM's pointers have no pointee, so two compilers may well guess different ones for the same function. */
function differsOnlyInPointees(declared: LinkSymbol, defined: LinkSymbol): boolean {
  const [ours, theirs] = [signatureOf(declared), signatureOf(defined)];
  const isAlike = (type: Id, index: number): boolean => {
    const storage = storageOf(declared.unit, type);
    if (storage !== undefined) return storage === storageOf(defined.unit, theirs[index]);
    return declared.unit.ids[type] !== 0 && declared.unit.ids[type] === defined.unit.ids[theirs[index]];
  };
  return ours.length > 0 && ours.length === theirs.length && ours.every(isAlike);
}

/** The pointee of a variable. */
function contentOf(symbol: LinkSymbol): { op: Op; size: number; isOpenEnded: boolean } {
  const { module, types } = symbol.unit;
  const [, type] = types.operandsOf(typeOfSymbol(symbol));
  const op = module.opcodeOf(type);
  // SPIR-V has no `extern int table[]`. Volute declares one element, and llc a pointer.
  const isStandIn = op === Op.TypePointer || (op === Op.TypeArray && types.valueOf(types.operandsOf(type)[1]) === 1n);
  return { op, size: types.layoutOf(type).size, isOpenEnded: isStandIn && symbol.linkage === LinkageType.Import };
}

/** clang types a variable after its initializer: a struct may spell out its padding, or stand for an array. */
function differsOnlyInShape(declared: LinkSymbol, defined: LinkSymbol): boolean {
  const [storage, theirStorage] = [declared, defined].map((symbol) => storageOf(symbol.unit, typeOfSymbol(symbol)));
  if (storage === undefined || storage !== theirStorage || !declared.unit.types.isKernel) return false;
  const contents = [declared, defined].map(contentOf);
  if (!contents.every(({ op, isOpenEnded }) => op === Op.TypeStruct || op === Op.TypeArray || isOpenEnded))
    return false;
  if (contents.some(({ isOpenEnded }) => isOpenEnded)) return true;
  return contents[0].size === contents[1].size && contents.some(({ op }) => op === Op.TypeStruct);
}

function describeType(unit: Unit, type: Id, depth = 0): string {
  const { module } = unit;
  const op = module.opcodeOf(type);
  const [first, ...rest] = module.operands(module.definition(type));
  const part = (id: Id): string => (depth < MAX_DESCRIBED_DEPTH ? describeType(unit, id, depth + 1) : '…');
  const list = (ids: Id[]): string => `${ids.slice(0, 12).map(part).join(', ')}${ids.length > 12 ? ', …' : ''}`;
  switch (op) {
    case Op.TypeInt:
      return `i${first}`;
    case Op.TypeFloat:
      return `f${first}`;
    case Op.TypeVector:
      return `${part(first)}x${rest[0]}`;
    case Op.TypeArray:
      return `${part(first)}[${module.operands(module.definition(rest[0]))[0]}]`;
    case Op.TypeStruct:
      return `{${first ? list([first, ...rest]) : ''}}`;
    case Op.TypePointer:
      return `${enumerants(OperandKind.StorageClass).nameOf(first)} ${part(rest[0])}*`;
    case Op.TypeFunction:
      return `${part(first)} (${list(rest)})`;
    default:
      return instructionOf(op).name.replace('OpType', '').toLowerCase();
  }
}

function errorAt({ unit }: LinkSymbol, message: string): Diagnostic {
  return { severity: 'error', message, file: unit.module.file };
}

function mismatch(declared: LinkSymbol, defined: LinkSymbol): Diagnostic {
  const [ours, theirs] = [declared, defined].map((symbol) => describeType(symbol.unit, typeOfSymbol(symbol)));
  return errorAt(declared, `'${declared.name}' has type ${ours} here, but ${theirs} in ${defined.unit.module.file}`);
}

function isUsed({ unit, id }: LinkSymbol, usedByUnit: Map<Unit, Set<Id>>): boolean {
  const { module } = unit;
  const isUser = (at: number): boolean => module.resultId(at) !== 0 || at >= unit.code[0];
  const used =
    usedByUnit.get(unit) ?? new Set([...module.instructions.filter(isUser)].flatMap((at) => unit.usesOf(at)));
  usedByUnit.set(unit, used);
  return used.has(id);
}

const STRENGTHS: Readonly<Record<number, number>> = {
  [LinkageType.Export]: 2,
  [LinkageType.LinkOnceODR]: 1,
  [LinkageType.Import]: 0,
};

/** For each name its export, else its first LinkOnceODR definition, else its first import. */
function chooseDefinitions(symbols: readonly LinkSymbol[], errors: Diagnostic[]): Map<string, LinkSymbol> {
  const chosen = new Map<string, LinkSymbol>();
  const strengthOf = ({ linkage = LinkageType.Import }: LinkSymbol): number => STRENGTHS[linkage];
  for (const symbol of symbols) {
    const earlier = chosen.get(symbol.name);
    if (!earlier || strengthOf(symbol) > strengthOf(earlier)) chosen.set(symbol.name, symbol);
    else if (symbol.linkage === LinkageType.Export) {
      errors.push(errorAt(symbol, `'${symbol.name}' is defined here and also in ${earlier.unit.module.file}`));
    }
  }
  return chosen;
}

export interface Resolution {
  /** In each unit, the functions and variables that are not copied. */
  readonly replaced: ReadonlyMap<Unit, ReadonlySet<Id>>;
  /** Functions, and variables. */
  readonly adapted: readonly Adapted[];
  readonly casts: readonly Adapted[];
}

/** Gives every symbol its output id. Types must have theirs already. */
export function resolveSymbols(units: readonly Unit[], keepsImports: boolean): Resolution {
  const errors: Diagnostic[] = [];
  const symbols = units.flatMap(symbolsOf);
  const chosen = chooseDefinitions(symbols, errors);
  const replaced = new Map(units.map((unit) => [unit, new Set<Id>()]));
  const usedByUnit = new Map<Unit, Set<Id>>();
  const adapted: Adapted[] = [];
  const casts: Adapted[] = [];
  for (const symbol of symbols) {
    const { unit, id, name } = symbol;
    const defined = chosen.get(name) ?? symbol;
    const type = unit.ids[typeOfSymbol(symbol)];
    const isMissing = defined.linkage === LinkageType.Import && !keepsImports;
    if (symbol === defined && !isMissing) {
      unit.outputId(id);
      unit.kept.add(id);
      continue;
    }
    replaced.get(unit)?.add(id);
    if (isMissing) {
      if (isUsed(symbol, usedByUnit)) errors.push(errorAt(symbol, `'${name}' is imported, but no module exports it`));
    } else if (type !== 0 && type === defined.unit.ids[typeOfSymbol(defined)])
      unit.ids[id] = defined.unit.outputId(defined.id);
    else if (differsOnlyInPointees(symbol, defined)) adapted.push({ declared: symbol, defined });
    else if (differsOnlyInShape(symbol, defined)) casts.push({ declared: symbol, defined });
    else errors.push(mismatch(symbol, defined));
  }
  if (errors.length > 0) throw new VoluteError(errors);
  return { replaced, adapted, casts };
}
