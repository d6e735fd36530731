#include "cli/messages.h"

#include "model/numbers.h"
#include "model/text.h"

#include <stdio.h>

#define ERASE_LINE "\r\033[K"

static gint64 next_showing; /* in microseconds; 0 before reading starts */
static bool is_showing;
static bool has_warned;
static bool is_silent;

G_GNUC_PRINTF(1, 0) static void print_message(const char *format, va_list arguments)
{
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    g_autofree char *clean = text_clean(span_of(message));
    progress_clear();
    fprintf(stderr, "flamepress: %s\n", clean);
}

void complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_message(format, arguments);
    va_end(arguments);
}

void warn(const char *format, ...)
{
    has_warned = true;
    va_list arguments;
    va_start(arguments, format);
    if (!is_silent)
        print_message(format, arguments);
    va_end(arguments);
}

void warnings_silence(void)
{
    is_silent = true;
}

bool warnings_occurred(void)
{
    return has_warned;
}

void complain_of_memory(const char *detail)
{
    progress_clear();
    fprintf(stderr,
            "flamepress: the memory limit is reached (%s); allow more, or give less input\n",
            detail);
}

void progress_show(uint64_t done, uint64_t size)
{
    const gint64 now = g_get_monotonic_time();
    if (next_showing == 0)
        next_showing = now + G_USEC_PER_SEC;
    if (now < next_showing)
        return;
    next_showing = now + G_USEC_PER_SEC / 5;
    is_showing = true;
    fprintf(stderr, ERASE_LINE "flamepress: read %s",
            number_with_unit((double)done, UNIT_BYTES).text);
    if (size > 0)
        fprintf(stderr, " of %s", number_with_unit((double)size, UNIT_BYTES).text);
}

void progress_clear(void)
{
    if (is_showing)
        fputs(ERASE_LINE, stderr);
    is_showing = false;
    next_showing = 0;
}
