#include "sonde/app/reproduction/exhibits.h"

#include <vector>

namespace sonde {
namespace {

std::vector<Exhibit> mission_exhibits() {
  const std::string no_seep_table =
      "The Costa Rica table is not available, so the fields are generated.";
  const std::string no_harbor_survey =
      "The survey of Boston Harbor is not available, so the seabed is another.";
  const std::string no_true_fire =
      "The thesis does not give its true world in full, so the menu offers worlds drawn from the "
      "model.";
  const std::string rebuilt_fire =
      "The roads and the fire model are rebuilt, and our search makes more rollouts.";
  const std::string first_missions = "The missions are the first, and not chosen by how they end.";
  return {
      {"thesis", "Figure 3-3", "Depths of the seeps, and of the sites that each planner reads",
       "seep-depth-range", "depths", no_seep_table},
      {"thesis", "Figure 3-4", "Entropy of the seeps' depth range after each dive",
       "seep-depth-range", "entropy", no_seep_table},
      {"thesis", "Figure 3-5", "Paths of the seep search without noise", "seep-search", "replay",
       no_seep_table + " " + first_missions},
      {"thesis", "Section 3.5.1, without noise", "Dives to find three seeps", "seep-search",
       "published-1", no_seep_table},
      {"thesis", "Figure 3-6", "Paths of the seep search with noise", "seep-noisy-search", "replay",
       no_seep_table + " " + first_missions},
      {"thesis", "Section 3.5.1, with noise", "Dives to find three seeps", "seep-noisy-search",
       "published-1", no_seep_table},
      {"thesis", "Table 3.2", "Chance of confirming an escape route", "fire-escape", "published-1",
       rebuilt_fire},
      {"thesis", "Table 3.3", "Chance of naming the best road to clear", "fire-response",
       "published-1", rebuilt_fire},
      {"thesis", "Figure 3-8", "Paths of the emergency response, in widespread fire",
       "fire-response", "replay", no_true_fire, true},
      {"thesis", "Figure 3-9", "Paths of the emergency response, with fewer fires", "fire-response",
       "replay", no_true_fire, true},
      {"thesis", "Figure 4-6", "Paths under three bounds on the risk", "harbor-bounds", "visits",
       no_harbor_survey + " On made-up ledges our model expects warm water beyond them. Ours shows "
                          "all the missions under each bound."},
      {"thesis", "Section 4.12.2, first run", "Reward and failure rate in random seas",
       "harbor-validation", "published-3", no_harbor_survey},
      {"thesis", "Section 4.12.2, second run", "Reward and failure rate with obstacles all round",
       "harbor-surrounded", "published-3", no_harbor_survey},
  };
}

std::vector<Exhibit> model_exhibits() {
  const std::string no_seep_table =
      "The Costa Rica table is not available, so the fields are generated.";
  const std::string quoted_baselines = "SLFM and GPAR are quoted, not run.";
  const std::string other_baselines =
      "Independent GPs stand where the thesis draws SLFM and GPAR, which Sonde does not have.";
  const std::string empty_start =
      "Our searches start from the empty graph, and the thesis's from random ones.";
  const std::string other_hardware = empty_start + " The published times are from other hardware.";
  return {
      {"thesis", "Table 5.2", "Errors on the synthetic data", "synthetic", "published-1",
       quoted_baselines},
      {"thesis", "Figure 5-6", "The synthetic data, and predictions with 95% bands", "synthetic",
       "y3", other_baselines},
      {"thesis", "Figure 5-7", "The graph learned from the synthetic data", "synthetic", "graph",
       "Ours has one more edge, y3 to y2, which raises the score."},
      {"thesis", "Figure 5-8", "The graph learned from the Jura data", "jura", "graph", ""},
      {"thesis", "Table 5.3", "Errors on the Jura data", "jura", "published-1", quoted_baselines},
      {"thesis", "Table 5.4", "Errors on the exchange rates", "exchange", "published-1",
       quoted_baselines + " The rates are another download."},
      {"thesis", "Figure 5-9a", "Predictions of CAD", "exchange", "CAD", other_baselines},
      {"thesis", "Figure 5-9b", "Predictions of HKD", "exchange", "HKD",
       other_baselines + " HKD has no parents, so our two predictions coincide."},
      {"thesis", "Figure 5-9c", "The graph learned from the exchange rates", "exchange", "graph",
       ""},
      {"thesis", "Table 5.5", "Errors on the Andromeda data", "andromeda", "published-1",
       quoted_baselines},
      {"thesis", "Figure 5-10",
       "The graphs learned from the Andromeda data, with and without a penalty on edges",
       "andromeda", "graph",
       "Without the penalty many graphs score almost alike, so that one need not match."},
      {"thesis", "Table 5.6", "Errors in the chance of a seep", "seep-prediction", "published-1",
       no_seep_table + " Our baseline has no shared latent processes."},
      {"thesis", "Figure 6-5", "Training times on Andromeda", "structure-search", "times",
       "It plots Table 6.1. Ours divides by A*'s time, since the hardware and the code differ."},
      {"thesis", "Table 6.1", "Time, error and rate of finding the best graph on Andromeda",
       "structure-search", "published-2", other_hardware},
      {"thesis", "Table 6.2", "Likelihoods evaluated on Andromeda", "structure-search",
       "published-1", empty_start},
      {"thesis", "Table 6.3",
       "Time, error and rate of finding the best graph on the exchange rates", "structure-search",
       "published-6", other_hardware},
      {"thesis", "Table 6.4", "Likelihoods evaluated on the exchange rates", "structure-search",
       "published-5", empty_start},
  };
}

std::vector<Exhibit> slide_exhibits() {
  const std::string no_dblp_graph =
      "Without the DBLP graph under --data, a generated one of its size stands in; docs/data.md "
      "says how to get it.";
  const std::string only_curves =
      "The slide gives only curves, so the table sets ours beside a reference implementation's "
      "figures.";
  const std::string survey_error_undefined =
      "The slide does not define its error; ours is that in the classes' shares of the nodes.";
  return {
      {"slides", "Baseline 1: D-Optimality Picks Outliers",
       "The nodes of DBLP that D-optimality picks", "coauthor-accuracy", "picks", no_dblp_graph},
      {"slides", "Baseline 2: V-Optimality", "The nodes that V-optimality picks",
       "coauthor-accuracy", "picks", no_dblp_graph},
      {"slides", "Σ-Optimality on Graphs", "The nodes that Σ-optimality picks", "coauthor-accuracy",
       "picks", no_dblp_graph},
      {"slides", "Σ-Optimality on Graphs: accuracy", "Accuracy of each rule against queries",
       "coauthor-accuracy", "curves", no_dblp_graph},
      {"slides", "Active Search on Graphs",
       "The choices of GP-SOPT and of earlier rules on one graph", "", "",
       "The slide names neither its graph nor its targets."},
      {"slides", "Active Search on Graphs Experiments", "Recall among 5,000 populated places",
       "populated-places", "curves",
       "Ours counts hits, which are recall times 725, for the three rules whose runs the authors "
       "stored."},
      {"slides", "Water Quality (Dissolved Oxygen)", "Recall of the regions over a threshold",
       "area-soil", "recall",
       "The survey is not available, so nickel in the soil of the Jura stands in."},
      {"slides", "Identify Fluid Flow Vortices", "Finding the windows of a flow that hold a vortex",
       "area-vortex", "recall",
       "The flow and the neural network are not available, so drawn flows and a template stand "
       "in."},
      {"slides", "Demo Active Search", "A search for blue pixels, step by step", "region-satellite",
       "replay",
       "The image is not available, so the scene is made up. The first few moves show the search "
       "best."},
      {"slides", "Simulation Result", "Measurements to find one source, against its strength",
       "region-sensing", "strength", only_curves},
      {"slides", "Search for Blue Pixels on Satellite Images", "Pixels found against measurements",
       "region-satellite", "found", "The images are not available, so the scenes are made up."},
      {"slides", "Simulation on Cumulative Regret (linear)", "Regret in a linear bandit",
       "bandit-linear", "cumulative_regret", only_curves},
      {"slides", "Simulation on Cumulative Regret (smooth)", "Regret in a Gaussian-process bandit",
       "bandit-grid", "cumulative_regret", only_curves},
      {"slides", "Isolet 1+2+3+4", "Accuracy on a graph of nearest neighbours",
       "neighbour-accuracy", "curves",
       "The recordings are not at hand, so written digits or made-up clusters stand in."},
      {"slides", "Active Surveying: DBLP Coauthorship", "Error of a survey against queries",
       "coauthor-surveying", "coauthors", no_dblp_graph + " " + survey_error_undefined},
      {"slides", "Active Surveying: Cora Citation", "Error of a survey against queries",
       "graph-surveying", "cora", survey_error_undefined},
      {"slides", "Active Surveying: Citeseer Citation", "Error of a survey against queries",
       "graph-surveying", "citeseer", survey_error_undefined},
      {"slides", "PA Election (Races vs. Precincts)",
       "A search for electoral races by asking precincts", "", "",
       "The slide names no source for the returns or the precincts' demographics, and does not "
       "give its kernel."},
  };
}

}  // namespace

std::span<const Publication> publications() {
  static const std::vector<Publication> all{
      {"thesis", "Benjamin Ayton, Query-Driven Adaptive Sampling, PhD thesis, MIT and WHOI, 2022",
       "The rest illustrate a method or set up an experiment: Figures 1-1 to 1-3, 2-1, 3-1, 3-2, "
       "3-7, 4-1 to 4-5, 5-1 to 5-5, 5-11 and 6-1 to 6-4, and Tables 2.1, 3.1 and 5.1."},
      {"slides",
       "Yifei Ma, Active Search with Complex Actions and Rewards, slides of a thesis defence, CMU",
       "The slides go by their titles. The rest illustrate a method, plot a formula, such as the "
       "contours of information gain, or tabulate orders of complexity."}};
  return all;
}

std::span<const Exhibit> exhibits() {
  static const std::vector<Exhibit> all = [] {
    std::vector<Exhibit> joined;
    for (const auto& part : {mission_exhibits(), model_exhibits(), slide_exhibits()}) {
      joined.insert(joined.end(), part.begin(), part.end());
    }
    return joined;
  }();
  return all;
}

}  // namespace sonde
