// The debug instructions outside functions, as entries.
import { DebugFlag, DebugOp, LANGUAGES, llvmFlags, PRODUCER_PREFIX } from '../../../back/spirv/debug/codes.ts';
import { DWARF, numberOfWord } from '../../../front/llvm/debug/words.ts';
import { metadataNode } from '../../../ir/annotation.ts';
import { chainOf, isDefinition, SubprogramFlag, subprogramOf } from '../../../ir/debug-entries.ts';
import { DwarfOp, OPERATION_KINDS, type Operation } from '../../../ir/debug-expression.ts';
import { type DebugEntry, DebugInfo, type DebugKind } from '../../../ir/debug-info.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/words.ts';
import type { Lifter } from '../lifter.ts';
import { DebugOperands, hasDebugSet } from './operands.ts';
import { liftType, settleTypes, TYPE_KINDS, unknownType } from './types.ts';

const KINDS: Readonly<Partial<Record<DebugOp, DebugKind>>> = {
  ...TYPE_KINDS,
  [DebugOp.Source]: 'File',
  [DebugOp.CompilationUnit]: 'CompileUnit',
  [DebugOp.Function]: 'Subprogram',
  [DebugOp.FunctionDeclaration]: 'Subprogram',
  [DebugOp.LexicalBlock]: 'LexicalBlock',
  [DebugOp.LexicalBlockDiscriminator]: 'LexicalBlockFile',
  [DebugOp.InlinedAt]: 'Location',
  [DebugOp.LocalVariable]: 'LocalVariable',
  [DebugOp.GlobalVariable]: 'GlobalVariable',
};

const SCOPES = /^(CompileUnit|Subprogram|LexicalBlock|LexicalBlockFile|Namespace|CompositeType)$/;
/** The Khronos translator puts a file's checksum in the place of its text. */
const CHECKSUM_PREFIX = '//__CSK_';
const CHECKSUM = new RegExp(`^${CHECKSUM_PREFIX}(MD5(?=:\\w{32}$)|SHA1(?=:\\w{40}$)|SHA256(?=:\\w{64}$)):([\\da-f]+)$`);
const LARGEST_COLUMN = 0xffff;
const LARGEST_POSITION = 0xffff;

enum FlagBehaviour {
  Warning = 2,
  Largest = 7,
}

/** The version of LLVM's debug metadata. */
const METADATA_VERSION = 3;

/** LLVM has 16 bits for it. */
export function checkedColumn(column: number): number {
  return column <= LARGEST_COLUMN ? column : 0;
}

export class EntryLifter {
  readonly lifter: Lifter;
  readonly info = new DebugInfo();
  private readonly entries = new Map<Id, DebugEntry>();
  private lastFile: DebugEntry | undefined = undefined;
  private dwarfVersion = 0;

  constructor(lifter: Lifter) {
    this.lifter = lifter;
  }

  /** Any instruction may refer ahead, so all entries exist before one is filled. */
  liftAll(): void {
    const { spirv } = this.lifter;
    const all = Array.from(spirv.instructions, (at) => DebugOperands.at(spirv, at) ?? []).flat();
    for (const { id, op, remaining } of all) {
      const kind = op === DebugOp.LexicalBlock && remaining > 4 ? 'Namespace' : KINDS[op];
      if (kind) this.entries.set(id, { kind });
      if (kind === 'CompileUnit') this.info.units.push(this.entries.get(id) as DebugEntry);
    }
    if (this.info.units.length === 0) return;
    const templates = all.filter(({ op }) => op === DebugOp.TypeTemplate).map((each) => this.aliasTemplate(each));
    for (const operands of all) if (operands.op !== DebugOp.TypeTemplate) this.lift(operands);
    for (const describe of templates) describe();
    const entries = new Set(this.entries.values());
    settleTypes(entries);
    for (const entry of entries) this.enlist(entry);
    this.describeModule();
  }

  entry(id: Id, kinds: RegExp): DebugEntry | undefined {
    const entry = this.entries.get(id);
    return entry && kinds.test(entry.kind) ? entry : undefined;
  }

  type(operands: DebugOperands): DebugEntry | undefined {
    return this.entry(operands.word(), /Type$/);
  }

  scope(operands: DebugOperands): DebugEntry | undefined {
    return this.entry(operands.word(), SCOPES);
  }

