sonde_module(planners USES sim)
