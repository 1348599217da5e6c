// Reads a function's body into blocks, with a block argument for each OpPhi.
import { Op } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/words.ts';
import { build } from '../dialect/build.ts';
import { LABEL } from '../dialect/instructions.ts';
import { arrayAttribute, denseAttribute, integerAttribute } from '../ir/attributes.ts';
import { Block, type Operation, type Successor, type Value } from '../ir/operation.ts';
import { vectorType } from '../ir/types.ts';
import { operandPositions } from './decorations.ts';
import { numberFromWords, readGlobal } from './globals.ts';
import { InstructionReader } from './instructions.ts';
import { type Construct, formRegions } from './regions.ts';
import type { Source } from './source.ts';

/** A block of the binary. */
interface Node {
  readonly label: Id;
  readonly index: number;
  readonly block: Block;
  /** Where edges from earlier blocks go: for a loop's header, a block in front of it. */
  entry: Block;
  /** For each OpPhi, its value by the predecessor's label. */
  readonly phis: Map<Id, Id>[];
  readonly instructions: number[];
  merge: number | undefined;
}

const BRANCHES: readonly Op[] = [Op.Branch, Op.BranchConditional, Op.Switch];

class BodyReader {
  private readonly source: Source;
  private readonly func: Operation;
  private readonly nodes = new Map<Id, Node>();
  private readonly reader: InstructionReader;

  constructor(source: Source, func: Operation) {
    this.source = source;
    this.func = func;
    this.reader = new InstructionReader(source, new Block());
  }

  read(instructions: readonly number[]): void {
    this.findBlocks(instructions);
    for (const node of this.nodes.values()) this.placeBlock(node);
    const constructs: Construct[] = [];
    for (const node of this.nodes.values()) {
      this.reader.block = node.block;
      for (const at of node.instructions) {
        if (BRANCHES.includes(this.source.binary.opcode(at))) this.readBranch(node, at);
        else this.reader.read(at);
      }
      if (node.merge !== undefined) constructs.push(this.constructOf(node, node.merge));
    }
    if (constructs.length > 0) formRegions(this.func, constructs, (construct) => this.keepFlat(construct));
  }

  private findBlocks(instructions: readonly number[]): void {
    const { source, nodes } = this;
    const { binary } = source;
    let block = new Block();
    let node: Node | undefined;
    for (const at of instructions) {
      const [opcode, id] = [binary.opcode(at), binary.resultId(at)];
      if (opcode === Op.Label) {
        if (node) block = new Block();
        node = { label: id, index: nodes.size, block, entry: block, phis: [], instructions: [], merge: undefined };
        nodes.set(id, node);
      } else if (opcode === Op.Undef) readGlobal(source, at);
      else if (opcode === (node ? Op.Phi : Op.FunctionParameter)) {
        block.arguments.push(Object.assign(this.reader.local(id, at), { owner: block }));
        const pairs = binary.operands(at);
        node?.phis.push(
          new Map(Array.from({ length: pairs.length / 2 }, (_, index) => [pairs[2 * index + 1], pairs[2 * index]])),
        );
      } else if (!node) binary.refuse(at, 'the instruction is outside any block');
      else if (opcode === Op.SelectionMerge || opcode === Op.LoopMerge) node.merge = at;
      else node.instructions.push(at);
    }
  }

  private placeBlock(node: Node): void {
    const [region] = this.func.regions;
    const { block, merge } = node;
    if (merge !== undefined && this.source.binary.opcode(merge) === Op.LoopMerge) {
      node.entry = region.append();
      const operands = block.arguments.map(({ type }) => node.entry.addArgument(type));
      node.entry.append(build('Branch', merge)).successors.push({ block, operands });
    }
    region.append(block);
  }

  private node(label: Id, user: number): Node {
    return this.nodes.get(label) ?? this.source.binary.refuse(user, `%${label} is not a block of this function`);
  }

  private target(from: Node, label: Id, user: number): Block {
    const { index, block, entry } = this.node(label, user);
    return index > from.index ? entry : block;
  }

  private edge(from: Node, label: Id, at: number): Successor {
    const incoming = (phi: Map<Id, Id>): Value =>
      this.reader.value(
        phi.get(from.label) ?? this.source.binary.refuse(at, `an OpPhi of %${label} has no value for this block`),
        at,
      );
    return { block: this.target(from, label, at), operands: this.node(label, at).phis.map(incoming) };
  }

  private readBranch(node: Node, at: number): void {
    const { binary } = this.source;
    const words = binary.operands(at);
    const opcode = binary.opcode(at);
    const operands = opcode === Op.Branch ? [] : [this.reader.value(words[0], at)];
    const op = build(opcode === Op.Branch ? 'Branch' : opcode === Op.Switch ? 'Switch' : 'BranchConditional', at, {
      operands,
    });
    const labels = [...words.subarray(operands.length, opcode === Op.Switch ? 2 : 3)];
    if (opcode === Op.BranchConditional && words.length > 3) {
      op.attributes.set(
        'branch_weights',
        arrayAttribute(Array.from(words.subarray(3), (weight) => integerAttribute(weight))),
      );
    }
    const cases = opcode === Op.Switch ? operandPositions(this.source, at + 3, binary.end(at)) : [];
    const literals: bigint[] = [];
    for (let index = 0; index < cases.length; index += 2) {
      literals.push(numberFromWords(operands[0].type, binary.words.subarray(cases[index], cases[index + 1])));
      labels.push(binary.words[cases[index + 1]]);
    }
    if (literals.length > 0)
      op.attributes.set('literals', denseAttribute(vectorType(literals.length, operands[0].type), literals));
    // Several cases with one target pass the same values.
    const edges = new Map([...new Set(labels)].map((label) => [label, this.edge(node, label, at)]));
    for (const label of labels) op.successors.push({ ...(edges.get(label) as Successor) });
    node.block.append(op);
  }

  private constructOf(node: Node, at: number): Construct {
    const words = this.source.binary.operands(at);
    const isLoop = node.entry !== node.block;
    const [merge, continued] = [...words.subarray(0, isLoop ? 2 : 1)].map((label) => this.target(node, label, at));
    const control = words.length > (isLoop ? 3 : 2) ? undefined : words[words.length - 1];
    return { at, head: node.entry, header: node.block, merge, continued, control };
  }

  /** The merge instruction stays in generic form, and the blocks that it names are labelled. */
  private keepFlat({ at, header, merge, continued }: Construct): void {
    const terminator = header.operations.splice(-1);
    this.reader.block = header;
    this.reader.read(at);
    for (const op of terminator) header.append(op);
    const labels = this.source.binary.operands(at);
    [merge, continued].forEach((block, index) => {
      const marker = build(LABEL, at, {
        attributes: { label: integerAttribute(labels[index]) },
      });
      block?.replaceOperations([marker, ...block.operations]);
    });
  }
}

/** `instructions` are those between OpFunction and OpFunctionEnd. */
export function readBody(source: Source, func: Operation, instructions: readonly number[]): void {
  new BodyReader(source, func).read(instructions);
}
