__device__ Complex operator/(Complex a, Complex b) {
  return a * Complex(b.re, -b.im) * (1 / (b.re * b.re + b.im * b.im));
}
__device__ Complex exp(Complex z) { return expf(z.re) * Complex(cosf(z.im), sinf(z.im)); }
__device__ Complex log(Complex z) { return {logf(hypotf(z.re, z.im)), atan2f(z.im, z.re)}; }
__device__ Complex pow(Complex z, Complex power) { return exp(power * log(z)); }
__device__ Complex sqrt(Complex z) { return pow(z, 0.5f); }
__device__ Complex cos(Complex z) { return (exp(i * z) + exp(-i * z)) * 0.5f; }
__device__ Complex sin(Complex z) { return cos(z - float(M_PI / 2)); }

// Colours the square from -3-3i to 3+3i. The hue is the result's angle, and the brightness steps
// each time that its size doubles.
__global__ void plot(unsigned char *rgb, unsigned side) {
  unsigned pixel = blockIdx.x * blockDim.x + threadIdx.x;
  if (pixel >= side * side)
    return;
  Complex z(pixel % side + 0.5f, -(pixel / side + 0.5f));
  Complex polar = log(doMath(z * (6.0f / side) - Complex(3, -3)));
  float doublings = polar.re / float(M_LN2), light = 0.6f + 0.4f * (doublings - floorf(doublings));
  for (int channel = 0; channel < 3; ++channel) {
    float strength = 0.5f + 0.5f * cosf(polar.im - channel * float(2 * M_PI / 3));
    rgb[3 * pixel + channel] = 255 * __saturatef(light * strength);
  }
}
