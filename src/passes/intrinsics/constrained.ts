// `llvm.experimental.constrained.*`. Devices raise no exceptions and have no rounding mode to change, so each is its
// plain operation; only a conversion can be told how to round.
import { FLOAT_INTRINSICS, roundedAs } from './float.ts';
import { applyIntrinsic, type Intrinsic, type IntrinsicTable } from './intrinsic.ts';
import { FLOAT_OPERATIONS } from './operations.ts';

const ROUNDING_CONVERSIONS = ['fptrunc', 'sitofp', 'uitofp'];

function constrained(name: string, plain: Intrinsic): Intrinsic {
  const count = plain[0].split(':')[1].length;
  return [
    '?:*',
    (call) => {
      const result = applyIntrinsic(plain, { ...call, args: call.args.slice(0, count) });
      return result && ROUNDING_CONVERSIONS.includes(name) ? roundedAs(result, call.args[count]) : result;
    },
  ];
}

export function constrainedIntrinsics(): IntrinsicTable {
  const plain = Object.entries({ ...FLOAT_INTRINSICS, ...FLOAT_OPERATIONS });
  return Object.fromEntries(plain.map(([name, intrinsic]) => [`constrained.${name}`, constrained(name, intrinsic)]));
}
