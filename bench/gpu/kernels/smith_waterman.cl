// The best local alignment of a query with each subject: a row of shorts in private memory, the query in local bytes.
#define QUERY 64

kernel void smith_waterman(global const uchar *query, global const uchar *subjects, global int *scores, int length) {
  local uchar letters[QUERY];
  int id = get_global_id(0), count = get_global_size(0);
  if (get_local_id(0) < QUERY) letters[get_local_id(0)] = query[get_local_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  short row[QUERY], best = 0;
  for (int j = 0; j < QUERY; j++) row[j] = 0;
  for (int i = 0; i < length; i++) {
    uchar letter = subjects[i * count + id];
    short diagonal = 0, left = 0;
    for (int j = 0; j < QUERY; j++) {
      short up = row[j];
      left = max(max(diagonal + (letters[j] == letter ? 2 : -1), 0), max(up - 1, left - 1));
      row[j] = left;
      diagonal = up;
      best = max(best, left);
    }
  }
  scores[id] = best;
}
