#include "partitioners/core/status.h"
#include "scenarios/traces/formats/formats.h"
#include "scenarios/traces/table/body.h"
#include "scenarios/traces/table/footsteps.h"
#include "scenarios/traces/table/header.h"

crowdcut_status read_table(reading *self, crowdcut_error *err)
{
    schema table;
    TRY(header_read(self, false, &table, err));
    self->has_weights |= schema_has(&table, ROLE_WEIGHT);
    self->has_ranks |= schema_has(&table, ROLE_RANK);
    if (schema_has(&table, ROLE_WEIGHT) && !table.is_listed)
        reading_note(self, "column %d gives each agent's load; --columns weight= leaves it out",
                     table.column[ROLE_WEIGHT] + 1);
    if (schema_has(&table, ROLE_END_TIME) && schema_has(&table, ROLE_END_X) &&
        schema_has(&table, ROLE_END_Y) && schema_stamp(&table) == ROLE_TIME)
        return footsteps_read(self, &table, err);
    table.column[ROLE_END_TIME] = CROWDCUT_NONE;
    TRY(body_read(self, &table, err));
    return table.kind_count > 0 ? sumo_settle_unit(self, SUMO_SAYS_NOTHING, err) : CROWDCUT_OK;
}

crowdcut_status read_assignments(reading *self, crowdcut_error *err)
{
    schema table;
    self->format = "csv";
    TRY(header_read(self, true, &table, err));
    for (role r = ROLE_X; r < ROLE_COUNT; r++)
        if (r != ROLE_RANK)
            table.column[r] = CROWDCUT_NONE;
    table.has_lists = false;
    return body_read(self, &table, err);
}
