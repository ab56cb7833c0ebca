// The programs of programs.lua as one would write them in OpenCL C: 32-bit indices, and no checks.
kernel void mandelbrot(global const float *res, global const float *ims, global long *steps,
                       int limit) {
  int column = get_global_id(0), row = get_global_id(1), found = 0;
  float re = res[column], im = ims[row], x = 0, y = 0;
  for (int step = 1; step <= limit; step++) {
    float next = x * x - y * y + re;
    y = 2 * x * y + im;
    x = next;
    if (x * x + y * y > 4) {
      found = step;
      break;
    }
  }
  steps[row * get_global_size(0) + column] = found;
}

kernel void attract(global const float *position, global const float *mass, global float *pull,
                    int count, float softening) {
  int i = get_global_id(0);
  float x = position[3 * i], y = position[3 * i + 1], z = position[3 * i + 2];
  float ax = 0, ay = 0, az = 0;
  for (int j = 0; j < count; j++) {
    float dx = position[3 * j] - x, dy = position[3 * j + 1] - y, dz = position[3 * j + 2] - z;
    float nearness = 1 / sqrt(dx * dx + dy * dy + dz * dz + softening);
    float strength = mass[j] * nearness * nearness * nearness;
    ax += strength * dx, ay += strength * dy, az += strength * dz;
  }
  pull[3 * i] = ax, pull[3 * i + 1] = ay, pull[3 * i + 2] = az;
}

kernel void life(global const uchar *board, global uchar *next, int height, int width) {
  int j = get_global_id(0), i = get_global_id(1);
  int above = (i > 0 ? i - 1 : height - 1) * width, row = i * width;
  int below = (i < height - 1 ? i + 1 : 0) * width;
  int left = j > 0 ? j - 1 : width - 1, right = j < width - 1 ? j + 1 : 0;
  int neighbours = board[above + left] + board[above + j] + board[above + right] +
                   board[row + left] + board[row + right] + board[below + left] + board[below + j] +
                   board[below + right];
  next[row + j] = neighbours == 3 || neighbours + board[row + j] == 3;
}
