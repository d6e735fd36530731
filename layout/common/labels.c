#include "layout/common/labels.h"

#include "analysis/names/short_names.h"
#include "layout/common/paragraph.h"

#include <math.h>

#define ELLIPSIS "…"

enum {
    MIN_CHARACTERS = 6,
    /* Of a longer name, only the two ends can ever show. */
    MAX_PARSED_BYTES = 8192,
    HASHED_BYTES = 256,
};

/* The ways to write one function or text. */
typedef struct {
    const char *name;
    const char *qualifier;
    bool is_function;

    GPtrArray *all; /* char *, longest first, each with the qualifier */
    guint written;  /* the one to use if it fits; those before it only tell two functions apart */
    guint shortest_clear; /* the last that says enough: `get` alone could be anything */
    char *bare; /* a last resort that drops the qualifier or the template arguments; or NULL */
} Forms;

struct Labeler {
    const Style *style;
    GPtrArray *protected; /* const Symbols * */
    GHashTable *forms;    /* a set of Forms */
    GHashTable *owners;   /* a label, as one line, to the Forms of what it stands for */
    GStringChunk *strings;
    GHashTable *templates; /* a template's name to its one instance, or to NULL if it has several */
};

typedef struct {
    Labeler *labeler;
    const Forms *forms;
    LineLimits limits;
    const char *rival; /* a name that had a label which this one wanted */
} Fitting;

static void forms_free(gpointer data)
{
    Forms *forms = data;

    g_ptr_array_unref(forms->all);
    g_free(forms->bare);
    g_free(forms);
}

/* A name may be a megabyte long, and is looked up many times. */
static guint hash_forms(gconstpointer forms)
{
    const char *name = ((const Forms *)forms)->name;
    const size_t length = strlen(name);
    return g_str_hash(name + length - MIN(length, HASHED_BYTES)) + (guint)length;
}

static gboolean is_same_name(gconstpointer left, gconstpointer right)
{
    const Forms *a = left;
    const Forms *b = right;
    return a->is_function == b->is_function && g_strcmp0(a->qualifier, b->qualifier) == 0 &&
           g_str_equal(a->name, b->name);
}

Labeler *labeler_new(const Style *style)
{
    Labeler *labeler = g_new(Labeler, 1);
    *labeler = (Labeler){
        .style = style,
        .protected = g_ptr_array_new(),
        .forms = g_hash_table_new_full(hash_forms, is_same_name, forms_free, NULL),
        .owners = g_hash_table_new(g_str_hash, g_str_equal),
        .strings = g_string_chunk_new(4096),
    };
    return labeler;
}

void labeler_free(Labeler *labeler)
{
    g_ptr_array_unref(labeler->protected);
    g_hash_table_unref(labeler->forms);
    g_hash_table_unref(labeler->owners);
    g_string_chunk_free(labeler->strings);
    g_clear_pointer(&labeler->templates, g_hash_table_unref);
    g_free(labeler);
}

void labeler_protect(Labeler *labeler, const Symbols *symbols)
{
    g_ptr_array_add(labeler->protected, (gpointer)symbols);
}

static char *bounded_name(const char *name)
{
    const size_t length = strlen(name);
    if (length <= MAX_PARSED_BYTES)
        return g_strdup(name);
    const char *start_end = g_utf8_find_prev_char(name, name + MAX_PARSED_BYTES / 2);
    const char *end = g_utf8_find_prev_char(name, name + length - MAX_PARSED_BYTES / 2);
    return g_strdup_printf("%.*s" ELLIPSIS "%s", (int)(start_end - name), name, end);
}

static void add_templates(GHashTable *templates, const Symbols *symbols)
{
    for (SymbolId id = 0; id < symbols->count; id++) {
        const char *name = symbols->items[id].name;
        char *template = template_name(name);
        if (!template)
            continue;
        const bool is_alone = !g_hash_table_contains(templates, template) ||
                              g_strcmp0(g_hash_table_lookup(templates, template), name) == 0;
        g_hash_table_insert(templates, template, is_alone ? (gpointer)name : NULL);
    }
}

/* Most profiles have no templates, so they are gathered when the first is labelled. */
static bool has_other_instances(Labeler *labeler, const char *name)
{
    g_autofree char *template = template_name(name);
    if (template && !labeler->templates) {
        labeler->templates = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        for (guint i = 0; i < labeler->protected->len; i++)
            add_templates(labeler->templates, labeler->protected->pdata[i]);
    }
    return template && g_hash_table_contains(labeler->templates, template) &&
           !g_hash_table_lookup(labeler->templates, template);
}

