#pragma once
#include <stddef.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX __INT_MAX__
extern "C" void *malloc(size_t), free(void *), *calloc(size_t, size_t), *realloc(void *, size_t), exit(int), abort(), srand(unsigned);
int abs(int), rand(), atoi(const char *);
double atof(const char *);
namespace std { using ::size_t, ::malloc, ::free, ::calloc, ::realloc, ::exit, ::abort, ::srand, ::abs, ::rand, ::atoi, ::atof; }
