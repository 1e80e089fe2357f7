/* The hungriest operations on a 64 KiB coroutine stack that lies above its thread's stack, or on
 * Windows in a fiber. */

#define _GNU_SOURCE
#include "operations.h"
#include "small_stack.h"

static void work(void) {
    const char *names[] = {"MLDSA87-ECDSA-P384-SHA512", "ML-DSA-87", "ML-KEM-1024"};
    for (size_t i = 0; i < COUNT(names); i++) {
        pair keys = pair_new(alg_named(names[i]));
        exercise_formats(keys);
        exercise(keys);
        pair_free(keys);
    }
    puts("done");
}

#ifdef _WIN32

static void *work_on_small_stack(void *unused) {
    work();
    return unused;
}

static void WINAPI run_fiber(void *thread) {
    on_small_stack(work_on_small_stack, NULL);
    SwitchToFiber(thread);
}

int main(void) {
    void *thread = ConvertThreadToFiber(NULL);
    void *fiber = CreateFiber(0, run_fiber, thread);
    CHECK(thread && fiber);
    SwitchToFiber(fiber);
    CHECK(IsThreadAFiber());
    return 0;
}

#else

#include <sys/mman.h>
#include <ucontext.h>

enum { GUARD = 1 << 20, COROUTINE = SMALL_STACK, THREAD = 2 << 20 };

static void *run_coroutine(void *stack) {
    ucontext_t thread, coroutine;
    CHECK(getcontext(&coroutine) == 0);
    coroutine.uc_stack = (stack_t){.ss_sp = stack, .ss_size = COROUTINE};
    coroutine.uc_link = &thread;
    makecontext(&coroutine, work, 0);
    CHECK(swapcontext(&thread, &coroutine) == 0);
    return NULL;
}

int main(void) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS;
    uint8_t *memory = mmap(NULL, THREAD + GUARD + COROUTINE, PROT_READ | PROT_WRITE, flags, -1, 0);
    CHECK(memory != MAP_FAILED && mprotect(memory + THREAD, GUARD, PROT_NONE) == 0);

    pthread_attr_t attributes;
    pthread_t thread;
    CHECK(pthread_attr_init(&attributes) == 0);
    CHECK(pthread_attr_setstack(&attributes, memory, THREAD) == 0);
    CHECK(pthread_create(&thread, &attributes, run_coroutine, memory + THREAD + GUARD) == 0);
    CHECK(pthread_join(thread, NULL) == 0);
    return 0;
}

#endif
