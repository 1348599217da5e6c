// The attributes that say where a module will run and how it meets the host.
import { type DeviceType, TargetEnvironment, type TargetOptions } from '../../target/environment.ts';
import type { ResourceLimits } from '../../target/resource-limits.ts';
import { type AttributeOf, numberOf, numbersOf } from './attributes.ts';
import type { Operation } from './operation.ts';

export const TARGET_ENV = 'spirv.target_env';
export const ENTRY_POINT_ABI = 'spirv.entry_point_abi';
export const VARIABLE_ABI = 'spirv.interface_var_abi';

/** That of the nearest symbol table, from the operation itself outward. */
export function targetAttributeOf(op: Operation): AttributeOf<'targetEnv'> | undefined {
  const hasOne = (scope: Operation): boolean => scope.is('symbolTable') && scope.attributes.has(TARGET_ENV);
  return (hasOne(op) ? op : op.enclosing(hasOne))?.attribute(TARGET_ENV, 'targetEnv');
}

function limitsOf({ fields }: AttributeOf<'record'>): Partial<ResourceLimits> {
  const entries = [...fields]
    .filter(([name]) => !name.startsWith('cooperative_'))
    .map(([name, value]) => [
      name.replace(/_(.)/g, (_, letter) => letter.toUpperCase()),
      numberOf(value) ?? numbersOf(value),
    ]);
  return Object.fromEntries(entries);
}

export function targetEnvironmentOf(op: Operation): TargetEnvironment | undefined {
  const attribute = targetAttributeOf(op);
  if (!attribute) return undefined;
  const { triple, api, vendor, deviceType, deviceId, limits } = attribute;
  return new TargetEnvironment({
    ...triple,
    api: api?.toLowerCase() as TargetOptions['api'],
    vendor,
    deviceType: deviceType?.replace(/(?<=.)GPU/, '-gpu').toLowerCase() as DeviceType | undefined,
    deviceId,
    limits: limitsOf(limits),
  });
}
