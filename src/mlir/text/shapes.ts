// The dimensions in front of an element type, such as `4x?x`.
import { LIMITS } from '../../support/limits.ts';
import { DYNAMIC } from '../ir/types.ts';
import type { Parser } from './parser.ts';

/** Sizes such as `4x?x`, each followed by its `x`. */
export function parseShape(parser: Parser, allowsDynamic: boolean): number[] {
  const shape: number[] = [];
  for (let size = parser.match(/\d+|\?/y); size; size = parser.match(/\d+|\?/y)) {
    if (size === '?' && !allowsDynamic) parser.fail('expected static shape', parser.previousEnd - 1);
    if (Number(size) > Number.MAX_SAFE_INTEGER) parser.fail('invalid dimension', parser.previousEnd);
    if (shape.push(size === '?' ? DYNAMIC : Number(size)) > LIMITS.nesting) parser.fail('too many dimensions');
    if (!parser.match(/x/y)) parser.expected("'x' in dimension list");
  }
  return shape;
}

/** Nothing for `*x`. */
export function parseRankedShape(parser: Parser): number[] | undefined {
  if (!parser.accept('*')) return parseShape(parser, true);
  return parser.match(/x/y) ? undefined : parser.expected("'x' in dimension list");
}
