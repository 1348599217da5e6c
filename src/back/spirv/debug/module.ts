// Describes units, scopes and variables. Bodies only reserve ids: all is written at the end, when it is known which
// functions and variables the module has.
import { placeVariables, subprogramOfCode, variableRecordsOf } from '../../../analysis/variable-locations.ts';
import { pathOf } from '../../../front/llvm/debug/notes.ts';
import { metadataInt } from '../../../ir/annotation.ts';
import { chainOf, isDefinition, SubprogramFlag, subprogramOf } from '../../../ir/debug-entries.ts';
import { DwarfOp, withoutAddressSpace } from '../../../ir/debug-expression.ts';
import type { DebugEntry, DebugInfo } from '../../../ir/debug-info.ts';
import type { GlobalVariable, IrFunction } from '../../../ir/module.ts';
import type { PassOptions } from '../../../pipeline/pass.ts';
import { Section } from '../../../spirv/builder.ts';
import { Op, SourceLanguage } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/words.ts';
import type { ModuleEmitter } from '../module-emitter.ts';
import { BodyDescriber } from './body.ts';
import { COMPOSITE_TAGS, DebugFlag, DebugOp, LANGUAGES, PRODUCER_PREFIX, spirvFlags } from './codes.ts';
import { DebugInstructions, fitted } from './instructions.ts';
import { TypeDescriber } from './types.ts';

const SET_VERSION = 0x10000;
const USUAL_DWARF_VERSION = 4;

const SUBPROGRAM_FLAGS: readonly (readonly [SubprogramFlag, DebugFlag])[] = [
  [SubprogramFlag.Local, DebugFlag.Local],
  [SubprogramFlag.Definition, DebugFlag.Definition],
  [SubprogramFlag.Optimized, DebugFlag.Optimized],
];

function isLocalScope(scope: DebugEntry): boolean {
  return subprogramOf(scope) !== undefined;
}

export class ModuleDescriber {
  readonly out: DebugInstructions;
  readonly allowsExtraOperations: boolean;
  private readonly emitter: ModuleEmitter;
  private readonly info: DebugInfo;
  private readonly units: readonly DebugEntry[];
  private readonly types: TypeDescriber;
  private readonly ids = new Map<DebugEntry, Id>();
  private readonly started = new Set<DebugEntry>();
  private readonly written = new Set<DebugEntry>();
  /** By subprogram. */
  private readonly functions = new Map<DebugEntry, IrFunction>();

  constructor(emitter: ModuleEmitter, info: DebugInfo, isNonSemantic: boolean, allowsExtraOperations = false) {
    this.emitter = emitter;
    this.info = info;
    this.out = new DebugInstructions(emitter.builder, isNonSemantic);
    // In the OpenCL set they would make the module invalid.
    this.allowsExtraOperations = allowsExtraOperations && isNonSemantic;
    const units = info.units.filter(({ kind }) => kind === 'CompileUnit');
    this.units = units.length > 0 ? units : [{ kind: 'CompileUnit' }];
    this.types = new TypeDescriber(this.out, this);
  }

  /** For a function that will be written. Its control flow must still be a graph. */
  describeBody(fn: IrFunction): BodyDescriber | undefined {
    const { module } = this.emitter;
    const subprogram = subprogramOfCode(module, fn);
    if (!subprogram || !isDefinition(subprogram) || this.functions.has(subprogram)) return undefined;
    this.functions.set(subprogram, fn);
    this.reserve(subprogram);
    for (const { variable } of variableRecordsOf(fn)) this.reserve(variable);
    return new BodyDescriber(this, subprogram, placeVariables(module, fn));
  }

  /** For a local scope, a local variable or the place of an inlined call. */
  reserve(wanted: DebugEntry): Id {
    const entry = this.standIn(wanted);
    const id = this.ids.get(entry) ?? this.emitter.builder.newId();
    this.ids.set(entry, id);
    return id;
  }

