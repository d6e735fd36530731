#include "layout/report/source_files.h"

#include "analysis/names/frame_names.h"

enum { MAX_ENTRIES = 1000000, MAX_FILE_BYTES = 16 << 20 };

struct SourceFiles {
    GPtrArray *paths; /* char * */
};

SourceFiles *source_files_new(const char *folder)
{
    SourceFiles *sources = g_new(SourceFiles, 1);
    sources->paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(folders, g_canonicalize_filename(folder, NULL));
    for (guint i = 0; i < folders->len && folders->len + sources->paths->len < MAX_ENTRIES; i++) {
        g_autoptr(GDir) listing = g_dir_open(folders->pdata[i], 0, NULL);
        for (const char *name; listing && (name = g_dir_read_name(listing));) {
            g_autofree char *path = g_build_filename(folders->pdata[i], name, NULL);
            if (name[0] == '.' || g_file_test(path, G_FILE_TEST_IS_SYMLINK))
                continue;
            GPtrArray *list = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? sources->paths : folders;
            g_ptr_array_add(list, g_steal_pointer(&path));
        }
    }
    return sources;
}

void source_files_free(SourceFiles *sources)
{
    g_ptr_array_unref(sources->paths);
    g_free(sources);
}

static unsigned count_shared_components(Span a, Span b)
{
    unsigned count = 0;
    while (span_equals(path_tail(a, count + 1), path_tail(b, count + 1)) &&
           (count == 0 || path_tail(a, count + 1).length > path_tail(a, count).length))
        count++;
    return count;
}

GStrv source_files_read(const SourceFiles *sources, const char *recorded)
{
    const char *best = NULL;
    unsigned max_shared = 0;
    for (guint i = 0; i < sources->paths->len; i++) {
        const unsigned shared =
            count_shared_components(span_of(sources->paths->pdata[i]), span_of(recorded));
        if (shared >= max_shared)
            best = shared > max_shared ? sources->paths->pdata[i] : NULL;
        max_shared = MAX(max_shared, shared);
    }
    g_autoptr(GMappedFile) file = best ? g_mapped_file_new(best, false, NULL) : NULL;
    const gsize length = file ? g_mapped_file_get_length(file) : 0;
    if (length == 0 || length > MAX_FILE_BYTES)
        return NULL;
    g_autofree char *text = g_strndup(g_mapped_file_get_contents(file), length);
    return g_strsplit(text, "\n", -1);
}
