// Runs kernels on the host. Work-items are coroutines that take turns at each barrier.
// For each kernel, standard input holds three counts (work-items, output bytes, input bytes), the output's first
// contents and the input; the output goes to standard output.
#include <stdint.h>
#include <stdio.h>
#include <ucontext.h>

enum { MOST_ITEMS = 16, STACK_BYTES = 1 << 18, BUFFER_BYTES = 1 << 20 };

typedef void Kernel(char *output, char *input);
extern Kernel *const kernels[];

static _Alignas(64) char output[BUFFER_BYTES], input[BUFFER_BYTES], stacks[MOST_ITEMS][STACK_BYTES];
static ucontext_t scheduler, items[MOST_ITEMS];
static uint32_t kernel, current, running;
static int finished[MOST_ITEMS];

uint64_t _Z12get_local_idj(uint32_t dimension) { return current; }
void _Z7barrierj(uint32_t flags) { swapcontext(&items[current], &scheduler); }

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
  for (uint32_t counts[3]; fread(counts, sizeof counts, 1, stdin); kernel++) {
    if (!fread(output, counts[1], 1, stdin) || !fread(input, counts[2], 1, stdin)) return 1;
    runGroup(counts[0]);
    fwrite(output, counts[1], 1, stdout);
  }
}
