#include "tests/support.h"

#include "analysis/projection.h"
#include "export/export.h"

static Profile *checked(Profile *profile, const GError *error)
{
    assert_string_equal(error ? error->message : "", "");
    assert_non_null(profile);
    return profile;
}

Profile *read_bytes(Span bytes, ReadOptions options)
{
    g_autoptr(GError) error = NULL;
    Profile *profile = read_profile_from_memory(bytes, "input", &options, &error);
    return checked(profile, error);
}

Profile *read_text_with(const char *text, ReadOptions options)
{
    return read_bytes(span_of(text), options);
}

Profile *read_text(const char *text)
{
    return read_text_with(text, (ReadOptions){0});
}

void assert_bytes_refused(Span bytes, ReadOptions options, const char *part)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Profile) profile = read_profile_from_memory(bytes, "input", &options, &error);
    assert_null(profile);
    assert_contains(error->message, part);
}

void assert_refused(const char *text, ReadOptions options, const char *part)
{
    assert_bytes_refused(span_of(text), options, part);
}

ReadOptions window(double from, double to)
{
    return (ReadOptions){.has_window = true, .from_seconds = from, .to_seconds = to};
}

Profile *read_source_file(const char *path, ReadOptions options)
{
    g_autofree char *full_path = g_build_filename(SOURCE_ROOT, path, NULL);
    g_autoptr(GError) error = NULL;
    Profile *profile = read_profile(full_path, &options, &error);
    return checked(profile, error);
}

Comparison *compare_profiles(Profile *before, Profile *after, bool normalize)
{
    profiles_align((Profile *[]){after, before}, before == after ? 1 : 2, PROJECT_FUNCTIONS);
    return comparison_new(before, after, normalize, NULL);
}

bool selection_apply(const Selection *selection, Profile *profile, GError **error)
{
    return selection_filter(selection, profile, error) &&
           selection_reshape(selection, profile, error);
}

char *folded_text(const Profile *profile)
{
    GString *text = g_string_new(NULL);
    g_autoptr(Profile) named = profile_copy(profile);
    profiles_align(&named, 1, PROJECT_NAMES);
    export_folded(named, false, text);
    return g_string_free(text, false);
}

void assert_folded(const Profile *profile, const char *expected)
{
    g_autofree char *folded = folded_text(profile);
    assert_string_equal(folded, expected);
}

void assert_reads_as(const char *text, const char *format, const char *folded)
{
    g_autoptr(Profile) profile = read_text(text);
    assert_string_equal(profile->format, format);
    assert_folded(profile, folded);
}

const Note *find_note(const Profile *profile, NoteKind kind, const char *part)
{
    for (guint i = 0; i < profile->notes->len; i++) {
        const Note *note = &g_array_index(profile->notes, Note, i);
        if (note->kind == kind && strstr(note->text, part))
            return note;
    }
    return NULL;
}

static SymbolId id_of(const Profile *profile, const char *name)
{
    const SymbolId symbol = symbols_find(profile->symbols, span_of(name), false);
    assert_int_not_equal(symbol, NO_SYMBOL);
    return symbol;
}

const Symbol *symbol_called(const Profile *profile, const char *name)
{
    return profile_symbol(profile, id_of(profile, name));
}

FunctionWeight weight_of(const Profile *profile, const char *name)
{
    g_autofree FunctionWeight *weights = functions_by_symbol(profile);
    return weights[id_of(profile, name)];
}

GString *repeat(GString *string, const char *piece, size_t times)
{
    while (times-- > 0)
        g_string_append(string, piece);
    return string;
}

static void append_name(GString *text, int function)
{
    if (function % 4 == 0)
        g_string_append_printf(text, "store::Index<std::vector<item_%d>>::find(int) const",
                               function);
    else if (function % 4 == 1)
        g_string_append_printf(text, "handle_request_of_kind_%d_slowly", function);
    else
        g_string_append_printf(text, "f%d", function);
}

char *random_folded(uint32_t seed, int stack_count)
{
    enum { FUNCTIONS = 41 };
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    GString *text = g_string_new(NULL);
    for (int stack = 0; stack < stack_count; stack++) {
        int function = g_rand_int_range(random, 0, 2);
        for (int left = g_rand_int_range(random, 2, 24); left > 0; left--) {
            append_name(text, function);
            g_string_append_c(text, left > 1 ? ';' : ' ');
            const int branch = (int)(4 * pow(g_rand_double(random), 5));
            function = (function * 7 + branch * 11 + (int)(seed % 13) + 1) % FUNCTIONS;
        }
        g_string_append_printf(text, "%d\n", (int)pow(1000, g_rand_double(random)));
    }
    return g_string_free(text, false);
}