  /** A source, a line and a column, of which most entries have no place for the last. */
  place(operands: DebugOperands): Pick<DebugEntry, 'file' | 'line' | 'column'> {
    const file = this.entry(operands.word(), /^File$/) ?? { kind: 'File', filename: '<unknown>', directory: '' };
    return { file, line: operands.number(), column: checkedColumn(operands.number()) };
  }

  /** Undefined if it has an operation that is not known. */
  operations(expression: DebugOperands | undefined): Operation[] | undefined {
    if (expression?.op !== DebugOp.Expression) return [];
    const operations = expression.rest((): Operation | undefined => {
      const operands = expression.nested();
      const [number, ...rest] = operands?.op === DebugOp.Operation ? operands.rest(() => operands.number()) : [];
      const kind = OPERATION_KINDS.find(({ spirv }) => spirv === number);
      return kind?.operandCount === rest.length && kind.code !== DwarfOp.Argument ? [kind.code, ...rest] : undefined;
    });
    return operations.every((each) => each !== undefined) ? operations : undefined;
  }

  /** For `id`, the subprogram of the function, or the expression of the variable. */
  attach(id: Id, kind: 'function' | 'variable', entry: DebugEntry): void {
    const global = this.lifter.values[id];
    if (global?.kind === kind && !this.info.globals.has(global)) this.info.globals.set(global, entry);
  }

  /** A template stands for its instance. Gives what adds its parameters. */
  private aliasTemplate(operands: DebugOperands): () => void {
    const target = this.entry(operands.word(), /^(CompositeType|Subprogram)$/);
    if (target) this.entries.set(operands.id, target);
    return () => {
      if (target) target.templateParams = operands.rest(() => this.entry(operands.word(), /^Template/) ?? []).flat();
    };
  }

  private lift(operands: DebugOperands): void {
    const { op } = operands;
    const entry = this.entries.get(operands.id);
    if (op === DebugOp.SourceContinued && this.lastFile?.source) this.lastFile.source += operands.text() ?? '';
    else if (op === DebugOp.EntryPoint) {
      operands.word();
      const unit = this.entry(operands.word(), /^CompileUnit$/);
      if (unit) unit.producer = operands.text();
    } else if (entry)
      Object.assign(entry, TYPE_KINDS[op] ? liftType(this, operands, entry) : this.fieldsOf(operands, entry));
  }

  private fieldsOf(operands: DebugOperands, entry: DebugEntry): Partial<DebugEntry> {
    switch (entry.kind) {
      case 'File':
        this.lastFile = entry;
        return this.file(operands);
      case 'CompileUnit':
        return this.unit(operands);
      case 'Subprogram':
        return this.subprogram(operands, entry);
      case 'LexicalBlock':
      case 'Namespace':
        return { ...this.place(operands), scope: this.scope(operands), name: operands.text() };
      case 'LexicalBlockFile': {
        const file = this.entry(operands.word(), /^File$/);
        operands.number();
        return { file, scope: this.scope(operands) };
      }
      case 'Location':
        return {
          line: operands.number(),
          scope: this.scope(operands),
          inlinedAt: this.entry(operands.word(), /^Location$/),
        };
      default:
        return this.variable(operands, entry);
    }
  }

  private file(operands: DebugOperands): Partial<DebugEntry> {
    const path = operands.text() ?? '<unknown>';
    const text = operands.text();
    const [, directory = '', filename = path] = /^(.+)[/\\]([^/\\]+)$/s.exec(path) ?? [];
    const [, kind, checksum] = CHECKSUM.exec(text ?? '') ?? [];
    const isSource = text !== undefined && !text.startsWith(CHECKSUM_PREFIX);
    return {
      filename,
      directory,
      checksum,
      checksumkind: numberOfWord(`CSK_${kind}`),
      source: isSource ? text : undefined,
    };
  }

  private unit(operands: DebugOperands): Partial<DebugEntry> {
    operands.number();
    this.dwarfVersion = Math.max(this.dwarfVersion, operands.number());
    const file = this.entry(operands.word(), /^File$/) ?? { kind: 'File', filename: '<unknown>', directory: '' };
    const source = operands.number();
    const [, [language]] = LANGUAGES.find(([each]) => each === source) ?? LANGUAGES[0];
    return { file, language, emissionKind: DWARF.FullDebug };
  }

