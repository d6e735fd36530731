#include "analysis/conversion.h"

static void convert_profile(Profile *profile, const Profile *model)
{
    const double factor = unit_factor(profile->unit, model->unit);
    const char *old_unit = profile->unit;
    if (factor == 0 || old_unit == model->unit)
        return;
    profile_scale(profile, factor);
    profile->unit = model->unit;
    for (guint row = 0; profile_has_rows(profile) && row < profile->table->rows->len; row++) {
        TableRow *named = table_row_at(profile->table, row);
        named->unit = named->unit == old_unit ? model->unit : named->unit;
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

void profiles_convert_units(Profile *const *profiles, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        for (size_t earlier = i; earlier-- > 0;) {
            if (!profile_has_rows(profiles[i]) || !table_has_mixed_units(profiles[i]->table))
                convert_profile(profiles[i], profiles[earlier]);
            else if (profile_has_rows(profiles[earlier]))
                convert_rows(profiles[i], profiles[earlier]);
        }
    }
}
