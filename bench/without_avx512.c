/* Preloaded into a worker, this hides AVX-512 from every library in it, with nothing rebuilt.
 *
 * Libraries choose their code by the CPUID instruction. Linux can make that instruction fault, on
 * processors with `cpuid_fault` in /proc/cpuinfo, and the handler then answers in its place. It must
 * be linked with `-z initfirst`, since AWS-LC asks from a constructor. */
#define _GNU_SOURCE
#include <asm/prctl.h>
#include <cpuid.h>
#include <signal.h>
#include <stdbool.h>
#include <string.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

static const unsigned char CPUID[] = {0x0F, 0xA2};

static void allow_cpuid(bool is_allowed) {
    if (syscall(SYS_arch_prctl, ARCH_SET_CPUID, is_allowed) != 0) _exit(1);
}

static void answer(int number, siginfo_t *cause, void *context) {
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    if (cause->si_code != SI_KERNEL || memcmp((void *)registers[REG_RIP], CPUID, sizeof CPUID) != 0) {
        signal(number, SIG_DFL); /* A real fault, which now comes again. */
        return;
    }
    unsigned leaf = registers[REG_RAX], subleaf = registers[REG_RCX], a, b, c, d;
    allow_cpuid(true);
    __cpuid_count(leaf, subleaf, a, b, c, d);
    allow_cpuid(false);
    if (leaf == 7 && subleaf == 0) {
        b &= ~(bit_AVX512F | bit_AVX512DQ | bit_AVX512IFMA | bit_AVX512CD | bit_AVX512BW | bit_AVX512VL);
        c &= ~(bit_AVX512VBMI | bit_AVX512VBMI2 | bit_AVX512VNNI | bit_AVX512BITALG | bit_AVX512VPOPCNTDQ);
    }
    registers[REG_RAX] = a;
    registers[REG_RBX] = b;
    registers[REG_RCX] = c;
    registers[REG_RDX] = d;
    registers[REG_RIP] += sizeof CPUID;
}

__attribute__((constructor)) static void hide(void) {
    struct sigaction action = {.sa_sigaction = answer, .sa_flags = SA_SIGINFO};
    sigaction(SIGSEGV, &action, NULL);
    allow_cpuid(false);
    unsigned a, b, c, d;
    __cpuid_count(7, 0, a, b, c, d);
    if (b & bit_AVX512F) _exit(1);
}
