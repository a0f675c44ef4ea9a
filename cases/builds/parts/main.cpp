// Plain C++: all the device code is in other files or in libraries.
#include <cstdio>

int rally();

int main() {
  int log = rally();
  if (log == 12149)
    puts("ok");
  else
    printf("the log is %d\n", log);
}
