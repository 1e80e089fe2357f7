//! Windows allows a second stack only as a fiber. Its threads have a megabyte by default, so one
//! is rarely needed, and none is kept.

#![allow(unsafe_code)]

use std::ffi::c_void;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::ptr::{NonNull, null};

use windows_sys::Win32::System::Threading::{
    ConvertFiberToThread, ConvertThreadToFiber, CreateFiberEx, DeleteFiber,
    GetCurrentThreadStackLimits, IsThreadAFiber, SwitchToFiber,
};

/// Address space: only the pages that an operation touches take memory.
pub(in crate::sys) const SPARE_LEN: usize = 8 << 20;
/// The bottom of a stack is its guard pages, and the room for handling an overflow.
const GUARD_LEN: usize = 32 << 10;

/// The running fiber's stack, or else the thread's.
pub(in crate::sys) fn stack_bounds() -> Range<usize> {
    let (mut start, mut end) = (0, 0);
    // SAFETY: both pointers are to live integers.
    unsafe { GetCurrentThreadStackLimits(&mut start, &mut end) };
    start + GUARD_LEN..end
}

pub(in crate::sys) fn on_spare_stack(operation: &mut dyn FnMut()) {
    let caller = Caller::as_fiber();
    let mut errand = Errand {
        operation,
        caller: caller.fiber,
        outcome: Ok(()),
    };
    // SAFETY: the errand outlives the fiber, and is not touched here until the fiber has switched
    // back. By then nothing on the fiber's stack needs dropping, so it can be deleted.
    unsafe {
        let fiber = CreateFiberEx(0, SPARE_LEN, 0, Some(run), (&raw mut errand).cast());
        assert!(!fiber.is_null(), "there is no memory for a stack");
        SwitchToFiber(fiber);
        DeleteFiber(fiber);
    }
    errand.outcome.unwrap_or_else(|panic| resume_unwind(panic));
}

struct Errand<'a> {
    operation: &'a mut dyn FnMut(),
    caller: NonNull<c_void>,
    outcome: std::thread::Result<()>,
}

/// A fiber that returned would end its thread, so this switches back and is never resumed.
unsafe extern "system" fn run(errand: *mut c_void) {
    // SAFETY: `on_spare_stack` passes its errand, and waits.
    let errand = unsafe { &mut *errand.cast::<Errand>() };
    errand.outcome = catch_unwind(AssertUnwindSafe(&mut *errand.operation));
    // SAFETY: the caller's fiber belongs to this thread, and is suspended.
    unsafe { SwitchToFiber(errand.caller.as_ptr()) };
}

/// Only a fiber can switch to another, so the caller is made one for the length of the call.
struct Caller {
    fiber: NonNull<c_void>,
    was_fiber: bool,
}

impl Caller {
    fn as_fiber() -> Self {
        // SAFETY: this takes no argument and changes nothing.
        let was_fiber = unsafe { IsThreadAFiber() } != 0;
        let fiber = if was_fiber {
            running_fiber()
        } else {
            // SAFETY: the thread is no fiber yet, and `drop` turns it back.
            unsafe { ConvertThreadToFiber(null()) }
        };
        let fiber = NonNull::new(fiber).expect("there is no memory for a stack");
        Self { fiber, was_fiber }
    }
}

impl Drop for Caller {
    fn drop(&mut self) {
        if !self.was_fiber {
            // SAFETY: we made this thread a fiber, and it is running as that fiber again.
            unsafe { ConvertFiberToThread() };
        }
    }
}

/// `GetCurrentFiber`, which Windows offers only as a macro.
#[cfg(target_arch = "x86_64")]
fn running_fiber() -> *mut c_void {
    let fiber;
    // SAFETY: this reads `FiberData` in the thread's information block, which every thread has.
    unsafe { std::arch::asm!("mov {}, gs:[0x20]", out(reg) fiber, options(nostack, readonly)) };
    fiber
}
