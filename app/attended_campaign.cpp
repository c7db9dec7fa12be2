#include "sonde/app/attended_campaign.h"

#include "sonde/app/interruption.h"
#include "sonde/app/precise_campaign.h"

namespace sonde {

Progress run_attended_campaign(const Study& study, const std::filesystem::path& results,
                               CampaignOptions options, const Context& context) {
  const Interruption interruption;
  using Style = ProgressDisplay::Style;
  ProgressDisplay display(context.err, context.err_is_terminal ? Style::bar : Style::lines);
  options.catch_crashes = true;
  options.interrupt = &Interruption::requested();
  options.on_progress = [&](const Progress& progress) { display.show(progress); };
  return run_to_precision(study, results, options);
}

}  // namespace sonde
