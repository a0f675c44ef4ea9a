// The prelude: what an expression can use. The larger functions are in plot.cu, so that a new
// expression does not compile them again.
struct Complex {
  float re, im;
  constexpr Complex(float re = 0, float im = 0) : re(re), im(im) {}
};

constexpr Complex i(0, 1);

__device__ inline Complex operator-(Complex a) { return {-a.re, -a.im}; }
__device__ inline Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
__device__ inline Complex operator-(Complex a, Complex b) { return a + -b; }
__device__ inline Complex operator*(Complex a, Complex b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}
__device__ Complex operator/(Complex a, Complex b);
__device__ Complex exp(Complex z);
__device__ Complex log(Complex z);
__device__ Complex pow(Complex z, Complex power);
__device__ Complex sqrt(Complex z);
__device__ Complex sin(Complex z);
__device__ Complex cos(Complex z);

// Open: the user's expression defines it.
__device__ Complex doMath(Complex z);
