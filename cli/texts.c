#include "cli/texts.h"

#include "cli/inputs.h"
#include "cli/messages.h"
#include "export/export.h"
#include "export/pprof.h"
#include "export/table.h"
#include "model/error.h"
#include "model/limits.h"

static bool prepare_folding(const Settings *settings, Profile *profile, GError **error)
{
    if (settings->chart_options.min_share > 0)
        selection_prune(profile, settings->chart_options.min_share);
    return export_folded_size(profile) <= LIMIT_FOLDED_BYTES ||
           fail(error, ERROR_INPUT,
                "%s: its folded stacks are longer than the limit of 4 GiB; shorten them with "
                "--min-share or --collapse-recursion",
                profile->input->name);
}

static TableForm table_form(const Settings *settings, OutputFormat format)
{
    return format == OUTPUT_CSV        ? TABLE_CSV
           : format == OUTPUT_MARKDOWN ? TABLE_MARKDOWN
           : format == OUTPUT_LATEX    ? TABLE_LATEX
           : settings->json            ? TABLE_JSON
                                       : TABLE_TSV;
}

static bool write_table(const Settings *settings, const Analysis *analysis, const Output *output,
                        GError **error)
{
    const ChartOptions *options = &settings->chart_options;
    const TableRequest request = {(const Profile *const *)analysis->profiles->pdata,
                                  analysis->profiles->len,
                                  analysis->comparison,
                                  grouping_of(options->group_by, options->categories),
                                  options->step,
                                  table_form(settings, output->format),
                                  options->top,
                                  options->min_share};
    if (settings->percentiles->len > 0)
        return export_percentiles(&request, settings->percentiles, output->bytes, error);
    return export_rows(&request, output->bytes, error);
}

/* With categories or groups, those are the causes. */
static bool write_check(const Settings *settings, const Analysis *analysis, GString *out,
                        Verdict *verdict, GError **error)
{
    const Comparison *comparison = analysis->comparison;
    const Grouping grouping =
        grouping_of(settings->chart_options.group_by, settings->chart_options.categories);
    if (!groups_check(comparison->before, grouping, "check", error) ||
        !groups_check(comparison->after, grouping, "check", error))
        return false;
    g_autoptr(Ranking) groups =
        grouping_sums(grouping)
            ? ranking_new(&comparison->after, 1, comparison, (RankOptions){.grouping = grouping})
            : NULL;
    comparison = groups ? groups->comparison : comparison;
    (settings->json ? export_check_json : export_check_markdown)(comparison, out);
    *verdict = comparison->verdict;
    return true;
}

static bool write_output(const Settings *settings, const Analysis *analysis, const Output *output,
                         Verdict *verdict, GError **error)
{
    const Profile *first = analysis->profiles->pdata[0];
    switch (settings->command) {
    case COMMAND_TABLE:
        return write_table(settings, analysis, output, error);
    case COMMAND_CHECK:
        return write_check(settings, analysis, output->bytes, verdict, error);
    case COMMAND_SAVE:
        return export_pprof(first->input, output->bytes, error);
    case COMMAND_FOLD:
        export_folded(first, settings->header, output->bytes);
        return true;
    default:
        export_info(first, settings->json, output->bytes);
        return true;
    }
}

/* Numbers on their own look exact. Damage has been warned of already. */
static void print_limits(const Settings *settings, const Analysis *analysis)
{
    inputs_print_limits(settings, analysis);

    for (guint i = 0; settings->chart_options.step > 0 && i < analysis->profiles->len; i++) {
        const Profile *profile = analysis->profiles->pdata[i];
        if (profile_has_times(profile) && profile->times->is_thinned)
            warn("%s: has so many samples that the steps are estimated from a part of them; --time "
                 "gives a shorter span exactly",
                 profile->input->name);
    }
}

bool texts_run(const Settings *settings, const Analysis *analysis, GArray *outputs,
               Verdict *verdict, GError **error)
{
    if (settings->command == COMMAND_FOLD &&
        !prepare_folding(settings, analysis->profiles->pdata[0], error))
        return false;
    for (guint i = 0; i < outputs->len; i++) {
        if (!write_output(settings, analysis, &g_array_index(outputs, Output, i), verdict, error))
            return false;
    }
    if (settings->command != COMMAND_INFO)
        print_limits(settings, analysis);
    return true;
}
