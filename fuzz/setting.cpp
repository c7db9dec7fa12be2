#include "setting.h"

#include <fstream>
#include <stdexcept>

#include "sonde/app/built_in.h"
#include "sonde/core/scratch_folder.h"

namespace sonde {
namespace {

struct SmallTables : ScratchFolder {
  SmallTables() {
    std::ofstream(path() / "sites.csv")
        << "id,x,y,depth\na,0,0,120\nb,3,0,560\nc,3,4,820\nd,0,4,9\n";
    std::ofstream(path() / "links.csv")
        << "from,to,risk\na,b,0.01\nb,c,\nc,d,0.2\nd,a,\nb,a,\na,a,\n";
    std::ofstream(path() / "worlds.csv") << "weight,a,b,c,d\n3,0,0,0,1\n2,1,0,0,0\n2,1,1,1,0\n";
    std::ofstream(path() / "real.csv") << "id,seep,heat\na,1,2.5\nb,0,\nc,,1\nd,1,0\n";
    std::ofstream(path() / "nodes.csv") << "id,x,y,exit,label\nL,0,0,0,u\nM,1,0,0,v\nN,1,1,1,\n";
    std::ofstream(path() / "roads.csv") << "id,from,to\na,L,M\nb,M,N\nc,L,N\n";
  }
};

Study survey_with(const std::string& sections) {
  return parse_study(R"toml(
    planner = {kind = "greedy", worlds = 16}
    query = {of = "sum(heat where visited and seep)", objective = "value"}
    [scenario]
    kind = "survey"
    sites = "sites.csv"
    links = "links.csv"
    start = "a"
    sensor = [{attribute = "seep", flip = 0.1}, {attribute = "heat", noise = 0.5}]
    [model]
    kind = "acygp"
    other_edges = false
    attribute = [{name = "seep", mean = 0, sd = 1, length = 2},
                 {name = "heat", mean = 1, sd = 1, length = 2}]
    )toml" + sections,
                     "study.toml", folder_of_small_tables(), fuzzed_registry());
}

}  // namespace

const std::filesystem::path& folder_of_small_tables() {
  static const SmallTables folder;
  return folder.path();
}

const Registry& fuzzed_registry() {
  static const Registry registry = built_in_registry();
  return registry;
}

const Study& fuzzed_survey(bool fleet) try {
  static const Study alone = survey_with("[risk]\nbound = 0.1");
  static const Study two =
      survey_with("[mission]\ndelay = 1\n[[vehicle]]\nname = 'u'\n[[vehicle]]\nname = 'v'");
  return fleet ? two : alone;
} catch (const InputError& error) {
  throw std::logic_error(error.what());  // Or else every input would pass as refused.
}

}  // namespace sonde
