// What a module needs of its consumer: the version, capabilities and extensions of everything written so far.
import { VoluteError } from '../support/diagnostic.ts';
import { Capability, type Op, OpClass, OperandKind } from './enums.generated.ts';
import {
  capabilityClosure,
  capabilityName,
  enumerants,
  type GrammarEntry,
  type GrammarTable,
  instructionOf,
  type Operand,
  type Requirements,
} from './grammar.ts';
import { Version, versionText } from './version.ts';
import { stringEnd } from './words.ts';

/** What is lacking. Any one of a version, the capabilities or the extensions would do. */
export interface Missing {
  readonly version?: Version;
  readonly capabilities?: readonly Capability[];
  readonly extensions?: readonly string[];
}

/** What a consumer accepts. `TargetEnvironment` is one. */
export interface FeaturePolicy {
  /** The highest version. */
  readonly version: Version;
  /** The extensions that may be declared. */
  readonly extensions: readonly string[];
  allowsCapability(capability: Capability): boolean;
  /** Ends the sentence "X needs Y, …": which target lacks it, and the flag that allows it. */
  explainMissing(missing: Missing): string;
}

/** The target lacks something. It has no place yet: whoever knows the source instruction catches it and adds one. */
export class MissingFeatureError extends VoluteError {
  readonly reason: string;

  constructor(reason: string) {
    super([{ severity: 'error', message: reason }]);
    this.reason = reason;
  }
}

/** Extensions that are written against a later version than 1.0, which the grammar does not record. */
export const EXTENSION_VERSIONS: Readonly<Record<string, Version>> = {
  SPV_KHR_vulkan_memory_model: Version.V1_3,
  SPV_KHR_workgroup_memory_explicit_layout: Version.V1_4,
  SPV_EXT_mesh_shader: Version.V1_4,
  SPV_NV_shader_invocation_reorder: Version.V1_4,
};

export function describeMissing({ version, capabilities = [], extensions = [] }: Missing): string {
  return [
    ...(version === undefined ? [] : [`SPIR-V ${versionText(version)}`]),
    ...capabilities.map((capability) => `capability ${capabilityName(capability)}`),
    ...extensions.map((extension) => `extension ${extension}`),
  ].join(' or ');
}

function requirementsOf(capabilities: Capability[], extensions: string[], version: Version): Requirements {
  return { version, lastVersion: Version.Never, capabilities, extensions };
}

function capabilityEntry(capability: Capability): Requirements {
  const entry = enumerants(OperandKind.Capability).get(capability);
  if (!entry) throw new RangeError(`capability ${capability} is not in the grammar`);
  return entry;
}

/** A group operation's enumerant asks for Clustered when it is due; that must not stand in for Arithmetic. */
function instructionRequirements(entry: GrammarEntry): Requirements {
  return entry.class === OpClass.NonUniform ? { ...entry, capabilities: entry.capabilities.slice(0, 1) } : entry;
}

/** An opcode that has been written. */
interface OpUse {
  readonly operands: readonly Operand[];
  /** The place among the operands' words of the only enumerant, if that is fixed; else -1. */
  readonly place: number;
  /** Values in that place that have been allowed, and that bring no further enumerant. */
  readonly settled: number[];
}

const NO_ENUMERANTS: OpUse = { operands: [], place: -1, settled: [] };

function isEnumerant(operand: Operand): boolean {
  return operand.enumerants !== undefined;
}

function useOf({ operands }: GrammarEntry): OpUse {
  const first = operands.findIndex(isEnumerant);
  if (first < 0) return NO_ENUMERANTS;
  const followsText = operands.slice(0, first).some(({ kind }) => kind === OperandKind.LiteralString);
  return { operands, place: followsText || first < operands.findLastIndex(isEnumerant) ? -1 : first, settled: [] };
}

export class Needs {
  /** The lowest version that has everything used so far. */
  version: Version = Version.V1_0;
  private readonly capabilities = new Set<Capability>();
  /** Each with the version from which it need not be declared. */
  private readonly extensions = new Map<string, Version>();
  private readonly policy: FeaturePolicy | undefined;
  /** The thing used that was removed from SPIR-V first. */
  private removed: { what: string; lastVersion: Version } | undefined = undefined;
  private readonly met = new Set<GrammarEntry>();
  private readonly uses: (OpUse | undefined)[] = new Array(512);

