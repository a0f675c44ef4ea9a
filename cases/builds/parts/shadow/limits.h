// Hides a header that CUDA's own include.
#define SHADOWED
#include_next <limits.h>
