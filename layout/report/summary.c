#include "analysis/comparison/cause_text.h"
#include "analysis/time/time_pattern.h"
#include "layout/report/writer.h"

#include <math.h>

/* In percent. A smaller phase is worth a sentence only if it repeats. */
#define MIN_PHASE_SHARE 3

void say(GString *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append(text, text->len > 0 ? " " : "");
    g_string_append_vprintf(text, format, arguments);
    va_end(arguments);
}

const char *writer_printf(const SummaryWriter *writer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert(writer->texts, text);
}

const char *writer_name(const SummaryWriter *writer, SymbolId symbol)
{
    g_autofree char *name = sentence_name(writer->profile, symbol);
    return g_string_chunk_insert(writer->texts, name);
}

const char *writer_category(const SummaryWriter *writer, const Groups *categories, SymbolId id)
{
    const SymbolId function = category_function(categories, writer->profile->symbols, id);
    return writer_printf(writer, "%s%s", category_is_rest(categories, id) ? "the rest of " : "",
                         function == NO_SYMBOL ? categories->names->items[id].name
                                               : writer_name(writer, function));
}

NumberText writer_share(const SummaryWriter *writer, double weight)
{
    const Profile *profile = writer->profile;
    const double share = profile_share(profile, weight);
    if (!(profile->total > 0))
        return number_with_unit(weight, profile->metric.unit);
    return share < 1 || share > 99 ? number_percent(share) : number_printf("%.0f%%", share);
}

const char *writer_whole(const SummaryWriter *writer)
{
    const Profile *profile = writer->profile;
    const Metric metric = profile->metric;
    if (g_str_equal(metric.unit, UNIT_PERCENT) || !(profile->total > 0))
        return "Of the total";
    const bool is_kind_of_time =
        unit_seconds(metric.unit) > 0 &&
        (metric.quantity == QUANTITY_CPU_TIME || metric.quantity == QUANTITY_WAITING ||
         metric.quantity == QUANTITY_WALL_TIME);
    return writer_printf(writer, "Of %s%s%s%s", sentence_weight(profile->total, metric.unit).text,
                         is_kind_of_time ? " of " : "",
                         is_kind_of_time ? metric_quantity_name(metric) : "",
                         profile->operations > 0 ? " per operation" : "");
}

const char *list_joint(size_t index, size_t count)
{
    return index == 0 ? "" : index + 1 < count ? ", " : " and ";
}

const char *writer_terms(const SummaryWriter *writer, const SplitTerm *terms, size_t count,
                         const char *verb)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(text, "%s%s%s %s", list_joint(i, count),
                               writer_share(writer, terms[i].weight).text, i == 0 ? verb : "",
                               terms[i].words);
    return g_string_chunk_insert(writer->texts, text->str);
}

/* A rest or a kind of wait comes and goes only because the work beside it does. */
static void describe_phases(SummaryWriter *writer, const Groups *categories)
{
    const Profile *profile = writer->profile;
    g_autoptr(GArray) patterns = time_patterns_find(profile, categories);
    for (guint i = 0; i < patterns->len; i++) {
        const TimePattern *pattern = &g_array_index(patterns, TimePattern, i);
        const bool is_slight =
            pattern->period == 0 && profile_share(profile, pattern->weight) < MIN_PHASE_SHARE;
        if (is_slight || category_is_rest(categories, pattern->category) ||
            kind_is_wait(group_wait_kind(categories, pattern->category)))
            continue;
        g_autofree char *sentence = time_pattern_sentence(
            pattern, profile, writer_category(writer, categories, pattern->category));
        say(writer->summary.rest, "%s; %s isolates it.", sentence,
            time_pattern_option(pattern).text);
        writer->summary.needs_timeline = true;
        return;
    }
}

static Summary empty_summary(void)
{
    return (Summary){g_string_new(NULL), g_string_new(NULL), .path = NO_NODE};
}

Summary summary_of(const ChartInput *input, const ChartOptions *options, bool follows_verdict)
{
    const Profile *profile = input->profiles[0];
    g_autoptr(GStringChunk) texts = g_string_chunk_new(256);
    SummaryWriter writer = {profile, empty_summary(), texts};
    if (input->comparison) {
        describe_comparison(&writer, input->comparison, follows_verdict);
        return writer.summary;
    }
    if (profile_is_distribution(profile)) {
        describe_distribution(&writer);
        return writer.summary;
    }
    const Grouping grouping = grouping_of(GROUP_BY_NOTHING, options->categories);
    g_autoptr(Groups) categories = groups_check(profile, grouping, "report", NULL)
                                       ? categories_new(&profile, 1, grouping, 0, 0)
                                       : NULL;
    if (profile_has_rows(profile))
        describe_rows(&writer);
    else
        describe_stacks(&writer, categories);
    if (categories)
        describe_phases(&writer, categories);
    return writer.summary;
}

Summary summary_of_cause(const Comparison *comparison, const Cause *cause)
{
    g_autoptr(GStringChunk) texts = g_string_chunk_new(256);
    SummaryWriter writer = {comparison->after, empty_summary(), texts};
    describe_cause(&writer, comparison, cause);
    return writer.summary;
}

void summary_clear(Summary *summary)
{
    g_string_free(summary->lead, true);
    g_string_free(summary->rest, true);
}
