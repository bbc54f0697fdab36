#pragma once
#include <stdlib.h>
#define K(name, v) static float name __attribute__((unused)); __attribute__((constructor)) static void init_##name(void) { const char *t = getenv(#name); name = t ? (float)atof(t) : (float)(v); }
/* pace */
K(WATCH_TICKS, 25) K(WATCH_STAY, 0.25) K(SHORTEST_PERIOD, 10) K(LONGEST_PERIOD, 400) K(UPSET, 0.15) K(BURST, 3) K(WORK_A_TICK, 1) K(SMALL_CROWD, 2500)
K(STALENESS, 0.04) K(CALL_SHARE, 0.03) K(PAYBACK, 8) K(LIFETIME, 4) K(DISCOUNT, 0.4) K(REMAP_TICKS, 100)
/* budget */
K(RISK, 0.03) K(SURCHARGE_STEP, 1.3) K(CHURN, 0.0001)
/* forecast */
K(TRUST_MEMORY, 0.7) K(TRUST_FADING, 1.2) K(SIGHT_DECAY, 36) K(PLACE_WIDTH, 1.2) K(FLOW_MEMORY, 1000) K(FLOW_TRUST, 0.7) K(DESERTED, 0.05) K(RIGID, 0.1)
K(VERTEX_AGENTS, 12) K(VERTICES_A_RANK, 24)
/* search */
K(MARKUP_AGENTS, 1.15) K(MARKUP_SECTORS, 0.8) K(MARKUP_REMAP, 1.4) K(LOAD_DOUBT_NOW, 0.006) K(LOAD_DOUBT_FAR, 0.15) K(HALO_DOUBT_NOW, 0.3) K(HALO_DOUBT_FAR, 0.8) K(SMALL_HALO, 0.015)
K(BLUR, 0.15) K(BLUR_STEP, 0.07) K(SWEEPS_AGENTS, 2) K(SWEEPS_SECTORS, 4) K(THROUGH_A_GAP, 1.5)
/* regions */
K(BAND, 1) K(RATE_MEMORY, 500) K(RIVAL_TICKS, 100) K(SWITCH_MARKUP, 1) K(LEAD, 0.5)
K(XA, 1) K(XB, 1) K(XC, 1)
