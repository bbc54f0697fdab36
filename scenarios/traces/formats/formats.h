/* A reader for each family of foreign formats. Each takes the whole of a fresh input. */
#pragma once

#include "scenarios/traces/foreign/reading.h"

crowdcut_status read_jupedsim(reading *self, crowdcut_error *err);
crowdcut_status read_lammps(reading *self, crowdcut_error *err);
crowdcut_status read_sumo(reading *self, crowdcut_error *err);
crowdcut_status read_xyz(reading *self, crowdcut_error *err);

/* CSV, PeTrack, ETH, Vadere and all other text with a row for each position or footstep. */
crowdcut_status read_table(reading *self, crowdcut_error *err);

/* A table of frame, id and rank. Its rows all stand at 0, 0. */
crowdcut_status read_assignments(reading *self, crowdcut_error *err);
