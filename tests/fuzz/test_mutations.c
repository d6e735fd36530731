/* Seeded damage to every fixture, so that the sanitizers see bad input in each ordinary run.
 *
 * Most changes to a binary header get the file refused at once, and reach no other code. So a
 * change is kept only if the input still reads, and the next one builds on it. */
#include "parsers/common/decompress.h"
#include "tests/fuzz/target.h"
#include "tests/support.h"

enum { TRIES = 120, MIN_READ = 10, DRAWN_EVERY = 10 };

static GByteArray *unpacked_bytes(const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    g_autoptr(Stream) stream = stream_decompressed(stream_from_memory(
        (Span){g_mapped_file_get_contents(file), g_mapped_file_get_length(file)}));
    GByteArray *bytes = g_byte_array_new();
    char block[4096];
    for (size_t length; (length = stream_read(stream, block, sizeof block)) > 0;)
        g_byte_array_append(bytes, (const guint8 *)block, (guint)length);
    return bytes;
}

static bool still_reads(const GByteArray *bytes)
{
    const ReadOptions options = {.reads_input_only = true,
                                 .keeps_times = true,
                                 .keeps_lines = true,
                                 .keeps_durations = true,
                                 .keeps_related_metrics = true,
                                 .is_compared = true};
    g_autoptr(GError) error = NULL;
    g_autoptr(Input) input = read_input_from_memory((Span){(const char *)bytes->data, bytes->len},
                                                    "input", &options, &error);
    assert_true((input == NULL) == (error != NULL));
    return input != NULL;
}

/* Returns how many of the mutants were read. */
static int mutate_fixture(const char *path)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(g_str_hash(strrchr(path, '/')));
    g_autoptr(GByteArray) bytes = unpacked_bytes(path);
    int read = 0;
    for (int try = 0; try < TRIES; try++) {
        g_autoptr(GByteArray) mutant = mutated(bytes, dice);
        if (!still_reads(mutant))
            continue;
        if (++read % DRAWN_EVERY == 0)
            LLVMFuzzerTestOneInput(mutant->data, mutant->len);
        g_byte_array_append(g_byte_array_set_size(bytes, 0), mutant->data, mutant->len);
    }
    return read;
}

static void damaged_fixtures_are_read_or_refused(void **state)
{
    g_autoptr(GPtrArray) paths = list_fixtures();
    assert_true(paths->len > 100);
    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(GByteArray) whole = unpacked_bytes(paths->pdata[i]);
        const int read = mutate_fixture(paths->pdata[i]);
        if (still_reads(whole) && read < MIN_READ)
            print_error("%s: only %d mutants were read\n", (const char *)paths->pdata[i], read);
        assert_true(read >= MIN_READ || !still_reads(whole));
    }
}

int main(int argc, char **argv)
{
    LLVMFuzzerInitialize(&argc, &argv);
    const struct CMUnitTest tests[] = {cmocka_unit_test(damaged_fixtures_are_read_or_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
