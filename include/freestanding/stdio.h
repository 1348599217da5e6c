#pragma once
#include <stddef.h>

typedef struct __file FILE;
extern FILE *stdin, *stdout, *stderr;
extern "C" int printf(const char *, ...);
int fprintf(...), sprintf(...), snprintf(...), puts(...), fputs(...), putchar(...), scanf(...), fscanf(...), sscanf(...),
  fflush(...), fclose(...), getchar();
FILE *fopen(...);
size_t fread(...), fwrite(...);
namespace std { using ::FILE, ::printf, ::fprintf, ::snprintf, ::puts, ::fflush; }
