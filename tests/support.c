#include "tests/support.h"

#include "analysis/names/projection.h"
#include "analysis/runs/conversion.h"
#include "export/export.h"

Profile *profile_of_input(Input *input)
{
    static GPtrArray *kept;
    if (!input)
        return NULL;
    g_ptr_array_add(kept = kept ? kept : g_ptr_array_new(), input);
    g_ptr_array_set_free_func(input->profiles, NULL);
    return input_profile(input);
}

static Profile *checked(Input *input, const GError *error)
{
    assert_string_equal(error ? error->message : "", "");
    assert_non_null(input);
    return profile_of_input(input);
}

Profile *read_bytes(Span bytes, ReadOptions options)
{
    g_autoptr(GError) error = NULL;
    Input *input = read_input_from_memory(bytes, "input", &options, &error);
    return checked(input, error);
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
    g_autoptr(Input) input = read_input_from_memory(bytes, "input", &options, &error);
    assert_null(input);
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
    Input *input = read_input(full_path, &options, &error);
    return checked(input, error);
}

Comparison *compare_profiles_with(Profile *before, Profile *after, CompareOptions options)
{
    profiles_align((Profile *[]){after, before}, before == after ? 1 : 2, PROJECT_FUNCTIONS);
    profiles_convert_units((Profile *[]){after, before}, 2);
    return compare(before, after, options, NULL);
}

Comparison *compare_profiles(Profile *before, Profile *after, bool normalize)
{
    return compare_profiles_with(
        before, after, (CompareOptions){.normalize = normalize, .tests_further_columns = true});
}

bool selection_apply(const Selection *selection, Profile *profile, GError **error)
{
    return selection_filter(selection, profile->input, error) &&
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
    assert_string_equal(profile->input->format, format);
    assert_folded(profile, folded);
}

const Note *find_note(const Profile *profile, NoteKind kind, const char *part)
{
    for (guint i = 0; i < profile->input->notes->len; i++) {
        const Note *note = &g_array_index(profile->input->notes, Note, i);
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

static int compare_paths(gconstpointer a, gconstpointer b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

GPtrArray *list_fixtures(void)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(paths, g_strdup(SOURCE_ROOT "/tests/fixtures"));
    for (guint i = 0; i < paths->len;) {
        g_autoptr(GDir) folder = g_dir_open(paths->pdata[i], 0, NULL);
        for (const char *name; folder && (name = g_dir_read_name(folder));)
            g_ptr_array_add(paths, g_build_filename(paths->pdata[i], name, NULL));
        if (folder || g_str_has_suffix(paths->pdata[i], ".expected"))
            g_ptr_array_remove_index(paths, i);
        else
            i++;
    }
    g_ptr_array_sort(paths, compare_paths);
    return paths;
}

static void change_text(GByteArray *text, guint at, GRand *dice)
{
    static const char *const pieces[] = {
        "0", "-1", "1e308", "99999999999999999999", "nan", "\n", ";", "\"", "\t", "\xff", "<&%_{"};
    const guint most = MIN(80, text->len - at);
    const guint length = 1 + (guint)g_rand_int_range(dice, 0, (gint32)most);
    const int choice = g_rand_int_range(dice, 0, 4);
    g_autoptr(GString) changed = g_string_new_len((const char *)text->data, text->len);
    if (choice == 0)
        g_string_erase(changed, at, length);
    else if (choice == 1)
        g_string_insert_len(changed, at, (const char *)text->data + at, length);
    else
        g_string_insert(changed, at, pieces[g_rand_int_range(dice, 0, G_N_ELEMENTS(pieces))]);
    g_byte_array_append(g_byte_array_set_size(text, 0), (guint8 *)changed->str,
                        (guint)changed->len);
}

GByteArray *mutated(const GByteArray *bytes, GRand *dice)
{
    static const guint8 extremes[] = {0, 1, 0x7f, 0x80, 0xff};
    GByteArray *copy = g_byte_array_append(g_byte_array_new(), bytes->data, bytes->len);
    const guint at = (guint)g_rand_int_range(dice, 0, (gint32)bytes->len);
    if (!memchr(bytes->data, 0, bytes->len) && g_rand_int_range(dice, 0, 4) > 0)
        change_text(copy, at, dice);
    else if (g_rand_boolean(dice))
        copy->data[at] ^= (guint8)(1U << g_rand_int_range(dice, 0, 8));
    else
        copy->data[at] = extremes[g_rand_int_range(dice, 0, G_N_ELEMENTS(extremes))];
    return copy;
}
