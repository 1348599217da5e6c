// Random warp operations under masks and divergence. A program works out each mask with a ballot before its lanes
// part, as CUDA asks, so every result is defined.
import { writeRegion } from './control.ts';
import { i1, i32 } from './types.ts';
import { constant, typed } from './writer.ts';

const WHOLE = constant(i32, -1);
const ZERO = constant(i32, 0);

export class WarpWriter {
  /** The lanes that come here, and perhaps some that have returned. */
  private mask = WHOLE;
  /** Of all the results so far. */
  private hash;
  private hasLeft = false;

  /** `plain` writes a statement that concerns no other work-item. */
  constructor(program, w, id, plain) {
    Object.assign(this, { program, w, id, plain, random: program.random, dialect: program.dialect });
    this.size = program.warpSize;
    this.lane = w.binary('and', id, this.size - 1);
    this.hash = w.binary('add', w.binary('mul', id, 0x9e3779b1 | 0), w.value(i32));
  }

  writeBody() {
    const { random, program } = this;
    for (let count = 1 + random.below(3); count > 0; count--) {
      this.statements(2);
      if (random.chance(0.25)) this.barrier();
    }
    this.w.observe(this.hash);
    if (program.pairsAnywhere) this.pairAnywhere();
  }

  private statements(depth) {
    const { random, dialect } = this;
    const simple = [this.operate, this.operate, this.shuffle, this.plain, this.lookAtActive];
    const nested = [this.branch, this.branch, this.loop, this.leave, this.wander];
    if (dialect.hasMasks) {
      simple.push(this.handOver);
      nested.push(this.pairArms, this.pairRounds);
    }
    for (let count = 1 + random.below(2); count > 0; count--) {
      random.pick(depth > 0 && random.chance(0.6) ? nested : simple).call(this, depth - 1);
    }
  }

  private call(name, mask, x = ZERO, y = ZERO) {
    return this.w.call(i32, `warp_${name}`, [mask, x, y]);
  }

  private ballot(condition, mask = this.mask) {
    return this.call('ballot', mask, this.w.resize(condition, i32));
  }

  private mix(value) {
    this.hash = this.w.binary('mul', this.w.binary('xor', this.hash, value), 0x2545f491);
    return this.hash;
  }

  /** From 0 to `2 ** count - 1`. */
  private bits(count) {
    return this.w.binary('lshr', this.mix(this.id), 32 - count);
  }

  private condition() {
    const { w, random, id } = this;
    const way = random.below(4);
    if (way === 0) return w.compare('icmp ult', id, random.pick([1, 3, this.size, 16, 48]));
    return way === 1
      ? w.resize(w.binary('lshr', id, random.below(6)), i1)
      : w.compare('icmp ne', this.bits(way - 1), 0);
  }

  /** Tiles of a warp may each have their own. */
  private someMask() {
    const { w, random } = this;
    if (!this.dialect.hasMasks || random.chance(0.7)) return this.mask;
    const width = random.pick([2, 4, 16]);
    return w.binary(
      'and',
      this.mask,
      w.binary('shl', constant(i32, 2 ** width - 1), w.binary('and', this.lane, -width)),
    );
  }

  private operate() {
    const name = this.random.pick(this.dialect.others);
    const isTest = ['ballot', 'any', 'all', 'match'].includes(name);
    this.mix(this.call(name, this.someMask(), isTest ? this.bits(2) : this.hash));
  }

  /** Only what comes from a lane that takes part is defined. */
  private fromMember(members, source, value) {
    const { w } = this;
    return w.select(w.resize(w.binary('lshr', members, source), i1), value, ZERO);
  }

  private shuffle() {
    const { w, random, lane } = this;
    const mode = random.pick(this.dialect.shuffles);
    const mask = this.someMask();
    const offset = w.binary(
      'and',
      random.chance(0.5) ? this.bits(5) : constant(i32, random.pick([1, 2, 4, 16])),
      this.size - 1,
    );
    const wanted = mode === 'idx' ? offset : w.binary({ bfly: 'xor', down: 'add', up: 'sub' }[mode], lane, offset);
    const source = w.select(w.compare('icmp ult', wanted, 32), wanted, lane);
    const members = this.ballot(constant(i1, 'true'), mask);
    this.mix(this.fromMember(members, source, this.call(mode, mask, this.hash, offset)));
  }

  private lookAtActive() {
    if (!this.program.pairsApart) this.mix(this.call('active', this.mask));
  }

  private handOver() {
    const { w, mask, id } = this;
    const element = this.program.localArray(i32);
    const source = w.binary('xor', this.lane, 1 + this.random.below(3));
    const members = this.ballot(constant(i1, 'true'));
    const isMember = w.resize(w.binary('lshr', members, source), i1);
    w.store(this.hash, element(w, id));
    this.call('sync', mask);
    this.mix(w.load(i32, element(w, w.select(isMember, w.binary('or', w.binary('and', id, -32), source), id))));
    this.call('sync', mask);
  }

