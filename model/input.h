/* One input, as read: where it came from, what it lacks, and a profile for each metric that was
 * asked for. */
#pragma once

#include "model/span.h"

typedef enum {
    NOTE_LIMIT,     /* something that the input does not say */
    NOTE_DAMAGE,    /* a fault of the input, which is also a warning */
    NOTE_SELECTION, /* what the user's options changed */
} NoteKind;

typedef struct {
    char *text; /* a short sentence, with its full stop */
    NoteKind kind;
    size_t line; /* of the input, or 0 */

    bool tells_reversal; /* it no longer holds once the stacks are turned back */

    /* While inputs are added up: the first that has it, how many more do, and whether their
     * numbers differ. */
    const char *part_name;
    unsigned further_parts;
    bool varies;
} Note;

/* Whether two texts differ in nothing but their numbers, as the notes of repeated runs do. */
bool texts_differ_only_in_numbers(const char *a, const char *b);

/* Ends a note before the clause or sentence that tells what to do: one that names an option, or
 * starts with a verb such as "record". That is for a terminal, and not for a paper's figure. */
void note_drop_advice(char *text);

/* Where the data came from, such as "Kernel" and "6.1.0". */
typedef struct {
    char *label;
    char *value;
} Fact;

/* The label of a recorded command line. No other fact may hold its arguments. */
#define FACT_COMMAND "Command"

/* The name of what came through a pipe, which is no use as a title. */
#define STANDARD_INPUT "standard input"

typedef struct Profile Profile; /* model/profile.h */

typedef struct Input Input;
struct Input {
    char *name;         /* what the user calls it: the file's base name, or a --label */
    char *title;        /* the input's own title, or NULL */
    const char *format; /* as --from names it */
    GPtrArray *metrics; /* const char *, interned: all that --metric could choose */
    /* Profile *, which share their symbols. The first is of the metric that --metric chose, or of
     * the default; it is the one that is drawn, and that the notes speak of. */
    GPtrArray *profiles;
    GArray *notes;         /* Note */
    GArray *facts;         /* Fact */
    double elapsed;        /* seconds by the clock, or 0 if the input does not say */
    bool has_final_name;   /* the user gave it, or --rename has been applied to it */
    bool has_failed_runs;  /* what was measured crashed or failed, so a gain means nothing */
    unsigned summed_count; /* how many inputs were added up to make it; 0 for one */
    /* For a suite, an Input * for each benchmark, and its own profile becomes a table of their
     * totals. Else NULL. */
    GPtrArray *benchmarks;
    Input *baseline; /* for an input that holds both sides of a comparison; else NULL */
};

/* With one profile, which is empty. */
Input *input_new(const char *name);
void input_free(Input *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Input, input_free)

static inline Profile *input_profile(const Input *input)
{
    return input->profiles->pdata[0];
}

/* An empty profile on the same symbols, for a further metric. The input owns it. */
Profile *input_add_profile(Input *input);

/* These clean the text that they are given, and ignore a repeat. */
void input_note(Input *input, NoteKind kind, size_t line, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
void input_add_fact(Input *input, const char *label, Span value);
void input_set_name(Input *input, Span name);
void input_set_title(Input *input, Span title);

bool input_has_note(const Input *input, const char *text);

/* Adds the inputs' notes of one kind (char *) to `notes`. One that they all have is given once, and
 * any other says whose it is. */
void inputs_list_notes(const Input *const *inputs, size_t count, NoteKind kind, GPtrArray *notes);
