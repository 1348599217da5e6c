// Forces between atoms within a cut-off, in double precision.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void lennard_jones(global const double4 *restrict atoms, global double4 *restrict forces, int n, double cutoff2) {
  int i = get_global_id(0);
  double4 own = atoms[i];
  double4 force = 0.0;
  for (int j = 0; j < n; j++) {
    double4 d = own - atoms[j];
    double r2 = d.x * d.x + d.y * d.y + d.z * d.z;
    if (j != i && r2 < cutoff2) {
      double inverse2 = 1.0 / r2;
      double inverse6 = inverse2 * inverse2 * inverse2;
      force += d * (inverse2 * inverse6 * (48.0 * inverse6 - 24.0));
    }
  }
  forces[i] = force;
}
