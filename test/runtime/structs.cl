typedef float real;
typedef enum { OFF, ON } Mode;
typedef struct { float3 position; uchar tag; } Point;

typedef struct {
  char small;
  ulong large;
  real scale;
  Mode mode;
  short grid[2][3];
  Point corner;
  union { uint bits; float number; };
} Settings;

struct __attribute__((packed)) Tight { char first; int second; };

kernel void step(global Point *points, Settings settings, constant struct Tight *tight) {
  global Point *point = &points[get_global_id(0)];
  point->position = point->position * settings.scale + settings.corner.position * settings.number;
  point->tag += settings.small + (settings.large >> 60) + settings.mode + settings.grid[1][2] + tight[1].second;
}
