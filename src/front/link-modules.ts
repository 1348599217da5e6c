// Joins the IR of several inputs into the first, as a linker joins object files. All must share their types.
import type { MetadataNode } from '../ir/annotation.ts';
import { type Constant, isConstant } from '../ir/constant.ts';
import type { GlobalValue, Module } from '../ir/module.ts';
import { forEachInstruction } from '../ir/rewrite.ts';
import type { ArrayType } from '../ir/type.ts';
import type { Value } from '../ir/value.ts';
import { matchCallSignatures } from '../passes/calls/mismatched-calls.ts';
import { type Diagnostic, type Place, refuse, VoluteError } from '../support/diagnostic.ts';
import { LIMITS } from '../support/limits.ts';
import { isMergeable } from '../target/mergeable.ts';
import { dialectOf } from './dialect.ts';

const DEFINITE = 3;

/** The strongest definition of a name is the one that stays. */
function strengthOf(global: GlobalValue): number {
  if (global.kind === 'function' ? global.isDeclaration : global.kind === 'variable' && !global.initializer) return 0;
  if (global.linkage === 'available_externally') return 1;
  return isMergeable(global) ? 2 : DEFINITE;
}

function globalsOf({ variables, aliases, functions }: Module): GlobalValue[] {
  return [...variables, ...aliases, ...functions];
}

function conventionOf(module: Module): string {
  const dialect = dialectOf(module);
  const family = dialect === 'nvptx' ? 'NVPTX' : dialect === 'shader' ? 'a shader' : 'SPIR';
  return `${family} with ${module.layout.pointerBits()}-bit pointers`;
}

/** Positions become offsets into all the inputs, each of which has as much room as any input may need. */
function joinSources(modules: readonly Module[]): void {
  const room = LIMITS.inputBytes + 2;
  const sources = modules.map(({ source, file }) => ({ source, file }));
  modules.forEach((module, index) => {
    const move = (part: { position: number }): void => {
      part.position += index * room + 1;
    };
    globalsOf(module).forEach(move);
    for (const fn of module.functions) forEachInstruction(fn, move);
  });
  modules[0].source = {
    placeOf(position: number): Place {
      const { source, file } = sources[Math.floor(position / room)];
      return source && position % room > 0 ? source.placeOf((position % room) - 1) : { file };
    },
  };
}

class Linker {
  private readonly module: Module;
  private readonly chosen = new Map<string, { global: GlobalValue; file: string }>();
  /** What stands for each global that another has replaced, and for the constants that hold one. */
  private readonly replacements = new Map<unknown, Constant>();
  private readonly errors: Diagnostic[] = [];

  constructor(module: Module) {
    this.module = module;
  }

  link(modules: readonly Module[]): void {
    const { module, chosen, replacements } = this;
    const shared = modules.flatMap((unit) =>
      globalsOf(unit).flatMap((global) => (global.isModuleLocal || !global.name ? [] : [{ global, file: unit.file }])),
    );
    for (const symbol of shared) this.offer(symbol.global, symbol.file);
    for (const { global, file } of shared) this.resolve(global, file);
    if (this.errors.length > 0) throw new VoluteError(this.errors);
    const stays = (global: unknown): boolean => !replacements.has(global);
    module.variables = modules.flatMap(({ variables }) => variables.filter(stays));
    module.aliases = modules.flatMap(({ aliases }) => aliases.filter(stays));
    module.functions = modules.flatMap(({ functions }) => functions.filter(stays));
    const metadata = modules.flatMap(({ namedMetadata }) => [...namedMetadata]);
    module.namedMetadata.clear();
    for (const [name, nodes] of metadata) {
      const kept: MetadataNode[] = nodes.filter(({ operands }) => stays(operands[0]));
      module.namedMetadata.set(name, [...(module.namedMetadata.get(name) ?? []), ...kept]);
    }
    this.renameLocals(new Set(chosen.keys()));
    this.redirect();
  }

