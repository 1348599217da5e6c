#version 450
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Halves { float16_t halves[]; };
layout(binding = 1) buffer Floats { float floats[]; };
layout(binding = 2) buffer Words { uint words[]; };
layout(constant_id = 0) const int depth = 8;
shared uvec4 tile[64];
void main() {
  coopmat<float16_t, gl_ScopeSubgroup, 16, 8, gl_MatrixUseA> a;
  coopmat<float16_t, gl_ScopeSubgroup, 8, 32, gl_MatrixUseB> b;
  coopmat<float, gl_ScopeSubgroup, 16, 32, gl_MatrixUseAccumulator> sum = coopmat<float, gl_ScopeSubgroup, 16, 32, gl_MatrixUseAccumulator>(1.0);
  coopMatLoad(a, halves, 0, 8, gl_CooperativeMatrixLayoutRowMajor);
  coopMatLoad(b, tile, 0, 4, gl_CooperativeMatrixLayoutColumnMajor);
  sum = coopMatMulAdd(a, b, sum) * floats[0] + coopmat<float, gl_ScopeSubgroup, 16, 32, gl_MatrixUseAccumulator>(floats[1]);
  for (int i = 0; i < sum.length(); i++) sum[i] += 1.0;
  coopMatStore(-sum, floats, 0, 32, gl_CooperativeMatrixLayoutRowMajor);
  coopmat<int, gl_ScopeSubgroup, 16, 32, gl_MatrixUseAccumulator> whole = coopmat<int, gl_ScopeSubgroup, 16, 32, gl_MatrixUseAccumulator>(sum);
  coopmat<int8_t, gl_ScopeSubgroup, 16, depth, gl_MatrixUseA> left;
  coopmat<uint8_t, gl_ScopeSubgroup, depth, 32, gl_MatrixUseB> right;
  coopMatLoad(left, words, 0, 2, gl_CooperativeMatrixLayoutRowMajor);
  coopMatLoad(right, words, 32, 8, gl_CooperativeMatrixLayoutRowMajor);
  whole = coopMatMulAdd(left, right, whole * 3 - whole, gl_MatrixOperandsSaturatingAccumulation);
  coopMatStore(coopmat<float16_t, gl_ScopeSubgroup, 16, 32, gl_MatrixUseAccumulator>(sum / sum), halves, 0, 32, gl_CooperativeMatrixLayoutRowMajor);
  coopMatStore(coopmat<uint, gl_ScopeSubgroup, 16, 32, gl_MatrixUseAccumulator>(whole), words, 0, 32, gl_CooperativeMatrixLayoutRowMajor);
}
