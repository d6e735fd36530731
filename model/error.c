#include "model/error.h"

bool fail(GError **error, ErrorCode code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(FLAMEPRESS_ERROR, (int)code, format, arguments));
    va_end(arguments);
    return false;
}
