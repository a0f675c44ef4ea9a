// For -include. It comes after CUDA's headers, so it can use them.
constexpr dim3 forcedShape(3);