static guint last_clear_form(const GPtrArray *all, guint index)
{
    while (index + 1 < all->len && g_utf8_strlen(all->pdata[index + 1], -1) >= MIN_CHARACTERS)
        index++;
    return index;
}

static Forms *forms_new(Labeler *labeler, const char *whole_name, const char *qualifier,
                        bool is_function)
{
    g_autofree char *name = bounded_name(whole_name);
    Forms *forms = g_new(Forms, 1);
    *forms = (Forms){.name = whole_name, .qualifier = qualifier, .is_function = is_function};
    if (is_function) {
        g_autofree char *written = written_name(name);
        forms->all = short_names(name);
        g_ptr_array_find_with_equal_func(forms->all, written, g_str_equal, &forms->written);
    } else {
        forms->all = g_ptr_array_new_with_free_func(g_free);
        g_ptr_array_add(forms->all, g_strdup(name));
    }
    const bool is_instance = is_function && has_other_instances(labeler, name);
    if (qualifier || is_instance)
        forms->bare = g_strdup(forms->all->pdata[last_clear_form(forms->all, forms->written)]);
    if (is_instance) {
        g_ptr_array_unref(forms->all);
        forms->all = instance_names(name);
    }
    forms->shortest_clear = last_clear_form(forms->all, forms->written);
    char **all = (char **)forms->all->pdata;
    for (guint i = 0; qualifier && i < forms->all->len; i++) {
        g_autofree char *form = all[i];
        all[i] = g_strdup_printf("%s (%s)", form, qualifier);
    }
    return forms;
}

static const Forms *find_forms(Labeler *labeler, const char *name, const char *qualifier,
                               bool is_function)
{
    const Forms key = {.name = name, .qualifier = qualifier, .is_function = is_function};
    Forms *forms = g_hash_table_lookup(labeler->forms, &key);
    if (!forms) {
        forms = forms_new(labeler, g_string_chunk_insert(labeler->strings, name),
                          qualifier ? g_string_chunk_insert(labeler->strings, qualifier) : NULL,
                          is_function);
        g_hash_table_add(labeler->forms, forms);
    }
    return forms;
}

static const char *form_at(const Fitting *fitting, guint index)
{
    return fitting->forms->all->pdata[index];
}

static size_t max_bytes(const Fitting *fitting)
{
    const double ems = fitting->limits.width / fitting->labeler->style->font_size;
    return (size_t)fmin(fmax(ems * fitting->limits.max_lines * MAX_BYTES_PER_EM, 0),
                        MAX_PARSED_BYTES);
}

/* `text` in lines, or NULL if it does not fit. */
static char *set_in_lines(const Fitting *fitting, const char *text)
{
    const bool may_fit = strnlen(text, max_bytes(fitting) + 1) <= max_bytes(fitting);
    return may_fit ? wrap_name(fitting->labeler->style, text, fitting->limits) : NULL;
}

/* What else `text` stands for, or NULL. */
static const char *other_owner(const Fitting *fitting, const char *text)
{
    const Labeler *labeler = fitting->labeler;
    if (g_str_equal(text, form_at(fitting, 0)))
        return NULL;
    for (guint i = 0; i < labeler->protected->len && !g_str_equal(text, fitting->forms->name);
         i++) {
        const Symbols *symbols = labeler->protected->pdata[i];
        const SymbolId id = MIN(symbols_find(symbols, span_of(text), false),
                                symbols_find(symbols, span_of(text), true));
        if (id != NO_SYMBOL)
            return symbols->items[id].name;
    }
    const Forms *owner = g_hash_table_lookup(labeler->owners, text);
    const bool is_own = !owner || (g_str_equal(owner->name, fitting->forms->name) &&
                                   g_strcmp0(owner->qualifier, fitting->forms->qualifier) == 0);
    return is_own ? NULL : owner->all->pdata[0];
}

static Label measured_label(const Fitting *fitting, char *lines)
{
    Label label = {.text = g_string_chunk_insert_const(fitting->labeler->strings, lines)};
    for (const char *line; (line = strsep(&lines, "\n")); label.line_count++) {
        label.last_width = text_width(fitting->labeler->style, line, fitting->limits.face);
        label.width = fmax(label.width, label.last_width);
    }
    return label;
}

