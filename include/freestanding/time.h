#pragma once

#define CLOCKS_PER_SEC 1000000l
typedef long clock_t, time_t;
clock_t clock();
time_t time(time_t *);
namespace std { using ::clock_t, ::time_t, ::clock, ::time; }
