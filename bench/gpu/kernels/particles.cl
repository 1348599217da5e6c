// One step of motion on an array of structs, whose fields are neighbouring scalars.
typedef struct {
  float x, y, z, mass, vx, vy, vz, drag;
} Particle;

kernel void particles(global const Particle *restrict before, global Particle *restrict after, float dt) {
  int i = get_global_id(0);
  Particle p = before[i];
  float keep = 1 - p.drag * dt;
  p.vx *= keep;
  p.vy = p.vy * keep - p.mass * dt;
  p.vz *= keep;
  p.x += p.vx * dt;
  p.y += p.vy * dt;
  p.z += p.vz * dt;
  after[i] = p;
}
