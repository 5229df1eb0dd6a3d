/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/temporary.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/error.h"

#define HIDDEN_NAME ".agxsim-XXXXXX"

static const int endings[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};

/* It changes only while signals are held, and a handler reads it only on the same thread. */
static GSList *paths;

/* Not readdir(), which is unsafe in a signal handler. */
static void empty_folder(int folder)
{
    _Alignas(struct dirent64) char entries[4 * sizeof(struct dirent64)];
    for (ssize_t size; (size = getdents64(folder, entries, sizeof(entries))) > 0;) {
        for (ssize_t at = 0; at < size;) {
            const struct dirent64 *entry = (const struct dirent64 *)(entries + at);
            unlinkat(folder, entry->d_name, 0);
            at += entry->d_reclen;
        }
    }
}

static void remove_path(const char *path)
{
    const int folder = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder < 0) {
        unlink(path);
        return;
    }
    empty_folder(folder);
    close(folder);
    rmdir(path);
}

void temporary_die_of(int number)
{
    if (gettid() != getpid()) {
        tgkill(getpid(), getpid(), number);
        return;
    }
    for (const GSList *link = paths; link; link = link->next) {
        remove_path(link->data);
    }
    sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    raise(number);
}

static void catch_endings(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        struct sigaction before;
        if (sigaction(endings[i], NULL, &before) == 0 && before.sa_handler == SIG_DFL) {
            const struct sigaction action = {.sa_handler = temporary_die_of,
                                             .sa_flags = SA_RESTART};
            sigaction(endings[i], &action, NULL);
        }
    }
}

/* Gives the mask to restore. */
static sigset_t hold_signals(void)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    return before;
}

/* A folder, if `fd` is NULL. */
static char *make(const char *parent, const char *name, mode_t mode, int *fd)
{
    char *path = g_build_filename(parent, name, NULL);
    catch_endings();
    const sigset_t before = hold_signals();
    if (fd) {
        *fd = g_mkstemp_full(path, O_WRONLY | O_CLOEXEC, (int)mode);
    }
    if (fd ? *fd >= 0 : g_mkdtemp_full(path, (int)mode) != NULL) {
        paths = g_slist_prepend(paths, path);
    } else {
        const int cause = errno;
        g_clear_pointer(&path, g_free);
        errno = cause;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return path;
}

char *temporary_make_file(const char *folder, int *fd)
{
    return make(folder, HIDDEN_NAME, DEFFILEMODE, fd);
}

char *temporary_make_folder(const char *parent)
{
    return make(parent, HIDDEN_NAME, ACCESSPERMS, NULL);
}

char *temporary_make_private_folder(const char *name, GError **error)
{
    char *path = make(g_get_tmp_dir(), name, S_IRWXU, NULL);
    if (!path) {
        error_set(error, "cannot make a folder in %s: %s", g_get_tmp_dir(), g_strerror(errno));
    }
    return path;
}

void temporary_remove(char *path)
{
    if (path) {
        const sigset_t before = hold_signals();
        remove_path(path);
        paths = g_slist_remove(paths, path);
        pthread_sigmask(SIG_SETMASK, &before, NULL);
        g_free(path);
    }
}
