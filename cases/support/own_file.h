// For cases that look at their own device code.
#pragma once
#include <fstream>
#include <iterator>
#include <string>

inline std::string readOwnFile() {
  std::ifstream file("/proc/self/exe", std::ios::binary);
  return std::string(std::istreambuf_iterator<char>(file), {});
}