  /** Without a policy nothing is tracked, and the module has just what `declare` is given. */
  constructor(policy: FeaturePolicy | undefined) {
    this.policy = policy;
  }

  /** Adds to the module's header without asking the policy. */
  declare(version: Version, capabilities: Iterable<Capability> = [], extensions: Iterable<string> = []): void {
    this.version = Math.max(this.version, version);
    for (const capability of capabilities) this.capabilities.add(capability);
    for (const extension of extensions) this.extensions.set(extension, Version.Never);
  }

  has(capability: Capability): boolean {
    return this.capabilities.has(capability);
  }

  /** Whether the module declares the capability, by name or through another. */
  implies(capability: Capability): boolean {
    return capabilityClosure([...this.capabilities]).has(capability);
  }

  /** `upTo` keeps a mere hint from raising the module's version: pass `needs.version`. */
  canUseOp(op: Op, upTo?: Version): boolean {
    return !this.missing(instructionRequirements(instructionOf(op)), upTo);
  }

  canUseEnumerant(kind: OperandKind, value: number, upTo?: Version): boolean {
    if (kind === OperandKind.Capability) return this.canUseCapability(value, upTo);
    const entries = enumerants(kind).entriesOf(value);
    return entries?.every((entry) => this.met.has(entry) || !this.missing(entry, upTo)) ?? false;
  }

  canUseCapability(capability: Capability, upTo?: Version): boolean {
    if (this.policy && !this.capabilities.has(capability) && !this.policy.allowsCapability(capability)) return false;
    return !this.missing(requirementsOf([capability], [], Version.V1_0), upTo);
  }

  /** For needs that the grammar does not show, such as Int64Atomics. `what` is the subject of the error's sentence. */
  requireCapability(capability: Capability, what: string): void {
    if (!this.capabilities.has(capability)) this.require(requirementsOf([capability], [], Version.V1_0), what);
  }

  /** `coreSince` is the version that took the extension in, if any has. */
  requireExtension(extension: string, what: string, coreSince: Version = Version.Never): void {
    this.require(requirementsOf([], [extension], coreSince), what);
  }

  requireVersion(version: Version, what: string): void {
    this.require(requirementsOf([], [], version), what);
  }

  /** For an enumerant that is written as a constant, such as a scope. Literal ones are seen as they are written. */
  requireEnumerant(kind: OperandKind, value: number): void {
    this.requireEntries(enumerants(kind), value);
  }

  /** Records the needs of the instruction in `words[at…end]`: its opcode's and its enumerants'. */
  requireInstruction(op: Op, words: Uint32Array, at: number, end: number): void {
    const use = this.uses[op] ?? this.requireOp(op);
    if (use !== NO_ENUMERANTS) this.requireEnumerants(use, words, at + 1, end);
  }

  /** The header's lists, in a fixed order. */
  settle(): { capabilities: Capability[]; extensions: string[] } {
    if (this.removed && this.removed.lastVersion < this.version) {
      const [last, needed] = [this.removed.lastVersion, this.version].map(versionText);
      throw new MissingFeatureError(`${this.removed.what} ends with SPIR-V ${last}, but the module needs ${needed}`);
    }
    const extensions = [...this.extensions].filter(([, core]) => core > this.version).map(([name]) => name);
    return { capabilities: [...this.capabilities].sort((a, b) => a - b), extensions: extensions.sort() };
  }

  private requireOp(op: Op): OpUse {
    const entry = instructionOf(op);
    this.require(instructionRequirements(entry), entry.name);
    this.uses[op] = this.policy ? useOf(entry) : NO_ENUMERANTS;
    return this.uses[op];
  }

  private requireEnumerants({ operands, place, settled }: OpUse, words: Uint32Array, start: number, end: number): void {
    if (place >= 0 && (start + place >= end || settled.includes(words[start + place]))) return;
    this.scanOperands(operands, words, start, end);
    const entries = place >= 0 ? operands[place].enumerants?.entriesOf(words[start + place]) : undefined;
    if (entries?.every((entry) => !entry.operands.some(isEnumerant))) settled.push(words[start + place]);
  }

