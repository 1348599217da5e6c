// expect: 12 7 104 1003 24 2
// Two bases, a pure function, a virtual destructor, a pointer to a member, and a tree that calls itself.
struct Node {
  __device__ virtual ~Node() {}
  __device__ virtual unsigned value() const = 0;
  __device__ virtual unsigned depth() const { return 0; }
};
struct Named {
  unsigned code = 100;
  __device__ virtual unsigned name() const { return code; }
};
struct Leaf : Node, Named {
  unsigned number;
  __device__ Leaf(unsigned number) : number(number) {}
  __device__ unsigned value() const override { return number; }
  __device__ unsigned name() const override { return code + number; }
  __device__ unsigned plain() const { return 1000 + number; }
};
struct Product : Node {
  const Node *left, *right;
  __device__ Product(const Node *left, const Node *right) : left(left), right(right) {}
  __device__ unsigned value() const override { return left->value() * right->value(); }
  __device__ unsigned depth() const override { return 1 + left->depth(); }
};
__device__ __attribute__((noinline)) unsigned apply(const Leaf &leaf, unsigned (Leaf::*member)() const) { return (leaf.*member)(); }
extern "C" __global__ void k(unsigned *out, const unsigned *in) {
  Leaf two(in[1]), three(in[2]), four(in[3]), seven(in[6]);
  Product twelve(&three, &four), all(&twelve, &two);
  const Node *nodes[] = {&twelve, &seven, &all};
  const Named *names[] = {&three, &four};
  for (unsigned i = 0; i < in[1]; i++) out[i] = nodes[i]->value();
  out[2] = apply(four, &Leaf::name) + names[in[0]]->name() - 104;
  out[3] = apply(three, &Leaf::plain);
  out[4] = nodes[in[1]]->value();
  out[5] = nodes[in[1]]->depth();
}
