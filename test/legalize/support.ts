import { readdirSync, readFileSync } from 'node:fs';
import { checkModule } from '../../src/api/pipeline.ts';
import { readModule } from '../../src/front/llvm/read.ts';
import { intrinsicLowering } from '../../src/passes/intrinsics/index.ts';
import { resolveAliases } from '../../src/passes/legalize/constant-expressions.ts';
import { freezeRemoval } from '../../src/passes/legalize/freeze.ts';
import { Legalizer } from '../../src/passes/legalize/legalizer.ts';
import { legalityRules } from '../../src/passes/legalize/rules.ts';
import { resolveTarget } from '../../src/target/resolve.ts';

/** `@get` reads the nth input, which is n; `@put` writes a result. */
const HELPERS = `
target triple = "spir64-unknown-unknown"

define internal spir_func i32 @get(ptr addrspace(1) %in, i32 %n) {
  %after = getelementptr i32, ptr addrspace(1) %in, i32 %n
  %at = getelementptr i32, ptr addrspace(1) %after, i32 -1
  %value = load i32, ptr addrspace(1) %at
  ret i32 %value
}

define internal spir_func void @put(ptr addrspace(1) %out, i32 %index, i32 %value) {
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %index
  store i32 %value, ptr addrspace(1) %at
  ret void
}
`;

const folder = new URL('cases/', import.meta.url);

/** By file name: a whole module with a kernel `k(out, in)`, and what it writes. */
export const CASES = new Map(
  readdirSync(folder).map((file) => {
    const text = readFileSync(new URL(file, folder), 'utf8');
    return [
      file,
      { text: HELPERS + text, expected: Uint32Array.from(text.match(/^; expect: (.*)/m)[1].split(' '), Number) },
    ];
  }),
);

export function legalizeModule(module, rules) {
  const legalizer = new Legalizer(module, rules);
  legalizer.legalizeGlobals();
  for (const fn of module.functions) legalizer.legalizeTypes(fn);
}

/** The module after both passes, with the target's rules but for `changes`. */
export function legalized(text, target, changes = {}) {
  const environment = resolveTarget({ target });
  const rules = { ...legalityRules(environment), ...changes };
  const module = checkModule(readModule(text, 'test.ll'));
  resolveAliases(module);
  module.definitions.forEach(intrinsicLowering(module, environment));
  module.definitions.forEach(freezeRemoval(module));
  legalizeModule(module, rules);
  return { module, rules };
}
