#include "layout/timeline/threads.h"

#include "analysis/names/group_names.h"

#include <math.h>

Threads threads_of(const Profile *profile)
{
    Threads threads = {profile, g_array_new(false, false, sizeof(ThreadLife)),
                       g_new0(guint, profile->symbols->count + 1), symbols_new()};
    threads_add_missing(&threads, profile);
    return threads;
}

void threads_clear(Threads *threads)
{
    g_clear_pointer(&threads->lives, g_array_unref);
    g_clear_pointer(&threads->number_of, g_free);
    g_clear_pointer(&threads->families, symbols_free);
}

void threads_add_missing(Threads *threads, const Profile *related)
{
    const guint known = threads->lives->len;
    for (guint i = 0; i < related->times->samples->len; i++) {
        const Sample *sample = &g_array_index(related->times->samples, Sample, i);
        if (sample->thread == NO_SYMBOL)
            continue;
        guint *number = &threads->number_of[sample->thread];
        if (*number == 0) {
            const Span family = thread_family(symbol_name(profile_symbol(related, sample->thread)));
            const ThreadLife life = {sample->thread,
                                     symbols_intern(threads->families, family, KIND_COMMAND), 0,
                                     INFINITY, -INFINITY};
            *number = g_array_append_val(threads->lives, life)->len;
        }
        if (*number <= known)
            continue;
        ThreadLife *life = thread_at(threads, *number - 1);
        life->weight += sample->weight;
        life->start = fmin(life->start, sample->seconds);
        life->end = fmax(life->end, sample->seconds + sample->duration);
    }
}

void thread_group_add(ThreadGroup *group, ThreadGroup part)
{
    if (group->members == 0) {
        *group = part;
        return;
    }
    group->members += part.members;
    group->sum.weight += part.sum.weight;
    group->sum.start = fmin(group->sum.start, part.sum.start);
    group->sum.end = fmax(group->sum.end, part.sum.end);
}

/* "worker-7" of "worker-7 4836". */
static Span name_without_id(const Profile *profile, SymbolId thread)
{
    const Span name = symbol_name(profile_symbol(profile, thread));
    const char *space = strrchr(name.data, ' ');
    const bool has_id =
        space && space > name.data && space[1 + strspn(space + 1, "0123456789")] == '\0';
    return has_id ? span_head(name, (size_t)(space - name.data)) : name;
}

char *thread_group_name(const Threads *threads, const GArray *groups, guint index)
{
    const Profile *profile = threads->profile;
    const ThreadGroup *group = &g_array_index(groups, ThreadGroup, index);
    if (group->members > 1)
        return g_strdup_printf("%s × %s", number_grouped((double)group->members).text,
                               threads->families->items[group->sum.family].name);
    const Span name = name_without_id(profile, group->sum.thread);
    bool needs_id = span_equals(name, SPAN("thread"));
    for (guint i = 0; i < groups->len; i++)
        needs_id |=
            i != index &&
            span_equals(name,
                        name_without_id(profile, g_array_index(groups, ThreadGroup, i).sum.thread));
    return needs_id ? g_strdup(profile_symbol(profile, group->sum.thread)->name) : span_copy(name);
}
