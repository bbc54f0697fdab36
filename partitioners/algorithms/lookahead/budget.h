/* The bound on what bets can lose. The first partition runs on in the shadow, never changed, and
 * both it and the real one are scored at the true prices. Migrations may spend only
 *
 *   credit = (1 + RISK) shadow's cost + STAKE mean load - real cost, all summed so far,
 *
 * and an advance on the present lead over the shadow, and on the present imbalance. So bets that do
 * not pay soon stop, and those that do allow ever more. */
#pragma once

#include "partitioners/algorithms/lookahead/sight.h"

typedef struct shadow_entry {
    uint64_t id;
    int rank;
} shadow_entry;

/* Starts as {0}. Costs are in agent steps. */
typedef struct budget {
    struct {
        double credit;
        double surcharge;              /* on the price of a migration, while credit is short */
        double tick;                   /* of the last scoring */
        double real_rate, shadow_rate; /* of a tick, as that scoring left them */
    } books;
    VECTOR(shadow_entry) shadow; /* by item */
    VECTOR(int) shadow_rank;     /* likewise; scratch */
} budget;

/* The functions here give false if memory ran out. */

/* Makes this assignment the shadow. */
bool budget_restart(budget *self, const sight *seen, const crowdcut_call *call, const int *owner);

/* Comes before a plan, and charges both for the ticks since the last. Gives the real tick's cost.
 */
bool budget_accrue(budget *self, const sight *seen, const crowdcut_call *call, const int *owner,
                   double *rate);

/* The credit, with what the present lead over the shadow is expected to add. */
double budget_allowance(const budget *self, double rate, double excess_load, double age_ticks);

/* Comes after a plan, with the cost of a tick from now on. */
void budget_close(budget *self, double rate, bool was_short);

/* Comes last in every call, and charges both for their migrations. */
void budget_pay(budget *self, const crowdcut_call *call, const int *owner, bool is_next_frame);

/* Goes back to the shadow if that leads by more than the way back costs. Tells whether it did. */
bool budget_retreat(const budget *self, const crowdcut_call *call, double rate, int *owner);

void budget_release(budget *self);
