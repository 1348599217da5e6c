// Each function's graph of blocks: branch targets, block order, phis, and that definitions dominate their uses.
import { Capability, Op } from '../../spirv/enums.generated.ts';
import { isIdUse } from '../../spirv/module.ts';
import type { Id } from '../../spirv/words.ts';
import { DominatorTree, transpose } from '../../support/graph.ts';
import type { Context } from './context.ts';
import type { Block, FunctionBody } from './layout.ts';
import { checkStructure, type Header } from './structure.ts';
import { Holds } from './type.ts';

const NO_BLOCK = -1;

class FunctionChecker {
  private readonly context: Context;
  private readonly body: FunctionBody;
  /** By id, for the whole module: the index in its own function of the block that defines it. */
  private readonly blockOf: Int32Array;
  private readonly successors: number[][];
  private readonly dominators: DominatorTree;
  private predecessors: Set<number>[] | undefined = undefined;

  constructor(context: Context, body: FunctionBody, blockOf: Int32Array) {
    const { module } = context;
    this.context = context;
    this.body = body;
    this.blockOf = blockOf;
    body.blocks.forEach(({ first, last }, block) => {
      for (let index = first; index <= last; index++) blockOf[module.resultId(module.instructions[index])] = block;
    });
    this.successors = body.blocks.map(({ last }) => this.targetsOf(module.instructions[last]));
    this.dominators = new DominatorTree(this.successors);
  }

  check(functionsStart: number): void {
    const { context, body, dominators } = this;
    const { instructions } = context.module;
    const headers: (Header | undefined)[] = [];
    body.blocks.forEach((block, index) => {
      if (dominators.parents[index] > index) {
        const dominator = body.blocks[dominators.parents[index]].id;
        context.fail(instructions[block.first], `the block comes before %${dominator}, which dominates it`);
      }
      headers.push(this.checkBlock(block, index, functionsStart));
    });
    if (context.has(Capability.Shader)) checkStructure(context, body.blocks, this.successors, headers);
  }

  private isInside(id: Id): boolean {
    const definition = this.context.module.definitions[id];
    return definition > this.body.at && definition < this.body.end;
  }

  private blockAt(at: number, position: number): number {
    const { context } = this;
    const id = context.words[position];
    if (context.module.opcodeOf(id) !== Op.Label || !this.isInside(id))
      context.fail(at, `%${id} is not a block of this function`);
    return this.blockOf[id];
  }

  private targetsOf(at: number): number[] {
    const { module } = this.context;
    const op = module.opcode(at);
    const targets: number[] = [];
    if (op !== Op.Branch && op !== Op.BranchConditional && op !== Op.Switch) return targets;
    for (let position = at + (op === Op.Branch ? 1 : 2); position < module.end(at); position++) {
      if (isIdUse(module.kinds[position])) targets.push(this.blockAt(at, position));
    }
    if (targets.includes(0)) this.context.fail(at, "a function's first block cannot be branched to");
    return targets;
  }

  private checkBlock({ first, last }: Block, block: number, functionsStart: number): Header | undefined {
    const { module } = this.context;
    const { instructions, kinds, words, definitions } = module;
    let header: Header | undefined;
    for (let index = first + 1; index <= last; index++) {
      const at = instructions[index];
      const op = module.opcode(at);
      if (op === Op.Phi) this.checkPhi(at, block, functionsStart);
      else if (op === Op.LoopMerge || op === Op.SelectionMerge) header = this.headerOf(at, instructions[last], block);
      else {
        for (let position = at + 1, end = module.end(at); position < end; position++) {
          if (isIdUse(kinds[position]) && definitions[words[position]] > functionsStart)
            this.checkUse(at, words[position], block);
        }
      }
    }
    return header;
  }

  private checkUse(at: number, id: Id, block: number): void {
    const { context, dominators } = this;
    const op = context.module.opcodeOf(id);
    if (op === Op.Function) return;
    if (!this.isInside(id)) context.fail(at, `%${id} belongs to another function`);
    const home = this.blockOf[id];
    if (home === block || home === NO_BLOCK || op === Op.Label) return;
    if (op === Op.SampledImage) context.fail(at, `the sampled image %${id} must be used in the block that makes it`);
    if (dominators.reaches(block) && !dominators.dominates(home, block)) {
      context.fail(at, `%${id} is defined in block %${this.body.blocks[home].id}, which does not dominate this use`);
    }
  }

  private checkPhi(at: number, block: number, functionsStart: number): void {
    const { context } = this;
    const { module, words } = context;
    const type = context.resultType(at);
    this.predecessors ??= transpose(this.successors).map((list) => new Set(list));
    const unseen = new Set(this.predecessors[block]);
    if (block === 0) context.fail(at, "a function's first block cannot have an OpPhi");
    if (
      type.op === Op.TypeVoid ||
      (type.holds & Holds.Opaque && context.has(Capability.Shader) && !context.has(Capability.BindlessTextureNV))
    ) {
      context.fail(at, `an OpPhi cannot be of type %${type.id}`);
    }
    for (let position = at + 3; position < module.end(at); position += 2) {
      const from = this.blockAt(at, position + 1);
      if (!unseen.delete(from)) context.fail(at, `%${words[position + 1]} is not a predecessor, or is listed twice`);
      if (context.typeAt(position) !== type) context.fail(at, `%${words[position]} must be of type %${type.id}`);
      if (module.definitions[words[position]] > functionsStart) this.checkUse(at, words[position], from);
    }
    for (const from of unseen) context.fail(at, `there is no value for the predecessor %${this.body.blocks[from].id}`);
  }

  private headerOf(at: number, terminator: number, block: number): Header {
    const { context } = this;
    const { module } = context;
    const isLoop = module.opcode(at) === Op.LoopMerge;
    const branch = module.opcode(terminator);
    if (
      module.end(at) !== terminator ||
      (branch !== Op.BranchConditional && branch !== (isLoop ? Op.Branch : Op.Switch))
    ) {
      context.fail(at, `this must be directly before an OpBranchConditional or ${isLoop ? 'OpBranch' : 'OpSwitch'}`);
    }
    const merge = this.blockAt(at, at + 1);
    const continueTarget = isLoop ? this.blockAt(at, at + 2) : undefined;
    if (merge === block || merge === continueTarget)
      context.fail(at, 'the merge block cannot be the header or the continue target');
    return { at, merge, continueTarget, isSwitch: branch === Op.Switch };
  }
}

export function checkControlFlow(context: Context, functions: readonly FunctionBody[]): void {
  const blockOf = new Int32Array(context.module.definitions.length).fill(NO_BLOCK);
  for (const body of functions) {
    if (body.blocks.length > 0) new FunctionChecker(context, body, blockOf).check(functions[0].at);
  }
}
