#include "sonde/app/experiments.h"

namespace sonde {

Catalogue<Experiment> experiments() {
  Catalogue<Experiment> all("experiment");
  all.add(
      {.name = "fire-escape",
       .source = "thesis Table 3.2, at 180 s a move",
       .quantity = "chance of confirming an escape route",
       .data = "rebuilt",
       .study =
#include "studies/fire-escape.toml.inc"
           ,
       .comparisons = {{"qdas", 0.5, 0.09},
                       {"info-max", 0.0, 0.0},
                       {"qdas-published", 0.5, 0.09},
                       {"adaptive"},
                       {"random"}},
       .note = "The published search gives about 0.5 with 30 rollouts a move; here it has 2,000."});
  all.add({.name = "fire-response",
           .source = "thesis Table 3.3, at 120 s a move",
           .quantity = "chance of naming the best road to clear",
           .data = "rebuilt",
           .study =
#include "studies/fire-response.toml.inc"
               ,
           .comparisons = {{"qdas", 0.798, 0.029},
                           {"info-max", 0.570, 0.038},
                           {"qdas-published", 0.798, 0.029},
                           {"adaptive"},
                           {"random"}},
           .note = "The published search gives about 0.8 with 30 rollouts of 200 worlds a move."});
  return all;
}

}  // namespace sonde