  /** The nearest scope around the entry that can be referred to. */
  parentOf(entry: DebugEntry): Id {
    const outer = chainOf(entry.scope, 'scope');
    const [scope] = outer;
    if (scope && !outer.some((each) => this.isOpen(each)) && !outer.at(-1)?.scope) {
      if (scope.kind === 'CompositeType' && COMPOSITE_TAGS.includes(scope.tag ?? 0)) return this.types.idOf(scope);
      if (scope.kind === 'Namespace' || scope.kind === 'Module' || isLocalScope(scope)) return this.idOf(scope);
    }
    return this.idOf(this.unitOf(entry));
  }

  /** `variableId` gives nothing for a variable that the module does not have as such. */
  finish(variableId: (variable: GlobalVariable) => Id | undefined): void {
    const storage = new Map<DebugEntry | undefined, Id | undefined>();
    for (const [global, entry] of this.info.globals)
      if (global.kind === 'variable') storage.set(entry, variableId(global));
    for (const unit of this.units) this.idOf(unit);
    for (const global of new Set([...this.units.flatMap(({ globals = [] }) => globals), ...storage.keys()]))
      if (global?.var?.kind === 'GlobalVariable')
        this.writeGlobal(global.var, storage.get(global) ?? this.constantOf(global));
    for (const { enums = [], retainedTypes = [] } of this.units)
      for (const type of [...enums, ...retainedTypes]) if (type?.kind.endsWith('Type')) this.types.idOf(type);
    // The loop also meets the entries that it reserves.
    for (const entry of this.ids.keys()) this.idOf(entry);
    this.writeProducer();
  }

  private isOpen(entry: DebugEntry): boolean {
    return this.types.open.has(entry) || (this.started.has(entry) && !this.written.has(entry));
  }

  /** A block that only tells two paths through a line apart is no scope in SPIR-V. */
  private standIn(entry: DebugEntry): DebugEntry {
    if (entry.kind !== 'LexicalBlockFile') return entry;
    const isScope = ({ kind, file, scope }: DebugEntry): boolean =>
      kind !== 'LexicalBlockFile' || pathOf(file) !== pathOf(scope?.file);
    return chainOf(entry, 'scope').find(isScope) ?? entry;
  }

  private unitOf(entry: DebugEntry): DebugEntry {
    const named = chainOf(entry, 'scope').map((each) => each.unit ?? each);
    return named.find(({ kind }) => kind === 'CompileUnit') ?? this.units[0];
  }

  /** Writes the entry, if that is yet to be done. */
  private idOf(wanted: DebugEntry): Id {
    const entry = this.standIn(wanted);
    const id = this.reserve(entry);
    if (this.started.has(entry)) return id;
    this.started.add(entry);
    const [op, operands] = this.instructionOf(entry);
    this.out.write(op, operands, id);
    this.written.add(entry);
    if (op === DebugOp.Function) this.types.describeTemplate(id, entry);
    for (const variable of entry.retainedNodes ?? [])
      if (variable?.kind === 'LocalVariable' && subprogramOf(variable.scope)) this.reserve(variable);
    return id;
  }

  private instructionOf(entry: DebugEntry): [DebugOp, number[]] {
    const { out } = this;
    switch (entry.kind) {
      case 'CompileUnit': {
        const [language = SourceLanguage.Unknown] =
          LANGUAGES.find(([, all]) => all.includes(entry.language ?? 0)) ?? [];
        const versions = [out.number(SET_VERSION), out.number(this.dwarfVersion())];
        return [DebugOp.CompilationUnit, [...versions, out.source(entry.file).id, out.number(language)]];
      }
      case 'Subprogram':
        return isDefinition(entry)
          ? [DebugOp.Function, this.definition(entry)]
          : [DebugOp.FunctionDeclaration, this.declaration(entry)];
      case 'LocalVariable': {
        const head = [out.text(entry.name), this.types.idOf(entry.type), ...out.place(entry), this.localParent(entry)];
        const position = entry.arg ? [out.number(entry.arg)] : [];
        return [DebugOp.LocalVariable, [...head, out.number(spirvFlags(entry.flags)), ...position]];
      }
      case 'Location':
        return [DebugOp.InlinedAt, [out.number(entry.line), this.localParent(entry), ...this.outerCall(entry)]];
      case 'Namespace':
      case 'Module': {
        const place = out.place({ ...entry, file: this.unitOf(entry).file });
        return [DebugOp.LexicalBlock, [...place, this.parentOf(entry), out.text(entry.name)]];
      }
      default:
        return [DebugOp.LexicalBlock, [...out.place({ ...entry, line: entry.line || 1 }), this.localParent(entry)]];
    }
  }