  private subprogram(operands: DebugOperands, entry: DebugEntry): Partial<DebugEntry> {
    const name = operands.text();
    const type = this.entry(operands.word(), /^SubroutineType$/) ?? { kind: 'SubroutineType', types: [undefined] };
    const head = { name, type, ...this.place(operands), scope: this.scope(operands), linkageName: operands.text() };
    const flags = operands.number();
    const spFlags =
      (flags & DebugFlag.Local ? SubprogramFlag.Local : 0) |
      (flags & DebugFlag.Optimized ? SubprogramFlag.Optimized : 0);
    const declared = { ...head, flags: llvmFlags(flags), spFlags };
    if (operands.op === DebugOp.FunctionDeclaration) return declared;
    const scopeLine = operands.number();
    if (!operands.isNonSemantic) this.attach(operands.word(), 'function', entry);
    const declaration = operands.nested();
    return {
      ...declared,
      scopeLine,
      spFlags: spFlags | SubprogramFlag.Definition,
      ...(declaration?.op === DebugOp.FunctionDeclaration && { declaration: this.entries.get(declaration.id) }),
    };
  }

  private variable(operands: DebugOperands, entry: DebugEntry): Partial<DebugEntry> {
    const name = operands.text();
    const type = this.entry(operands.word(), /(?<!Subroutine)Type$/) ?? unknownType();
    const head = { name, type, ...this.place(operands), scope: this.scope(operands) };
    if (entry.kind === 'LocalVariable')
      return { ...head, flags: llvmFlags(operands.number()), arg: Math.min(operands.number(), LARGEST_POSITION) };
    const [linkageName, storage, flags] = [operands.text(), operands.word(), operands.number()];
    const value = operands.constant(false, storage);
    const operations: Operation[] =
      value !== undefined && value < 2n ** 53n ? [[DwarfOp.Constant, Number(value)], [DwarfOp.StackValue]] : [];
    const global: DebugEntry = {
      kind: 'GlobalVariableExpression',
      var: entry,
      expr: { kind: 'Expression', operations },
    };
    this.attach(storage, 'variable', global);
    // Under a key that is no id, for `enlist` to meet it.
    this.entries.set(-operands.id, global);
    return { ...head, linkageName, isLocal: Number((flags & DebugFlag.Local) !== 0), isDefinition: 1 };
  }

  private unitOf(entry: DebugEntry | undefined): DebugEntry {
    return chainOf(entry, 'scope').find(({ kind }) => kind === 'CompileUnit') ?? this.info.units[0];
  }

  /** LLVM reaches an entry only through the list of its unit or its function. */
  private enlist(entry: DebugEntry): void {
    const add = (owner: DebugEntry | undefined, list: 'globals' | 'enums' | 'retainedNodes'): void => {
      if (owner && !owner[list]?.push(entry)) owner[list] = [entry];
    };
    if (entry.kind === 'GlobalVariableExpression') add(this.unitOf(entry.var), 'globals');
    else if (entry.kind === 'LocalVariable') add(subprogramOf(entry.scope), 'retainedNodes');
    else if (isDefinition(entry)) {
      entry.unit = this.unitOf(entry);
      if (entry.spFlags && entry.spFlags & SubprogramFlag.Optimized) entry.unit.isOptimized = 1;
    } else if (entry.tag === DWARF.DW_TAG_enumeration_type && !chainOf(entry, 'scope').some(isDefinition))
      add(this.unitOf(entry), 'enums');
  }

  private describeModule(): void {
    const { spirv, module } = this.lifter;
    const processes = spirv.all(Op.ModuleProcessed).map((at) => spirv.string(at + 1));
    const producer = processes.find((text) => text.startsWith(PRODUCER_PREFIX))?.slice(PRODUCER_PREFIX.length);
    for (const unit of this.info.units) unit.producer ??= producer;
    const flags: [FlagBehaviour, string, number][] = [
      [FlagBehaviour.Largest, 'Dwarf Version', Math.min(Math.max(this.dwarfVersion, 2), 5)],
      [FlagBehaviour.Warning, 'Debug Info Version', METADATA_VERSION],
    ];
    module.namedMetadata.set(
      'llvm.module.flags',
      flags.map(([behaviour, name, value]) =>
        metadataNode([module.constants.i32(behaviour), name, module.constants.i32(value)]),
      ),
    );
    module.debugInfo = this.info;
  }
}

/** Comes after the module's globals. */
export function liftDebugEntries(lifter: Lifter): void {
  if (!lifter.options.keepsDebugInfo || !hasDebugSet(lifter.spirv)) return;
  const entries = new EntryLifter(lifter);
  entries.liftAll();
  if (lifter.module.debugInfo) lifter.debug = entries;
}
