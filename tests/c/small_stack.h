/* Runs a function with as little stack as the system can give it. */

#ifndef SMALL_STACK_H
#define SMALL_STACK_H

#include "check.h"

enum { SMALL_STACK = 64 << 10 };

#ifdef _WIN32

#include <malloc.h>

/* Wine makes no stack under a megabyte, so this uses up the rest of the one that it is on. */
static inline void on_small_stack(void *(*function)(void *), void *argument) {
    ULONG_PTR start, end;
    GetCurrentThreadStackLimits(&start, &end);
    volatile char *used_up = alloca((ULONG_PTR)&start - start - SMALL_STACK);
    *used_up = 1;
    function(argument);
    CHECK(*used_up == 1);
}

#else

#include <limits.h>
#include <pthread.h>

static inline void on_small_stack(void *(*function)(void *), void *argument) {
    /* On Arm, glibc's least is 128 KiB. */
    size_t len = PTHREAD_STACK_MIN > SMALL_STACK ? PTHREAD_STACK_MIN : SMALL_STACK;
    pthread_attr_t attributes;
    pthread_t thread;
    CHECK(pthread_attr_init(&attributes) == 0);
    CHECK(pthread_attr_setstacksize(&attributes, len) == 0);
    /* Wide, so that no large frame can step over it. */
    CHECK(pthread_attr_setguardsize(&attributes, 1024 * 1024) == 0);
    CHECK(pthread_create(&thread, &attributes, function, argument) == 0);
    CHECK(pthread_join(thread, NULL) == 0);
}

#endif

#endif
