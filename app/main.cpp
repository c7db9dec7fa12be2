#include <unistd.h>

#include <iostream>
#include <string>
#include <vector>

#include "sonde/app/built_in.h"
#include "sonde/app/launched.h"

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  return sonde::run_as_launched(words, {.registry = sonde::built_in_registry(),
                                        .out = std::cout,
                                        .err = std::cerr,
                                        .err_is_terminal = isatty(STDERR_FILENO) != 0,
                                        .in = &std::cin});
}
