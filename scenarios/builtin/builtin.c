#include "scenarios/builtin/builtin.h"

extern const char scenario_groups[], scenario_chaos[], scenario_evacuation[], scenario_corridor[],
    scenario_station[], scenario_sync[], scenario_strong[], scenario_weak[];

const builtin_scenario *scenario_builtins(void)
{
    static const builtin_scenario builtins[] = {{"groups", scenario_groups},
                                                {"chaos", scenario_chaos},
                                                {"evacuation", scenario_evacuation},
                                                {"corridor", scenario_corridor},
                                                {"station", scenario_station},
                                                {"sync", scenario_sync},
                                                {"strong", scenario_strong},
                                                {"weak", scenario_weak},
                                                {0}};
    return builtins;
}
