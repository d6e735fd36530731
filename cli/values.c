#include "cli/values.h"

#include "model/error.h"
#include "model/text.h"
#include "parsers/format.h"

#include <math.h>

/* Every function here has one signature, and few need all of it. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

#define FIELD(type) G_STRUCT_MEMBER(type, settings, option->field)

static char *stored(Settings *settings, const char *value, bool is_shown)
{
    g_autofree char *clean = is_shown ? text_clean(span_of(value)) : NULL;
    return g_string_chunk_insert(settings->strings, clean ? clean : value);
}

bool set_flag(Settings *settings, const Option *option, const char *value, GError **error)
{
    FIELD(bool) = true;
    return true;
}

bool set_path(Settings *settings, const Option *option, const char *value, GError **error)
{
    FIELD(const char *) = stored(settings, value, false);
    return *value != '\0';
}

bool set_folder(Settings *settings, const Option *option, const char *value, GError **error)
{
    FIELD(const char *) = stored(settings, value, false);
    return g_file_test(value, G_FILE_TEST_IS_DIR) ||
           fail(error, ERROR_USAGE, "--%s %s is no folder", option->name, value);
}

bool set_text(Settings *settings, const Option *option, const char *value, GError **error)
{
    FIELD(const char *) = stored(settings, value, true);
    return true;
}

bool add_path(Settings *settings, const Option *option, const char *value, GError **error)
{
    g_ptr_array_add(FIELD(GPtrArray *), stored(settings, value, false));
    return *value != '\0';
}

bool add_text(Settings *settings, const Option *option, const char *value, GError **error)
{
    g_ptr_array_add(FIELD(GPtrArray *), stored(settings, value, true));
    return true;
}

bool add_pattern(Settings *settings, const Option *option, const char *value, GError **error)
{
    return patterns_add(FIELD(GArray *), value, error);
}

bool add_rename(Settings *settings, const Option *option, const char *value, GError **error)
{
    return patterns_add_rename(settings->selection.rename, value, error);
}

bool set_positive(Settings *settings, const Option *option, const char *value, GError **error)
{
    return parse_number(span_of(value), &FIELD(double)) && FIELD(double) > 0;
}

bool add_positive(Settings *settings, const Option *option, const char *value, GError **error)
{
    double number = 0;
    const bool is_number = parse_number(span_of(value), &number);
    g_array_append_val(FIELD(GArray *), number);
    return is_number && number > 0;
}

bool add_category(Settings *settings, const Option *option, const char *value, GError **error)
{
    return patterns_add_category(settings->categories, value, error);
}

bool set_length(Settings *settings, const Option *option, const char *value, GError **error)
{
    static const struct {
        const char *name;
        double points;
    } units[] = {{"px", POINTS_PER_PIXEL}, {"pt", 1},         {"in", 72},
                 {"mm", 72 / 25.4},        {"cm", 72 / 2.54}, {"", POINTS_PER_PIXEL}};
    g_autofree char *lower = g_ascii_strdown(value, -1);
    Span number = span_of(lower);
    size_t unit = 0;
    while (!take_suffix(&number, units[unit].name))
        unit++;
    double length = 0;
    if (!parse_number(span_trim(number), &length) || length == 0) {
        return fail(error, ERROR_USAGE,
                    "--%s %s is no length; write it as 900, 240pt, 3.3in or 85mm", option->name,
                    value);
    }
    FIELD(double) = length * units[unit].points;
    return FIELD(double) <= 200 * 72 ||
           fail(error, ERROR_USAGE, "--%s %s is past the limit of 200 inches", option->name, value);
}

/* The place of `value` among the option's choices, from 1; 0 if it is none of them. */
static unsigned choice_of(const Option *option, const char *value)
{
    Span choices = span_of(option->argument);
    unsigned place = 1;
    for (Span choice; take_field(&choices, '|', &choice); place++) {
        if (span_is_caseless(choice, value))
            return place;
    }
    return 0;
}

bool set_choice(Settings *settings, const Option *option, const char *value, GError **error)
{
    FIELD(unsigned) = choice_of(option, value);
    return FIELD(unsigned) != 0;
}

bool set_format(Settings *settings, const Option *option, const char *value, GError **error)
{
    const Format *format = format_named(value);
    settings->read.format = format ? format->name : NULL;
    return format || fail(error, ERROR_USAGE, "there is no format “%s”; --help lists them", value);
}

bool set_decimal_mark(Settings *settings, const Option *option, const char *value, GError **error)
{
    settings->read.decimal_mark = value[0];
    return choice_of(option, value) != 0;
}

static bool parse_bound(Span text, double otherwise, double *seconds)
{
    text = span_trim(text);
    take_suffix(&text, "s");
    *seconds = otherwise;
    return text.length == 0 || parse_number(text, seconds);
}

