/* Runs another program, so that all that it starts can be ended. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    CHILD_OUTPUT_PASSED,   /* it writes where we do */
    CHILD_OUTPUT_TO_ERROR, /* its standard output is our standard error */
    CHILD_OUTPUT_DROPPED,  /* it reads and writes nothing */
} ChildOutput;

/* From here on a signal that would end us only ends child_run(), and orphans become our children.
 */
void children_begin(void);

/* Sets `status` as waitpid() does. Fails if the program cannot be started, or a signal came. */
bool child_run(char *const *arguments, ChildOutput output, int *status, GError **error);

/* Whether a descendant has outlived the last child_run(). */
bool children_are_left(void);

/* Ends every descendant that is left, by force after a second. */
void children_kill(void);

/* Dies of the signal that came since children_begin(), if one did. */
void children_pass_signal(void);
