#include "layout/common/labels.h"

#include "analysis/short_names.h"

#include <math.h>

#define ELLIPSIS "…"

enum {
    MIN_CHARACTERS = 6,
    /* Of a longer name, only the two ends can ever show. */
    LONGEST_PARSED = 8192,
};

struct Labeler {
    const Style *style;
    GPtrArray *protected; /* const Symbols * */
    GHashTable *owners;   /* label to name */
    GStringChunk *strings;
};

typedef struct {
    Labeler *labeler;
    const char *name;
    Face face;
    double width;
    const char *rival; /* a name that had a label which this one wanted */
} Fitting;

Labeler *labeler_new(const Style *style)
{
    Labeler *labeler = g_new(Labeler, 1);
    *labeler = (Labeler){style, g_ptr_array_new(), g_hash_table_new(g_str_hash, g_str_equal),
                         g_string_chunk_new(4096)};
    return labeler;
}

void labeler_free(Labeler *labeler)
{
    g_ptr_array_unref(labeler->protected);
    g_hash_table_unref(labeler->owners);
    g_string_chunk_free(labeler->strings);
    g_free(labeler);
}

void labeler_protect(Labeler *labeler, const Symbols *symbols)
{
    g_ptr_array_add(labeler->protected, (gpointer)symbols);
}

/* No glyph that takes room has less than a twentieth of an em for each of its bytes. */
static size_t most_bytes(const Fitting *fitting)
{
    return (size_t)fmin(fmax(fitting->width / fitting->labeler->style->font_size * 20, 0),
                        LONGEST_PARSED);
}

static bool fits(const Fitting *fitting, const char *text)
{
    return strnlen(text, most_bytes(fitting) + 1) <= most_bytes(fitting) &&
           text_width(fitting->labeler->style, text, fitting->face) <= fitting->width + 1e-6;
}

static const char *owner_of(const Labeler *labeler, const char *label)
{
    for (guint i = 0; i < labeler->protected->len; i++) {
        const Symbols *symbols = labeler->protected->pdata[i];
        const SymbolId id = MIN(symbols_find(symbols, span_of(label), false),
                                symbols_find(symbols, span_of(label), true));
        if (id != NO_SYMBOL)
            return symbols->items[id].name;
    }
    return g_hash_table_lookup(labeler->owners, label);
}

