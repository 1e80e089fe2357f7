
// JNA finds a library by system and processor, and cannot tell glibc from musl. So the jar has
// musl's under another name. This is appended to the generated Kotlin, which calls it.
private fun nativeLibraryName(): String {
    if (!com.sun.jna.Platform.isLinux()) return "pqhybrid_jvm"
    return try {
        com.sun.jna.NativeLibrary.getProcess().getFunction("gnu_get_libc_version")
        "pqhybrid_jvm"
    } catch (notGlibc: UnsatisfiedLinkError) {
        "pqhybrid_jvm_musl"
    }
}
