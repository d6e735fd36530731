/* Walks the table of formats. Each has tests/fixtures/NAME/, where FILE.expected is FILE folded. */
#include "config.h"
#include "parsers/common/decompress.h"
#include "parsers/common/detect.h"
#include "tests/support.h"

static void assert_claimed_only_by(const char *path, const Format *owner)
{
    g_autofree char *bytes = NULL;
    gsize length = 0;
    assert_true(g_file_get_contents(path, &bytes, &length, NULL));
    g_autoptr(Stream) stream = stream_decompressed(stream_from_memory((Span){bytes, length}));
    const Span head = stream_peek(stream, DETECT_HEAD_BYTES);
    g_autoptr(GString) bare = paste_strip(head, detect(head, NULL).region);
    const Span text = {bare->str, bare->len};
    const Sniff own = MAX(owner->sniff(owner->is_binary ? head : text),
                          owner->binary_form ? owner->binary_form->sniff(head) : SNIFF_NO);
    for (const Format *const *other = FORMATS; *other; other++) {
        if (*other == owner || !(*other)->sniff)
            continue;
        const Sniff score = (*other)->sniff((*other)->is_binary ? head : text);
        /* Whatever is printed in columns is a table too. */
        if (score >= (*other == &table_format ? own : MIN(own, SNIFF_LIKELY)))
            assert_string_equal((*other)->name, path);
    }
}

static void check_fixture(const Format *format, const char *name)
{
    g_autofree char *relative = g_build_filename("tests/fixtures", format->name, name, NULL);
    g_autofree char *path = g_build_filename(SOURCE_ROOT, relative, NULL);
    g_autofree char *expected_path = g_strconcat(path, ".expected", NULL);
    g_autofree char *expected = NULL;
    assert_true(g_file_get_contents(expected_path, &expected, NULL, NULL));

    g_autoptr(Profile) named = read_source_file(relative, (ReadOptions){.format = format->name});
    assert_folded(named, expected);
    if (!format->sniff)
        return;
    g_autoptr(Profile) detected = read_source_file(relative, (ReadOptions){0});
    assert_string_equal(detected->input->format, format->name);
    assert_folded(detected, expected);
    assert_claimed_only_by(path, format);
}

/* Returns how many there are. */
static size_t check_fixtures(const Format *format)
{
    g_autofree char *folder = g_build_filename(SOURCE_ROOT, "tests/fixtures", format->name, NULL);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    size_t count = 0;
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (!g_str_has_suffix(name, ".expected")) {
            check_fixture(format, name);
            count++;
        }
    }
    return count;
}

static void every_format_reads_its_fixtures(void **state)
{
    for (const Format *const *format = FORMATS; *format; format++) {
        /* What another program makes of a recording depends on the machine that reads it. */
        const bool takes_program =
            *format == &trace_dat_format || (*format == &perf_data_format && !HAVE_LIBDW);
        if (!takes_program)
            assert_true(check_fixtures(*format) > 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_format_reads_its_fixtures)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
