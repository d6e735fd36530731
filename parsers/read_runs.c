#include "parsers/read_runs.h"

#include "model/error.h"
#include "parsers/read.h"

#include <pthread.h>
#include <sys/stat.h>

/* Each run that is being read takes memory of its own. A large one takes much, and most readers
 * bring in all cores for it by themselves. */
enum { MAX_RUNS_AT_ONCE = 4, MAX_BYTES_AT_ONCE = 256 << 20 };

typedef struct {
    const GPtrArray *paths;
    unsigned reader_count;
    GPtrArray *runs; /* Input * or NULL; each is set by the thread that took its path */

    pthread_mutex_t lock; /* guards the rest */
    guint next;
    guint end; /* the first run that has failed, or else their number */
    GError *error;
} RunQueue;

typedef struct {
    RunQueue *queue;
    ReadOptions options;
    pthread_t thread;
} RunReader;

/* Of two events that are about as frequent, each run could make another one its default. */
static Input *read_like(const Input *first, const char *path, ReadOptions options, GError **error)
{
    g_autoptr(Input) run = read_input(path, &options, error);
    const char *wanted = first ? input_profile(first)->metric.name : NULL;
    if (!run || options.metric || input_profile(run)->metric.name == wanted ||
        !g_ptr_array_find(run->metrics, wanted, NULL))
        return g_steal_pointer(&run);
    options.metric = wanted;
    return read_input(path, &options, error);
}

/* False if no run is left. Those before a run that fails have all been taken by then, so the first
 * failure is always found. */
static bool read_next(RunQueue *queue, const ReadOptions *options)
{
    pthread_mutex_lock(&queue->lock);
    const guint index = queue->next++;
    const bool is_left = index < queue->end;
    pthread_mutex_unlock(&queue->lock);
    if (!is_left)
        return false;
    g_autoptr(GError) error = NULL;
    queue->runs->pdata[index] = read_like(index > 0 ? queue->runs->pdata[0] : NULL,
                                          queue->paths->pdata[index], *options, &error);
    if (options->symbol_cache)
        symbol_cache_age(options->symbol_cache, queue->reader_count);
    pthread_mutex_lock(&queue->lock);
    if (error && index < queue->end) {
        queue->end = index;
        g_clear_error(&queue->error);
        queue->error = g_steal_pointer(&error);
    }
    pthread_mutex_unlock(&queue->lock);
    return true;
}

static void *read_remaining(void *data)
{
    const RunReader *reader = data;
    while (read_next(reader->queue, &reader->options))
        continue;
    return NULL;
}

static unsigned count_readers(const GPtrArray *paths, const ReadOptions *options)
{
    off_t largest = 1;
    struct stat status;
    for (guint i = 1; i < paths->len; i++)
        largest = stat(paths->pdata[i], &status) == 0 ? MAX(largest, status.st_size) : largest;
    const unsigned fitting = (unsigned)MIN(MAX_BYTES_AT_ONCE / largest, MAX_RUNS_AT_ONCE);
    return MAX(MIN(MIN(fitting, read_options_jobs(options)), paths->len - 1), 1);
}

static void free_run(gpointer run)
{
    if (run)
        input_free(run);
}

/* `strace -ff -o t` writes `t.30556`, `t.30557` and so on. Their mean would be a fraction of the
 * run. */
static bool check_are_runs(const GPtrArray *paths, const Input *first, GError **error)
{
    bool are_parts = paths->len > 1 && first && g_str_equal(first->format, "strace");
    for (guint i = 0; are_parts && i < paths->len; i++)
        are_parts = g_regex_match_simple("\\.[1-9]\\d{2,6}$", paths->pdata[i], 0, 0);
    return !are_parts ||
           fail(error, ERROR_INPUT,
                "%s: is one process's log, from strace -ff, and no repeated run; give the files in "
                "place of their folder, with --merge",
                first->name);
}

GPtrArray *read_runs(const GPtrArray *paths, const ReadOptions *options, GError **error)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func(free_run);
    g_ptr_array_set_size(runs, (int)paths->len);
    const unsigned count = count_readers(paths, options);
    RunQueue queue = {paths, count, runs, PTHREAD_MUTEX_INITIALIZER, .end = paths->len};
    /* The first is read alone: it sets the metric, and loads the symbols that the others share. */
    read_next(&queue, options);
    if (!check_are_runs(paths, runs->pdata[0], error))
        return NULL;

    RunReader readers[MAX_RUNS_AT_ONCE];
    unsigned started = 0;
    for (; started < count; started++) {
        RunReader *reader = &readers[started];
        *reader = (RunReader){&queue, *options, 0};
        reader->options.jobs = read_options_jobs(options) / count;
        reader->options.progress = started == 0 ? options->progress : NULL;
        if (started > 0 && pthread_create(&reader->thread, NULL, read_remaining, reader) != 0)
            break;
    }
    read_remaining(&readers[0]);
    for (unsigned i = 1; i < started; i++)
        pthread_join(readers[i].thread, NULL);
    if (!queue.error)
        return g_steal_pointer(&runs);
    g_propagate_error(error, queue.error);
    return NULL;
}