bool set_window(Settings *settings, const Option *option, const char *value, GError **error)
{
    ReadOptions *read = &settings->read;
    Span to = span_of(value);
    Span from = {0};
    take_field(&to, ',', &from);
    read->has_window = true;
    return (to.data && parse_bound(from, 0, &read->from_seconds) &&
            parse_bound(to, INFINITY, &read->to_seconds) &&
            read->from_seconds < read->to_seconds) ||
           fail(error, ERROR_USAGE,
                "--time %s is no span of seconds; write it as 2,5.5 or 2, or ,5", value);
}

static bool parse_count(const char *value, guint64 *count)
{
    return g_ascii_string_to_unsigned(value, 10, 1, G_MAXINT, count, NULL);
}

bool set_jobs(Settings *settings, const Option *option, const char *value, GError **error)
{
    guint64 count = 0;
    settings->read.jobs = parse_count(value, &count) ? (unsigned)count : 0;
    return settings->read.jobs > 0;
}

bool set_top(Settings *settings, const Option *option, const char *value, GError **error)
{
    guint64 count = 0;
    settings->chart_options.top = parse_count(value, &count) ? (size_t)count : 0;
    return settings->chart_options.top > 0;
}

bool set_min_share(Settings *settings, const Option *option, const char *value, GError **error)
{
    Span number = span_of(value);
    double share = 0;
    take_suffix(&number, "%");
    const bool is_share = parse_number(number, &share) && share <= 100;
    /* To a chart 0 means its own choice, but here it asks for everything. */
    settings->chart_options.min_share = fmax(share, 1e-200);
    return is_share ||
           fail(error, ERROR_USAGE,
                "--min-share cannot be “%s”; it takes a percentage from 0 to 100", value);
}

bool set_threshold(Settings *settings, const Option *option, const char *value, GError **error)
{
    Span number = span_of(value);
    take_suffix(&number, "%");
    const bool is_number = parse_number(number, &settings->threshold);
    /* To the analysis 0 means its default, but here it asks for any change. */
    settings->threshold = fmax(settings->threshold, 1e-200);
    return is_number ||
           fail(error, ERROR_USAGE,
                "--threshold cannot be “%s”; it takes a percentage, such as 2.5", value);
}

bool set_size(Settings *settings, const Option *option, const char *value, GError **error)
{
    settings->size = size_named(value);
    return settings->size ||
           fail(error, ERROR_USAGE, "there is no size “%s”; --help lists them", value);
}

bool set_font_size(Settings *settings, const Option *option, const char *value, GError **error)
{
    Span number = span_of(value);
    take_suffix(&number, "pt");
    return (parse_number(number, &settings->font_size) && settings->font_size >= 3 &&
            settings->font_size <= 300) ||
           fail(error, ERROR_USAGE, "--font-size %s is not within the limits of 3 and 300 points",
                value);
}

bool set_theme(Settings *settings, const Option *option, const char *value, GError **error)
{
    const Theme *const *theme = THEMES;
    while (*theme && g_ascii_strcasecmp((*theme)->name, value) != 0)
        theme++;
    settings->theme = *theme;
    return *theme != NULL;
}

bool set_order(Settings *settings, const Option *option, const char *value, GError **error)
{
    settings->chart_options.order = (SiblingOrder)(MAX(choice_of(option, value), 1) - 1);
    return choice_of(option, value) != 0;
}

bool set_compacting(Settings *settings, const Option *option, const char *value, GError **error)
{
    settings->chart_options.compacting =
        g_str_has_prefix(option->name, "no-") ? COMPACT_NEVER : COMPACT_ALWAYS;
    return true;
}

bool set_count(Settings *settings, const Option *option, const char *value, GError **error)
{
    guint64 count = 0;
    const bool is_count = parse_count(value, &count);
    FIELD(double) = (double)count;
    return is_count;
}

bool add_color(Settings *settings, const Option *option, const char *value, GError **error)
{
    const char *equals = strrchr(value, '=');
    if (!equals || equals == value || !g_regex_match_simple("^=#[[:xdigit:]]{6}$", equals, 0, 0))
        return false;
    g_autofree char *name = g_strndup(value, (size_t)(equals - value));
    const NamedColor color = {stored(settings, name, true),
                              (Color)g_ascii_strtoull(equals + 2, NULL, 16)};
    g_array_append_val(settings->colors, color);
    return true;
}

bool set_axis_max(Settings *settings, const Option *option, const char *value, GError **error)
{
    char *unit = NULL;
    ChartOptions *options = &settings->chart_options;
    options->axis_max = g_ascii_strtod(value, &unit);
    options->axis_unit = *unit ? unit_canonical(unit) : NULL;
    return options->axis_max > 0 && isfinite(options->axis_max) && *unit != ',';
}

bool set_percentiles(Settings *settings, const Option *option, const char *value, GError **error)
{
    Span rest = span_of(value);
    for (Span field; take_field(&rest, ',', &field);) {
        double percent = 0;
        field = span_trim(field);
        take_prefix(&field, "p");
        if (!parse_number(field, &percent) || percent > 100)
            return fail(error, ERROR_USAGE,
                        "--percentiles cannot be “%s”; it takes numbers up to 100, as in 50,99.9",
                        value);
        g_array_append_val(settings->percentiles, percent);
    }
    return settings->percentiles->len > 0;
}
