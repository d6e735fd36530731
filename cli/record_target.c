#include "cli/record_target.h"

#include "cli/outputs.h"
#include "model/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static char *run_path(const char *folder, unsigned run)
{
    return g_strdup_printf("%s/run%u.data", folder, run + 1);
}

/* Its number, or 0 for any other name. */
static unsigned run_number(const char *name)
{
    return g_regex_match_simple("^run[1-9]\\d{0,8}\\.data$", name, 0, 0)
               ? (unsigned)g_ascii_strtoull(name + strlen("run"), NULL, 10)
               : 0;
}

static bool check_folder(const RecordTarget *target, GError **error)
{
    const bool is_folder = g_file_test(target->path, G_FILE_TEST_IS_DIR);
    if (target->runs == 0)
        return !is_folder ||
               fail(error, ERROR_USAGE, "%s is a folder; name a file, or add --runs", target->path);
    if (!is_folder && g_file_test(target->path, G_FILE_TEST_EXISTS))
        return fail(error, ERROR_USAGE, "%s is a file, and --runs fills a folder; name another",
                    target->path);
    g_autoptr(GDir) folder = g_dir_open(target->path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        if (name[0] != '.' && run_number(name) == 0)
            return fail(error, ERROR_USAGE,
                        "%s holds %s, which is no earlier run; name an empty or a new folder",
                        target->path, name);
    }
    return true;
}

static bool is_stream(const RecordTarget *target)
{
    return target->runs == 0 && output_is_stream(target->path);
}

/* The nearest folder that exists, since a file is renamed only within its file system. */
static char *staging_parent(const RecordTarget *target)
{
    char *folder = g_strdup(is_stream(target) ? g_get_tmp_dir() : target->path);
    while (!g_file_test(folder, G_FILE_TEST_IS_DIR) && !g_str_equal(folder, ".")) {
        g_autofree char *inner = folder;
        folder = g_path_get_dirname(inner);
    }
    return folder;
}

bool record_target_open(RecordTarget *target, GError **error)
{
    if (target->path && !check_folder(target, error))
        return false;
    g_autofree char *parent = staging_parent(target);
    g_autofree char *staging = g_build_filename(parent, ".flamepress-XXXXXX", NULL);
    if (!g_mkdtemp(staging))
        return output_fail(target->path, error);
    target->staging = g_steal_pointer(&staging);
    return true;
}

char *record_target_staged(const RecordTarget *target, unsigned run)
{
    return run_path(target->staging, run);
}

int record_target_obstacle(const RecordTarget *target, unsigned run)
{
    enum { TRIAL_BYTES = 1 << 20 };
    g_autofree char *path = record_target_staged(target, run);
    const int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    signal(SIGXFSZ, SIG_IGN);
    const int cause =
        descriptor < 0 ? errno
                       : posix_fallocate(descriptor, lseek(descriptor, 0, SEEK_END), TRIAL_BYTES);
    if (descriptor >= 0)
        close(descriptor);
    return cause;
}

/* The staged file loses its name first, so that nothing is left if a closed pipe ends us. */
static bool copy_to_stream(const RecordTarget *target, GError **error)
{
    g_autofree char *staged = record_target_staged(target, 0);
    g_autoptr(GMappedFile) file = g_mapped_file_new(staged, false, NULL);
    g_remove(staged);
    g_remove(target->staging);
    FILE *out = !file ? NULL : target->path ? fopen(target->path, "ae") : stdout;
    const size_t length = file ? g_mapped_file_get_length(file) : 0;
    const bool is_written =
        out && fwrite(g_mapped_file_get_contents(file), 1, length, out) == length;
    return (out && fclose(out) == 0 && is_written) || output_fail(target->path, error);
}

bool record_target_finish(const RecordTarget *target, GError **error)
{
    if (is_stream(target))
        return copy_to_stream(target, error);
    g_autofree char *folder =
        target->runs > 0 ? g_strdup(target->path) : g_path_get_dirname(target->path);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return output_fail(target->path, error);
    for (unsigned run = 0; run < MAX(target->runs, 1); run++) {
        g_autofree char *staged = record_target_staged(target, run);
        g_autofree char *path = target->runs > 0 ? run_path(folder, run) : g_strdup(target->path);
        if (g_rename(staged, path) != 0)
            return output_fail(target->path, error);
    }
    g_autoptr(GDir) listing = target->runs > 0 ? g_dir_open(folder, 0, NULL) : NULL;
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (run_number(name) > target->runs && g_remove(path) != 0)
            return output_fail(target->path, error);
    }
    return true;
}

void record_target_clear(RecordTarget *target)
{
    g_autofree char *staging = g_steal_pointer(&target->staging);
    g_autoptr(GDir) listing = staging ? g_dir_open(staging, 0, NULL) : NULL;
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(staging, name, NULL);
        g_remove(path);
    }
    if (staging)
        g_remove(staging);
}