  private barrier() {
    if (!this.hasLeft) this.w.call(undefined, '_Z7barrierj', [constant(i32, 1)], 'spir_func ');
  }

  private ifElse(condition, arms) {
    const { w, hash } = this;
    const [labels, join, pool] = [arms.map(() => w.name('arm')), w.name('join'), w.pool];
    w.effect(`br ${typed(condition)}, label %${labels[0]}, label %${labels[1]}`);
    const ends = arms.map((arm, index) => {
      w.enter(labels[index]);
      Object.assign(w, { pool: [...pool] });
      this.hash = hash;
      arm();
      w.effect(`br label %${join}`);
      return `[ ${this.hash.text}, %${w.label} ]`;
    });
    w.enter(join);
    w.pool = pool;
    this.hash = w.emit(i32, `phi i32 ${ends.join(', ')}`);
  }

  private within(mask, write) {
    const outer = this.mask;
    this.mask = mask;
    write();
    this.mask = outer;
  }

  private branch(depth) {
    const condition = this.condition();
    const taken = this.ballot(condition);
    const masks = [taken, this.w.binary('and', this.mask, this.w.binary('xor', taken, -1))];
    const arms = masks.map((mask, index) => () => {
      if (index === 0 || this.random.chance(0.5)) this.within(mask, () => this.statements(depth));
    });
    this.ifElse(condition, arms);
  }

  /** The lanes of one mask meet at two instructions. */
  private pairArms() {
    if (!this.program.pairsApart) return;
    const name = this.random.pick(['ballot', 'match', 'add']);
    const arm = () => this.mix(this.call(name, this.mask, this.bits(2)));
    this.ifElse(this.condition(), [arm, arm]);
  }

  /** `body` gets the carried values and gives the next ones, and whether to go round again. */
  private repeat(initial, body) {
    const { w } = this;
    const [before, header, exit] = [w.label, w.name('round'), w.name('done')];
    const carried = [this.hash, ...initial].map((value) => ({ type: i32, text: w.name(), value }));
    w.effect(`br label %${header}`);
    w.enter(header);
    const at = w.lines.length;
    const edges = [];
    const goRound = (again, next, otherwise) => {
      edges.push({ from: w.label, values: [this.hash, ...next] });
      w.effect(`br ${typed(again)}, label %${header}, label %${otherwise}`);
      w.enter(otherwise);
    };
    this.hash = carried[0];
    body(carried.slice(1), goRound, exit);
    const phi = ({ text, value }, index) =>
      `  ${text} = phi i32 [ ${value.text}, %${before} ]${edges.map(({ from, values }) => `, [ ${values[index].text}, %${from} ]`).join('')}`;
    w.lines.splice(at, 0, ...carried.map(phi));
  }

  /** Each lane goes round as often as it likes, or each warp. */
  private loop(depth) {
    const { w } = this;
    const rounds = this.random.chance(0.6) ? this.bits(2) : w.binary('urem', w.binary('udiv', this.id, this.size), 3);
    this.repeat([rounds, this.mask], ([left, mask], goRound, exit) => {
      this.within(mask, () => this.statements(depth));
      const again = w.compare('icmp ne', left, 0);
      goRound(again, [w.binary('sub', left, 1), this.ballot(again, mask)], exit);
    });
  }

  /** The lanes of one mask come to one instruction in different rounds of a loop. */
  private pairRounds() {
    if (!this.program.pairsApart) return;
    const { w } = this;
    this.repeat([this.bits(2), constant(i32, 2)], ([idle, left], goRound, exit) => {
      goRound(w.compare('icmp ne', idle, 0), [w.binary('sub', idle, 1), left], w.name('ready'));
      this.mix(this.call('add', this.mask, this.hash));
      goRound(w.compare('icmp ne', left, 1), [this.bits(1), w.binary('sub', left, 1)], exit);
    });
  }

  private leave() {
    const { w } = this;
    const [leave, stay] = [w.name('leave'), w.name('stay')];
    w.observe(this.hash);
    w.effect(`br ${typed(w.binary('and', this.condition(), this.condition()))}, label %${leave}, label %${stay}`);
    w.lines.push(`${leave}:`, '  ret void');
    w.enter(stay);
    this.hasLeft = true;
  }

  /** Lanes part in any graph, and must come together after it. */
  private wander() {
    writeRegion(this.w, 3 + this.random.below(2), () => this.random.chance(0.3) && this.plain());
  }

  /** In any graph, each lane's nth ballot meets the nth of every other lane that is still in the kernel. */
  private pairAnywhere() {
    const { w } = this;
    writeRegion(w, 3 + this.random.below(3), () => w.observe(this.ballot(w.value(i1), WHOLE)));
  }
}
