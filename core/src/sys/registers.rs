//! Clears the scratch registers. A signal or the dynamic linker would save them on the stack.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
#[inline(never)]
pub(super) fn clear() {
    use std::arch::{asm, is_x86_feature_detected};

    // SAFETY: each block runs only on a processor that has its instructions, and writes only
    // registers that it declares lost.
    unsafe {
        if is_x86_feature_detected!("avx512vl") {
            asm!(
                ".irp n, 16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31",
                "vpxord xmm\\n, xmm\\n, xmm\\n",
                ".endr",
                clobber_abi("sysv64"),
                options(nomem, nostack),
            );
        }
        if is_x86_feature_detected!("avx") {
            asm!("vzeroupper", clobber_abi("sysv64"), options(nomem, nostack));
        }
        asm!(
            ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15",
            "xorps xmm\\n, xmm\\n",
            ".endr",
            ".irp name, eax,ecx,edx,esi,edi,r8d,r9d,r10d,r11d",
            "xor \\name, \\name",
            ".endr",
            clobber_abi("sysv64"),
            options(nomem, nostack),
        );
    }
}

#[cfg(target_arch = "aarch64")]
#[inline(never)]
pub(super) fn clear() {
    // SAFETY: the block writes only registers that it declares lost.
    unsafe {
        std::arch::asm!(
            ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31",
            "movi v\\n\\().16b, #0",
            ".endr",
            ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17",
            "mov x\\n, xzr",
            ".endr",
            clobber_abi("C"),
            options(nomem, nostack),
        );
    }
}

/// Other processors keep their registers until the next code overwrites them.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
pub(super) fn clear() {}
