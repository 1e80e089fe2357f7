/* Looks at a file, or holds one open until standard input ends, as a Windows program does. */

#include <windows.h>

#include <sddl.h>
#include <stdio.h>
#include <string.h>

static int print_security(const char *path) {
    static DWORD descriptor[4096];
    SECURITY_INFORMATION parts = OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION;
    DWORD needed;
    char *text;
    if (!GetFileSecurityA(path, parts, descriptor, sizeof descriptor, &needed) ||
        !ConvertSecurityDescriptorToStringSecurityDescriptorA(descriptor, SDDL_REVISION_1, parts,
                                                              &text, NULL))
        return 1;
    return puts(text) < 0;
}

static int hold(const char *path, DWORD access, DWORD sharing, DWORD creation, DWORD flags) {
    HANDLE file = CreateFileA(path, access, sharing, NULL, creation, flags, NULL);
    if (file == INVALID_HANDLE_VALUE || puts("held") < 0 || fflush(stdout) != 0)
        return 1;
    while (getchar() != EOF) {
    }
    return !CloseHandle(file);
}

int main(int argc, char **argv) {
    if (argc == 3 && strcmp(argv[1], "security") == 0)
        return print_security(argv[2]);
    /* As fopen does, which lets no one rename the file. */
    if (argc == 3 && strcmp(argv[1], "read") == 0)
        return hold(argv[2], GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE, OPEN_EXISTING, 0);
    if (argc == 3 && strcmp(argv[1], "lock") == 0)
        return hold(argv[2], GENERIC_WRITE, 0, OPEN_ALWAYS, FILE_FLAG_DELETE_ON_CLOSE);
    return 2;
}