  private scanOperands(operands: readonly Operand[], words: Uint32Array, start: number, end: number): number {
    let at = start;
    for (let index = 0; index < operands.length && at < end; index++) {
      const { kind, enumerants: table } = operands[index];
      const word = words[at];
      at = kind === OperandKind.LiteralString ? stringEnd(words, at, end) : at + 1;
      if (!table) continue;
      const single = table.get(word);
      if (single && this.met.has(single)) at = this.scanOperands(single.operands, words, at, end);
      else for (const entry of this.requireEntries(table, word)) at = this.scanOperands(entry.operands, words, at, end);
    }
    return at;
  }

  private requireEntries(table: GrammarTable, value: number): readonly GrammarEntry[] {
    const entries = table.entriesOf(value);
    if (!entries) throw new MissingFeatureError(`SPIR-V has no ${table.name} ${value}`);
    for (const entry of entries) {
      if (!this.met.has(entry)) this.require(entry, `${table.name} ${entry.name}`);
      this.met.add(entry);
    }
    return entries;
  }

  private require(requirements: Requirements, what: string): void {
    if (!this.policy) return;
    const missing = this.missing(requirements, undefined);
    if (missing) {
      throw new MissingFeatureError(
        `${what} needs ${describeMissing(missing)}, ${this.policy.explainMissing(missing)}`,
      );
    }
    const capability = this.pickCapability(requirements.capabilities, undefined);
    if (capability !== undefined) {
      this.capabilities.add(capability);
      this.reach(capabilityEntry(capability));
    }
    this.reach(requirements);
    const { lastVersion } = requirements;
    if (lastVersion < (this.removed?.lastVersion ?? Version.Never)) this.removed = { what, lastVersion };
  }

  /** Takes an allowed extension where there is one, since that keeps the version low. */
  private reach({ version, extensions }: Requirements): void {
    if (version <= this.version) return;
    const extension = this.pickExtension(extensions, undefined);
    if (extension !== undefined) {
      this.extensions.set(extension, Math.max(version, this.extensions.get(extension) ?? 0));
      this.version = Math.max(this.version, EXTENSION_VERSIONS[extension] ?? 0);
    } else if (version !== Version.Never) this.version = version;
  }

  private missing(requirements: Requirements, upTo: Version | undefined): Missing | undefined {
    const { capabilities } = requirements;
    if (!this.policy) return undefined;
    if (capabilities.length === 0 || this.pickCapability(capabilities, upTo) !== undefined) {
      return this.outOfReach(requirements, upTo);
    }
    const fitting = capabilities.filter((capability) => this.fits(capability));
    const allowed = fitting.find((capability) => this.policy?.allowsCapability(capability));
    if (allowed !== undefined) return this.outOfReach(capabilityEntry(allowed), upTo);
    return { capabilities: fitting.length > 0 ? fitting : capabilities };
  }

  private outOfReach({ version, extensions }: Requirements, upTo: Version | undefined): Missing | undefined {
    if (version <= this.highestVersion(upTo) || this.pickExtension(extensions, upTo) !== undefined) return undefined;
    if (version !== Version.Never) return { version, extensions };
    // What has neither a version nor an extension of its own comes with its capability.
    return extensions.length > 0 ? { extensions } : undefined;
  }

  private highestVersion(upTo: Version | undefined): Version {
    return Math.min(upTo ?? Version.V1_6, this.policy?.version ?? Version.V1_6);
  }

  private pickCapability(alternatives: readonly Capability[], upTo: Version | undefined): Capability | undefined {
    const usable = (capability: Capability): boolean =>
      this.policy?.allowsCapability(capability) === true &&
      this.fits(capability) &&
      !this.outOfReach(capabilityEntry(capability), upTo);
    return alternatives.find((capability) => this.capabilities.has(capability)) ?? alternatives.find(usable);
  }

  private pickExtension(alternatives: readonly string[], upTo: Version | undefined): string | undefined {
    const usable = (extension: string): boolean =>
      this.policy?.extensions.includes(extension) === true &&
      (EXTENSION_VERSIONS[extension] ?? 0) <= this.highestVersion(upTo);
    return alternatives.find((extension) => this.extensions.has(extension)) ?? alternatives.find(usable);
  }

  /** No consumer takes a module that is both a kernel and a shader, even where the target has both capabilities. */
  private fits(capability: Capability): boolean {
    const implied = capabilityClosure([capability]);
    if (this.capabilities.has(Capability.Kernel)) return !implied.has(Capability.Shader);
    return !(this.capabilities.has(Capability.Shader) && implied.has(Capability.Kernel));
  }
}
