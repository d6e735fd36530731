/* What most tests need. Include this in place of cmocka.h. */
#pragma once

#include "analysis/comparison/compare.h"
#include "analysis/names/projection.h"
#include "analysis/ranking.h"
#include "analysis/selection/selection.h"
#include "parsers/read.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

/* cmocka needs the three above, and has a macro with the name of a function in model/error.h. */
#include <cmocka.h>
#undef fail

#include <math.h>

#define assert_near(got, want, slack)                                                              \
    do {                                                                                           \
        const double got_ = (got);                                                                 \
        if (!(fabs(got_ - (want)) <= (slack))) {                                                   \
            print_error("%s is %.15g, not %.15g\n", #got, got_, (double)(want));                   \
            _fail(__FILE__, __LINE__);                                                             \
        }                                                                                          \
    } while (0)

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        const char *text_ = (text);                                                                \
        if (!strstr(text_, (part))) {                                                              \
            print_error("“%s” is not in “%.2000s”\n", (part), text_);                              \
            _fail(__FILE__, __LINE__);                                                             \
        }                                                                                          \
    } while (0)

/* Hands over an input's first profile, for the test to free. The input lasts until the test program
 * ends. NULL for NULL. */
Profile *profile_of_input(Input *input);

/* These read text as a file called "input", and fail the test if that does not work. */
Profile *read_text(const char *text);
Profile *read_text_with(const char *text, ReadOptions options);
Profile *read_bytes(Span bytes, ReadOptions options);

/* Reading fails with a message that contains `part`. */
void assert_refused(const char *text, ReadOptions options, const char *part);
void assert_bytes_refused(Span bytes, ReadOptions options, const char *part);

/* As --time FROM,TO. */
ReadOptions window(double from, double to);

/* `path` is relative to the top of the source tree. */
Profile *read_source_file(const char *path, ReadOptions options);

/* Aligns the two, as the program does, and compares them. NULL if they cannot be compared. */
Comparison *compare_profiles(Profile *before, Profile *after, bool normalize);

Comparison *compare_profiles_with(Profile *before, Profile *after, CompareOptions options);

/* The paths (char *) of all inputs under tests/fixtures, in order. */
GPtrArray *list_fixtures(void);

/* Both halves of a selection, with no projection between them. */
bool selection_apply(const Selection *selection, Profile *profile, GError **error);

char *folded_text(const Profile *profile);
void assert_folded(const Profile *profile, const char *expected);
void assert_reads_as(const char *text, const char *format, const char *folded);

/* The first note of that kind which contains `part`, or NULL. */
const Note *find_note(const Profile *profile, NoteKind kind, const char *part);

/* Of a function or a row, which must exist. */
const Symbol *symbol_called(const Profile *profile, const char *name);
FunctionWeight weight_of(const Profile *profile, const char *name);

/* Appends to `string`, and returns it. */
GString *repeat(GString *string, const char *piece, size_t times);

/* A copy with one seeded change: a byte, an extreme number, or in a text a piece that is cut out or
 * repeated. Other bytes keep their length, so that the offsets in a binary file hold. */
GByteArray *mutated(const GByteArray *bytes, GRand *dice);

/* Seeded folded stacks with recursion, long chains, long names and weights of every size. */
char *random_folded(uint32_t seed, int stack_count);
