#include "parsers/distributions/bucket_rows.h"

#include "model/bucket_table.h"

void set_primary_distributions(Reader *reader, Distributions *distributions)
{
    Profile *profile = reader->profile;
    profile->distributions = distributions;
    distributions->are_primary = true;
    metric_set_unit(&profile->metric, UNIT_EVENTS);
    g_autoptr(GArray) rows = doubling_rows((const Profile *[]){profile}, 1);
    /* --unit may still change the unit. */
    profile_count_in_rows(profile, rows, "count", NULL);
}
