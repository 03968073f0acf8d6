//! The floating-point mode. Engines often flush tiny numbers to zero, round another way or trap on
//! infinities, and each of those would break the error bounds that exactness rests on.

/// While this lives, the thread rounds to nearest, keeps subnormal numbers and traps on nothing.
pub(super) struct StandardMode {
    /// The host's mode, if it is another.
    to_restore: Option<register::Bits>,
}

impl StandardMode {
    #[inline(always)]
    pub(super) fn enter() -> Self {
        let to_restore =
            Some(register::read()).filter(|mode| mode & register::CONTROLS != register::STANDARD);
        if let Some(mode) = to_restore {
            register::write(mode & !register::CONTROLS | register::STANDARD);
        }
        Self { to_restore }
    }
}

impl Drop for StandardMode {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(mode) = self.to_restore {
            register::write(mode);
        }
    }
}

/// MXCSR.
#[cfg(any(target_arch = "x86_64", target_arch = "x86"))]
mod register {
    use std::arch::asm;

    pub(super) type Bits = u32;
    /// Denormals-are-zero, the six exception masks, rounding, and flush-to-zero.
    pub(super) const CONTROLS: Bits = 0xFFC0;
    /// Only the exception masks are set.
    pub(super) const STANDARD: Bits = 0x1F80;

    #[inline(always)]
    pub(super) fn read() -> Bits {
        let mut mode = 0;
        // SAFETY: it stores four bytes in `mode`.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut mode, options(nostack, preserves_flags)) };
        mode
    }

    #[inline(always)]
    pub(super) fn write(mode: Bits) {
        // SAFETY: the mode is the standard one, or the host's own on the way back to the host.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const mode, options(nostack)) };
    }
}

/// FPCR.
#[cfg(target_arch = "aarch64")]
mod register {
    use std::arch::asm;

    pub(super) type Bits = u64;
    /// The alternate behaviours, the six traps, rounding, flush-to-zero, and default NaN.
    pub(super) const CONTROLS: Bits = 0x03C0_9F07;
    pub(super) const STANDARD: Bits = 0;

    #[inline(always)]
    pub(super) fn read() -> Bits {
        let mode;
        // SAFETY: it only reads the register.
        unsafe { asm!("mrs {}, fpcr", out(reg) mode, options(nostack, preserves_flags)) };
        mode
    }

    #[inline(always)]
    pub(super) fn write(mode: Bits) {
        // SAFETY: the mode is the standard one, or the host's own on the way back to the host.
        unsafe { asm!("msr fpcr, {}", in(reg) mode, options(nostack)) };
    }
}

/// Elsewhere the mode is left to the host, as the header says.
#[cfg(not(any(target_arch = "x86_64", target_arch = "x86", target_arch = "aarch64")))]
mod register {
    pub(super) type Bits = u32;
    pub(super) const CONTROLS: Bits = 0;
    pub(super) const STANDARD: Bits = 0;

    pub(super) fn read() -> Bits {
        STANDARD
    }

    pub(super) fn write(_: Bits) {}
}