/* `text` as the label, if it fits and stands for nothing else. */
static Label try_label(Fitting *fitting, const char *text)
{
    g_autofree char *lines = set_in_lines(fitting, text);
    const char *rival = lines ? other_owner(fitting, text) : NULL;
    fitting->rival = fitting->rival ? fitting->rival : rival;
    if (!lines || rival)
        return (Label){0};
    Labeler *labeler = fitting->labeler;
    g_hash_table_insert(labeler->owners, g_string_chunk_insert_const(labeler->strings, text),
                        (gpointer)fitting->forms);
    return measured_label(fitting, lines);
}

/* `regex.Pattern.split` is neither the whole of `java.util.regex.Pattern.split` nor what people
 * say for short. */
static bool has_part_of_path(const Forms *forms, guint index)
{
    char **all = (char **)forms->all->pdata;
    return index > forms->written && index < forms->shortest_clear && index + 2 < forms->all->len &&
           g_str_has_suffix(all[index - 1], all[index]) && !strchr(all[index - 1], '/') &&
           g_str_has_suffix(all[index], all[index + 2]);
}

/* The longest form that fits in one line, else the shortest that is free, in several. */
static Label try_forms(Fitting *fitting)
{
    const Forms *forms = fitting->forms;
    const unsigned max_lines = fitting->limits.max_lines;
    Label label = {0};
    fitting->limits.max_lines = 1;
    for (guint i = forms->written; i <= forms->shortest_clear && !label.text && !fitting->rival;
         i++)
        label = has_part_of_path(forms, i) ? label : try_label(fitting, form_at(fitting, i));
    fitting->limits.max_lines = max_lines;
    for (guint i = forms->shortest_clear + 1;
         i-- > 0 && !label.text && (max_lines > 1 || fitting->rival);)
        label = try_label(fitting, form_at(fitting, i));
    return label.text || !forms->bare ? label : try_label(fitting, forms->bare);
}

/* What is left of a text once something is cut from it: `start…end`, or `start…middle…`. */
typedef struct {
    const char *start;
    const char *end;
    bool end_is_window; /* `end` keeps its first characters, not its last */
    double start_part;  /* of the characters that are kept */
} Cut;

static bool starts_word(const char *at)
{
    return g_ascii_isalpha(*at) &&
           (strchr("_:. ", at[-1]) || (g_ascii_isupper(*at) && g_ascii_islower(at[-1])));
}

/* `ar…issue_cmdlist` reads better than `arm_…sue_cmdlist`, so the end may take a few characters
 * from the start, or give it a few, to begin with a whole word. */
static long whole_words_from_end(const char *end, long length, long wanted, long kept)
{
    static const long shifts[] = {0, 1, -1, 2, -2, 3};
    for (size_t i = 0; i < G_N_ELEMENTS(shifts); i++) {
        const long count = wanted + shifts[i];
        if (count >= 4 && kept - count >= 2 && count < length &&
            starts_word(g_utf8_offset_to_pointer(end, -count)))
            return count;
    }
    return wanted;
}

/* The lengths are those of `cut.start` and `cut.end`, in characters like `kept`. */
static char *apply_cut(Cut cut, long start_length, long end_length, long kept)
{
    const char *last = cut.end + strlen(cut.end);
    long from_end =
        MIN(kept - MIN(lround((double)kept * cut.start_part), start_length), end_length);
    if (!cut.end_is_window)
        from_end = whole_words_from_end(last, end_length, from_end, kept);
    g_autofree char *start =
        g_strchomp(g_utf8_substring(cut.start, 0, MIN(kept - from_end, start_length)));
    g_autofree char *end = cut.end_is_window ? g_utf8_substring(cut.end, 0, from_end)
                                             : g_strdup(g_utf8_offset_to_pointer(last, -from_end));
    const bool goes_on = cut.end_is_window && from_end < end_length;
    return g_strconcat(start, ELLIPSIS, g_strstrip(end), goes_on ? ELLIPSIS : "", NULL);
}

