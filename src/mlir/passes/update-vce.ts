// Requires a verified spirv.module. Sets its `requires` to the lowest version and the capabilities and extensions that
// its operations and types need, choosing among alternatives what the target allows.
import type { Capability } from '../../spirv/enums.generated.ts';
import { capabilityClosure } from '../../spirv/grammar.ts';
import { Version, versionText } from '../../spirv/version.ts';
import type { TargetEnvironment } from '../../target/environment.ts';
import { ENUMS } from '../ir/enums.ts';
import { fail } from '../ir/failure.ts';
import { type Operation, walk } from '../ir/operation.ts';
import type { Type } from '../ir/types.ts';
import { capabilityVersion, type Need, operationNeeds, typeNeeds } from './requirements.ts';

function nameInDialect(capability: Capability): string {
  return ENUMS.Capability.nameOf(capability) ?? '';
}

function typesOf(op: Operation): Type[] {
  const declared =
    op.name === 'spirv.GlobalVariable' ? [op.typeOf('type')] : op.is('function') ? [op.typeOf('function_type')] : [];
  return [...op.allOperands(), ...op.results].map(({ type }) => type).concat(declared);
}

class Deduction {
  version: Version = Version.V1_0;
  readonly capabilities = new Set<Capability>();
  readonly extensions = new Set<string>();
  private readonly environment: TargetEnvironment;

  constructor(environment: TargetEnvironment) {
    this.environment = environment;
  }

  raiseVersion(op: Operation, subject: string, version: Version): void {
    this.version = Math.max(this.version, version);
    if (this.version <= this.environment.version) return;
    const [needed, allowed] = [this.version, this.environment.version].map(versionText);
    fail(op.offset, `${subject} requires min version v${needed} but target environment allows up to v${allowed}`);
  }

  add(op: Operation, needs: readonly Need[]): void {
    const { environment } = this;
    const lacks = (sort: string, names: readonly string[]): never =>
      fail(
        op.offset,
        `'${op.name}' requires at least one ${sort} in [${names.join(', ')}] but none allowed in target environment`,
      );
    for (const { extensions } of needs) {
      if (extensions.length > 0)
        this.extensions.add(environment.firstAllowedExtension(extensions) ?? lacks('extension', extensions));
    }
    for (const need of needs) {
      // MLIR has its alternatives in the order of their names.
      const choices = need.capabilities.toSorted((a, b) => (nameInDialect(a) < nameInDialect(b) ? -1 : 1));
      if (choices.length === 0) continue;
      this.capabilities.add(
        environment.firstAllowedCapability(choices) ?? lacks('capability', choices.map(nameInDialect)),
      );
    }
  }
}

export function updateVce(module: Operation, environment: TargetEnvironment | undefined): void {
  if (!environment) fail(module.offset, "missing 'spirv.target_env' attribute");
  const deduction = new Deduction(environment);
  const seen = new Set<string>();
  walk(module, (op) => {
    const needs = operationNeeds(op);
    deduction.raiseVersion(op, `'${op.name}'`, Math.max(...needs.map(({ version }) => version)));
    deduction.add(op, needs);
    for (const type of typesOf(op)) deduction.add(op, typeNeeds(type, seen));
  });
  const capabilities = new Set(deduction.capabilities);
  for (const capability of deduction.capabilities)
    for (const implied of capabilityClosure([capability])) capabilities.add(implied);
  for (const capability of capabilities) {
    deduction.raiseVersion(module, `Capability '${nameInDialect(capability)}'`, capabilityVersion(capability));
  }
  const { version, extensions } = deduction;
  module.attributes.set('vce_triple', {
    kind: 'vce',
    version,
    capabilities: [...capabilities],
    extensions: [...extensions],
  });
}
