// The reflection that Volute's Vulkan modules carry in their strings.
import { refuse } from '../../support/diagnostic.ts';
import { LIMITS } from '../../support/limits.ts';
import {
  EMBEDDED_REFLECTION_PREFIX,
  type EmbeddedReflection,
  type KernelArgument,
  type ProgramData,
  type ProgramVariable,
} from '../../target/reflection.ts';
import { isStructLayout } from '../../target/struct-layout.ts';

function isArgument({ name, kind, type = '', struct }: KernelArgument): boolean {
  if (struct !== undefined && !isStructLayout(struct)) return false;
  return (
    typeof name === 'string' && typeof type === 'string' && /^(buffer|local|value|image|sampler|opaque)$/.test(kind)
  );
}

function isVariable({ name, type, size, offset }: ProgramVariable): boolean {
  return typeof name === 'string' && typeof type === 'string' && Number.isInteger(size) && Number.isInteger(offset);
}

function isProgramData({ size, alignment, bytes, relocations }: ProgramData): boolean {
  const isCount = (value: number): boolean => Number.isInteger(value) && value >= 0 && value <= LIMITS.programDataBytes;
  return [size, alignment, ...relocations].every(isCount) && atob(bytes).length <= size;
}

function isWellFormed({ entryPoints, variables = [], programData }: EmbeddedReflection): boolean {
  if (!variables.every(isVariable) || (programData && !isProgramData(programData))) return false;
  return entryPoints.every(
    ({ name, arguments: list, abi }) =>
      typeof name === 'string' &&
      list.every(isArgument) &&
      (abi === undefined || (Array.isArray(abi.workGroupSizeSpecIds) && Array.isArray(abi.implicit))),
  );
}

function parse(json: string): EmbeddedReflection | undefined {
  try {
    const embedded: EmbeddedReflection = JSON.parse(json);
    return embedded.formatVersion !== 1 || isWellFormed(embedded) ? embedded : undefined;
  } catch {
    return undefined;
  }
}

export function parseEmbedded(json: string, file: string | undefined): EmbeddedReflection {
  const embedded = parse(json);
  if (!embedded) refuse("the module's embedded reflection is damaged", { file });
  if (embedded.formatVersion !== 1) {
    refuse(`the module's reflection has format ${embedded.formatVersion}, which takes a later Volute`, { file });
  }
  return embedded;
}

export function readEmbedded(strings: readonly string[], file: string): EmbeddedReflection | undefined {
  const parts = strings.filter((text) => text.startsWith(EMBEDDED_REFLECTION_PREFIX));
  if (parts.length === 0) return undefined;
  return parseEmbedded(parts.map((text) => text.slice(EMBEDDED_REFLECTION_PREFIX.length)).join(''), file);
}
