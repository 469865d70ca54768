/* Faults for one process, below Python, SQLite and the watcher alike. Each lasts while its file is in $FAULTS. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

/* The fault's setting, or NULL while it is off. */
static const char *setting(const char *fault) {
    static __thread char value[PATH_MAX];
    char path[PATH_MAX];
    int before = errno;
    snprintf(path, sizeof path, "%s/%s", getenv("FAULTS"), fault);
    ssize_t length = readlink(path, value, sizeof value - 1);
    errno = before;
    if (length < 0) return NULL;
    value[length] = 0;
    return value;
}

static int covers(const char *fault, const char *path) {
    const char *prefix = setting(fault);
    return prefix && !strncmp(path, prefix, strlen(prefix));
}

static int covers_open(const char *fault, int descriptor) {
    char link[32], path[PATH_MAX] = {0};
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    return setting(fault) && readlink(link, path, sizeof path - 1) > 0 && covers(fault, path);
}

static int refuses_write(int descriptor) {
    if (covers_open("full", descriptor)) return errno = ENOSPC;
    if (covers_open("read_only", descriptor)) return errno = EROFS;
    return 0;
}

ssize_t write(int descriptor, const void *data, size_t size) {
    return refuses_write(descriptor) ? -1 : REAL(write)(descriptor, data, size);
}

ssize_t pwrite64(int descriptor, const void *data, size_t size, off64_t at) {
    return refuses_write(descriptor) ? -1 : REAL(pwrite64)(descriptor, data, size, at);
}

ssize_t read(int descriptor, void *data, size_t size) {
    while (covers_open("hanging_read", descriptor)) usleep(20000);
    return REAL(read)(descriptor, data, size);
}

int stat64(const char *path, struct stat64 *status) {
    while (covers("dead_mount", path)) usleep(20000);
    return REAL(stat64)(path, status);
}

int access(const char *path, int mode) {
    while (covers("dead_mount", path)) usleep(20000);
    return REAL(access)(path, mode);
}

int inotify_add_watch(int descriptor, const char *path, unsigned mask) {
    if (!setting("no_watches")) return syscall(SYS_inotify_add_watch, descriptor, path, mask);
    errno = ENOSPC;
    return -1;
}

int clock_gettime(clockid_t clock, struct timespec *time) {
    int result = syscall(SYS_clock_gettime, clock, time);
    const char *seconds = clock == CLOCK_REALTIME ? setting("clock") : NULL;
    if (seconds) time->tv_sec += atol(seconds);
    return result;
}
