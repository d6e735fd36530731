#include "parsers/folder.h"

#include "model/span.h"
#include "parsers/benchmark/criterion.h"

static int compare_paths(gconstpointer left, gconstpointer right)
{
    return strverscmp(*(const char *const *)left, *(const char *const *)right);
}

/* `perf record --threads` writes one recording as a folder, with its header in `data`. */
static bool is_perf_folder(const char *path)
{
    g_autofree char *header = g_build_filename(path, "data", NULL);
    g_autofree char *first = g_build_filename(path, "data.0", NULL);
    g_autofree char *kcore = g_build_filename(path, "kcore_dir", NULL);
    return g_file_test(header, G_FILE_TEST_IS_REGULAR) &&
           (g_file_test(first, G_FILE_TEST_EXISTS) || g_file_test(kcore, G_FILE_TEST_IS_DIR));
}

/* perf keeps the file that it replaces as `NAME.old`. */
static bool is_backup(const char *name)
{
    return name[0] == '.' || g_regex_match_simple("(\\.(old|bak|orig)|~)$|^#.*#$", name, 0, 0);
}

/* char *, sorted; NULL if `path` is no folder of several inputs. */
static GPtrArray *list_folder(const char *path, bool wants_folders)
{
    g_autoptr(GDir) folder =
        g_str_equal(path, "-") || is_perf_folder(path) ? NULL : g_dir_open(path, 0, NULL);
    if (!folder)
        return NULL;
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(folder));) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        const bool is_run = g_file_test(inner, G_FILE_TEST_IS_REGULAR) || is_perf_folder(inner);
        if (!is_backup(name) &&
            (wants_folders ? !is_run && g_file_test(inner, G_FILE_TEST_IS_DIR) : is_run))
            g_ptr_array_add(paths, g_steal_pointer(&inner));
    }
    g_ptr_array_sort(paths, compare_paths);
    return paths;
}

/* Our SVG can be read back, so it would pass for one more run. */
static bool is_figure(const char *path)
{
    enum { SVG_TAG_BYTES = 1000 };
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    if (!file || g_mapped_file_get_length(file) == 0)
        return false;
    const Span bytes = {g_mapped_file_get_contents(file), g_mapped_file_get_length(file)};
    return span_starts_with(bytes, "%PDF-") || span_starts_with(bytes, "\x89PNG") ||
           span_starts_with(bytes, "digraph ") ||
           (span_starts_with(bytes, "<") &&
            span_contains(span_head(bytes, SVG_TAG_BYTES), " data-flamepress=\""));
}

/* NULL if it is no folder, or has runs of its own. */
static GPtrArray *list_only_folders(const char *path)
{
    g_autoptr(GPtrArray) files = list_folder(path, false);
    bool has_runs = !files;
    for (guint i = 0; !has_runs && i < files->len; i++)
        has_runs = !is_figure(files->pdata[i]);
    return has_runs ? NULL : list_folder(path, true);
}

GPtrArray *folder_criterion_results(const char *path)
{
    /* A folder for each run, then a group, a function, a value, and `new`. */
    enum { MAX_DEPTH = 5 };
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return NULL;
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(folders, g_strdup(path));
    for (guint i = 0, depth = 0, next_depth = 1; i < folders->len; i++) {
        if (i == next_depth) {
            depth++;
            next_depth = folders->len;
        }
        const char *folder = folders->pdata[i];
        GPtrArray *inner = depth < MAX_DEPTH ? list_only_folders(folder) : NULL;
        if (inner) {
            g_ptr_array_extend_and_steal(folders, inner);
        } else if (is_criterion_result(folder)) {
            /* Beside `new`, the others are its baselines. */
            if (i == 0 || g_str_has_suffix(folder, "/new"))
                g_ptr_array_add(results, g_strdup(folder));
        } else if (!g_regex_match_simple("/(change|report|profile)$", folder, 0, 0)) {
            return NULL;
        }
    }
    g_ptr_array_sort(results, compare_paths);
    return results->len > 0 ? g_steal_pointer(&results) : NULL;
}

GPtrArray *folder_runs(const char *path)
{
    g_autoptr(GPtrArray) results = folder_criterion_results(path);
    g_autoptr(GPtrArray) files = results ? NULL : list_folder(path, false);
    if (!files)
        return NULL;
    g_autoptr(GPtrArray) recordings = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < files->len; i++) {
        if (!is_figure(files->pdata[i]))
            g_ptr_array_add(recordings, g_strdup(files->pdata[i]));
    }
    return recordings->len > 0 ? g_steal_pointer(&recordings) : g_steal_pointer(&files);
}

GPtrArray *folder_benchmarks(const char *path)
{
    g_autoptr(GPtrArray) results = folder_criterion_results(path);
    g_autoptr(GPtrArray) folders = results ? NULL : list_only_folders(path);
    return folders && folders->len > 0 ? g_steal_pointer(&folders) : NULL;
}
