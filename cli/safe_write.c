#include "cli/safe_write.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    char *target;    /* with links resolved; NULL for an output that is written directly */
    char *temporary; /* NULL unless the file exists */
} Staged;

static const int FATAL_SIGNALS[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};

/* For the signal handler. They change only while the signals are blocked. */
static Staged *staged;
static guint staged_count;

static void remove_temporaries(void)
{
    for (guint i = 0; i < staged_count; i++) {
        if (staged[i].temporary)
            unlink(staged[i].temporary);
    }
}

static void die_cleanly(int number)
{
    remove_temporaries();
    signal(number, SIG_DFL);
    raise(number);
}

static void mask_signals(int how)
{
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < G_N_ELEMENTS(FATAL_SIGNALS); i++)
        sigaddset(&set, FATAL_SIGNALS[i]);
    pthread_sigmask(how, &set, NULL);
}

static void catch_signals(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(FATAL_SIGNALS); i++) {
        if (signal(FATAL_SIGNALS[i], die_cleanly) == SIG_IGN)
            signal(FATAL_SIGNALS[i], SIG_IGN);
    }
    signal(SIGXFSZ, SIG_IGN); /* A limit on file size is then an error like a full disk. */
}

/* Some file systems report a full disk only on closing. */
static bool write_and_close(int descriptor, const GString *bytes)
{
    for (size_t done = 0; done < bytes->len;) {
        const ssize_t count =
            TEMP_FAILURE_RETRY(write(descriptor, bytes->str + done, bytes->len - done));
        if (count < 0) {
            const int cause = errno;
            close(descriptor);
            errno = cause;
            return false;
        }
        done += (size_t)count;
    }
    return close(descriptor) == 0;
}

static bool stage(const Output *output, Staged *file, GError **error)
{
    g_autofree char *resolved = realpath(output->path, NULL);
    file->target = g_strdup(resolved ? resolved : output->path);
    g_autofree char *folder = g_path_get_dirname(file->target);
    g_autofree char *temporary = g_build_filename(folder, ".flamepress-XXXXXX", NULL);
    const int descriptor = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return output_fail(output->path, error);
    file->temporary = g_steal_pointer(&temporary);
    struct stat old;
    if (stat(file->target, &old) == 0)
        fchmod(descriptor, old.st_mode & 0777);
    return write_and_close(descriptor, output->bytes) || output_fail(output->path, error);
}

static bool write_directly(const Output *output, GError **error)
{
    /* A pipe may block for ever, so the user has to be able to interrupt. */
    mask_signals(SIG_UNBLOCK);
    const int descriptor =
        output->path ? open(output->path, O_WRONLY | O_APPEND | O_CLOEXEC) : dup(STDOUT_FILENO);
    const bool is_written = (descriptor >= 0 && write_and_close(descriptor, output->bytes)) ||
                            output_fail(output->path, error);
    mask_signals(SIG_BLOCK);
    return is_written;
}

static bool put_in_place(const Output *output, Staged *file, GError **error)
{
    if (rename(file->temporary, file->target) != 0)
        return output_fail(output->path, error);
    g_clear_pointer(&file->temporary, g_free);
    return true;
}

static bool write_all(const Output *outputs, GError **error)
{
    for (guint i = 0; i < staged_count; i++) {
        if (!output_is_stream(outputs[i].path) && !stage(&outputs[i], &staged[i], error))
            return false;
    }
    for (guint i = 0; i < staged_count; i++) {
        if (!staged[i].target && !write_directly(&outputs[i], error))
            return false;
    }
    for (guint i = 0; i < staged_count; i++) {
        if (staged[i].target && !put_in_place(&outputs[i], &staged[i], error))
            return false;
    }
    return true;
}

bool safe_write(const GArray *outputs, GError **error)
{
    mask_signals(SIG_BLOCK);
    catch_signals();
    if (outputs->len > 1)
        signal(SIGPIPE, SIG_IGN);
    staged = g_new0(Staged, outputs->len);
    staged_count = outputs->len;
    const bool is_written = write_all(&g_array_index(outputs, Output, 0), error);
    remove_temporaries();
    for (; staged_count > 0; staged_count--) {
        g_free(staged[staged_count - 1].temporary);
        g_free(staged[staged_count - 1].target);
    }
    g_clear_pointer(&staged, g_free);
    mask_signals(SIG_UNBLOCK);
    return is_written;
}
