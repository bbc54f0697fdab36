/* Every tuned constant of lookahead. docs/lookahead.md tells how much some matter.
 * Times are in ticks. */
#pragma once

/* ---- Pace ---- */
static const float WATCH_TICKS = 25;     /* between calls that only add up the loads */
static const float WATCH_STAY = 0.25F;   /* or this share of an agent's stay in a sector */
static const float SHORTEST_PERIOD = 10; /* between plans */
static const float LONGEST_PERIOD = 400;
static const float WORK_A_TICK = 1;    /* pins that plans may handle for each agent, on 8 ranks */
static const float SMALL_CROWD = 2500; /* one below this may take as much work as this one */
static const float CALL_SHARE = 0.02F; /* of the overhead, which calls may cost */
static const float UPSET = 0.15F;      /* a rise in imbalance that cannot wait for the next plan */
static const float BURST = 3;          /* growth of the crowd that makes a partition worthless */
static const float REMAP_TICKS = 100;  /* until the first rival from scratch */

/* ---- Horizon ---- */
static const float PAYBACK = 8;     /* its length, in prices of a migration */
static const float LIFETIME = 2;    /* a run is expected to last this many times as long again */
static const float DISCOUNT = 0.4F; /* at its end */

/* ---- Budget ---- */
static const float RISK = 0.01F;          /* of the shadow's cost, which bets may lose */
static const float STAKE = 0.01F;         /* of the mean load, likewise */
static const float ADVANCE = 3;           /* ages of the run for which a lead is trusted */
static const float ADVANCE_IMBALANCE = 2; /* likewise, the gain from levelling the loads */
static const float SURCHARGE_STEP = 1.3F; /* after each plan that wanted more than it got */
static const float SURCHARGE_MAX = 4;

/* ---- Forecast ---- */
static const float TRUST_MEMORY = 0.7F; /* what a plan leaves of the evidence for keeping course */
static const float TRUST_FADING = 1.2F; /* the loss of course to come, for each that was seen */
static const float SIGHT_DECAY = 36;    /* exact sight is half forgotten after 1/6 of a sector */
static const float PLACE_WIDTH = 1.2F;  /* of a later stage's place, in what an agent sees */
static const float RIGID = 0.1F;        /* sectors by which a crowd that keeps its shape scatters */
static const float VERTEX_AGENTS = 12;  /* at most */
static const float VERTICES_A_RANK = 24; /* at least, so that loads can be levelled */
static const float FLOW_MEMORY = 1000;   /* over which flows between sectors are averaged */
static const float FLOW_TRUST = 0.7F;    /* the Markov chain's speed, since flows change */
static const float DESERTED = 0.05F;     /* agents below which a sector or a flow is forgotten */
static const float GAPS = 2; /* as long as its longest, after which a sector is given up */

/* ---- Objective and search ---- */
/* A migration's price is certain and its gain only forecast. But many of those in a sector that
 * changes hands would soon have crossed the border anyway. */
static const float MARKUP_AGENTS = 1.15F;
static const float MARKUP_SECTORS = 0.8F;
static const float MARKUP_REMAP = 1.4F; /* the better of two noisy estimates flatters */
/* How far below the mean a penalty's floor lies, at present and at the horizon. */
static const float LOAD_DOUBT_NOW = 0.006F;
static const float LOAD_DOUBT_FAR = 0.15F;
static const float HALO_DOUBT_NOW = 0.3F;
static const float HALO_DOUBT_FAR = 0.8F;
static const float NEWCOMER_DOUBT = 0.05F;
static const float SMALL_HALO = 0.015F; /* of a rank's agents; makes the first halo cost too */
static const float BLUR = 0.15F;      /* the part of a net paid in proportion, in the last sweep */
static const float BLUR_STEP = 0.07F; /* more in each before it */
static const float SWEEPS_AGENTS = 2;
static const float SWEEPS_SECTORS = 4;

/* ---- Partitions from scratch ---- */
static const float THROUGH_A_GAP = 1.5F;   /* on the merit of a cut that nobody sees across */
static const float LEAD_NEEDED = 0.004F;   /* of the mean load, to beat a more compact style */
static const float METIS_HANDICAP = 1.25F; /* its ragged borders fit the present too well */

/* ---- Regions ---- */
static const float BAND = 0.3F;           /* on the tolerance of a cut */
static const float RATE_MEMORY = 500;     /* over which growth and crossings are averaged */
static const float TICKS_A_VIEW = 1000;   /* the speed assumed before anybody has moved */
static const float LATTICE_SLACK = 0.08F; /* imbalance that does not count against a tree */
static const float TREE_HANDICAP = 1.02F; /* on each style after the first */
static const float RIVAL_HANDICAP = 1.12F;
static const float RIVAL_TICKS = 200;     /* between two scorings of a rival */
static const float RIVAL_SHARE = 0.003F;  /* of the time, which rivals may cost */
static const float CALL_PRICE = 0.02F;    /* in perfect ticks, even where calls are free */
static const float FOLLOW_PRICE = 0.002F; /* likewise, for calls on every frame */
static const float FIRST_REST = 20;       /* in prices of a call */
