// Inputs that grow along one axis. Each gives IR text for a size, and has the size that the smaller run uses.
const times = (count, line, separator = '\n') => Array.from({ length: count }, (_, n) => line(n)).join(separator);
const kernel = (body, name = 'k') =>
  `define spir_kernel void @${name}(ptr addrspace(1) %out, i32 %v0) {\nentry:\n${body}\nret void\n}\n`;
const store = (value) => `store volatile i32 ${value}, ptr addrspace(1) %out`;
const step = (n) => `%v${n + 1} = ${['add', 'mul', 'xor'][n % 3]} i32 %v${n}, %v${n >> 1}`;
const cases = (count, target) => times(count, (n) => `i32 ${n}, label %${target(n)}`);

export const AXES = {
  functions: [1000, (size) => times(size, (n) => kernel(`${times(8, step)}\n${store('%v8')}`, `k${n}`))],
  'blocks in a function': [
    2000,
    (size) =>
      kernel(
        times(
          size,
          (n) => `%c${n} = icmp eq i32 %v0, ${n}\nbr i1 %c${n}, label %t${n}, label %j${n}
            t${n}:\n${store(n)}\nbr label %j${n}\nj${n}:`,
        ),
      ),
  ],
  'instructions in a block': [20_000, (size) => kernel(`${times(size, step)}\n${store(`%v${size}`)}`)],
  'switch cases': [
    1500,
    (size) =>
      kernel(`switch i32 %v0, label %end [${cases(size, (n) => `c${n}`)}]
        ${times(size, (n) => `c${n}:\n${store(n)}\nbr label %end`)}\nend:`),
  ],
  'loop nesting': [
    25,
    (size) =>
      kernel(`${times(size, (n) => `br label %h${n}\nh${n}:\n${store(n)}`)}
        ${times(
          size,
          (n) => `%l${n} = load volatile i32, ptr addrspace(1) %out\n%c${n} = icmp eq i32 %l${n}, 0
            br i1 %c${n}, label %h${size - 1 - n}, label %x${n}\nx${n}:`,
        )}`),
  ],
  'phi width': [
    1500,
    (size) =>
      kernel(`switch i32 %v0, label %c0 [${cases(size, (n) => `c${n}`)}]
        ${times(size, (n) => `c${n}:\nbr label %end`)}
        end:\n%p = phi i32 ${times(size, (n) => `[${n}, %c${n}]`, ', ')}\n${store('%p')}`),
  ],
  'constant array': [
    20_000,
    (size) => `@table = addrspace(2) constant [${size} x i32] [${times(size, (n) => `i32 ${n * 7}`, ', ')}]
      ${kernel(`%p = getelementptr i32, ptr addrspace(2) @table, i32 %v0\n%x = load i32, ptr addrspace(2) %p\n${store('%x')}`)}`,
  ],
  types: [
    2000,
    (size) => `${times(size, (n) => `%s${n} = type { [${n + 1} x i32], i32 }`)}
      ${kernel(
        times(
          size,
          (n) => `%p${n} = getelementptr %s${n}, ptr addrspace(1) %out, i32 %v0, i32 1
            store i32 ${n}, ptr addrspace(1) %p${n}`,
        ),
      )}`,
  ],
  metadata: [
    5000,
    (size) => `${kernel(times(size, (n) => `${store(n)}, !note !${n}`))}
      ${times(size, (n) => `!${n} = !{!"node ${n}", i32 ${n}, !${(n + 1) % size}}`)}`,
  ],
  'call depth': [
    1000,
    (size) => {
      const call = (n) => `call spir_func void @f${n}(ptr addrspace(1) %out)`;
      const helper = (n) =>
        `define spir_func void @f${n}(ptr addrspace(1) %out) {\n${store(n)}\n${n ? call(n - 1) : ''}\nret void\n}`;
      return `${times(size, helper)}\n${kernel(call(size - 1))}`;
    },
  ],
};
