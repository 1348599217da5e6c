// The module declares the version, capabilities and extensions that it uses, and the target allows what it declares.
import { AddressingModel, BuiltIn, Capability, MemoryModel, Op, OperandKind } from '../../spirv/enums.generated.ts';
import { capabilityName, enumerants, enumerantsIfAny, type GrammarEntry, instructionOf } from '../../spirv/grammar.ts';
import { describeMissing, EXTENSION_VERSIONS, type Missing } from '../../spirv/needs.ts';
import { Version, versionText } from '../../spirv/version.ts';
import type { Context } from './context.ts';

/** These may be declared in a block without being used, and only their use takes the capability. */
const FREE_BUILT_INS: readonly BuiltIn[] = [BuiltIn.PointSize, BuiltIn.ClipDistance, BuiltIn.CullDistance];

/** What the module would have to declare to use the entry, if anything. */
function undeclared(context: Context, entry: GrammarEntry, isCapability: boolean): Missing | undefined {
  const { version, capabilities, extensions } = entry;
  const needsCapability = !isCapability && capabilities.length > 0;
  if (needsCapability && !capabilities.some((capability) => context.has(capability))) return { capabilities };
  if (version <= context.module.version || extensions.some((name) => context.extensions.has(name))) return undefined;
  if (version !== Version.Never) return { version, extensions };
  return extensions.length > 0 ? { extensions } : undefined;
}

function checkEntry(
  context: Context,
  at: number,
  entry: GrammarEntry,
  what: string,
  missing: Missing | undefined,
): void {
  if (missing) context.fail(at, `${what} needs ${describeMissing(missing)}, which the module does not declare`);
  if (entry.lastVersion < context.module.version)
    context.fail(at, `${what} ends with SPIR-V ${versionText(entry.lastVersion)}`);
}

function checkOpcode(context: Context, at: number, op: Op): void {
  const entry = instructionOf(op);
  const missing = undeclared(context, entry, false);
  // An instruction that has a capability arrives with it, through whichever version or extension brought that.
  const comesWithCapability = entry.capabilities.length > 0 && !missing?.capabilities && op !== Op.TerminateInvocation;
  checkEntry(context, at, entry, entry.name, comesWithCapability ? undefined : missing);
}

export function checkEnumerant(context: Context, at: number, kind: OperandKind, value: number): void {
  const table = enumerants(kind);
  if (kind === OperandKind.BuiltIn && FREE_BUILT_INS.includes(value)) return;
  if (kind === OperandKind.GroupOperation && context.extensions.has('SPV_AMD_shader_ballot')) return;
  for (const entry of table.entriesOf(value) ?? context.fail(at, `${value} is not a valid ${table.name}`)) {
    const missing = undeclared(context, entry, kind === OperandKind.Capability);
    // The grammar names no extension for a scope, though one may bring it along with its capability.
    const comesWithCapability = kind === OperandKind.Scope && !missing?.capabilities;
    checkEntry(context, at, entry, `${table.name} ${entry.name}`, comesWithCapability ? undefined : missing);
  }
}

function checkUses(context: Context): void {
  const { module, words } = context;
  const { instructions, kinds } = module;
  const isEnumerant = Array.from({ length: 256 }, (_, kind) => enumerantsIfAny(kind) !== undefined);
  const seenOpcodes = new Uint8Array(0x10000);
  const seenValues = isEnumerant.map(() => new Set<number>());
  for (let index = 0; index < instructions.length; index++) {
    const at = instructions[index];
    const op = module.opcode(at);
    if (!seenOpcodes[op]) checkOpcode(context, at, op);
    seenOpcodes[op] = 1;
    for (let position = at + 1, end = module.end(at); position < end; position++) {
      const kind = kinds[position];
      if (!isEnumerant[kind] || seenValues[kind].has(words[position])) continue;
      checkEnumerant(context, at, kind, words[position]);
      seenValues[kind].add(words[position]);
    }
  }
}

function checkTarget(context: Context, anyExtension: boolean): void {
  const { module, target, words } = context;
  const { version } = module;
  if (version > target.version) {
    context.failModule(`the module is SPIR-V ${versionText(version)}, ${target.explainMissing({ version })}`);
  }
  for (const at of module.all(Op.Capability)) {
    const capability = words[at + 1];
    if (target.allowsCapability(capability)) continue;
    const reason = target.explainMissing({ capabilities: [capability] });
    context.fail(at, `the module declares capability ${capabilityName(capability)}, ${reason}`);
  }
  for (const at of module.all(Op.Extension)) {
    const name = module.string(at + 1);
    if (!anyExtension && !target.allowsExtension(name)) {
      context.fail(at, `the module declares extension ${name}, ${target.explainMissing({ extensions: [name] })}`);
    }
    if (EXTENSION_VERSIONS[name] > version)
      context.fail(at, `${name} needs SPIR-V ${versionText(EXTENSION_VERSIONS[name])}`);
  }
}

function checkModels(context: Context): void {
  const { addressing, memoryModel, isLogical } = context;
  const [at] = context.module.all(Op.MemoryModel);
  if (context.has(Capability.VulkanMemoryModel) && memoryModel !== MemoryModel.Vulkan) {
    context.fail(at, 'capability VulkanMemoryModel takes the Vulkan memory model');
  }
  if (
    context.has(Capability.Shader) &&
    context.has(Capability.CooperativeMatrixKHR) &&
    memoryModel !== MemoryModel.Vulkan
  ) {
    context.fail(at, 'a shader with cooperative matrices takes the Vulkan memory model');
  }
  if (context.isOpenCl && (isLogical || memoryModel !== MemoryModel.OpenCL)) {
    context.fail(at, 'OpenCL takes Physical32 or Physical64 addressing and the OpenCL memory model');
  }
  if (context.isVulkan && (addressing === AddressingModel.Physical32 || addressing === AddressingModel.Physical64)) {
    context.fail(at, 'Vulkan takes Logical or PhysicalStorageBuffer64 addressing');
  }
}

function checkImports(context: Context): void {
  const { module } = context;
  for (const [id, { name, instructions }] of module.extendedSets) {
    const at = module.definition(id);
    if (!name.startsWith('NonSemantic.')) {
      if (!instructions) context.fail(at, 'unknown extended instruction set');
    } else if (module.version < Version.V1_6 && !context.extensions.has('SPV_KHR_non_semantic_info')) {
      context.fail(at, 'a non-semantic instruction set needs SPIR-V 1.6 or extension SPV_KHR_non_semantic_info');
    }
  }
}

/** `anyExtension` also lets through extensions that Volute has never heard of. */
export function checkRequirements(context: Context, anyExtension: boolean): void {
  checkTarget(context, anyExtension);
  checkUses(context);
  checkModels(context);
  checkImports(context);
}