static Label try_cut(Fitting *fitting, Cut cut)
{
    const long start_length = g_utf8_strlen(cut.start, -1);
    const long end_length = g_utf8_strlen(cut.end, -1);
    const long available = cut.end_is_window ? start_length + end_length : start_length - 1;
    long low = MIN_CHARACTERS - 1;
    long high = MIN(available, (long)max_bytes(fitting) / 3);
    while (low < high) {
        const long middle = (low + high + 1) / 2;
        g_autofree char *text = apply_cut(cut, start_length, end_length, middle);
        g_autofree char *lines = set_in_lines(fitting, text);
        if (lines)
            low = middle;
        else
            high = middle - 1;
    }
    if (low < MIN_CHARACTERS)
        return (Label){0};
    g_autofree char *text = apply_cut(cut, start_length, end_length, low);
    return try_label(fitting, text);
}

/* From the start of the word in which `name` first differs from `rival`. */
static const char *first_difference(const char *name, const char *rival)
{
    size_t same = 0;
    while (name[same] && name[same] == rival[same])
        same++;
    size_t start = same;
    while (start > 0 && (name[start] & 0xC0) == 0x80)
        start--;
    while (start > 0 && same - start < 4 && g_ascii_isalnum(name[start - 1]))
        start--;
    return name + start;
}

/* Keeps what sets the name apart from the one that it would be taken for. */
static Label try_difference(Fitting *fitting, const char *whole, const char *shortest)
{
    const char *difference = first_difference(whole, fitting->rival);
    if (*difference == '\0' || difference == whole)
        return try_cut(fitting, (Cut){whole, shortest, false, 0.4});
    const char *within = strstr(whole, shortest);
    if (within && difference < within)
        return try_cut(fitting, (Cut){difference, difference, false, 0.4});
    g_autofree char *start = within && difference < within + strlen(shortest)
                                 ? g_strndup(within, (size_t)(difference - within))
                                 : g_strdup(shortest);
    return try_cut(fitting, (Cut){start, difference, true, 0.55});
}

static Label try_cuts(Fitting *fitting)
{
    const Forms *forms = fitting->forms;
    const char *shortest = form_at(fitting, forms->shortest_clear);
    /* Of `get<VeryLongType>` the end is cut and not the middle, so that `get` stays whole. */
    const bool keeps_start =
        forms->shortest_clear + 1 < forms->all->len &&
        g_str_has_prefix(shortest, form_at(fitting, forms->shortest_clear + 1));
    const Label label =
        fitting->rival ? (Label){0}
                       : try_cut(fitting, (Cut){shortest, shortest, false, keeps_start ? 1 : 0.45});
    return label.text || !fitting->rival ? label
                                         : try_difference(fitting, form_at(fitting, 0), shortest);
}

static Fitting fitting_for(Labeler *labeler, const Symbol *symbol, LineLimits limits)
{
    const bool is_function = kind_is_function(symbol->kind);
    /* In brackets a wait would look like a missing symbol. */
    const char *name = kind_is_wait(symbol->kind) ? kind_name(symbol->kind) : symbol->name;
    return (Fitting){labeler, find_forms(labeler, name, symbol->qualifier, is_function), limits,
                     NULL};
}

Label label_whole(Labeler *labeler, const Symbol *symbol, Face face, double width,
                  unsigned max_lines)
{
    Fitting fitting =
        fitting_for(labeler, symbol, (LineLimits){face, width, max_lines, BREAK_AT_CAPITAL});
    return try_forms(&fitting);
}

Label label_wrapped(Labeler *labeler, const Symbol *symbol, Face face, double width,
                    unsigned max_lines)
{
    Fitting fitting =
        fitting_for(labeler, symbol, (LineLimits){face, width, max_lines, BREAK_AT_CAPITAL});
    Label label = try_forms(&fitting);
    fitting.limits.loosest = BREAK_ANYWHERE;
    label = label.text || max_lines == 1 ? label : try_forms(&fitting);
    return label.text ? label : try_cuts(&fitting);
}

Label label_wrapped_text(Labeler *labeler, const char *text, Face face, double width,
                         unsigned max_lines)
{
    const Symbol symbol = {.name = text, .kind = KIND_PLACEHOLDER};
    return label_wrapped(labeler, &symbol, face, width, max_lines);
}

const char *label_symbol(Labeler *labeler, const Symbol *symbol, Face face, double width)
{
    return label_wrapped(labeler, symbol, face, width, 1).text;
}

const char *label_text(Labeler *labeler, const char *text, Face face, double width)
{
    return label_wrapped_text(labeler, text, face, width, 1).text;
}
