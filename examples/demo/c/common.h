/* Files and errors for the demo's C programs. They exit after one job, and so free nothing but
 * secrets. */
#ifndef DEMO_COMMON_H
#define DEMO_COMMON_H

#include <fcntl.h>
#include <pqhybrid.h>
#include <stdio.h>
#include <stdlib.h>

/* Windows changes the line endings in a file unless it is told not to. */
#ifdef _WIN32
#include <io.h>
static inline void make_output_binary(void) { _setmode(_fileno(stdout), O_BINARY); }
#else
#define O_BINARY 0
static inline void make_output_binary(void) {}
#endif

typedef struct {
    uint8_t *data;
    size_t len;
} buffer;

/* Where a failed call leaves its cause. */
static pqh_bytes *detail;

static inline void check(pqh_status status) {
    if (status == PQH_OK) return;
    if (detail)
        fprintf(stderr, "%.*s\n", (int)pqh_bytes_len(detail), (const char *)pqh_bytes_data(detail));
    else
        fprintf(stderr, "%s\n", pqh_status_message(status));
    exit(1);
}

static inline void die(const char *what) {
    perror(what);
    exit(1);
}

static inline buffer allocate(size_t len) {
    buffer made = {malloc(len + 1), len};
    if (!made.data) die("malloc");
    return made;
}

static inline buffer read_file(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END) != 0) die(path);
    long len = ftell(file);
    if (len < 0) die(path);
    rewind(file);
    buffer contents = allocate((size_t)len);
    if (fread(contents.data, 1, contents.len, file) != contents.len) die(path);
    fclose(file);
    return contents;
}

static inline void write_all(FILE *file, const uint8_t *data, size_t len) {
    if (!file || fwrite(data, 1, len, file) != len || fflush(file) != 0) die("write");
}

#endif
