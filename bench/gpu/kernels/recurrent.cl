// A neuron that feeds itself: tanh in a loop.
kernel void recurrent(global const float *input, global float *output, float weight, int steps) {
  float x = input[get_global_id(0)], state = 0;
  for (int i = 0; i < steps; i++) state = tanh(weight * state + x);
  output[get_global_id(0)] = state;
}
