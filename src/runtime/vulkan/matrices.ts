// The shapes of cooperative matrices that a Vulkan device multiplies.
import { Scope } from '../../spirv/enums.generated.ts';
import type { MatrixProperties } from '../../target/resource-limits.ts';
import { type Handle, koffi } from '../native.ts';
import { check, vkAddress } from './api.ts';
import { HEADER_WORDS } from './features.ts';

const PROPERTIES_STRUCT = 1000506001;
const PROPERTY_WORDS = 14;
/** By VkComponentTypeKHR, as MLIR names them. */
const COMPONENT_TYPES = ['f16', 'f32', 'f64', 'si8', 'si16', 'si32', 'si64', 'ui8', 'ui16', 'ui32', 'ui64'];
const QUERY = koffi.proto('int32_t', ['void *', 'void *', 'void *']);

/** Requires a device with VK_KHR_cooperative_matrix. Shapes with the types of further extensions are left out. */
export function queryMatrices(instance: Handle, physical: Handle): MatrixProperties[] {
  const address = vkAddress.vkGetInstanceProcAddr(instance, 'vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR');
  const query = (...args: unknown[]): void =>
    check(koffi.call(BigInt(address), QUERY, physical, ...args), 'list the shapes of matrices');
  const count = new Uint32Array(1);
  query(count, null);
  const words = new Uint32Array(count[0] * PROPERTY_WORDS).map((_, at) =>
    at % PROPERTY_WORDS ? 0 : PROPERTIES_STRUCT,
  );
  query(count, words);
  return Array.from({ length: count[0] }).flatMap((_, index) => {
    const [mSize, nSize, kSize, a, b, c, result, saturates, scope] = words.subarray(
      index * PROPERTY_WORDS + HEADER_WORDS,
    );
    const [aType, bType, cType, resultType] = [a, b, c, result].map((type) => COMPONENT_TYPES[type]);
    const shape = { mSize, nSize, kSize, aType, bType, cType, resultType, accSat: saturates !== 0 };
    return aType && bType && cType && resultType && scope === Scope.Subgroup ? { ...shape, scope: 'Subgroup' } : [];
  });
}