  private localParent({ scope }: DebugEntry): Id {
    return this.idOf(scope as DebugEntry);
  }

  /** From the outermost on, so that deep inlining takes no stack. */
  private outerCall({ inlinedAt }: DebugEntry): Id[] {
    const waiting: DebugEntry[] = [];
    for (let call = inlinedAt; call && !this.started.has(call); call = call.inlinedAt) waiting.push(call);
    for (const call of waiting.reverse()) this.idOf(call);
    return inlinedAt ? [this.idOf(inlinedAt)] : [];
  }

  private declaration(subprogram: DebugEntry): number[] {
    const { out } = this;
    const { name, type, linkageName, flags, spFlags = 0 } = subprogram;
    const all = SUBPROGRAM_FLAGS.reduce(
      (sum, [llvm, spirv]) => (spFlags & llvm ? sum | spirv : sum),
      spirvFlags(flags),
    );
    const head = [out.text(name), this.types.signature(type), ...out.place(subprogram), this.parentOf(subprogram)];
    return [...head, out.text(linkageName), out.number(all)];
  }

  private definition(subprogram: DebugEntry): number[] {
    const { out } = this;
    const { declaration, scopeLine } = subprogram;
    const fn = this.functions.get(subprogram);
    const isDeclared = declaration?.kind === 'Subprogram' && !isDefinition(declaration) && !this.isOpen(declaration);
    return [
      ...this.declaration(subprogram),
      out.number(scopeLine),
      ...(out.isNonSemantic ? [] : [fn ? this.emitter.functionId(fn) : out.none]),
      ...(isDeclared ? [this.idOf(declaration)] : []),
    ];
  }

  /** Of a variable that the optimizer has folded away. */
  private constantOf({ expr }: DebugEntry): Id {
    const [[first, value] = [], [second] = [], ...rest] = withoutAddressSpace(expr?.operations ?? []);
    const isConstant = first === DwarfOp.Constant && second === DwarfOp.StackValue && rest.length === 0;
    return isConstant && (value as number) < 2 ** 32 ? this.out.constant(value) : this.out.none;
  }

  private writeGlobal(variable: DebugEntry, storage: Id): void {
    const { out } = this;
    const { name, type, linkageName, isLocal } = variable;
    const flags = (isLocal ? DebugFlag.Local : 0) | (variable.isDefinition ? DebugFlag.Definition : 0);
    const head = [out.text(name), this.types.idOf(type), ...out.place(variable), this.parentOf(variable)];
    out.share(DebugOp.GlobalVariable, [...head, out.text(linkageName), storage, out.number(flags)]);
  }

  private dwarfVersion(): number {
    const flags = this.emitter.module.namedMetadata.get('llvm.module.flags');
    return (
      metadataInt(flags?.find(({ operands }) => operands[1] === 'Dwarf Version')?.operands[2]) ?? USUAL_DWARF_VERSION
    );
  }

  private writeProducer(): void {
    const { out } = this;
    const { builder, needs } = this.emitter;
    const { producer } = this.units[0];
    if (!out.isNonSemantic && producer && needs.canUseOp(Op.ModuleProcessed, needs.version))
      builder.section(Section.Processes).effectList(Op.ModuleProcessed, [fitted(PRODUCER_PREFIX + producer)]);
    for (const [subprogram, { isKernel }] of out.isNonSemantic ? this.functions : []) {
      const unit = this.unitOf(subprogram);
      if (isKernel)
        out.write(DebugOp.EntryPoint, [this.idOf(subprogram), this.idOf(unit), out.text(unit.producer), out.text()]);
    }
  }
}

/** Nothing unless the module was read with debug information. */
export function describerFor(
  emitter: ModuleEmitter,
  options: PassOptions,
  isShader: boolean,
): ModuleDescriber | undefined {
  const { debugInfo } = emitter.module;
  const isNonSemantic = isShader || options.debugInfo === 'nonsemantic-shader-100';
  return debugInfo && new ModuleDescriber(emitter, debugInfo, isNonSemantic, options.extraDebugOperations);
}
