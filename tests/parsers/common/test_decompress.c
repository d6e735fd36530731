#include "parsers/common/decompress.h"
#include "tests/support.h"

#include <archive.h>
#include <archive_entry.h>

static const int FILTERS[] = {ARCHIVE_FILTER_GZIP, ARCHIVE_FILTER_ZSTD, ARCHIVE_FILTER_XZ,
                              ARCHIVE_FILTER_BZIP2};

static la_ssize_t collect(struct archive *archive, void *out, const void *bytes, size_t length)
{
    g_string_append_len(out, bytes, (gssize)length);
    return (la_ssize_t)length;
}

static GString *packed(int filter, Span bytes)
{
    GString *out = g_string_new(NULL);
    struct archive *archive = archive_write_new();
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_filetype(entry, AE_IFREG);
    assert_int_equal(archive_write_add_filter(archive, filter), ARCHIVE_OK);
    archive_write_set_format_raw(archive);
    archive_write_set_bytes_per_block(archive, 0);
    archive_write_open(archive, out, NULL, collect, NULL);
    archive_write_header(archive, entry);
    assert_int_equal(archive_write_data(archive, bytes.data, bytes.length), bytes.length);
    assert_int_equal(archive_write_free(archive), ARCHIVE_OK);
    archive_entry_free(entry);
    return out;
}

static GString *members(const GString *member, size_t count)
{
    GString *all = g_string_new(NULL);
    while (count-- > 0)
        g_string_append_len(all, member->str, (gssize)member->len);
    return all;
}

/* NULL if the stream ends in an error. */
static GString *unpacked(Span bytes)
{
    g_autoptr(Stream) stream = stream_decompressed(stream_from_memory(bytes));
    g_autoptr(GString) out = g_string_new(NULL);
    char buffer[4096];
    for (size_t count; (count = stream_read(stream, buffer, sizeof buffer));)
        g_string_append_len(out, buffer, (gssize)count);
    return stream->error ? NULL : g_steal_pointer(&out);
}

static void members_follow_each_other(void **state)
{
    g_autofree char *text = random_folded(1, 1500);
    g_autofree char *expected = g_strconcat(text, text, text, text, text, text, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(FILTERS); i++) {
        g_autoptr(GString) member = packed(FILTERS[i], span_of(text));
        g_autoptr(GString) archive = members(member, 6);
        g_autoptr(GString) out = unpacked(span_of_string(archive));
        assert_true(out && g_str_equal(out->str, expected));
    }
}

static void layers_nest(void **state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(FILTERS); i++) {
        g_autoptr(GString) inner = packed(ARCHIVE_FILTER_ZSTD, SPAN("a;b 1\n"));
        g_autoptr(GString) outer = packed(FILTERS[i], span_of_string(inner));
        g_autoptr(Profile) profile = read_bytes(span_of_string(outer), (ReadOptions){0});
        assert_folded(profile, "a;b 1\n");
    }
}

#define TEXT "main;parse;read 12\nmain;draw 30\n"

static void every_cut_inside_a_member_is_an_error(void **state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(FILTERS); i++) {
        g_autoptr(GString) member = packed(FILTERS[i], SPAN(TEXT));
        g_autoptr(GString) archive = members(member, 2);
        for (size_t length = 5; length < archive->len; length++) {
            if (length != member->len)
                assert_bytes_refused((Span){archive->str, length}, (ReadOptions){0}, "cut off");
        }
    }
}

static void a_flipped_bit_never_changes_the_data_in_silence(void **state)
{
    /* libarchive writes zstd with no checksum; this is `zstd -c` of TEXT, which has one. */
    static const char zstd[] = "\x28\xB5\x2F\xFD\x04\x58\x01\x01\x00" TEXT "\x90\xE4\xBC\xC9";
    for (size_t i = 0; i < G_N_ELEMENTS(FILTERS); i++) {
        g_autoptr(GString) member = FILTERS[i] == ARCHIVE_FILTER_ZSTD
                                        ? g_string_new_len(zstd, sizeof zstd - 1)
                                        : packed(FILTERS[i], SPAN(TEXT));
        g_autoptr(GString) archive = members(member, 2);
        for (size_t at = 5; at < archive->len; at++) {
            const char sound = archive->str[at];
            archive->str[at] = (char)(sound ^ 1 << at % 8);
            g_autoptr(GString) out = unpacked(span_of_string(archive));
            if (out)
                assert_string_equal(out->str, TEXT TEXT);
            archive->str[at] = sound;
        }
    }
}

static void endless_expansion_is_an_error(void **state)
{
    g_autoptr(GString) text = repeat(g_string_new(NULL), "a;b 1\n", 1 << 20);
    g_autoptr(GString) member = packed(ARCHIVE_FILTER_ZSTD, span_of_string(text));
    g_autoptr(GString) many = members(member, 10000);
    g_autoptr(GString) bomb = packed(ARCHIVE_FILTER_ZSTD, span_of_string(many));
    g_autoptr(Stream) stream = stream_decompressed(stream_from_memory(span_of_string(bomb)));
    while (stream_read(stream, text->str, text->len) > 0)
        assert_true(stream->position < 100000000);
    assert_contains(stream->error ? stream->error->message : "no error", "limit");
}

static void a_name_may_start_as_bzip2_does(void **state)
{
    assert_reads_as("BZhandler;run 3\n", "folded", "BZhandler;run 3\n");
}

static void gzip_may_be_padded_with_zeros(void **state)
{
    g_autoptr(GString) archive = packed(ARCHIVE_FILTER_GZIP, SPAN(TEXT));
    for (size_t i = 0; i < 100000; i++)
        g_string_append_c(archive, '\0');
    g_autoptr(GString) out = unpacked(span_of_string(archive));
    assert_true(out && g_str_equal(out->str, TEXT));
    assert_null(unpacked(span_of_string(g_string_append(archive, "junk"))));
}

static void zstd_may_have_a_long_window(void **state)
{
    /* One stored block, in a frame that asks for a window of 2^30 bytes. */
    g_autoptr(GString) out = unpacked(SPAN("\x28\xB5\x2F\xFD\x00\xA0\x01\x01\x00" TEXT));
    assert_true(out && g_str_equal(out->str, TEXT));
}

static void what_shrinks_well_but_ends_is_read(void **state)
{
    g_autoptr(GString) text = repeat(g_string_new(NULL), "a;b 1\n", 1 << 20);
    g_autoptr(GString) member = packed(ARCHIVE_FILTER_ZSTD, span_of_string(text));
    g_autoptr(GString) archive = members(member, 10);
    g_autoptr(GString) out = unpacked(span_of_string(archive));
    assert_int_equal(out ? out->len : 0, 10 * text->len);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(members_follow_each_other),
        cmocka_unit_test(layers_nest),
        cmocka_unit_test(every_cut_inside_a_member_is_an_error),
        cmocka_unit_test(a_flipped_bit_never_changes_the_data_in_silence),
        cmocka_unit_test(endless_expansion_is_an_error),
        cmocka_unit_test(a_name_may_start_as_bzip2_does),
        cmocka_unit_test(gzip_may_be_padded_with_zeros),
        cmocka_unit_test(zstd_may_have_a_long_window),
        cmocka_unit_test(what_shrinks_well_but_ends_is_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
