import blur from '../examples/blur.ll';
import irreducible from '../examples/irreducible.ll';
import reduce from '../examples/reduce.ll';
import saxpy from '../examples/saxpy.ll';

export const EXAMPLES: Readonly<Record<string, string>> = {
  'saxpy.ll': saxpy,
  'reduce.ll': reduce,
  'blur.ll': blur,
  'irreducible.ll': irreducible,
};
