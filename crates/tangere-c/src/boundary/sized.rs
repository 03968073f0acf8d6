//! Structs that begin with their size, so that programs and the library can be of different ages.

use std::ptr::copy_nonoverlapping;

use super::failure::Outcome;
use super::pointers::{Array, read};

/// No struct will grow this large, so a size beyond it was never set.
const MAX_SIZE: usize = 4096;

/// # Safety
/// The struct is `repr(C)`, begins with a `u32` size, has no padding and takes any bit pattern.
pub(crate) unsafe trait SizedStruct: Copy {
    /// Its size in the first release that had it. This never changes.
    const FIRST_SIZE: usize;
}

fn check_size<T: SizedStruct>(name: &'static str, size: usize) -> Outcome {
    if (T::FIRST_SIZE..=MAX_SIZE).contains(&size) {
        return Ok(());
    }
    Err(failure!(
        TANGERE_ERROR_LENGTH,
        name,
        "the struct_size of {name} is {size}, but it must be from {} to {MAX_SIZE}: \
         start from its defaults function",
        T::FIRST_SIZE
    ))
}

/// The caller's struct. Fields that an older caller lacks keep their values from `base`, and those
/// that only a newer caller has must be zero, or its wish would be ignored.
pub(crate) unsafe fn read_over<T: SizedStruct>(
    name: &'static str,
    pointer: *const T,
    mut base: T,
) -> Outcome<T> {
    let (size, bytes) = (read(name, pointer.cast::<u32>())? as usize, pointer.cast::<u8>());
    check_size::<T>(name, size)?;
    if let Some(at) = (size_of::<T>()..size).find(|&at| bytes.add(at).read() != 0) {
        return Err(failure!(
            TANGERE_ERROR_UNSUPPORTED,
            name,
            "{name} sets a field at byte {at}, which this version of tangere does not have"
        ));
    }
    copy_nonoverlapping(bytes, (&raw mut base).cast(), size.min(size_of::<T>()));
    Ok(base)
}

/// As [`read_over`], where null means `defaults`.
pub(crate) unsafe fn read_or<T: SizedStruct>(
    name: &'static str,
    pointer: *const T,
    defaults: T,
) -> Outcome<T> {
    if pointer.is_null() { Ok(defaults) } else { read_over(name, pointer, defaults) }
}

/// Writes exactly the caller's `size` bytes, with zeros for the fields of later versions.
pub(crate) unsafe fn write<T: SizedStruct>(
    name: &'static str,
    pointer: *mut T,
    size: usize,
    value: T,
) -> Outcome {
    check_size::<T>(name, size)?;
    let bytes = Array::new(name, pointer.cast::<u8>(), size)?.start.cast_mut();
    bytes.write_bytes(0, size);
    copy_nonoverlapping((&raw const value).cast(), bytes, size.min(size_of::<T>()));
    bytes.cast::<u32>().write_unaligned(size as u32);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    // A struct that began with two fields and has gained a third.
    unsafe impl SizedStruct for [u32; 3] {
        const FIRST_SIZE: usize = 8;
    }

    #[test]
    fn an_older_caller_gets_defaults_and_is_not_overrun() {
        let mut memory = [8, 5, 99];
        assert_eq!(unsafe { read_over("options", &memory, [12, 1, 2]) }.ok(), Some([8, 5, 2]));
        assert!(unsafe { write("options", &mut memory, 8, [12, 1, 2]) }.is_ok());
        assert_eq!(memory, [8, 1, 99]);
    }
}
