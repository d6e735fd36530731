#include "analysis/runs/conversion.h"

static void convert_profile(Profile *profile, const Profile *model)
{
    const double factor = unit_factor(profile->metric.unit, model->metric.unit);
    const char *old_unit = profile->metric.unit;
    if (factor == 0 || old_unit == model->metric.unit)
        return;
    profile_scale(profile, factor);
    profile->metric.unit = model->metric.unit;
    for (guint row = 0; profile_has_rows(profile) && row < profile->table->rows->len; row++) {
        TableRow *named = table_row_at(profile->table, row);
        named->unit = named->unit == old_unit ? model->metric.unit : named->unit;
    }
}

static void convert_rows(Profile *profile, const Profile *model)
{
    Table *table = profile->table;
    for (guint row = 0; row < table->rows->len; row++) {
        const size_t model_row = table_find_row(model->table, table_row_at(table, row)->name);
        const char *unit = model_row == NO_ROW ? profile_row_unit(profile, row)
                                               : profile_row_unit(model, model_row);
        const double factor = unit_factor(profile_row_unit(profile, row), unit);
        if (factor == 0 || factor == 1)
            continue;
        table_scale(table, row, table->chosen, factor);
        table_row_at(table, row)->unit = unit;
    }
    profile_sum(profile);
}

void profile_convert_unit(Profile *profile, const Profile *model)
{
    if (!profile_has_rows(profile) || !table_has_mixed_units(profile->table))
        convert_profile(profile, model);
    else if (profile_has_rows(model))
        convert_rows(profile, model);
    const Distributions *values = model->distributions;
    if (profile->distributions && values &&
        unit_factor(profile->distributions->unit, values->unit) > 0) {
        g_autoptr(Distributions) old = profile->distributions;
        profile->distributions = distributions_copy(old, values->unit, NULL);
    }
}

void profiles_convert_units(Profile *const *profiles, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        for (size_t earlier = i; earlier-- > 0;)
            profile_convert_unit(profiles[i], profiles[earlier]);
    }
}
