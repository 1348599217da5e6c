// The little optimization that back ends need in order to see through pointers. Each pass requires the form that
// `orderBlocks` gives, and keeps it.
export { removeDeadCode } from './dead-code.ts';
export { Inliner } from './inline.ts';
export { promoteAllocas } from './promote.ts';
export { simplify } from './simplify.ts';
