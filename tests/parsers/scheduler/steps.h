/* Schedules written by hand, as the text that `perf script` would print of them. A step is a line:
 *
 *     MILLISECONDS NAME TID exec | exit | in | fork TID | sample STACK
 *                         | wake TID [STACK] | out STATE [STACK]
 *
 * Stacks are folded. Frames that start with `k:` are the kernel's, and with `c:` the C library's.
 * Samples have a period of 1 ms. */
#pragma once

#include "tests/checks.h"

static inline void print_frames(GString *text, const char *stack)
{
    g_auto(GStrv) frames = g_strsplit(stack ? stack : "", ";", 0);
    for (guint i = g_strv_length(frames); i-- > 0;) {
        const bool is_marked = frames[i][0] != '\0' && frames[i][1] == ':';
        g_string_append_printf(text, "\t            1100 %s+0x4 (%s)\n", frames[i] + 2 * is_marked,
                               !is_marked            ? "/bin/app"
                               : frames[i][0] == 'k' ? "[kernel.kallsyms]"
                                                     : "/lib/libc.so.6");
    }
    g_string_append(text, frames[0] ? "\n" : "");
}

/* A thread's process is its tid less the last digit, so 11 is a thread of 10. */
static inline void print_step(GString *text, char **words)
{
    const char *verb = words[3];
    const int tid = atoi(words[2]);
    g_autofree char *head = g_strdup_printf("%s %d [000] %.6f: ", words[1], tid,
                                            100 + g_ascii_strtod(words[0], NULL) / 1000);
    g_string_append(text, head);
    if (g_str_equal(verb, "exec")) {
        g_string_append_printf(text, "PERF_RECORD_COMM exec: %s:%d/%d\n", words[1], tid, tid);
    } else if (g_str_equal(verb, "exit")) {
        g_string_append_printf(text, "PERF_RECORD_EXIT(%d:%d):(1:1)\n", tid / 10 * 10, tid);
    } else if (g_str_equal(verb, "in")) {
        g_string_append(text, "PERF_RECORD_SWITCH IN\n");
    } else if (g_str_equal(verb, "fork")) {
        g_string_append_printf(text, "PERF_RECORD_FORK(%d:%s):(%d:%d)\n", atoi(words[4]) / 10 * 10,
                               words[4], tid / 10 * 10, tid);
    } else if (g_str_equal(verb, "sample")) {
        print_frames(g_string_append(text, "1000000 cpu-clock:\n"), words[4]);
    } else if (g_str_equal(verb, "wake")) {
        g_string_append_printf(text, "sched:sched_waking: comm=x pid=%s prio=120\n", words[4]);
        print_frames(text, words[5]);
    } else {
        g_string_append_printf(text,
                               "sched:sched_switch: prev_comm=x prev_pid=%d prev_prio=120 "
                               "prev_state=%s ==> next_comm=other next_pid=9 next_prio=120\n",
                               tid, words[4]);
        g_autofree char *stack =
            words[5] ? g_strconcat(words[5], ";k:schedule;k:__schedule", NULL) : NULL;
        print_frames(text, stack);
        g_string_append_printf(text, "%sPERF_RECORD_SWITCH OUT%s\n", head,
                               words[4][0] == 'R' ? " preempt" : "");
    }
}

static inline char *text_of_steps(const char *steps)
{
    GString *text = g_string_new(NULL);
    g_auto(GStrv) lines = g_strsplit(steps, "\n", 0);
    for (char **line = lines; *line && **line; line++) {
        g_auto(GStrv) words = g_strsplit(*line, " ", 0);
        print_step(text, words);
    }
    return g_string_free(text, false);
}

static inline Profile *read_steps(const char *steps, ReadOptions options)
{
    g_autofree char *text = text_of_steps(steps);
    options.format = "perf-script";
    return read_text_with(text, options);
}

static inline void assert_milliseconds(const Profile *profile, const char *folded)
{
    g_autoptr(Profile) copy = profile_copy(profile);
    for (NodeId node = ROOT; node < copy->tree->count; node++)
        copy->tree->nodes[node].self /= 1e6;
    profile_sum(copy);
    assert_folded(copy, folded);
}

/* `metric` is NULL for the default. */
static inline void assert_steps_give(const char *steps, const char *metric, const char *folded)
{
    g_autoptr(Profile) profile = read_steps(steps, (ReadOptions){.metric = metric});
    assert_milliseconds(profile, folded);
}

/* The text without the lines that match. */
static inline char *without_lines(const char *text, const char *pattern)
{
    g_autofree char *whole = g_strdup_printf("(?m)^.*(%s).*\n", pattern);
    g_autoptr(GRegex) regex = g_regex_new(whole, 0, 0, NULL);
    return g_regex_replace_literal(regex, text, -1, 0, "", 0, NULL);
}
