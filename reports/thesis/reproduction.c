#include "reports/thesis/reproduction.h"

#include "partitioners/core/status.h"
#include "reports/thesis/finding.h"
#include "reports/thesis/sections.h"

crowdcut_status reproduction_publish(const results *replays, const GArray *runs, article *opening,
                                     article *sections, const char *folder, crowdcut_error *err)
{
    g_autoptr(GPtrArray) findings = findings_create();
    if (replays->run_count > 0) {
        g_autoptr(summary) summed = summary_create(replays);
        partitioning_describe(sections, summed);
        claims_add(findings, summed);
        TRY(partitioning_write_csv(summed, folder, err));
    }
    if (runs->len > 0) {
        synchronisation_describe(sections, findings, runs);
        scalability_describe(sections, findings, runs);
        TRY(timed_runs_write_csv(runs, folder, err));
    }
    for (guint f = 0; f < findings->len; f++)
        finding_judge(findings->pdata[f]);
    verdicts_tabulate(opening, findings);
    verdicts_explain(sections, findings);
    article_add(sections, BLOCK_NOTE,
                "The thesis is Christian Thiel's \"Analyse von Partitionierungen und partieller "
                "Synchronisation in stark verteilten multiagentenbasierten Fußgängersimulationen\" "
                "(master's thesis, HAW Hamburg, 2013).");
    return verdicts_write_csv(findings, folder, err);
}
