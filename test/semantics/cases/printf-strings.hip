// prints: on 2 off
// flags: -O0
extern "C" __attribute__((device)) int printf(const char *, ...);
extern "C" __attribute__((global)) void k(unsigned *out, const unsigned *in) {
  const char *format = "%s %u %s\n";
  printf(format, in[0] ? "on" : "off", in[1], "off");
}
