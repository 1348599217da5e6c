// SSA construction for variables that are read and written by number: phis go at iterated dominance frontiers, then
// a walk of the dominator tree knows each variable's value.
import { FlowGraph } from '../../ir/cfg.ts';
import type { ConstantTable } from '../../ir/constant.ts';
import { Instruction } from '../../ir/instruction.ts';
import type { Block, IrFunction } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import type { Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import type { DominatorTree, Graph } from '../../support/graph.ts';

export class Variable {
  readonly type: Type;
  /** At the current point of the walk. */
  value: Value;
  /** Ids of the blocks that write it. */
  readonly writers: number[] = [];
  /** Whether some block reads it before writing it. */
  crossesBlocks = false;
  /** A block that writes it first and dominates its other uses; it is dead wherever that block does not dominate. */
  scope: number | undefined = undefined;

  constructor(type: Type, constants: ConstantTable) {
    this.type = type;
    this.value = constants.undef(type);
  }
}

interface Merge {
  readonly variable: Variable;
  readonly phi: Instruction;
}

export class SsaBuilder {
  private readonly fn: IrFunction;
  private readonly predecessors: Graph;
  private readonly dominators: DominatorTree;
  private readonly variables: Variable[] = [];
  /** The values that the blocks above the current one have overwritten. */
  private readonly history: [Variable, Value][] = [];

  constructor(fn: IrFunction) {
    this.fn = fn;
    const graph = new FlowGraph(fn);
    this.predecessors = graph.predecessors;
    this.dominators = graph.dominators;
  }

  /** Before `walk`, every read and write is noted, in the order of the function's instructions. */
  note(variable: Variable, { id }: Block, isWrite: boolean): void {
    const { writers, scope } = variable;
    if (scope === undefined) {
      this.variables.push(variable);
      variable.scope = isWrite ? id : 0;
    } else if (!this.dominators.dominates(scope, id)) variable.scope = 0;
    if (writers.at(-1) === id) return;
    if (isWrite) writers.push(id);
    else variable.crossesBlocks = true;
  }

  write(variable: Variable, value: Value): void {
    this.history.push([variable, variable.value]);
    variable.value = value;
  }

  /** `visit` sees each block after its dominators, and may read and write variables. */
  walk(visit: (block: Block, merges: readonly Merge[]) => void): void {
    const { fn, dominators, history } = this;
    const merges = this.placePhis();
    const historyAfter = new Int32Array(fn.blocks.length);
    for (const id of dominators.preorder) {
      const block = fn.blocks[id];
      const kept = id === 0 ? 0 : historyAfter[dominators.parents[id]];
      for (const [variable, value] of history.splice(kept).reverse()) variable.value = value;
      for (const { variable, phi } of merges[id]) this.write(variable, phi);
      visit(block, merges[id]);
      historyAfter[id] = history.length;
      if (merges[id].length > 0) block.instructions = merges[id].map(({ phi }) => phi).concat(block.instructions);
      for (const successor of block.successors) {
        for (const { variable, phi } of merges[successor.id]) {
          if (phi.targets.at(-1) === block) break;
          phi.operands.push(variable.value);
          phi.targets.push(block);
        }
      }
    }
  }

  private dominanceFrontiers(): number[][] {
    const { parents } = this.dominators;
    const frontiers = this.fn.blocks.map((): number[] => []);
    this.predecessors.forEach((predecessors, join) => {
      for (const id of predecessors) {
        for (let at = id; at !== parents[join] && frontiers[at].at(-1) !== join; at = parents[at])
          frontiers[at].push(join);
      }
    });
    return frontiers;
  }

  private placePhis(): Merge[][] {
    const merges = this.fn.blocks.map((): Merge[] => []);
    const frontiers = this.dominanceFrontiers();
    for (const variable of this.variables) {
      const { crossesBlocks, writers, scope = 0 } = variable;
      if (!crossesBlocks) continue;
      // A phi writes the variable too, so the loop also meets the blocks that it adds.
      for (const writer of writers) {
        for (const join of frontiers[writer]) {
          if (merges[join].at(-1)?.variable === variable || join === scope || !this.dominators.dominates(scope, join))
            continue;
          const phi = new Instruction(Opcode.Phi, variable.type, []);
          phi.targets = [];
          merges[join].push({ variable, phi });
          writers.push(join);
        }
      }
    }
    return merges;
  }
}
