// What the threads of a warp or a block do together.
import { assembly, type Case, expand, statements } from './case.ts';

/** Each third of a warp works apart. */
const MASK = 'unsigned mask = 0x49249249u << lane % 3;';
const WITH_PREDICATE = '@p xor.b32 %0, %0, 0x10000;';

function inThirds(text: string, signature: string): Case {
  const each = assembly(text, signature, {}, ['"r"(mask)']);
  return { ...each, body: `${MASK} ${each.body}` };
}

export const WARP_CASES = [
  ...expand('up down bfly idx').flatMap((mode) =>
    [mode === 'up' ? 0 : 31, mode === 'up' ? 0x1800 : 0x181f].map((control) =>
      assembly(`.reg .pred p; shfl.sync.${mode}.b32 %0|p, %1, %2, ${control}, -1; ${WITH_PREDICATE}`, 'u:un'),
    ),
  ),
  ...expand('all any uni').map((mode) =>
    inThirds(
      `.reg .pred p; setp.gt.u32 p, %1, 0; vote.sync.${mode}.pred p, ${mode === 'any' ? '!' : ''}p, %2; selp.u32 %0, 1, 0, p;`,
      'u:u',
    ),
  ),
  inThirds('.reg .pred p; setp.lt.s32 p, %1, 0; vote.sync.ballot.b32 %0, p, %2; and.b32 %0, %0, %2;', 'u:u'),
  inThirds('match.any.sync.b32 %0, %1, %2;', 'u:n'),
  assembly('match.any.sync.b64 %0, %1, -1;', 'u:L'),
  inThirds(`.reg .pred p; set.eq.u32.u32 %0, %1, 0; match.all.sync.b32 %0|p, %0, %2; ${WITH_PREDICATE}`, 'u:u'),
  ...expand('{add,min,max}.{s,u}32 {and,or,xor}.b32').map((how) => inThirds(`redux.sync.${how} %0, %1, %2;`, 'u:u')),
  assembly(`.reg .pred p; elect.sync %0|p, -1; ${WITH_PREDICATE}`, 'u:u'),
  assembly('bar.warp.sync -1; activemask.b32 %0;', 'u:u'),
  ...expand('laneid lanemask_{eq,lt,le,gt,ge}').map((name) => assembly(`mov.u32 %0, %%${name};`, 'u:u')),
  assembly('.reg .pred p; setp.lt.s32 p, %1, 0; bar.sync 0; barrier.sync.aligned 1; bar.red.popc.u32 %0, 0, p;', 'u:u'),
  ...expand('and or').map((how) =>
    assembly(
      `.reg .pred p; setp.ne.u32 p, %1, 2; barrier.red.${how}.aligned.pred p, 0, ${how === 'or' ? '!' : ''}p; selp.u32 %0, 1, 0, p;`,
      'u:u',
    ),
  ),
  ...[...'udH'].flatMap((letter) =>
    expand('__shfl{,_up,_down,_xor}_sync').map((name) =>
      statements(`${name}(${letter})`, `${letter}:${letter}n`, `return ${name}(~0u, a, b & 7, 8);`),
    ),
  ),
  ...expand('__{all,any,uni,ballot}_sync').map((name) =>
    statements(name, 'u:u', `${MASK} return ${name}(mask, a) & (mask | 1);`),
  ),
  ...expand('__match_any_sync __reduce_{add,min,max}_sync').map((name) =>
    statements(name, 'i:n', `${MASK} return ${name}(mask, a);`),
  ),
  ...expand('__reduce_{and,or,xor}_sync').map((name) => statements(name, 'u:u', `${MASK} return ${name}(mask, a);`)),
  statements(
    '__match_all_sync',
    'u:u',
    `${MASK} int p; unsigned r = __match_all_sync(mask, int(a == 0), &p); return r + 2 * p;`,
  ),
  ...expand('__syncthreads_{count,and,or}').map((name) => statements(name, 'u:u', `return ${name}(a != 2);`)),
];
