/* Breaks the system call that the variable BREAK names, for as long as it does. Preload it, or link
 * it into the program. */

#define _GNU_SOURCE
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static bool broken(const char *name) {
    const char *chosen = getenv("BREAK");
    return chosen && strcmp(chosen, name) == 0;
}

#ifdef _WIN32

#include <windows.h>

static BOOL(WINAPI *real_prng)(BYTE *, SIZE_T);
static void *(WINAPI *real_create_fiber)(SIZE_T, SIZE_T, DWORD, LPFIBER_START_ROUTINE, void *);

static BOOL WINAPI prng(BYTE *buffer, SIZE_T len) {
    return !broken("getrandom") && real_prng(buffer, len);
}

/* The library panics when it needs a larger stack and cannot have a fiber. */
static void *WINAPI create_fiber(SIZE_T commit, SIZE_T reserve, DWORD flags,
                                 LPFIBER_START_ROUTINE start, void *argument) {
    return broken("stack") ? NULL : real_create_fiber(commit, reserve, flags, start, argument);
}

/* Points the library's imports of a function at `replacement`, and returns the real one. */
static void *redirect(const char *dll, const char *name, void *replacement) {
    void *real = GetProcAddress(LoadLibraryA(dll), name);
    HMODULE shared = GetModuleHandleA("pqhybrid.dll");
    char *image = (char *)(shared ? shared : GetModuleHandleA(NULL));
    IMAGE_NT_HEADERS *headers = (void *)(image + ((IMAGE_DOS_HEADER *)image)->e_lfanew);
    DWORD table = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    for (IMAGE_IMPORT_DESCRIPTOR *import = (void *)(image + table); import->Name; import++) {
        for (void **slot = (void *)(image + import->FirstThunk); *slot; slot++) {
            DWORD before;
            if (*slot == real && VirtualProtect(slot, sizeof *slot, PAGE_READWRITE, &before)) {
                *slot = replacement;
            }
        }
    }
    return real;
}

__attribute__((constructor)) static void redirect_imports(void) {
    real_prng = redirect("bcryptprimitives.dll", "ProcessPrng", prng);
    real_create_fiber = redirect("kernel32.dll", "CreateFiberEx", create_fiber);
}

#else

#include <errno.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>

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

#ifdef __GLIBC__
void *mmap64(void *address, size_t len, int protection, int flags, int fd, off64_t offset) {
    return mmap(address, len, protection, flags, fd, offset);
}
#endif

#endif
