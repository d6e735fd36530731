#include "symbolize/symbolizer.h"

#include <pthread.h>

enum { MAX_HELPERS = 15, LOCATIONS_AT_ONCE = 256 };

/* libelf and libdw let one thread at a time use a file, so a binary is the unit of work. */
typedef struct {
    const Binary *binary;
    GHashTable *locations; /* the set of its Location; for the caller's thread alone */
    BinaryNames *names;    /* for the thread that has taken the task */
    GPtrArray *unnamed;    /* Location; under the lock, as is the next */
    bool is_scheduled;     /* it is in the queue, or has been taken */
} Task;

typedef struct {
    CodePlace place;
    LocationId id;
    bool is_ambiguous;
    Task *task;
    GArray *frames;
} Location;

struct Symbolizer {
    const SymbolSearch *search;
    GPtrArray *tasks;     /* Task or NULL, by the binary's number */
    GPtrArray *locations; /* Location, by id */
    guint submitted_count;
    pthread_t helpers[MAX_HELPERS];
    unsigned helper_count;
    unsigned max_helpers;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    GQueue queue; /* Task */
    unsigned scheduled_count;
    bool is_closing;
};

static guint hash_location(gconstpointer location)
{
    return (guint)(((const Location *)location)->place.offset * 0x9E3779B97F4A7C15U >> 32);
}

static gboolean locations_equal(gconstpointer a, gconstpointer b)
{
    const CodePlace *first = &((const Location *)a)->place;
    const CodePlace *second = &((const Location *)b)->place;
    return first->offset == second->offset && first->is_return == second->is_return &&
           first->module == second->module;
}

static void name_locations(const Symbolizer *symbolizer, Task *task, const GPtrArray *locations)
{
    if (!task->names)
        task->names = binary_names_read(symbolizer->search, &task->binary->identity);
    for (guint i = 0; i < locations->len; i++) {
        Location *location = locations->pdata[i];
        location->frames = g_array_new(false, false, sizeof(Frame));
        location->is_ambiguous =
            !binary_names_frames(task->names, location->place, location->frames);
    }
}

/* Does a task, or waits for a change if there is none. The lock is held before and after. */
static void work_or_wait(Symbolizer *symbolizer)
{
    Task *task = g_queue_pop_head(&symbolizer->queue);
    if (!task) {
        pthread_cond_wait(&symbolizer->changed, &symbolizer->lock);
        return;
    }
    while (task->unnamed->len > 0) {
        g_autoptr(GPtrArray) locations = task->unnamed;
        task->unnamed = g_ptr_array_new();
        pthread_mutex_unlock(&symbolizer->lock);
        name_locations(symbolizer, task, locations);
        pthread_mutex_lock(&symbolizer->lock);
    }
    task->is_scheduled = false;
    if (--symbolizer->scheduled_count == 0)
        pthread_cond_broadcast(&symbolizer->changed);
}

static void *help(void *data)
{
    Symbolizer *symbolizer = data;
    pthread_mutex_lock(&symbolizer->lock);
    while (!symbolizer->is_closing)
        work_or_wait(symbolizer);
    pthread_mutex_unlock(&symbolizer->lock);
    return NULL;
}

static void submit(Symbolizer *symbolizer)
{
    pthread_mutex_lock(&symbolizer->lock);
    while (symbolizer->submitted_count < symbolizer->locations->len) {
        Location *location = symbolizer->locations->pdata[symbolizer->submitted_count++];
        Task *task = location->task;
        g_ptr_array_add(task->unnamed, location);
        if (task->is_scheduled)
            continue;
        task->is_scheduled = true;
        symbolizer->scheduled_count++;
        g_queue_push_tail(&symbolizer->queue, task);
    }
    /* Where no thread can be had, symbolizer_wait() does the work. */
    if (symbolizer->helper_count < MIN(symbolizer->scheduled_count, symbolizer->max_helpers) &&
        pthread_create(&symbolizer->helpers[symbolizer->helper_count], NULL, help, symbolizer) == 0)
        symbolizer->helper_count++;
    pthread_cond_broadcast(&symbolizer->changed);
    pthread_mutex_unlock(&symbolizer->lock);
}

