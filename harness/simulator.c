#include "harness/simulator.h"

const char *const simulator_names[SIMULATOR_COUNT + 1] = {"any", "walksim", "lammps"};

const simulator *simulator_of(const settings *settings)
{
    static const simulator known[SIMULATOR_COUNT] = {
        [SIMULATOR_WALKSIM] = {"WalkSim", CROWDCUT_LEVEL_SECTORS, "thesis", "walksim", "peschlow"},
        [SIMULATOR_LAMMPS] = {"LAMMPS", CROWDCUT_LEVEL_REGIONS, "static,lammps-shift,lammps-rcb",
                              "lammps", "static"},
    };
    return settings->simulator == SIMULATOR_ANY ? NULL : &known[settings->simulator];
}
