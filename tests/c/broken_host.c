/* For LD_PRELOAD: breaks the system call that the variable BREAK names, for as long as it does. */

#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool broken(const char *name) {
    const char *chosen = getenv("BREAK");
    return chosen && strcmp(chosen, name) == 0;
}

ssize_t getrandom(void *buffer, size_t len, unsigned flags) {
    if (len > 0 && broken("getrandom")) {
        errno = EIO;
        return -1;
    }
    return syscall(SYS_getrandom, buffer, len, flags);
}

/* The library panics when it needs a larger stack and cannot map one. No other mapping that comes
 * through here, the Go runtime's included, has this flag. */
void *mmap(void *address, size_t len, int protection, int flags, int fd, off_t offset) {
    if ((flags & MAP_NORESERVE) && broken("stack")) {
        errno = ENOMEM;
        return MAP_FAILED;
    }
    return (void *)syscall(SYS_mmap, address, len, protection, flags, fd, offset);
}

void *mmap64(void *address, size_t len, int protection, int flags, int fd, off64_t offset) {
    return mmap(address, len, protection, flags, fd, offset);
}
