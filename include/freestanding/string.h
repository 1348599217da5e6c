#pragma once
#include <stddef.h>

extern "C" void *memcpy(void *, const void *, size_t), *memset(void *, int, size_t), *memmove(void *, const void *, size_t);
int memcmp(...), strcmp(...), strncmp(...);
size_t strlen(...);
char *strcpy(...), *strncpy(...);
namespace std { using ::memcpy, ::memset, ::memmove, ::memcmp, ::strcmp, ::strncmp, ::strlen, ::strcpy, ::strncpy; }
