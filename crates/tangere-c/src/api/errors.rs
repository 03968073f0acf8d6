//! The explanation of the last failure.

use std::ffi::c_char;

use crate::boundary::failure;

/// Why this thread's last failed call failed, in UTF-8; empty if none has. It is never null, and
/// is valid until the thread's next call. Do not free it.
#[unsafe(no_mangle)]
pub extern "C" fn tangere_last_error() -> *const c_char {
    failure::last_message()
}

/// The name of the argument or option at fault in that call, on the same terms.
#[unsafe(no_mangle)]
pub extern "C" fn tangere_last_error_argument() -> *const c_char {
    failure::last_argument()
}

/// The element of that argument at fault, or -1. In an array call it counts items, not vertices.
#[unsafe(no_mangle)]
pub extern "C" fn tangere_last_error_index() -> i64 {
    failure::last_index().map_or(-1, |index| index as i64)
}
