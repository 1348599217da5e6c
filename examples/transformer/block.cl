// The kernels of one transformer block. Activations are rows of floats, one for each token; weights are halves.
typedef struct {
  uint width;
  uint heads;
  float epsilon;
} Model;

typedef struct {
  uint inputs;
  uint outputs;
  uint appliesGelu;
  uint addsToOutput;
} Layer;

kernel void rms_norm(Model model, global const float *in, global const half *gain, global float *out) {
  size_t row = get_global_id(0) * model.width;
  float squares = 0;
  for (uint i = 0; i < model.width; i++) squares += in[row + i] * in[row + i];
  float scale = rsqrt(squares / model.width + model.epsilon);
  for (uint i = 0; i < model.width; i++) out[row + i] = in[row + i] * scale * vload_half(i, gain);
}

kernel void linear(Layer layer, global const float *in, global const half *weights, global float *out) {
  uint output = get_global_id(0), token = get_global_id(1);
  float sum = 0;
  for (uint i = 0; i < layer.inputs; i++) {
    sum += in[token * layer.inputs + i] * vload_half(output * layer.inputs + i, weights);
  }
  if (layer.appliesGelu) sum *= 0.5f + 0.5f * tanh(0.7978845608f * (sum + 0.044715f * sum * sum * sum));
  uint at = token * layer.outputs + output;
  out[at] = layer.addsToOutput ? out[at] + sum : sum;
}

// A row of `qkv` is a token's queries, keys and values. The softmax is rescaled as its maximum grows.
kernel void attend(Model model, global const float *qkv, global float *out) {
  uint column = get_global_id(0), token = get_global_id(1), size = model.width / model.heads;
  uint head = column / size * size;
  global const float *query = qkv + 3 * token * model.width + head;
  float most = -MAXFLOAT, total = 0, sum = 0;
  for (uint earlier = 0; earlier <= token; earlier++) {
    global const float *keys = qkv + (3 * earlier + 1) * model.width, *values = keys + model.width;
    float score = 0;
    for (uint i = 0; i < size; i++) score += query[i] * keys[head + i];
    score *= rsqrt((float)size);
    float next = fmax(most, score), kept = exp(most - next), weight = exp(score - next);
    total = total * kept + weight;
    sum = sum * kept + weight * values[column];
    most = next;
  }
  out[token * model.width + column] = sum / total;
}
