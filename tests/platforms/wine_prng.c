/* bcryptprimitives.dll for Wine 8, which lacks it. Windows 10 has it, and Rust draws random bytes
 * from it. For the tests alone: no package holds this. */

#include <windows.h>

#include <bcrypt.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *buffer, SIZE_T len) {
    return len <= MAXDWORD &&
           BCRYPT_SUCCESS(BCryptGenRandom(NULL, buffer, (ULONG)len, BCRYPT_USE_SYSTEM_PREFERRED_RNG));
}
