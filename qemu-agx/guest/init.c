/* SPDX-License-Identifier: GPL-2.0-or-later */

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/reboot.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include "init.h"

void die(const char *what)
{
    fprintf(stderr, "init: %s: %s\n", what, strerror(errno));
    exit(EXIT_FAILURE);
}

bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}

char *read_file(const char *path, size_t *size)
{
    FILE *file = fopen(path, "re");
    struct stat status;
    char *text;

    if (!file) {
        return NULL;
    }
    if (fstat(fileno(file), &status) != 0) {
        die(path);
    }
    text = calloc(status.st_size + 1, 1);
    if (!text) {
        die(path);
    }
    *size = fread(text, 1, status.st_size, file);
    fclose(file);
    return text;
}

/* A kernel without one of the optional file systems can still run commands. */
static void mount_file_systems(void)
{
    static const struct {
        const char *type;
        const char *path;
        bool required;
    } mounts[] = {
        { "devtmpfs", "/dev", true },
        { "proc", "/proc", true },
        { "sysfs", "/sys", true },
        { "debugfs", "/sys/kernel/debug", false },
        { "tracefs", "/sys/kernel/tracing", false },
        { "devpts", "/dev/pts", false },
        { "tmpfs", "/dev/shm", false },
    };

    for (size_t i = 0; i < sizeof(mounts) / sizeof(mounts[0]); i++) {
        mkdir(mounts[i].path, 0755);
        if (mount(mounts[i].type, mounts[i].path, mounts[i].type, 0, NULL) &&
            mounts[i].required) {
            die(mounts[i].path);
        }
    }
    symlink("/proc/self/fd", "/dev/fd");
    symlink("fd/0", "/dev/stdin");
    symlink("fd/1", "/dev/stdout");
    symlink("fd/2", "/dev/stderr");
    chmod("/tmp", S_ISVTX | 0777);
}

static void install_busybox(void)
{
    pid_t child = fork();

    if (child == 0) {
        execl("/bin/busybox", "busybox", "--install", "-s", "/bin", NULL);
        die("/bin/busybox");
    }
    waitpid(child, NULL, 0);
}

void write_line(const char *path, const char *line)
{
    FILE *file = fopen(path, "we");

    if (file) {
        fprintf(file, "%s\n", line);
        fclose(file);
    }
}

void log_to_kernel(const char *line)
{
    write_line("/dev/kmsg", line);
}

void report_trouble(const char *what, const char *cause)
{
    char line[256];

    snprintf(line, sizeof(line), "BUG: %s: %s", what, cause);
    log_to_kernel(line);
}

uint64_t read_number(const char *path)
{
    FILE *file = fopen(path, "re");
    uint64_t number = 0;

    if (file) {
        for (int digit; isdigit(digit = fgetc(file));) {
            number = number * 10 + digit - '0';
        }
        fclose(file);
    }
    return number;
}

/* The counter runs at 1 GHz from power-on. */
static uint64_t read_virtual_clock(void)
{
    uint64_t ticks;

    /* Volatile, because the value changes by itself */
    asm volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
}

int main(void)
{
    struct guest_end end = { 0 };
    struct driver driver = { 0 };

    mount_file_systems();
    link_open();
    install_busybox();
    start_audit();
    if (load_driver(&driver, &end)) {
        const uint64_t start_ns = read_virtual_clock();

        end = run_command();
        end.command_start_ns = start_ns;
        end.command_end_ns = read_virtual_clock();
        link_send_out_folder();
    }
    finish_audit(&driver, &end);
    finish_sanitizing();
    end.kernel_taint = read_number("/proc/sys/kernel/tainted");
    end.time_ns = read_virtual_clock();
    link_send(FRAME_END, &end, sizeof(end));
    if (driver.is_stuck) {
        /* An orderly power-off would wait for it. */
        write_line("/proc/sysrq-trigger", "b");
    }
    reboot(RB_POWER_OFF);
    die("power off");
}
