// Modules with enough kernels to have them deferred (see src/ir/deferral.ts), and a surprise in the last one.
export function manyKernels(count, body, rest) {
  const plain = Array.from(
    { length: count },
    (_, n) => `define spir_kernel void @k${n}(ptr addrspace(1) %out, i32 %x) {
      call spir_func void @put(ptr addrspace(1) %out, i32 ${n})
      ret void
    }`,
  );
  return `target triple = "spir64"
    define spir_func void @put(ptr addrspace(1) %out, i32 %x) {
      store i32 %x, ptr addrspace(1) %out
      ret void
    }
    ${plain.join('\n')}
    define spir_kernel void @last(ptr addrspace(1) %out, i32 %x) {
      ${body}
      ret void
    }
    ${rest}`;
}

const STORE = 'store i32 %r, ptr addrspace(1) %out';
/** The last kernel's body, the rest of the module, and what that kernel stores when `%x` is 40. */
export const SURPRISES = {
  'nothing unusual': [`%r = add i32 %x, 1\n${STORE}`, '', 41],
  'a call of an earlier kernel': ['call spir_kernel void @k7(ptr addrspace(1) %out, i32 0)', '', 7],
  'a callee with an odd signature': [
    `%n = trunc i32 %x to i5\n%m = call spir_func i5 @twice(i5 %n)\n%r = zext i5 %m to i32\n${STORE}`,
    'define spir_func i5 @twice(i5 %n) {\n%m = add i5 %n, %n\nret i5 %m\n}',
    16,
  ],
  'a frozen result of a shift in a callee': [
    `%s = call spir_func i32 @shift(i32 %x)\n%f = freeze i32 %s\n%r = xor i32 %f, %f\n${STORE}`,
    'define spir_func i32 @shift(i32 %n) {\n%m = shl nsw i32 1, %n\nret i32 %m\n}',
    0,
  ],
  'an argument that its callee freezes': [
    `%s = shl i32 1, %x\n%r = call spir_func i32 @none(i32 %s)\n${STORE}`,
    'define spir_func i32 @none(i32 %n) {\n%f = freeze i32 %n\n%m = sub i32 %f, %f\nret i32 %m\n}',
    0,
  ],
  'a table in the private space': [
    `%i = and i32 %x, 1\n%p = getelementptr i32, ptr @table, i32 %i\n%r = load i32, ptr %p\n${STORE}`,
    '@table = private constant [2 x i32] [i32 5, i32 6]',
    5,
  ],
  'a table that another kernel takes the address of': [
    `%i = and i32 %x, 1\n%p = getelementptr i32, ptr addrspace(2) @table, i32 %i
      %r = load i32, ptr addrspace(2) %p\n${STORE}`,
    `@table = addrspace(2) constant [2 x i32] [i32 5, i32 6]
      define spir_kernel void @address(ptr addrspace(1) %out) {
        store ptr addrspace(2) @table, ptr addrspace(1) %out
        ret void
      }`,
    5,
  ],
  'a specialization constant whose id the Vulkan ABI would take': [
    `%r = call spir_func i32 @_Z20__spirv_SpecConstantii(i32 0, i32 9)\n${STORE}`,
    'declare spir_func i32 @_Z20__spirv_SpecConstantii(i32, i32)',
    9,
  ],
  'the only call of a library function': [
    `%f = sitofp i32 %x to float\n%h = call spir_func float @_Z5hypotff(float %f, float 9.0)
      %n = fadd float %h, 0.5\n%r = fptosi float %n to i32\n${STORE}`,
    'declare spir_func float @_Z5hypotff(float, float)',
    41,
  ],
};