static Task *task_of(Symbolizer *symbolizer, const Binary *binary)
{
    GPtrArray *tasks = symbolizer->tasks;
    if (binary->number >= tasks->len)
        g_ptr_array_set_size(tasks, (int)binary->number + 1);
    if (!tasks->pdata[binary->number]) {
        const Task task = {binary, g_hash_table_new(hash_location, locations_equal),
                           .unnamed = g_ptr_array_new()};
        tasks->pdata[binary->number] = g_memdup2(&task, sizeof task);
    }
    return tasks->pdata[binary->number];
}

LocationId symbolizer_locate(Symbolizer *symbolizer, const Mapping *mapping, uint64_t address,
                             bool is_return)
{
    Task *task = task_of(symbolizer, mapping->binary);
    const Location wanted = {
        .place = {address + mapping->bias, mapping->module, is_return},
        .id = symbolizer->locations->len,
        .task = task,
    };
    const Location *known = g_hash_table_lookup(task->locations, &wanted);
    if (known)
        return known->id;
    Location *location = g_memdup2(&wanted, sizeof wanted);
    g_hash_table_add(task->locations, location);
    g_ptr_array_add(symbolizer->locations, location);
    /* Reading a binary's files takes longest, so that starts with its first address. */
    if (g_hash_table_size(task->locations) == 1 ||
        symbolizer->locations->len - symbolizer->submitted_count >= LOCATIONS_AT_ONCE)
        submit(symbolizer);
    return wanted.id;
}

uint32_t symbolizer_wait(Symbolizer *symbolizer)
{
    submit(symbolizer);
    pthread_mutex_lock(&symbolizer->lock);
    while (symbolizer->scheduled_count > 0)
        work_or_wait(symbolizer);
    pthread_mutex_unlock(&symbolizer->lock);
    return symbolizer->locations->len;
}

GArray *symbolizer_take_frames(Symbolizer *symbolizer, LocationId location)
{
    Location *named = symbolizer->locations->pdata[location];
    if (binary_names_result(named->task->names) < SEARCH_UNVERIFIED) {
        const Frame unknown = {.name = SPAN(NAME_UNKNOWN), .module = span_of(named->place.module)};
        g_array_append_val(g_array_set_size(named->frames, 0), unknown);
    }
    return g_steal_pointer(&named->frames);
}

bool symbolizer_is_ambiguous(const Symbolizer *symbolizer, LocationId location)
{
    return ((const Location *)symbolizer->locations->pdata[location])->is_ambiguous;
}

const Binary *symbolizer_binary(const Symbolizer *symbolizer, LocationId location)
{
    return ((const Location *)symbolizer->locations->pdata[location])->task->binary;
}

const BinaryNames *symbolizer_names(const Symbolizer *symbolizer, const Binary *binary)
{
    const GPtrArray *tasks = symbolizer->tasks;
    const Task *task = binary->number < tasks->len ? tasks->pdata[binary->number] : NULL;
    return task ? task->names : NULL;
}

static void free_task(gpointer data)
{
    Task *task = data;
    if (!task)
        return;
    g_hash_table_unref(task->locations);
    g_ptr_array_unref(task->unnamed);
    g_clear_pointer(&task->names, binary_names_free);
    g_free(task);
}

static void free_location(gpointer location)
{
    g_clear_pointer(&((Location *)location)->frames, g_array_unref);
    g_free(location);
}

Symbolizer *symbolizer_new(const SymbolSearch *search, unsigned jobs)
{
    Symbolizer *symbolizer = g_new(Symbolizer, 1);
    *symbolizer = (Symbolizer){
        .search = search,
        .tasks = g_ptr_array_new_with_free_func(free_task),
        .locations = g_ptr_array_new_with_free_func(free_location),
        .max_helpers = MIN(jobs - 1, MAX_HELPERS),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
    };
    return symbolizer;
}

void symbolizer_free(Symbolizer *symbolizer)
{
    pthread_mutex_lock(&symbolizer->lock);
    symbolizer->is_closing = true;
    pthread_cond_broadcast(&symbolizer->changed);
    pthread_mutex_unlock(&symbolizer->lock);
    for (unsigned i = 0; i < symbolizer->helper_count; i++)
        pthread_join(symbolizer->helpers[i], NULL);
    g_queue_clear(&symbolizer->queue);
    g_ptr_array_unref(symbolizer->locations);
    g_ptr_array_unref(symbolizer->tasks);
    g_free(symbolizer);
}