  private offer(global: GlobalValue, file: string): void {
    const earlier = this.chosen.get(global.name);
    if (earlier && global.linkage === 'appending') this.append(earlier.global, global);
    else if (!earlier || strengthOf(global) > strengthOf(earlier.global))
      this.chosen.set(global.name, { global, file });
    else if (strengthOf(global) === DEFINITE) this.fail(global, `is defined here and also in ${earlier.file}`);
  }

  private resolve(global: GlobalValue, file: string): void {
    const chosen = this.chosen.get(global.name) ?? { global, file };
    if (chosen.global === global) return;
    const kinds = [global.kind, chosen.global.kind];
    if (global.type !== chosen.global.type) this.fail(global, `is in another address space in ${chosen.file}`);
    else if (kinds[0] !== kinds[1] && !kinds.includes('alias'))
      this.fail(global, `is a ${kinds[0]} here, but a ${kinds[1]} in ${chosen.file}`);
    this.replacements.set(global, chosen.global);
  }

  private append(list: GlobalValue, more: GlobalValue): void {
    const { types, constants } = this.module;
    if (list.kind !== 'variable' || more.kind !== 'variable') return;
    const entries = [list, more].flatMap(({ initializer }) =>
      initializer?.kind === 'composite' ? initializer.elements : [],
    );
    const { element } = list.valueType as ArrayType;
    // Lists that only keep their entries alive may differ in their type of pointer.
    const fitting = entries.filter(({ type }) => type === element);
    if (fitting.length < entries.length && !list.name.endsWith('used'))
      this.fail(more, 'has entries of another type here');
    list.valueType = types.array(element, fitting.length);
    list.initializer = constants.composite(list.valueType, fitting);
  }

  private fail({ name, position }: GlobalValue, what: string): void {
    this.errors.push({ severity: 'error', message: `'${name}' ${what}`, ...this.module.source?.placeOf(position) });
  }

  private renameLocals(taken: Set<string>): void {
    for (const global of globalsOf(this.module).filter(({ isModuleLocal, name }) => isModuleLocal && name)) {
      const { name } = global;
      for (let suffix = taken.size; taken.has(global.name); suffix++) global.name = `${name}.${suffix}`;
      taken.add(global.name);
    }
  }

  private redirect(): void {
    const { module } = this;
    const replaced = (value: Value): Value => (isConstant(value) ? this.replaced(value) : value);
    for (const variable of module.variables) variable.initializer &&= this.replaced(variable.initializer);
    for (const alias of module.aliases) alias.aliasee = this.replaced(alias.aliasee);
    for (const fn of module.definitions) {
      forEachInstruction(fn, (instruction) => {
        instruction.operands = instruction.operands.map(replaced);
      });
      // Each input has its own type for a struct that they share.
      matchCallSignatures(module, fn);
    }
  }

  private replaced(constant: Constant): Constant {
    const { constants } = this.module;
    const known = this.replacements.get(constant);
    if (known || (constant.kind !== 'composite' && constant.kind !== 'expression')) return known ?? constant;
    const result = constants.mapParts(constant, (part) => this.replaced(part));
    this.replacements.set(constant, result);
    return result;
  }
}

/** Requires verified modules. Throws VoluteError. */
export function linkModules(modules: readonly Module[]): Module {
  const [first, ...others] = modules;
  for (const other of others) {
    const [ours, theirs] = [other, first].map(conventionOf);
    if (ours !== theirs) refuse(`this is IR for ${ours}, and ${first.file} for ${theirs}`, { file: other.file });
    first.assembly += other.assembly;
    if (other.debugInfo) first.debugInfo = first.debugInfo?.join(other.debugInfo) ?? other.debugInfo;
    first.growthLeft += other.growthLeft - LIMITS.addedInstructions;
  }
  joinSources(modules);
  new Linker(first).link(modules);
  return first;
}
