/* All that goes to standard error. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Prints `flamepress: ` and the message, made safe for a terminal. */
void complain(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* The same for a fault that does not end the run. It is counted, and printed unless silenced. */
void warn(const char *format, ...) G_GNUC_PRINTF(1, 2);
void warnings_silence(void);
bool warnings_occurred(void);

/* Says that memory ran out, and allocates none to do so. */
void complain_of_memory(const char *detail);

/* A ProgressFunc, which shows a line once reading has taken a second. */
void progress_show(uint64_t done, uint64_t size);

/* Takes that line away, and starts the second anew. */
void progress_clear(void);
