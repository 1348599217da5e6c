// Runs kernels on the host. Work-items are coroutines that take turns while they wait for each other.
// For each kernel, standard input holds four counts (work-items, output bytes, input bytes, lanes in a warp), the
// output's first contents and the input; the output goes to standard output.
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <ucontext.h>

enum { MOST_ITEMS = 70, STACK_BYTES = 1 << 18, BUFFER_BYTES = 1 << 20 };

typedef void Kernel(char *output, char *input);
extern Kernel *const kernels[];

static _Alignas(64) char output[BUFFER_BYTES], input[BUFFER_BYTES], stacks[MOST_ITEMS][STACK_BYTES];
static ucontext_t scheduler, items[MOST_ITEMS];
static uint32_t kernel, current, running, itemCount, warpSize;
static int finished[MOST_ITEMS];

uint64_t _Z12get_local_idj(uint32_t dimension) { return dimension == 0 ? current : 0; }

static void yield(void) { swapcontext(&items[current], &scheduler); }

void _Z7barrierj(uint32_t flags) {
  static uint32_t arrived, passed;
  uint32_t own = passed;
  if (++arrived == running) arrived = 0, passed++;
  while (passed == own) yield();
}

// What a lane waits for, and then what it has learnt: the lanes that took part, and the value of each.
typedef struct { int isWaiting; uint32_t mask, value, members, values[32]; } Meeting;
static Meeting meetings[MOST_ITEMS];

#define EACH_LANE(set) for (uint32_t lane = 0; lane < warpSize; lane++) if ((set) >> lane & 1)

// Waits until each lane of the mask waits with that mask too, or has finished.
static Meeting *meet(uint32_t mask, uint32_t value) {
  uint32_t first = current - current % warpSize;
  Meeting *own = &meetings[current], *warp = &meetings[first];
  *own = (Meeting){1, mask, value};
  while (own->isWaiting) {
    uint32_t members = 0, missing = 0;
    EACH_LANE(mask) {
      if (first + lane >= itemCount || finished[first + lane]) continue;
      if (warp[lane].isWaiting && warp[lane].mask == mask) members |= 1u << lane, own->values[lane] = warp[lane].value;
      else missing = 1;
    }
    if (missing) yield();
    else EACH_LANE(members) {
      warp[lane].isWaiting = 0;
      warp[lane].members = members;
      memmove(warp[lane].values, own->values, sizeof own->values);
    }
  }
  return own;
}

// `step` goes over the lanes that take part, with the value of each in `v`.
#define FOLD(name, start, step)                                 \
  uint32_t warp_##name(uint32_t mask, uint32_t x, uint32_t y) { \
    Meeting *met = meet(mask, x);                               \
    uint32_t r = start, own = current % warpSize;               \
    EACH_LANE(met->members) {                                   \
      uint32_t v = met->values[lane];                           \
      r = step;                                                 \
    }                                                           \
    return r;                                                   \
  }

FOLD(sync, 0, 0)
FOLD(active, 0, r | 1u << lane)
FOLD(ballot, 0, r | (uint32_t)(v != 0) << lane)
FOLD(match, 0, r | (uint32_t)(v == x) << lane)
FOLD(any, 0, r || v)
FOLD(all, 1, r && v)
FOLD(add, 0, r + v)
FOLD(scan, 0, lane < own ? r + v : r)
FOLD(min, x, (int32_t)v < (int32_t)r ? v : r)
FOLD(umax, x, v > r ? v : r)
FOLD(xor, 0, r ^ v)
FOLD(first, 0, lane == __builtin_ctz(met->members) ? v : r)
FOLD(idx, x, lane == y ? v : r)
FOLD(bfly, x, lane == (own ^ y) ? v : r)
FOLD(down, x, lane == own + y ? v : r)
FOLD(up, x, lane == own - y ? v : r)

// Older C libraries lack this. A bfloat is returned as a half is, and programs never look at a NaN's payload.
_Float16 __truncsfbf2(float value) {
  union { float number; uint32_t bits; } wide = {value};
  uint32_t rounded = (wide.bits + 0x7fff + (wide.bits >> 16 & 1)) >> 16;
  return (union { uint16_t bits; _Float16 number; }){value == value ? rounded : 0x7fc0}.number;
}

static void runItem(void) {
  kernels[kernel](output, input);
  finished[current] = 1;
  running--;
}

static void runGroup(uint32_t count) {
  for (uint32_t item = 0; item < count; item++) {
    getcontext(&items[item]);
    items[item].uc_stack = (stack_t){.ss_sp = stacks[item], .ss_size = STACK_BYTES};
    items[item].uc_link = &scheduler;
    makecontext(&items[item], runItem, 0);
    finished[item] = 0;
  }
  for (running = count, current = 0; running > 0; current = (current + 1) % count) {
    if (!finished[current]) swapcontext(&scheduler, &items[current]);
  }
}

int main(void) {
  for (uint32_t counts[4]; fread(counts, sizeof counts, 1, stdin); kernel++) {
    if (!fread(output, counts[1], 1, stdin) || !fread(input, counts[2], 1, stdin)) return 1;
    itemCount = counts[0], warpSize = counts[3];
    runGroup(itemCount);
    fwrite(output, counts[1], 1, stdout);
  }
}