/* The stored label, or NULL if it is another name's. */
static const char *claim(Fitting *fitting, const char *label)
{
    Labeler *labeler = fitting->labeler;
    const char *owner = owner_of(labeler, label);
    if (owner && !g_str_equal(owner, fitting->name)) {
        fitting->rival = fitting->rival ? fitting->rival : owner;
        return NULL;
    }
    char *stored = g_string_chunk_insert_const(labeler->strings, label);
    g_hash_table_insert(labeler->owners, stored,
                        g_string_chunk_insert_const(labeler->strings, fitting->name));
    return stored;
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
static long whole_words_from_end(const char *text, long length, long wanted, long kept)
{
    static const long shifts[] = {0, 1, -1, 2, -2, 3};
    for (size_t i = 0; i < G_N_ELEMENTS(shifts); i++) {
        const long count = wanted + shifts[i];
        if (count >= 4 && kept - count >= 2 && count < length &&
            starts_word(g_utf8_offset_to_pointer(text, length - count)))
            return count;
    }
    return wanted;
}

static char *apply_cut(Cut cut, long kept)
{
    const long start_length = g_utf8_strlen(cut.start, -1);
    const long end_length = g_utf8_strlen(cut.end, -1);
    long from_end =
        MIN(kept - MIN(lround((double)kept * cut.start_part), start_length), end_length);
    if (!cut.end_is_window)
        from_end = whole_words_from_end(cut.end, end_length, from_end, kept);
    const long skipped = cut.end_is_window ? 0 : end_length - from_end;
    g_autofree char *start =
        g_strchomp(g_utf8_substring(cut.start, 0, MIN(kept - from_end, start_length)));
    g_autofree char *end = g_strstrip(g_utf8_substring(cut.end, skipped, skipped + from_end));
    return g_strconcat(start, ELLIPSIS, end, skipped + from_end < end_length ? ELLIPSIS : "", NULL);
}

static const char *claim_cut(Fitting *fitting, Cut cut)
{
    const long available = cut.end_is_window
                               ? g_utf8_strlen(cut.start, -1) + g_utf8_strlen(cut.end, -1)
                               : g_utf8_strlen(cut.start, -1) - 1;
    long low = MIN_CHARACTERS - 1;
    long high = MIN(available, (long)most_bytes(fitting) / 3);
    while (low < high) {
        const long middle = (low + high + 1) / 2;
        g_autofree char *label = apply_cut(cut, middle);
        if (fits(fitting, label))
            low = middle;
        else
            high = middle - 1;
    }
    if (low < MIN_CHARACTERS)
        return NULL;
    g_autofree char *label = apply_cut(cut, low);
    return claim(fitting, label);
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
static const char *claim_difference(Fitting *fitting, const char *whole, const char *shortest)
{
    if (!fitting->rival)
        return NULL;
    const char *difference = first_difference(whole, fitting->rival);
    if (*difference == '\0' || difference == whole)
        return claim_cut(fitting, (Cut){whole, shortest, false, 0.4});
    const char *within = strstr(whole, shortest);
    if (within && difference < within)
        return claim_cut(fitting, (Cut){difference, difference, false, 0.4});
    g_autofree char *start = within && difference < within + strlen(shortest)
                                 ? g_strndup(within, (size_t)(difference - within))
                                 : g_strdup(shortest);
    return claim_cut(fitting, (Cut){start, difference, true, 0.55});
}

static const char *claim_shortened(Fitting *fitting, const GPtrArray *forms)
{
    const char *label = NULL;
    const char *shortest = forms->pdata[0];
    double start_part = 0.45;
    for (guint i = 1; i < forms->len && !label && !fitting->rival; i++) {
        if (g_utf8_strlen(forms->pdata[i], -1) < MIN_CHARACTERS) {
            /* A short function that starts its name stays whole, and what follows it is cut. */
            start_part = g_str_has_prefix(shortest, forms->pdata[i]) ? 1 : start_part;
            break;
        }
        shortest = forms->pdata[i];
        label = fits(fitting, shortest) ? claim(fitting, shortest) : NULL;
    }
    if (!label && !fitting->rival)
        label = claim_cut(fitting, (Cut){shortest, shortest, false, start_part});
    return label ? label : claim_difference(fitting, forms->pdata[0], shortest);
}

static char *within_reach(const char *name)
{
    const size_t length = strlen(name);
    if (length <= LONGEST_PARSED)
        return g_strdup(name);
    const char *start_end = g_utf8_find_prev_char(name, name + LONGEST_PARSED / 2);
    const char *end = g_utf8_find_prev_char(name, name + length - LONGEST_PARSED / 2);
    return g_strdup_printf("%.*s" ELLIPSIS "%s", (int)(start_end - name), name, end);
}

static const char *fit(Fitting fitting, bool is_function)
{
    if (fits(&fitting, fitting.name))
        return g_string_chunk_insert_const(fitting.labeler->strings, fitting.name);
    if (!fits(&fitting, "iiiiii"))
        return NULL;
    g_autofree char *name = within_reach(fitting.name);
    g_autoptr(GPtrArray) forms = is_function ? short_names(name) : g_ptr_array_new();
    if (!is_function)
        g_ptr_array_add(forms, name);
    return claim_shortened(&fitting, forms);
}

const char *label_symbol(Labeler *labeler, const Symbol *symbol, Face face, double width)
{
    return fit((Fitting){labeler, symbol->name, face, width, NULL}, kind_is_function(symbol->kind));
}

const char *label_text(Labeler *labeler, const char *text, Face face, double width)
{
    return fit((Fitting){labeler, text, face, width, NULL}, false);
}
